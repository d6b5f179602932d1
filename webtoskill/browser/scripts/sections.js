// Accordions in the body, which mount a section's content when it is opened.

const MAX_SECTIONS = 500;
// A schema that refers to itself opens for ever.
const MAX_SECTION_DEPTH = 4;
const LANDMARKS = 50;
const ACCORDION = "[class*=accordion i], [class*=collaps i]";
// API references open a response by its status, and an object by its row, without saying that these are closed.
const UNMARKED_SECTION = "button:not([aria-expanded]):is(:has(> svg:first-child), td > [aria-label^='expand ' i])";
const STATUS = /^([1-5](\d\d|XX)|default)(\s|$)/;
const CLOSED_SECTION = `[aria-expanded=false], details:not([open]) > summary:only-child, ${UNMARKED_SECTION}`;
const NO_SECTION =
  "[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=menuitem], input, select, [disabled], " +
  "[class*=search i], [class*=dropdown i], [class*=popover i], [class*=tooltip i], body > header *, footer *";
const SECTION_HEAD = `[aria-controls], summary, :is(h2, h3, h4, h5, h6, dt) > *, [class*=summary i], ${ACCORDION}`;
let [sectionCount, sectionDepth] = [0, 0];

const isOpen = (control) => control.ariaExpanded === "true" || control.matches("details[open] > summary");

/** The control with the wrappers that hold no other text. */
function headOf(control) {
  const isWrapper = (parent) => parent && parent !== document.body && textOf(parent) === textOf(control);
  let head = control;
  while (isWrapper(head.parentElement)) head = head.parentElement;
  return head;
}

const panelOf = (control) => controlled(control) ?? headOf(control).nextElementSibling;

function holdsContentBack(control) {
  if (control.matches(NO_SECTION) || (control.role === "tab" && !control.matches(ACCORDION))) return false;
  if (submits(control) || leavesPage(control.closest("a")) || !control.checkVisibility() || inMenu(control))
    return false;
  if (ACTION.test(labelledText(control)) && !control.matches(SECTION_HEAD)) return false;
  const panel = panelOf(control);
  return !(hasContent(panel) && (controlled(control) || !panel.checkVisibility() || !panel.offsetHeight));
}

/** A function that finds a control by its label once a script has rebuilt it: opened sections shift its place. */
function sectionTracker(control, controls) {
  const label = labelledText(control);
  const namesakes = (all) => all.filter((other) => labelledText(other) === label);
  const place = namesakes(controls).indexOf(control);
  return (root) => (control.isConnected ? control : namesakes(sectionControls(root))[place]);
}

const isSectionControl = (element) =>
  element.matches("[aria-expanded], summary, td > [aria-label^='expand ' i]") || STATUS.test(textOf(element));
const sectionControls = (root) =>
  findAll(`[aria-expanded], summary, ${UNMARKED_SECTION}`).filter(
    (control) => isSectionControl(control) && isInside(control, root),
  );

/** A button's label as text, since here it names the section. */
function asTitle(button) {
  const pieces = button.innerText.split("\n").map(squeeze).filter(Boolean);
  return make(button.closest("h1, h2, h3, h4, h5, h6, p") ? "span" : "p", {}, pieces.join(" "));
}

/** A function that tells whether the page's first headings and paragraphs are still what they are now. */
function landmarkCheck() {
  const landmarks = findAll("h1, h2, h3, p").slice(0, LANDMARKS);
  const texts = landmarks.map(textOf);
  return () => landmarks.length && landmarks.every((node, index) => node.isConnected && textOf(node) === texts[index]);
}

/** Opens each section. One that the next has closed again is put back from its copy. */
async function unfoldSections(root) {
  const controls = sectionControls(root).filter((control) => control.matches(CLOSED_SECTION) && !handled.has(control));
  const closed = controls.filter(holdsContentBack);
  controls.forEach((control) => handled.add(control));
  if (!closed.length) return;
  const all = sectionControls(root);
  const [opened, isSamePage] = [[], landmarkCheck()];
  const finders = closed.map((control) => sectionTracker(control, all));
  const keep = (find, panel) => opened.push({ find, live: panel, text: panel.textContent, content: copy(panel) });
  for (const control of all.filter((control) => isOpen(control) && !inMenu(control) && hasContent(panelOf(control))))
    keep(sectionTracker(control, all), panelOf(control));
  for (const find of finders) {
    if (!find(root) || isOpen(find(root))) continue;
    if (++sectionCount > MAX_SECTIONS || sectionDepth >= MAX_SECTION_DEPTH || timeLeft() <= 0) {
      partial = true;
      break;
    }
    const [before, step] = [panelOf(find(root))?.textContent, navigation.currentEntry.index];
    const [home, opening] = [route(), contentStart(SHORT_TEXT)];
    await act(() => press(find(root)));
    // A section may have a route of its own that only opens it.
    if (route() !== home && !isSamePage()) await goBack(home, opening, step);
    const panel = find(root) && panelOf(find(root));
    if (!hasContent(panel) || panel.textContent === before) continue;
    sectionDepth++;
    await unfoldWidgets(panel);
    sectionDepth--;
    keep(find, panel);
  }
  for (const { find, live, text, content } of opened) {
    const control = find(root);
    if (!control) partial = true;
    else if (control.localName === "button") substitute(control, asTitle(control));
    if (!control || isOpen(control)) continue;
    if (live.isConnected && (live.textContent === text || !hasContent(live))) substitute(live, content);
    else substitute(headOf(control), make("div", {}, copy(headOf(control)), content));
  }
  sectionControls(root).forEach((control) => handled.add(control));
}
