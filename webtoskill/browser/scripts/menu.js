// Exploring menus: opening collapsed groups and scrolling virtual trees, while a recorder keeps every row seen.

const MAX_CLICKS = 3000;
const MAX_PASSES = 5;
const COLLAPSED =
  "[aria-expanded=false], details:not([open]) > summary, [class*=collapsed i], [class*=closed i], [class*=folded i], " +
  "[class*=switcher_close], [class*=switcher-close], [data-state=closed]";
// These open something other than a group of pages.
const NOT_A_GROUP = [
  "[aria-haspopup]:not([aria-haspopup=false], li, li *), [aria-haspopup=dialog], [aria-haspopup=listbox]",
  "[role=combobox], input, select, [disabled], [class*=search i], [class*=unfolded i], [class*=uncollapsed i]",
  // Ant Design and Element mark leaves as collapsed too.
  ":has(> [class*=switcher-noop], > * > .is-leaf)",
].join();
const ARROW =
  "[class*=arrow i], [class*=caret i], [class*=chevron i], [class*=switcher i], [class*=toggle i], [class*=expand i]";
const ROW = "a[href], [role=treeitem], [data-node-uid]";

/** The outermost menus. */
function menus() {
  const found = [];
  const isNamed = (element) => isMenu(element) || matchesAny(element, options.navigation_scroller);
  if (document.body) walk(document.body, (element) => !(isNamed(element) && found.push(element)));
  // A profile's control may sit in a tree that looks like no menu.
  for (const control of findAll(options.expand.join())) {
    if (found.some((menu) => isInside(control, menu))) continue;
    let tree = control.parentElement;
    while (
      tree.parentElement !== document.body &&
      !tree.parentElement.querySelector([CONTENT, "h1", ...options.body].join())
    )
      tree = tree.parentElement;
    found.push(tree);
  }
  return found.filter((menu) => !found.some((other) => other !== menu && other.contains(menu)));
}

/** Whether a group's rows are in the page already and merely hidden, so that a click would add nothing. */
function holdsItsRows(control) {
  const named = controlled(control);
  if (named) return Boolean(named.querySelector(ROW));
  let group = control;
  for (let climbed = 0; climbed < 3 && !group.matches("li, details, section, [role=treeitem]"); climbed++)
    group = group.parentElement ?? group;
  if (!group.matches("li, details, section, [role=treeitem]")) return false;
  const own = labelOf(group);
  return own === (labelOf(control) || own) && [...group.querySelectorAll(ROW)].some((row) => labelOf(row) !== own);
}

/** An arrow that is its row's only sign of being a group. */
function isBareArrow(element) {
  if (!element.matches(ARROW) || labelOf(element) || element.closest("a[href], [aria-expanded]")) return false;
  const row = element.closest("li, [role=treeitem]");
  return Boolean(row && labelOf(row)) && !row.querySelector("[aria-expanded], li") && !row.matches(NOT_A_GROUP);
}

function collapsedControls(menu) {
  const found = [];
  walk(menu, (element) => {
    const named = matchesAny(element, options.expand);
    if (
      !named &&
      (element === menu || !(element.matches(COLLAPSED) || isBareArrow(element)) || element.ariaExpanded === "true")
    )
      return;
    if (named || !(element.matches(NOT_A_GROUP) || submits(element) || holdsItsRows(element))) found.push(element);
  });
  // Of a collapsed row and the collapsed arrow in it, only the arrow is wanted.
  return found.filter((control, index) => !control.contains(found[index + 1] ?? null));
}

/** A name for a control that outlives the element, which a click may replace. */
function identity(control, menu, scroller) {
  const names = [];
  for (let node = control; node && node !== menu; node = parentOf(node)) {
    if (keyOf(node)) return keyOf(node);
    const label = isElement(node) && labelOf(node);
    if (!label) continue;
    // In a virtual tree the rows above change, but a row keeps its place while those below it open.
    if (scroller)
      return `${label} ${Math.round((node.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop) / 10)}`;
    let namesakes = 0;
    for (let before = node.previousElementSibling; before; before = before.previousElementSibling)
      namesakes += labelOf(before) === label;
    names.push(label, namesakes);
  }
  return names.join();
}

/** Opens a group by the most specific control that works: a click on a row's link would only follow it. */
async function open(control) {
  const label = labelOf(control);
  const labelled = (element) => (element && [...element.children].find((child) => labelOf(child) === label)) ?? null;
  let target = control;
  if (!control.matches("button, summary, a") && !matchesAny(control, options.expand)) {
    while (label && labelled(target)) target = labelled(target);
    const arrow = [...control.querySelectorAll(`button, ${ARROW}`)].find((element) => !element.closest("a[href]"));
    if (arrow) target = arrow;
  }
  await act(() => press(target));
}

async function treeScroller(menu) {
  const [named] = findAll(options.navigation_scroller.join()).filter((box) => isInside(box, menu) || isInside(menu, box));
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

/** Counts a click, unless the clicks or the time have run out. */
function mayClick(report) {
  if (report.clicks >= MAX_CLICKS || timeLeft() <= 0) report.truncated = true;
  else report.clicks++;
  return !report.truncated;
}

/** Returns a copy of the menu with every row it has shown, or null if it hides none. `report` is added to. */
async function exploreMenu(menu, report) {
  const find = tracker(menu);
  let scroller = await treeScroller(menu);
  if (!scroller && !collapsedControls(menu).length && !linklessRows(menu).length) return null;
  const routes = new RouteFinder(find, report);
  const opened = new Set();
  let recorder = null;
  // Always the first control not yet opened: so an accordion's group is finished before the next one closes it.
  const openAll = async () => {
    for (;;) {
      if (!find()) return;
      if (recorder) recorder.update();
      else recorder = new Recorder(find(), scroller ?? document.createElement("div"), true);
      if (await routes.clickRows(recorder, scroller)) continue;
      const control = collapsedControls(find()).find((control) => !opened.has(identity(control, find(), scroller)));
      if (!control || !mayClick(report)) return;
      opened.add(identity(control, find(), scroller));
      await open(control);
    }
  };
  for (let passes = 1; ; passes++) {
    report.passes = Math.max(report.passes, passes);
    const clicks = report.clicks;
    if (!scroller) await openAll();
    else if (!(await scrollThrough(scroller, openAll))) report.truncated = true;
    if (report.truncated || !recorder || !find()) break;
    // A tree may turn out to be virtual only once it has outgrown its box.
    if (!scroller && (scroller = await treeScroller(find()))) recorder = null;
    else if (!scroller || clicks === report.clicks) break;
    if (passes === MAX_PASSES) report.truncated = true;
    if (report.truncated) break;
  }
  // Rows that change the body but not the address are pages that cannot be fetched.
  report.hasNamelessPages ||= routes.changesBody && !routes.found;
  return recorder?.toElement();
}
