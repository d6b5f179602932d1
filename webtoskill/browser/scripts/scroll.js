// Scrolling for what a page mounts only on screen: lazy images and blocks, virtual bodies and editors.

// A step scrolls by this share of the window, so that the rows of two stops overlap.
const STEP_SHARE = 0.8;
const MAX_STEPS = 2000;
// How often a feed may grow when its end is reached. Some never end.
const MAX_EXTENSIONS = 50;
const WAITING =
  "img[data-src], img[data-original], img[data-lazy-src], [class*=lazy i], [class*=skeleton i], [class*=placeholder i]";
const scrolled = new WeakSet();
const searchedAt = new WeakMap();

function isScrollable(element) {
  if (element.scrollHeight <= element.clientHeight + 20 || element.clientHeight < 40) return false;
  if (scrollsWindow(element)) return true;
  const { overflowY } = getComputedStyle(element);
  // A custom scroll bar hides the real one.
  return /auto|scroll/.test(overflowY) || (overflowY === "hidden" && element.scrollHeight > element.clientHeight * 2);
}

const isSkipped = (element) =>
  UNREAD.has(element.localName) || substitutes.has(element) || element.localName === "svg" || isMenu(element);
const atEnd = (scroller) => scroller.scrollTop + windowHeight(scroller) >= scroller.scrollHeight - 2;
const contentOf = (scroller) => (scrollsWindow(scroller) ? scroller.ownerDocument.body : scroller);

function scrollTo(scroller, top) {
  shared.needsRealFrame = true;
  scroller.scrollTo({ top, behavior: "instant" });
}

/** The boxes in `root` that scroll and have not been scrolled yet, inner ones first. */
function scrollersIn(root) {
  const found = [];
  walk(root, (element) => {
    if (isSkipped(element) || element.localName === "p") return false;
    if (searchedAt.get(element) >= (shared.changedAt.get(element) ?? 0)) return false;
    if (element.clientHeight) searchedAt.set(element, shared.changes);
    const scroller =
      (element.localName === "body" && !isScrollable(element) && element.ownerDocument.scrollingElement) || element;
    if (!scrolled.has(scroller) && isScrollable(scroller) && !found.includes(scroller)) found.unshift(scroller);
    return element.localName !== "pre";
  });
  return found;
}

/** Scrolls from top to bottom, calling `visit` at each stop. Returns whether it got there. */
async function scrollThrough(scroller, visit) {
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

/** Whether an element looks like the placeholder of something that loads once it is seen. */
function waitsToBeSeen(element) {
  if (!element.hasAttributes() && element.localName !== "div" && !shared.observed.has(element)) return false;
  const isWatched = shared.observed.has(element) && !element.matches("h1, h2, h3, h4, h5, h6, a");
  if (isWatched || element.matches(WAITING))
    return textOf(element).length < 40 || Boolean(element.querySelector("img"));
  const isHollow = !element.firstElementChild && element.matches("div, section, figure") && element.offsetHeight > 30;
  return isHollow && (!textOf(element) || LOADING.test(textOf(element)));
}

/** The texts in a scroller that is at its top, and the screens further down that hold placeholders. */
function scanScroller(scroller) {
  const [texts, screens] = [new Map(), new Set()];
  const top = scrollsWindow(scroller) ? 0 : scroller.getBoundingClientRect().top;
  walk(contentOf(scroller), (element) => {
    if (isSkipped(element) || (element !== contentOf(scroller) && scrolled.has(element))) return false;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === Node.TEXT_NODE && child.data.trim()) texts.set(child, child.data);
    }
    if (!waitsToBeSeen(element)) return element.localName !== "pre";
    const depth = (element.getBoundingClientRect().top - top) / windowHeight(scroller);
    if (depth >= 1) screens.add(Math.round(depth * 2) / 2 - 0.5);
  });
  return { texts, screens };
}

/** Whether scrolling changes what a box holds. Only its placeholders and its end are visited, which is quick. */
async function mountsOnScroll(scroller) {
  if (scroller.scrollTop) await act(() => scrollTo(scroller, 0));
  const [before, changes] = [scanScroller(scroller), shared.changes];
  const hasChanged = () => shared.changedAt.get(contentOf(scroller)) > changes;
  for (const screen of before.screens) {
    await act(() => scrollTo(scroller, screen * windowHeight(scroller)));
    if (hasChanged()) return true;
  }
  await act(() => scrollTo(scroller, scroller.scrollHeight));
  if (!hasChanged()) return false;
  const after = scanScroller(scroller).texts;
  const lost = [...before.texts].filter(([node, text]) => after.get(node) !== text);
  // One changed text is a clock or a progress label.
  return after.size > before.texts.size || lost.length > 1;
}

async function unfoldScrollers(root) {
  for (const scroller of scrollersIn(root)) {
    if (scrolled.has(scroller) || !scroller.isConnected) continue;
    scrolled.add(scroller);
    if (!matchesAny(scroller, options.body_scroller) && !(await mountsOnScroll(scroller))) continue;
    const content = contentOf(scroller);
    let recorder;
    const finished = await scrollThrough(scroller, async () => {
      await unfoldWidgets(content);
      await unfoldScrollers(content);
      if (recorder) recorder.update();
      else recorder = new Recorder(content, scroller, false);
    });
    partial ||= !finished;
    if (recorder) substitute(content, recorder.toElement());
  }
}
