// Sections of the content that are mounted when a control is clicked: accordions, tree rows, "Show details".

const MAX_SECTIONS = 1000;
// A schema that refers to itself opens for ever.
const MAX_SECTION_DEPTH = 4;
const DECLARED_SECTION = "[aria-expanded], details > summary";
const SECTION_HEAD = "[aria-controls], summary, :is(h2, h3, h4, h5, h6, dt) > *";
// Nothing in these is tried out. Inline controls in a paragraph are tooltips, and a table's head sorts it.
const NO_TRIALS = "pre, svg, form, label, select, th, footer, body > header, [role=tablist], [role=dialog]";
const SCRIPTED_LINK = "a[onclick], a[href^='javascript:']:not([href*=void], [href='javascript:;'])";
const DIALOG = "dialog[open], [role=dialog]";
// A clickable element with more text is a wrapper that listens for its children.
const LONGEST_CONTROL = 300;
let [sectionCount, sectionDepth] = [0, 0];
const sectionTrials = new Trials();

/** Whether a control opens a dialog and promises something to read there, as "View error codes" does. */
const showsDialog = (control) => control.ariaHasPopup === "dialog" && SHOWS.test(labelledText(control));
const isDeclared = (control) => control.matches(DECLARED_SECTION) && !showsDialog(control);
const isOpen = (control) => control.ariaExpanded === "true" || control.matches("details[open] > summary");

/** Some trees call their leaves closed, or give them an invisible arrow. Asked of what a click has not opened. */
const isLeaf = (control) =>
  control && ((control.role === "treeitem" && !isOpen(control)) || getComputedStyle(control).visibility === "hidden");

/** The control with the wrappers that hold no other text. In a table, its row. */
function headOf(control) {
  const isWrapper = (parent) => parent && parent !== document.body && textOf(parent) === textOf(control);
  let head = control;
  if (control.localName === "summary") return head;
  while (!head.nextElementSibling?.matches("div, section, ul, dd, template") && isWrapper(head.parentElement))
    head = head.parentElement;
  return head.localName === "td" ? head.parentElement : head;
}

const panelOf = (control) => controlled(control) ?? headOf(control).nextElementSibling;

/** Whether a control's content is in the page already, and merely hidden. */
function isMounted(control) {
  const panel = panelOf(control);
  if (control.localName === "summary") return hasContent(panel) || textOf(control.parentElement) !== textOf(control);
  if (!hasContent(panel)) return false;
  const isHidden = !panel.checkVisibility() || !panel.offsetHeight;
  return isHidden || Boolean(controlled(control));
}

/** The outermost clickable elements with a label, and icons that start a table row or are named "Show code". */
function undeclaredHeads(root) {
  const isInSentence = (element) =>
    element.parentElement?.closest("p") && hasOwnLabel(element.closest("p")) && !element.matches(SCRIPTED_LINK);
  const isSmall = (element) =>
    element.textContent.length < LONGEST_CONTROL && !element.querySelector(`${DECLARED_SECTION}, pre, h1`);
  const found = clickablesIn(root).filter(
    (element) =>
      (labelOf(element) || element.closest("td:first-child") || SHOWS_CODE.test(labelledText(element))) &&
      !element.closest(`${NO_TRIALS}, nav, [aria-expanded=false], button[aria-expanded], summary`) &&
      !isDeclared(element) &&
      !isInSentence(element) &&
      isSmall(element),
  );
  return outermost(found);
}

/** Whether a button that does not say what it does is built like the head of a section. */
function looksLikeHead(button, others) {
  const label = labelledText(button);
  if (SHOWS.test(label) || LEADS_ON.test(label)) return true;
  if (
    STARTS_AS_ACTION.test(label) ||
    ([...button.parentElement.children].filter(isButton).length > 1 &&
      isButton(button.nextElementSibling ?? button.previousElementSibling))
  )
    return false;
  const panel = panelOf(button);
  // The same label on every row is an action; the heads of sections differ.
  const hasFellows = others.some((other) => lookOf(other) === lookOf(button) && labelledText(other) !== label);
  const isWholeRow = button.parentElement.localName === "li" && textOf(button.parentElement) === label;
  return hasFellows || isWholeRow || Boolean(button.closest("h2, h3, h4, h5, h6, dt") || (panel && !hasContent(panel)));
}

/** Whether a control is in the bars above the content, where it opens a search box or a menu for phones. */
const isAboveContent = (control) =>
  isAroundContent(control) &&
  currentRegions().start.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_PRECEDING;

function sectionControls(root) {
  const declared = findAll(DECLARED_SECTION).filter(
    (control) => isInside(control, root) && !inMenu(control) && !isAboveContent(control),
  );
  const heads = undeclaredHeads(root);
  const isCandidate = (one) => !isPagerPart(one) && (!isButton(one) || looksLikeHead(one, heads));
  return [...declared, ...heads.filter(isCandidate)];
}

/** Whether a control whose label is a verb, such as "Delete", only heads a section about that. */
function isTitle(control, controls) {
  const isFellow = (other) =>
    isDeclared(other) === isDeclared(control) &&
    lookOf(other) === lookOf(control) &&
    !STARTS_AS_ACTION.test(labelledText(other));
  if (SESSION.test(labelledText(control)) && !control.matches(SECTION_HEAD)) return false;
  return control.matches(SECTION_HEAD) || controls.some(isFellow);
}

function mayHideContent(control, controls) {
  if (isOpen(control) || control.matches(`${DISABLED}, [role=menuitem], body > header *, footer *`)) return false;
  if (control.matches(OPENS_POPUP) && !showsDialog(control)) return false;
  if (control.matches("[role=tab][aria-selected]") || !isSafe(control) || !control.checkVisibility()) return false;
  const label = labelledText(control);
  if (LANGUAGE.test(label) || (ACTION.test(label) && !isTitle(control, controls))) return false;
  if (HIDES.test(label) && !isDeclared(control)) return false;
  return !isMounted(control);
}

/** Returns a function that finds a control by its label after a script has rebuilt it, wherever it is by then. */
function sectionTracker(control, controls, root) {
  const nameOf = (element) => labelledText(element).replace(/[^\p{L}\p{N}]/gu, "");
  const name = nameOf(control);
  const namesakes = (all) => all.filter((other) => nameOf(other) === name);
  const place = namesakes(controls).indexOf(control);
  return () => (control = control?.isConnected ? control : namesakes(sectionControls(root))[place]);
}

/** A button's content without the button, since here it names the section. */
function asTitle(button) {
  const title = make(button.closest("h1, h2, h3, h4, h5, h6, p") ? "span" : "div");
  const twin = copy(button);
  for (const { name, value } of twin.attributes)
    if (/^(aria-expanded|data-computed-style)$/.test(name)) title.setAttribute(name, value);
  title.append(...twin.childNodes);
  return title;
}

/** Returns a function that gives the panel that a control has filled since now, if any. */
function panelWatcher(find) {
  const [head, panel] = [headOf(find()), panelOf(find())];
  const [headText, panelText] = [head.textContent, panel?.textContent];
  return () => {
    const now = find() && panelOf(find());
    if (hasContent(now) && now.textContent !== panelText) return now;
    // Some rows hold their own content.
    const least = head.matches("li, [role=treeitem]") ? 0 : GROWTH_CHARACTERS;
    return head.isConnected && head.textContent.length > headText.length + least ? head : null;
  };
}

/** Returns a function that gives the rows that a table or a flat tree has gained after a control's own since now. */
function rowWatcher(find) {
  const ownRow = () => find()?.closest("tr, [role=row], [role=treeitem]");
  const count = ownRow()?.parentElement?.childElementCount;
  return () => {
    const rows = [...(ownRow()?.parentElement?.children ?? [])];
    const first = rows.indexOf(ownRow()) + 1;
    return rows.length > count ? rows.slice(first, first + rows.length - count) : [];
  };
}

/** Opens a control that says it is closed, and reports it if that brings nothing. Returns its panel, if that is known. */
async function openDeclared(find) {
  const [filled, label, size, place] = [panelWatcher(find), labelledText(find()), contentSize().text, currentPlace()];
  const changes = shared.changes;
  // Content may also appear elsewhere, or only have been out of sight.
  const nextRow = find().closest("tr")?.nextElementSibling;
  const hiddenRow = nextRow?.checkVisibility() ? null : nextRow;
  const isShown = () => find() && isOpen(find()) && (hasContent(panelOf(find())) || hiddenRow?.checkVisibility());
  const hasFilled = () => filled() || isShown() || contentSize().text > size || route() !== place.route;
  const hasReacted = () => !find() || isOpen(find()) || changes !== shared.changes;
  const targets = () => (find() ? [find(), ...partsOf(find()), labelElement(find())].filter(isSafe) : []);
  if (!(await pressUntil(hasFilled, hasReacted, targets)) && !isLeaf(find())) unopened.push(label);
  // A section may have a route of its own that only opens it.
  if (route() !== place.route && !place.isStillShown()) await goBack(place);
  return filled();
}

/** Clicks a control to see whether it opens anything. Returns its panel if it does. */
async function openUndeclared(find) {
  const [control, dialogs] = [find(), findAll(DIALOG)];
  const [filled, look, label] = [panelWatcher(find), lookOf(control), labelledText(control)];
  if (!sectionTrials.isWorthTrying(look)) return null;
  const { growth, address, triedToWrite } = await tryInContent(control);
  // It was open, and the click has closed it.
  const hasClosed = growth < -GROWTH_CHARACTERS / 2 && find();
  if (hasClosed && (await tryInContent(find())).growth <= 0) unopened.push(label);
  sectionTrials.note(look, growth > 0 || hasClosed || address, triedToWrite);
  const dialog = findAll(DIALOG).find((one) => !dialogs.includes(one) && one.checkVisibility());
  if (dialog) return closeDialog(dialog, find(), SHOWS.test(label) && !repeatsSample(dialog));
  return hasClosed && find() ? panelOf(find()) : filled();
}

/** Whether a dialog only shows a code sample of the page at a larger size. */
function repeatsSample(dialog) {
  const text = dialog.querySelector("pre")?.textContent;
  return Boolean(text) && findAll("pre").some((sample) => !dialog.contains(sample) && sample.textContent === text);
}

/** Closes a dialog that a click has opened. If the control promised something to read, that is put after it. */
async function closeDialog(dialog, control, isContent) {
  if (isContent && control) substitute(control, make("div", {}, asTitle(control), ...copy(dialog).childNodes));
  substitute(dialog, inert().createDocumentFragment());
  await guarded(() => (dialog.close ? dialog.close() : pressEscape(dialog)), false);
  return null;
}

function record(find, panel) {
  revealed.add(panel);
  return { find, live: panel, label: labelledText(find() ?? panel), text: panel.textContent, content: copy(panel) };
}

/** Puts a section's content back if opening another one has closed it. */
function restore({ find, live, label, text, content }) {
  const control = find();
  if (!control) return void (squeeze(document.body.textContent).includes(squeeze(text)) || unopened.push(label));
  if (control.localName === "button" && textOf(control) && !live.contains(control))
    substitute(control, asTitle(control));
  const panel = panelOf(control);
  const isStillOpen = isDeclared(control) ? isOpen(control) : panel?.textContent === text && panel.checkVisibility();
  if (isStillOpen && hasContent(panel)) return;
  const isInPlace = live.isConnected && (live.textContent === text || !hasContent(live) || live.contains(control));
  if (isInPlace) return substitute(live, content);
  const both = inert().createDocumentFragment();
  both.append(copy(headOf(control)), content);
  substitute(headOf(control), both);
}

/** Turns on each switch and check box that says it shows something, such as "Show deprecated". */
async function turnOnSwitches(root) {
  const isOff = (one) => !one.checked && one.ariaChecked !== "true";
  const saysItShows = (one) => SHOWS.test(labelledText(one.labels?.[0] ?? one));
  const isInContent = (one) => isInside(one, root) && !one.closest("form") && !inMenu(one) && !isAroundContent(one);
  for (const control of findAll("[role=switch], [role=checkbox], input[type=checkbox]").filter(isOff)) {
    if (handled.has(control) || !saysItShows(control) || !isInContent(control)) continue;
    handled.add(control);
    // One that shows "only" something hides the rest.
    if ((await tryInContent(control)).growth < 0) await tryInContent(control);
  }
}

/** Opens each section in `root`, and those inside it. */
async function unfoldSections(root) {
  const all = sectionControls(root);
  const closed = all.filter((control) => !handled.has(control) && mayHideContent(control, all));
  all.forEach((control) => handled.add(control));
  if (!closed.length) return;
  const alreadyOpen = all.filter((control) => isOpen(control) && hasContent(panelOf(control)));
  const sections = alreadyOpen.map((control) => record(sectionTracker(control, all, root), panelOf(control)));
  for (const [find, label] of closed.map((control) => [sectionTracker(control, all, root), labelledText(control)])) {
    if (!find() || isOpen(find())) continue;
    const isExhausted = ++sectionCount > MAX_SECTIONS || sectionDepth >= MAX_SECTION_DEPTH || timeLeft() <= 0;
    if (isExhausted) {
      partial = true;
      unopened.push(label);
      continue;
    }
    const addedRows = rowWatcher(find);
    const panel = await (isDeclared(find()) ? openDeclared(find) : openUndeclared(find));
    for (const part of new Set([panel, ...addedRows()].filter(Boolean))) {
      sectionDepth++;
      await unfoldWidgets(part).finally(() => sectionDepth--);
    }
    if (panel) sections.push(record(find, panel));
  }
  sections.forEach(restore);
  sectionControls(root).forEach((control) => handled.add(control));
}
