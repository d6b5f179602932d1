// Notes that a page mounts only while the pointer rests on a term or an icon in its text.

const POINTER_ARRIVES = ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"];
const POINTER_LEAVES = ["pointerout", "pointerleave", "mouseout", "mouseleave"];
// A link's hover card previews its target, and hovering over code shows the types that an editor would.
const TERMS = `:is(p, li, td, th, dt, dd) :is(span, abbr, dfn, sup, i, em, u, code, svg, img, button, a, div):not(
  pre *, svg *, ${LINK}, ${LINK} *)`;
const REACT_HANDLERS = ["onMouseEnter", "onMouseOver", "onPointerEnter", "onPointerOver", "onPointerMove"];

wrap(EventTarget.prototype, "addEventListener", (add, [type], target) => {
  if (target && POINTER_ARRIVES.includes(type)) shared.awaitingPointer.add(target);
  add();
});

function awaitsPointer(element) {
  if (shared.awaitingPointer.has(element) || element.onmouseover || element.onmouseenter) return true;
  const props = element[Object.keys(element).find((key) => key.startsWith("__reactProps$"))];
  return Boolean(props) && REACT_HANDLERS.some((name) => props[name]);
}

/** The terms and icons in the content that listen for the pointer. A button's tooltip only says what it does. */
function hoverTerms() {
  const isTerm = (element) =>
    !inMenu(element) &&
    !isAroundContent(element) &&
    !STARTS_AS_ACTION.test(element.ariaLabel ?? "") &&
    element.textContent.length < LONGEST_LABEL;
  return outermost(findAll(TERMS).filter(awaitsPointer).filter(isTerm));
}

function movePointer(element, types) {
  for (const type of types) {
    const init = { bubbles: !/enter|leave/.test(type), composed: true, pointerType: "mouse" };
    element.dispatchEvent(new PointerEvent(type, init));
  }
}

/** Rests the pointer on a term, and returns the text that this brings into the page. */
async function noteShownBy(term) {
  const records = [];
  const observer = new MutationObserver((more) => records.push(...more));
  for (const root of shared.roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
  await guarded(() => movePointer(term, POINTER_ARRIVES), false);
  observer.disconnect();
  // A note comes in a box of its own, or replaces all that one shared box holds.
  const boxes = records.flatMap(({ target, addedNodes }) => {
    if (!isElement(target)) return [target.parentElement];
    return addedNodes.length === target.childNodes.length ? [target] : [...addedNodes].filter(isElement);
  });
  // A clock or a log may have ticked meanwhile, but those do not float over the text.
  const popup = boxes.find((box) => box?.isConnected && textOf(box) && (term.contains(box) || floats(box)));
  // Some libraries repeat the note for screen readers.
  const note = popup ? squeeze(spacedText(popup.querySelector("[role=tooltip]") ?? popup)) : "";
  await guarded(() => movePointer(term, POINTER_LEAVES), false);
  return note;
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

/** Writes each term's note after it in a snapshot, in parentheses, unless the page says that already. */
async function addHoverNotes({ root, copies, terms }) {
  const trials = new Trials();
  let said = terms.length ? squeeze(spacedText(root)) : "";
  for (const term of terms) {
    if (!term.isConnected || !copies.get(term) || !trials.isWorthTrying(lookOf(term))) continue;
    if (timeLeft() <= 0) return void (partial = true);
    const note = await noteShownBy(term);
    trials.note(lookOf(term), note);
    const namesAction = STARTS_AS_ACTION.test(note) && note.length < GROWTH_CHARACTERS;
    if (namesAction || said.includes(note)) continue;
    said += note;
    (copies.get(term).closest("code, button") ?? copies.get(term)).after(` (${note})`);
  }
}
