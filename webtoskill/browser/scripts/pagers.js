// Lists and tables that show a part at a time: "Load more" buttons, and pagers without links.

const MAX_TURNS = 200;
const NEXT = /^(((go to )?next( (page|slide|step))?|older|下一?页|后一?页)[\s›»>→]*|[›>→❯])$/i;
const PREVIOUS = /^([\s‹«<←]*((go to )?prev(ious)?( (page|slide|step))?|newer|上一?页|前一?页)|[‹<←❮])$/i;
// A part of the page whose text is shorter than this, and changes with the rows, is a counter such as "2 of 3".
const LONGEST_COUNTER = 40;

const isPagerPart = (control) => [NEXT, PREVIOUS, SHOWS_MORE, /^\d+$/].some((kind) => kind.test(labelledText(control)));

/** The controls in the content whose label matches, and that are neither links nor parts of a form. */
function labelledControls(root, pattern) {
  const isControl = (element) =>
    pattern.test(labelledText(element)) &&
    element.checkVisibility() &&
    !element.closest(`form, header, footer:not(article *, main *), ${OPENS_POPUP}`) &&
    !leavesPage(element.querySelector("a"));
  return outermost(clickablesIn(root).filter((element) => element.childElementCount <= 3 && isControl(element)));
}

/** Presses each "Load more" for as long as that adds text. */
async function loadAll(root) {
  const isFresh = (one) => !handled.has(one) && !isDisabled(one) && !isDeclared(one) && !isMounted(one);
  for (let turns = 0, button; (button = labelledControls(root, SHOWS_MORE).find(isFresh)); turns++) {
    const label = labelledText(button);
    if (turns >= MAX_TURNS || timeLeft() <= 0) return void ((partial = true), unopened.push(label));
    const { growth, triedToWrite } = await tryInContent(button);
    if (growth <= 0) handled.add(button);
    if (triedToWrite && growth <= 0) unopened.push(label);
    // A toggle that keeps its label has closed again.
    if (growth < -GROWTH_CHARACTERS && button.isConnected) await tryInContent(button);
  }
}

/** The child indexes that lead from `now` to the element whose children are the rows that differ from `before`. */
function pathToRows(before, now, pager) {
  if (before.childElementCount !== now.childElementCount) return [];
  const changed = [...now.children].filter((child, index) => child.textContent !== before.children[index].textContent);
  const length = (child) =>
    child.textContent.length - (child.contains(pager) ? pager.parentElement.textContent.length : 0);
  const largest = changed.reduce((a, b) => (length(b) > length(a) ? b : a), changed[0]);
  const isRow = (child) =>
    child !== largest && (child.matches("tr, li") ? !child.contains(pager) : length(child) > LONGEST_COUNTER);
  const isTwin = (child) =>
    child !== largest && child.className && lookOf(child) === lookOf(largest) && !child.contains(pager);
  if (
    !largest?.childElementCount ||
    changed.some((child) => isRow(child) || isTwin(child)) ||
    largest.matches("tr, li, p")
  )
    return [];
  const index = [...now.children].indexOf(largest);
  return [index, ...pathToRows(before.children[index], largest, pager)];
}

/** Turns through the pages of one list, starting with the control `first`. */
class Pager {
  constructor(root, first) {
    Object.assign(this, { findRoot: tracker(root), findBar: tracker(first.parentElement), label: labelledText(first) });
    // Only the first turn shows which element holds the rows, and by then the first page is gone.
    this.before = inert().importNode(root, true);
    const parts = [root, ...root.querySelectorAll("*")];
    const copies = new Map(parts.map((part) => [part, null]));
    copy(root, { copies });
    /** For each element of `before`, its copy as it is to be saved. */
    this.firstPage = new Map(
      [this.before, ...this.before.querySelectorAll("*")].map((twin, index) => [twin, copies.get(parts[index])]),
    );
    Object.assign(this, { path: null, pages: [], seenRows: new Set() });
  }

  /** The control that leads on from the last page read, unless that is the end. */
  nextControl() {
    const pattern = NEXT.test(this.label) ? NEXT : new RegExp(`^${this.pages.length + 2}$`);
    const places = [this.findBar(), this.findBar()?.parentElement].filter(Boolean);
    return places.flatMap((place) => labelledControls(place, pattern)).find((one) => !isDisabled(one));
  }

  holderIn(root) {
    return this.path.reduce((element, index) => element?.children[index], root);
  }

  /** Notes the rows of a page, and returns whether any is new. A calendar or carousel soon repeats itself. */
  hasNewRows(holder) {
    const known = this.seenRows.size;
    for (const row of holder.childNodes) {
      if (row.contains(this.findBar()) || this.seenRows.has(textOf(row))) continue;
      this.seenRows.add(textOf(row));
      // A framework may have put the new row into the elements of an old one.
      if (isElement(row)) walk(row, (part) => void (substitutes.delete(part), handled.delete(part)));
    }
    return this.seenRows.size > known;
  }

  /** Reads the page that a turn has brought. Returns false if there is none. */
  async readPage(control) {
    const root = this.findRoot();
    if (!root || root.textContent === this.before.textContent) return false;
    if (!this.path) {
      this.path = pathToRows(this.before, root, control.isConnected ? control : (this.nextControl() ?? control));
      this.hasNewRows(this.holderIn(this.before));
    }
    const holder = this.holderIn(root);
    // A pager that changes nothing but itself is a sample of the widget.
    const isOnlyPager =
      holder?.contains(this.findBar()) && textOf(holder).length < textOf(this.findBar()).length + LONGEST_COUNTER;
    if (!holder || isOnlyPager || !this.hasNewRows(holder)) return false;
    await unfoldSections(holder);
    this.pages.push(copy(holder));
    return true;
  }

  /** Puts the rows of all pages in the place of those shown. */
  async turnAll() {
    for (let control; (control = this.nextControl());) {
      const isExhausted = this.pages.length >= MAX_TURNS || timeLeft() <= 0;
      const hasFailed = isExhausted || (await tryInContent(control)).triedToWrite;
      if (hasFailed) unopened.push(this.label);
      if (hasFailed || !(await this.readPage(control))) break;
    }
    if (this.findBar()) walk(this.findBar(), (element) => void (isPagerPart(element) && handled.add(element)));
    const shown = this.pages.length && this.findRoot() && this.holderIn(this.findRoot());
    const first = shown && this.firstPage.get(this.holderIn(this.before));
    if (first) substitute(shown, joinPages([first, ...this.pages]));
  }
}

/** The first page with the rows of the others after its own. What all pages repeat, such as a heading, comes once. */
function joinPages([first, ...others]) {
  const places = [...first.children].map(textOf);
  const isRepeated = (text, index) => others.every((page) => textOf(page.children[index] ?? page) === text);
  const repeated = places.map(isRepeated);
  let last = first.children[repeated.lastIndexOf(false)] ?? first.lastElementChild;
  for (const page of others) {
    const rows = [...page.childNodes].filter((row) => !repeated[places.indexOf(textOf(row))]);
    if (last) last.after(...rows);
    else first.append(" ", ...rows);
    last = rows.findLast(isElement) ?? last;
  }
  return first;
}

async function unfoldPagers(root) {
  await loadAll(root);
  const isFresh = (control) => !handled.has(control) && !isDisabled(control);
  const followsOne = (control) => textOf(headOf(control).previousElementSibling ?? control) === "1";
  const find = () =>
    labelledControls(root, NEXT).find(isFresh) ?? labelledControls(root, /^2$/).filter(followsOne).find(isFresh);
  for (let control; (control = find());) {
    // The first page's sections are gone after the first turn.
    const findControl = tracker(control);
    await unfoldSections(root);
    handled.add(control).add(findControl() ?? control);
    if (findControl()) await new Pager(root, findControl()).turnAll();
  }
}
