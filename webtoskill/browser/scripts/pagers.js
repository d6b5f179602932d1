// Lists and tables that show a part at a time: "Load more" buttons, and pagers without links.

const MAX_TURNS = 200;
const NEXT = /^(((go to )?next( page)?|older|下一?页|后一?页)[\s›»>→]*|[›>→❯])$/i;
const PREVIOUS = /^([\s‹«<←]*((go to )?prev(ious)?( page)?|newer|上一?页|前一?页)|[‹<←❮])$/i;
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

/** Turns through all pages of one pager, and puts their rows in the place of those shown. */
async function turnPages(root, first) {
  const [findRoot, findBar] = [tracker(root), tracker(first.parentElement)];
  const label = labelledText(first);
  const nextControl = (page) => {
    const pattern = NEXT.test(label) ? NEXT : new RegExp(`^${page + 1}$`);
    const bar = findBar()?.parentElement;
    return (
      bar &&
      labelledControls(findBar(), pattern)
        .concat(labelledControls(bar, pattern))
        .find((one) => !isDisabled(one))
    );
  };
  const before = inert().importNode(root, true);
  const seen = new Set([before.textContent]);
  // Only the first turn shows which element holds the rows, and by then the first page is gone.
  const firstPage = copy(root, { substituted: false });
  let [path, rows] = [null, []];
  const holderIn = (element) => path.reduce((node, index) => node?.children[index], element);
  for (let page = 1, control; (control = nextControl(page)); page++) {
    if (page > MAX_TURNS || timeLeft() <= 0) return finish(false);
    const { triedToWrite } = await tryInContent(control);
    if (triedToWrite) return finish(false);
    if (!findRoot() || seen.has(findRoot().textContent)) break;
    seen.add(findRoot().textContent);
    path ??= pathToRows(before, findRoot(), nextControl(page) ?? findBar() ?? first);
    if (!holderIn(findRoot())) return finish(false);
    await unfoldSections(holderIn(findRoot()));
    rows.push(copy(holderIn(findRoot())));
  }
  return finish(true);

  function finish(isComplete) {
    if (!isComplete) unopened.push(label);
    if (findBar()) walk(findBar(), (element) => void handled.add(element));
    const live = path && findRoot() && holderIn(findRoot());
    if (!live) return;
    substitute(live, joinPages([holderIn(firstPage), ...rows]));
    if (findBar() && textOf(findBar()).length < LONGEST_COUNTER * 2)
      substitute(findBar(), inert().createDocumentFragment());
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
    handled.add(control);
    await turnPages(root, control);
  }
}
