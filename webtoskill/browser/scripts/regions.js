// Telling the page's menus from its content: by their tags and roles, and by their place beside the title.

const CONTENT = "main, article, [role=main]";
const MENU_ROLES = "nav, aside, [role=navigation], [role=tree], [role=menu], [role=menubar]";
// Place tells nothing while the content is still blank or the menu is hidden. Then a name is the only hint.
const MENU_NAMES = "[class*=sidebar i], [id*=sidebar i], [class*=catalog i], .menu, #menu, .toc, #toc, .nav, #nav";
// A paragraph that is longer is prose, which menus do not have.
const LONGEST_LABEL = 120;
// A picture that is taller, in pixels, is content and no logo.
const LOGO_HEIGHT = 100;

const isProse = (paragraph) => paragraph.textContent.length > LONGEST_LABEL && textOf(paragraph).length > LONGEST_LABEL;
const holdsContent = (element) =>
  element.matches(CONTENT) || Boolean(element.querySelector([CONTENT, ...options.body].join()));
const holdsText = (element) =>
  Boolean(element.querySelector("pre")) || [...element.querySelectorAll("p")].some(isProse);

/** The element that marks where the content starts: the profile's body, else the title, else the first prose. */
function findContentStart() {
  const isShown = (element) => element.offsetWidth && !element.closest(`${MENU_ROLES}, body > header`);
  const first = (selector, test = () => true) => findAll(selector).find((one) => isShown(one) && test(one));
  const isPageTitle = (heading) => !heading.closest(`a, header:not(:is(${CONTENT}) *)`);
  return first(options.body.join()) ?? first("h1", isPageTitle) ?? first("p", isProse) ?? first("h1, h2");
}

/** The frame that an element is in, else the element. A menu stands beside that. */
const placeOf = (element) => element?.ownerDocument.defaultView.frameElement ?? element;

/** The elements that share a parent with `start` or one of its ancestors. */
function* neighbours(start) {
  for (let node = start; node?.parentElement && node.localName !== "body"; node = node.parentElement) {
    for (const other of node.parentElement.children) if (other !== node && !UNREAD.has(other.localName)) yield other;
  }
}

/** The columns to the left and right of the content that hold only short labels. */
function sideColumns(start) {
  const content = start.getBoundingClientRect();
  const isBeside = (element) => {
    // A wrapper around a fixed column has no size of its own.
    const box = (element.offsetHeight ? element : (element.firstElementChild ?? element)).getBoundingClientRect();
    const isColumn = box.height > content.height || box.right <= content.left;
    return (
      box.width > 0 &&
      box.width < innerWidth / 3 &&
      isColumn &&
      (box.right <= content.left || box.left >= content.right)
    );
  };
  return [...neighbours(start)].filter((one) => isBeside(one) && !holdsText(one) && !one.querySelector("table th"));
}

function isDeclaredMenu(element, start) {
  // A class such as "has-sidebar" also sits on wrappers of the content.
  if (element.matches("html, body") || holdsContent(element) || element.contains(start)) return false;
  if (element.matches("nav, [role=navigation]")) return true;
  // Callouts and file trees have these tags too.
  if (element.matches("aside, [role=tree]") && start && standsBelow(element, start)) return false;
  if (element.matches(MENU_ROLES)) return true;
  return !element.querySelector("h1, pre") && !(element.offsetWidth > innerWidth / 2 && element.querySelector("p"));
}

/** Whether an element is further down in the same column as `start`. */
function standsBelow(element, start) {
  const [box, above] = [element.getBoundingClientRect(), start.getBoundingClientRect()];
  return box.top >= above.bottom && box.left < above.right && box.right > above.left && box.width > innerWidth / 3;
}

let regions = { changes: -1 };

/** `start` marks the content, and `menus` is a set of elements. Found anew after each change to the page. */
function currentRegions() {
  if (regions.changes === shared.changes) return regions;
  const start = findContentStart();
  const declared = findAll(`${MENU_ROLES}, ${MENU_NAMES}`).filter((element) => isDeclaredMenu(element, start));
  const menus = new Set([...findAll(options.navigation.join()), ...declared, ...(start ? sideColumns(placeOf(start)) : [])]);
  return (regions = { changes: shared.changes, start, main: start?.closest("main, [role=main]"), menus });
}

const isMenu = (element) => currentRegions().menus.has(element);

/** Whether an element lies outside the page's `main` or, without one, before the content starts. */
function isAroundContent(element) {
  const { start, main } = currentRegions();
  if (!start || isInside(start, element)) return false;
  if (main) return !isInside(element, main);
  const isBefore =
    element.getRootNode() === start.getRootNode() &&
    start.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
  return Boolean(isBefore) && !start.closest("article")?.contains(element);
}

function inMenu(node) {
  for (; node; node = parentOf(node)) if (isMenu(node)) return true;
  return false;
}

/** The widest ancestor of `element` that leaves out what `test` accepts. */
function widestWithout(element, test) {
  while (element.parentElement && element.parentElement !== document.body && !test(element.parentElement))
    element = element.parentElement;
  return element;
}

/** The outermost menus, to be explored. Bars above the content are among them. */
function menus() {
  const [start, menus] = [placeOf(currentRegions().start), currentRegions().menus];
  const isBar = (element) =>
    element.compareDocumentPosition(start) & Node.DOCUMENT_POSITION_FOLLOWING &&
    !element.closest(CONTENT) &&
    !holdsText(element) &&
    labelOf(element);
  // A profile's control may sit in a tree that looks like no menu.
  const trees = findAll(options.expand.join())
    .filter((control) => !inMenu(control))
    .map((control) => widestWithout(control.parentElement, (one) => holdsContent(one) || one.querySelector("h1")));
  const all = new Set([...menus, ...findAll(options.navigation_scroller.join()), ...trees]);
  for (const bar of [...neighbours(start)].filter(isBar))
    if (![...all].some((menu) => bar.contains(menu))) all.add(bar);
  return [...all].filter((menu) => ![...all].some((other) => other !== menu && isInside(menu, other)));
}

/** The start of the text outside menus, header and footer, with a line for each text node or picture. */
function contentStart(limit) {
  let text = "";
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) text += node.data.trim() && `\n${squeeze(node.data)}`;
    if (!isElement(node) || UNREAD.has(node.localName) || node.matches("header, footer, button, svg")) return;
    if (isMenu(node) || getComputedStyle(node).display === "none") return;
    if (node.matches("img, canvas, video") && node.clientHeight > LOGO_HEIGHT) text += "\n▣";
    for (const child of childrenOf(node)) if (text.length < limit) read(child);
  };
  if (document.body) read(document.body);
  return text;
}
