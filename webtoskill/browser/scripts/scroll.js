// Scrolling for what a page mounts only on screen: lazy images and blocks, virtual bodies and editors.

const STEP_SHARE = 0.8;
const MAX_STEPS = 2000;
// A feed that grows whenever its end is reached has no end.
const MAX_EXTENSIONS = 50;
const WAITING =
  "img[data-src], img[data-original], img[data-lazy-src], [class*=lazy i], [class*=skeleton i], [class*=placeholder i]";
const scrolled = new WeakSet();

function isScrollable(element) {
  if (element.scrollHeight <= element.clientHeight + 20 || element.clientHeight < 40) return false;
  if (scrollsWindow(element)) return true;
  const { overflowY } = getComputedStyle(element);
  // A custom scroll bar hides the real one.
  return /auto|scroll/.test(overflowY) || (overflowY === "hidden" && element.scrollHeight > element.clientHeight * 2);
}

/** Calls `visit` on an element and those below it, except below one for which it returns false. */
function walk(element, visit) {
  if (visit(element) === false) return;
  for (const child of childrenOf(element)) if (isElement(child)) walk(child, visit);
}

const isSkipped = (element) =>
  UNREAD.has(element.localName) || substitutes.has(element) || element.localName === "svg" || isMenu(element);
const scrollTo = (scroller, top) => scroller.scrollTo({ top, behavior: "instant" });
const atEnd = (scroller) => scroller.scrollTop + windowHeight(scroller) >= scroller.scrollHeight - 2;
const contentOf = (scroller) => (scrollsWindow(scroller) ? scroller.ownerDocument.body : scroller);

/** The boxes in `root` that scroll and are new, inner ones first. */
function scrollersIn(root) {
  const found = [];
  walk(root, (element) => {
    if (isSkipped(element) || element.localName === "p") return false;
    const scroller =
      (element.localName === "body" && !isScrollable(element) && element.ownerDocument.scrollingElement) || element;
    if (!scrolled.has(scroller) && isScrollable(scroller) && !found.includes(scroller)) found.unshift(scroller);
    return element.localName !== "pre";
  });
  return found;
}

/** Scrolls from top to bottom, calling `visit` at each stop. Returns whether it got there. */
async function sweep(scroller, visit) {
  if (scroller.scrollTop) await act(() => scrollTo(scroller, 0));
  for (let steps = 0, extensions = 0; steps < MAX_STEPS && extensions < MAX_EXTENSIONS && timeLeft() > 0; steps++) {
    await visit();
    if (atEnd(scroller)) return true;
    const [top, height] = [scroller.scrollTop, scroller.scrollHeight];
    await act(() => scrollTo(scroller, top + windowHeight(scroller) * STEP_SHARE));
    if (scroller.scrollTop === top) return true;
    if (scroller.scrollHeight > height && scroller.scrollTop + windowHeight(scroller) >= height - 2) extensions++;
  }
  return false;
}

/** The texts in a scroller, and whether something below the fold looks as if it waits to be seen. */
function survey(scroller) {
  const texts = new Map();
  const fold = (scrollsWindow(scroller) ? 0 : scroller.getBoundingClientRect().top) + windowHeight(scroller);
  let waits = false;
  walk(contentOf(scroller), (element) => {
    if (isSkipped(element) || (element !== scroller && element.localName !== "body" && scrolled.has(element)))
      return false;
    for (const child of element.childNodes)
      if (child.nodeType === Node.TEXT_NODE && child.data.trim()) texts.set(child, child.data);
    if (waits) return;
    const isHollow =
      !element.firstElementChild && element.matches("div, section, figure, ne-card") && element.offsetHeight > 30;
    const isWatched = shared.awaited.has(element) && !element.matches("h1, h2, h3, h4, h5, h6, a");
    if (isHollow || isWatched || element.matches(WAITING)) {
      const text = textOf(element);
      waits =
        (text.length < 40 || element.querySelector("img")) && (!isHollow || isWatched || !text || LOADING.test(text));
      waits &&= element.getBoundingClientRect().bottom > fold;
    }
  });
  return { texts, waits };
}

/** Whether scrolling changes what a box holds. One jump to its end tells, so most pages are never swept. */
async function mountsOnScroll(scroller) {
  if (scroller.scrollTop) await act(() => scrollTo(scroller, 0));
  const [before, changes] = [survey(scroller), shared.changes];
  if (before.waits) return true;
  await act(() => scrollTo(scroller, scroller.scrollHeight));
  if (!(shared.changedAt.get(contentOf(scroller)) > changes)) return false;
  const after = survey(scroller).texts;
  // One changed text is a clock or a progress label.
  return (
    after.size > before.texts.size || [...before.texts].filter(([node, text]) => after.get(node) !== text).length > 1
  );
}

async function unfoldScrollers(root) {
  for (const scroller of scrollersIn(root)) {
    if (scrolled.has(scroller) || !scroller.isConnected) continue;
    scrolled.add(scroller);
    if (!matchesAny(scroller, wish.body_scroller) && !(await mountsOnScroll(scroller))) continue;
    const content = contentOf(scroller);
    let ledger;
    const finished = await sweep(scroller, async () => {
      await unfoldWidgets(content);
      await unfoldScrollers(content);
      if (ledger) ledger.update();
      else ledger = new Ledger(content, scroller, false);
    });
    partial ||= !finished;
    if (ledger) substitute(content, ledger.toElement());
  }
}
