// Exploring menus: clicking their groups and rows and scrolling virtual trees, while a Recorder keeps every row seen.

const MAX_CLICKS = 3000;
const MAX_PASSES = 5;
const LINK = "a[href]:not([href=''], [href='#'], [href^=javascript i])";
const ROW = "a[href], [role=treeitem], [data-node-uid]";
const GROUP = "li, details, section, [role=treeitem]";
const CLOSED_GROUP = "[aria-expanded=false], details:not([open]) > summary, [data-state=closed]";
// Submenus also say that they have a popup, but those are list items.
const NOT_A_GROUP = `:is(${OPENS_POPUP}):not(li, li *), [aria-haspopup=dialog], [aria-haspopup=listbox], input, select, ${DISABLED}`;

/** Whether a group's rows are in the page already, shown or hidden, so that a click would add nothing. */
function holdsItsRows(control) {
  if (controlled(control)) return Boolean(controlled(control).querySelector(`${ROW}, li`));
  let group = control;
  for (let climbed = 0; climbed < 3 && !group.matches(GROUP); climbed++) group = group.parentElement ?? group;
  if (!group.matches(GROUP)) return false;
  const own = labelOf(group);
  return own === (labelOf(control) || own) && [...group.querySelectorAll(ROW)].some((row) => labelOf(row) !== own);
}

/** The groups that say they are closed, or that the profile names. */
function closedGroups(menu) {
  const found = [];
  walk(menu, (element) => {
    if (matchesAny(element, options.expand)) return void found.push(element);
    if (element === menu || !element.matches(CLOSED_GROUP) || element.ariaExpanded === "true") return;
    const isOther = element.matches(NOT_A_GROUP) || submits(element) || SESSION.test(labelledText(element));
    if (!isOther && !holdsItsRows(element) && (labelOf(element) || labelOf(element.parentElement))) found.push(element);
  });
  // Of a closed row and the closed arrow in it, only the arrow is wanted. An empty panel is no control.
  const controls = found.filter((one, index) => !(found[index - 1]?.parentElement?.contains(one) && one.hidden));
  return controls.filter((control, index) => !control.contains(controls[index + 1] ?? null));
}

/** Whether a button in a menu is one of its rows, and no tool such as search or a theme switch. */
function isRowButton(button, menu) {
  const label = labelledText(button);
  if (SHOWS_MORE.test(label) || NEXT.test(label) || button.closest("li, [role=menuitem], [role=treeitem]")) return true;
  const fellows = [...menu.querySelectorAll(button.localName)].filter(
    (one) => lookOf(one) === lookOf(button) && labelOf(one),
  );
  const panel = button.nextElementSibling;
  return fellows.length > 1 || Boolean(panel?.matches("div, ul") && !hasContent(panel));
}

/** Whether an element's label heads a group that says so, and is therefore opened as one. */
function headsDeclaredGroup(element, menu) {
  const group = element.closest("[aria-expanded], summary");
  return Boolean(group) && group !== menu && menu.contains(group) && labelOf(group) === labelOf(element);
}

/** Whether nothing in an element can be a row: it is a link, a form or a tool. */
function holdsNoRows(element, menu) {
  if (UNREAD.has(element.localName) || element.matches(`${LINK}, form, label, kbd, ${NOT_A_GROUP}`)) return true;
  return isButton(element) && !element.matches("[aria-expanded], summary") && !isRowButton(element, menu);
}

const isArrow = (icon) =>
  !icon.matches("[aria-expanded], summary") && labelOf(icon.parentElement) && !ACTION.test(labelledText(icon));

/** What may be a row or a group although it does not say so: labels that are no links, and icons beside a label. */
function undeclaredControls(menu) {
  const found = [];
  // In a menu of links, a plain label is a heading. In one without, it may be a row whose listener is elsewhere.
  const hasLinks = menu.querySelectorAll(LINK).length > 1;
  const isRow = (element, takesClicks) =>
    hasOwnLabel(element) &&
    (takesClicks || !hasLinks || element.matches("li, li *")) &&
    !headsDeclaredGroup(element, menu) &&
    ![SESSION, LANGUAGE].some((kind) => kind.test(textOf(element)));
  // `inClickable` says whether an ancestor with the same label takes clicks.
  const visit = (element, inClickable) => {
    if (holdsNoRows(element, menu)) return;
    const [label, clickable] = [labelOf(element), element !== menu && isClickable(element)];
    if (label ? isRow(element, inClickable || clickable) : clickable && !inClickable && isArrow(element))
      found.push(element);
    for (const child of label ? [...childrenOf(element)].filter(isElement) : [])
      visit(child, (inClickable || clickable) && [label, ""].includes(labelOf(child)));
  };
  visit(menu, false);
  return found.filter((control) => !holdsItsRows(control));
}

/** A name for a control that outlives the element, which a click may replace. */
function identity(control, menu, scroller) {
  const names = [];
  for (let node = control; node && node !== menu; node = parentOf(node)) {
    if (keyOf(node)) return keyOf(node);
    const label = isElement(node) && labelOf(node);
    if (!label) continue;
    // In a virtual tree the rows above change, but a row keeps its place while those below it open.
    if (scroller) {
      const top = node.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop;
      return `${label} ${Math.round(top / 10)}`;
    }
    let namesakes = 0;
    for (let before = node.previousElementSibling; before; before = before.previousElementSibling)
      namesakes += labelOf(before) === label;
    names.push(label, namesakes);
  }
  return names.join();
}

/** The box of a virtual tree: one whose rows change when it is scrolled. */
async function treeScroller(menu) {
  const named = findAll(options.navigation_scroller.join()).find((box) => isInside(box, menu) || isInside(menu, box));
  if (named) return named;
  const boxes = [];
  walk(menu, (element) => void (element.matches("a, svg, span") || (isScrollable(element) && boxes.unshift(element))));
  for (const box of boxes) {
    const [top, before] = [box.scrollTop, box.textContent];
    await act(() => scrollTo(box, top ? 0 : box.scrollHeight));
    if (box.textContent !== before) return box;
  }
  return null;
}

/** Explores one menu. `report` counts the clicks and passes of all menus, and says whether a limit was reached. */
class MenuExplorer {
  constructor(menu, report) {
    Object.assign(this, { find: tracker(menu), report, recorder: null, scroller: null });
    Object.assign(this, { clicked: new Set(), trials: new Trials(), hasAddresses: false });
    /** The content that rows without an address have shown, by its text. */
    this.views = new Map();
  }

  /** Returns a copy of the menu with every row that it has shown, or null if it hides none. */
  async explore() {
    const { report } = this;
    this.scroller = await treeScroller(this.find());
    if (!this.scroller && !this.nextControl()) return null;
    for (let passes = 1; ; passes++) {
      report.passes = Math.max(report.passes, passes);
      const clicks = report.clicks;
      if (!this.scroller) await this.clickAll();
      else if (!(await scrollThrough(this.scroller, () => this.clickAll()))) report.truncated = true;
      if (report.truncated || !this.recorder || !this.find()) break;
      // A tree may turn out to be virtual only once it has outgrown its box.
      if (!this.scroller && (this.scroller = await treeScroller(this.find()))) this.recorder = null;
      else if (!this.scroller || clicks === report.clicks) break;
      if ((report.truncated = passes === MAX_PASSES)) break;
    }
    return this.recorder?.toElement();
  }

  /** The first control that has not been clicked, so that an accordion's group is done before the next one closes it. */
  nextControl() {
    const menu = this.find();
    const nameOf = (control, kind) => `${kind} ${identity(control, menu, this.scroller)}`;
    // A profile that names its tree's controls has a source that reads the rows.
    const undeclared = menu.checkVisibility() && !options.expand.length ? undeclaredControls(menu) : [];
    const rows = undeclared.map((control) => ({ control, kind: labelOf(control) ? "row" : "arrow" }));
    const groups = closedGroups(menu).map((control) => ({ control, kind: "group" }));
    const isWorthClick = (control, kind) => {
      if (kind === "group")
        return !ACTION.test(labelledText(control)) || Boolean(control.closest("li") || controlled(control));
      const look = lookOf(control);
      return ACTION.test(textOf(control)) ? this.trials.hasProvedUseful(look) : this.trials.isWorthTrying(look);
    };
    const isFresh = ({ control, kind }) => isWorthClick(control, kind) && !this.clicked.has(nameOf(control, kind));
    const [row, group] = [rows.find(isFresh), groups.find(isFresh)];
    const isGroupFirst =
      row && group && group.control.compareDocumentPosition(row.control) & Node.DOCUMENT_POSITION_FOLLOWING;
    const next = isGroupFirst ? group : (row ?? group);
    return next && { ...next, name: nameOf(next.control, next.kind) };
  }

  async clickAll() {
    while (this.find()) {
      if (this.recorder) this.recorder.update();
      else this.recorder = new Recorder(this.find(), this.scroller ?? document.createElement("div"), true);
      const next = this.nextControl();
      if (!next) return;
      this.report.truncated ||= this.report.clicks >= MAX_CLICKS || timeLeft() <= 0;
      if (this.report.truncated) return;
      this.report.clicks++;
      this.clicked.add(next.name);
      await (next.kind === "group" ? this.openGroup(next.control) : this.tryRow(next));
      // If time ran out meanwhile, the control may not have opened, and the menu would pass for complete.
      this.report.truncated ||= timeLeft() <= 0;
    }
  }

  /** Returns a function that tells whether the menu has gained a row since now. */
  rowWatcher() {
    const rows = () => {
      const found = [];
      if (this.find())
        walk(this.find(), (one) => void (hasOwnLabel(one) && found.push(`${labelOf(one)} ${one.closest("a")?.href}`)));
      return found;
    };
    const before = rows();
    const known = new Set(before);
    return (repeatsCount = true) =>
      (repeatsCount && rows().length > before.length) || rows().some((row) => !known.has(row));
  }

  /** Opens a group by its arrow if it has one: a click on its label may only follow a link. */
  async openGroup(control) {
    const [hasGained, find, changes] = [this.rowWatcher(), tracker(control), shared.changes];
    const isOwnTarget = control.matches("button, summary") || matchesAny(control, options.expand);
    const arrows = [...control.querySelectorAll("a > svg:last-child")];
    const targets = isOwnTarget ? [control] : [...partsOf(control), ...arrows, labelElement(control)];
    const hasReacted = () => changes !== shared.changes || !find()?.matches(CLOSED_GROUP);
    const isDone = () => hasGained() || (hasReacted() && !(controlled(control) && !hasContent(controlled(control))));
    const label = labelElement(control);
    const hasPage = control.closest(LINK) || control.querySelector(LINK);
    const entry = hasPage || !labelOf(label) ? null : this.recorder.entryOf(label);
    let hasOpened;
    const address = await addressAskedBy(async () => (hasOpened = await pressUntil(isDone, hasReacted, () => targets)));
    if (address && entry) this.noteAddress(entry, address);
    // A group with a page shows its rows there.
    if (!hasOpened && !hasPage && !address && control.ariaExpanded && !isLeaf(control))
      unopened.push(labelledText(control));
  }

  /** Clicks a row to see what it does: open a group, ask for an address, or show other content. */
  async tryRow({ control, name }) {
    const [hasGained, find, opening] = [this.rowWatcher(), tracker(control), contentStart(SHORT_TEXT)];
    const [entry, look, label] = [this.recorder.entryOf(control), lookOf(control), textOf(control)];
    const length = this.find().textContent.length;
    const changes = shared.changes;
    let { address, triedToWrite } = await tryOut(() => click(control));
    if (!address && !triedToWrite && changes === shared.changes && label)
      ({ address, triedToWrite } = await tryOut(() => doubleClick(control)));
    if (address && label) this.noteAddress(entry, address);
    const changedMenu = hasGained() || (await this.reopen(find, length));
    if ([SHOWS_MORE, NEXT].some((kind) => kind.test(label)) && hasGained(false)) this.clicked.delete(name);
    const showsContent = !address && this.find() && contentStart(SHORT_TEXT) !== opening;
    if (showsContent && !this.hasAddresses) await this.keepView();
    this.trials.note(look, address || changedMenu || showsContent, triedToWrite);
  }

  noteAddress(entry, address) {
    if (entry) entry.address = address;
    else foundLinks.add(address);
    this.hasAddresses = true;
  }

  /** Clicks a group again if it was open, so that the click has shortened the menu. Returns whether it was. */
  async reopen(find, lengthBefore) {
    if (!find() || !(this.find()?.textContent.length < lengthBefore)) return false;
    await tryOut(() => click(find()));
    return true;
  }

  async keepView() {
    const view = contentBeside(this.find());
    if (!view || this.views.has(textOf(view))) return;
    const text = textOf(view);
    await attempt(() => unfoldWidgets(view));
    this.views.set(text, copy(view));
  }
}

/** The element that holds the content, and not `menu`. */
function contentBeside(menu) {
  const { start } = currentRegions();
  return (
    start &&
    (start.closest(CONTENT)?.contains(menu) === false
      ? start.closest(CONTENT)
      : widestWithout(start, (one) => one.contains(menu)))
  );
}
