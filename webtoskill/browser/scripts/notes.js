// Notes that a page mounts only while a term or an icon in its text is hovered or pressed.

// A link's hover card previews its target, and hovering over code shows the types that an editor would.
const TERMS = `:is(p, li, td, th, dt, dd) :is(span, abbr, dfn, sup, i, em, u, code, svg, img, button, a, div):not(
  pre *, svg *, ${LINK}, ${LINK} *)`;

const hasPopover = (element) => element.ariaHasPopup === "dialog" && isSafe(element) && !isDisabled(element);

/** The terms and icons in the content that may have a note. An action's tooltip only says what it does. */
function termsWithNotes() {
  const isTerm = (element) =>
    !inMenu(element) &&
    !isAroundContent(element) &&
    !(isButton(element) && STARTS_AS_ACTION.test(labelledText(element))) &&
    element.textContent.length < LONGEST_LABEL;
  return outermost(findAll(TERMS).filter((one) => (awaitsPointer(one) || hasPopover(one)) && isTerm(one)));
}

/** The text of the box that is a term's note, or "". A clock may have ticked meanwhile, but that does not float. */
function noteAmong(boxes, term) {
  const popup = boxes.find((box) => term.contains(box) || floats(box));
  if (!popup || popup.querySelector("form, input")) return "";
  // Some libraries repeat the note for screen readers.
  return squeeze(spacedText(popup.querySelector("[role=tooltip]") ?? popup));
}

function floats(box) {
  const isPlaced = (one) => one && /absolute|fixed/.test(getComputedStyle(one).position);
  const around = [box, box.firstElementChild, box.parentElement, box.parentElement?.parentElement];
  return Boolean(box.closest("[role=tooltip]") || box.querySelector("[role=tooltip]")) || around.some(isPlaced);
}

/** A node's text, with a space around each block. */
function spacedText(node) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? node.data : "";
  const text = UNREAD.has(node.localName) ? "" : [...childrenOf(node)].map(spacedText).join("");
  return BLOCK_TAGS.has(node.localName) || node.matches("br, td, th") ? ` ${text} ` : text;
}

/** Writes each term's note after it in a snapshot, in parentheses. A term that recurs gets its note once. */
async function addNotes({ root, copies, terms }) {
  const [trials, written] = [new Trials(), new Set()];
  const pageText = terms.length ? squeeze(spacedText(root)) : "";
  for (const term of terms) {
    const twin = copies.get(term);
    if (!term.isConnected || !twin || !trials.isWorthTrying(lookOf(term))) continue;
    if (timeLeft() <= 0) return void (partial = true);
    const note = await readPopup(term, hasPopover(term), (boxes) => noteAmong(boxes, term));
    trials.note(lookOf(term), note);
    const namesAction = STARTS_AS_ACTION.test(note) && note.length < GROWTH_CHARACTERS;
    // An icon stands for its note, which may be the same in many rows. A long note may be a footnote's preview.
    const key = `${labelOf(term)} ${note}`;
    const isSaid = written.has(key) || (note.length > DISTINCTIVE_TEXT && pageText.includes(note));
    if (!note || namesAction || isSaid) continue;
    if (labelOf(term)) written.add(key);
    (twin.closest("code, button") ?? twin).after(` (${note})`);
  }
}
