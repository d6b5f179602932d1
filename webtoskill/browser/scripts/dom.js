// Reading the live page across shadow roots and frames, and watching it change.

const MENUS =
  "nav, aside, [role=navigation], [role=tree], [role=menu], [role=menubar], [class*=sidebar i], [id*=sidebar i], " +
  "[class*=sidenav i], [class*=side-menu i], [class*=sidemenu i], " +
  "[class*=side-nav i], [class*=side-bar i], [class*=catalog i], .menu, #menu, .toc, #toc, .nav, #nav, .tree, #tree";
const CONTENT = "main, article, [role=main]";
const UNREAD = new Set(["script", "style", "noscript", "template", "head"]);

/** What the crawler asked for: the profile's selectors and the deadline. Set by `capture`. */
let options = {};
/** True once the page may be incomplete. */
let partial = false;
const timeLeft = () => options.deadline - real.now();

const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const isFrame = (element) => element.localName === "iframe" || element.localName === "frame";
const squeeze = (text) => text.replace(/[\s\u200b]+/g, " ").trim();
const textOf = (node) => squeeze(node.textContent);
const parentOf = (node) => node.parentNode ?? node.host ?? node.defaultView?.frameElement ?? null;
const matchesAny = (element, selectors) => selectors.some((selector) => element.matches(selector));

/** The nodes that are shown as this one's children. */
function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  if (node.localName === "slot" && node.assignedNodes?.().length) return node.assignedNodes();
  if (isFrame(node)) return node.contentDocument?.body ? [node.contentDocument.body] : [];
  return node.childNodes;
}

function findAll(selector) {
  if (!selector) return [];
  const roots = [...shared.roots].filter((root) => (root.host ? root.host.isConnected : root.defaultView));
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

function isMenu(element) {
  if (matchesAny(element, options.navigation)) return true;
  if (element.localName === "body" || element.localName === "html" || !element.matches(MENUS)) return false;
  // A class such as "has-sidebar" also sits on wrappers of the content.
  if (element.matches(CONTENT) || element.querySelector([CONTENT, ...options.body].join())) return false;
  if (element.matches("nav, aside")) return true;
  return !element.querySelector("h1, pre") && !(element.offsetWidth > innerWidth / 2 && element.querySelector("p"));
}

function inMenu(node) {
  for (; node; node = parentOf(node)) if (isElement(node) && isMenu(node)) return true;
  return false;
}

/** The start of the text outside menus, header and footer, a line for each text node or picture. */
function contentStart(limit) {
  let text = "";
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) text += node.data.trim() && `\n${squeeze(node.data)}`;
    if (!isElement(node) || UNREAD.has(node.localName) || node.matches("header, footer, button, svg")) return;
    if (isMenu(node) || getComputedStyle(node).display === "none") return;
    if (node.matches("img, canvas, video") && node.clientHeight > 100) text += "\n▣";
    for (const child of childrenOf(node)) if (text.length < limit) read(child);
  };
  if (document.body) read(document.body);
  return text;
}

/** A function that finds the element again, or its successor after a script has rebuilt that part. */
function tracker(element) {
  const path = [];
  for (let node = element; node.parentElement; node = node.parentElement) {
    path.push([node.parentElement, Array.prototype.indexOf.call(node.parentElement.children, node)]);
  }
  return () => {
    if (element.isConnected) return element;
    const depth = path.findIndex(([parent]) => parent.isConnected);
    return path.slice(0, depth + 1).reduceRight((node, [, index]) => node?.children[index], path[depth]?.[0]);
  };
}

function markChanged(node) {
  shared.changes++;
  for (; shared.locked && node; node = parentOf(node)) shared.changedAt.set(node, shared.changes);
}

const watcher = new MutationObserver((records) => new Set(records.map((record) => record.target)).forEach(markChanged));

function watch(root) {
  shared.roots.add(root);
  watcher.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["src", "srcset"] });
  return root;
}

watch(document);
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  return watch(attachShadow.call(this, options));
};

const observe = IntersectionObserver.prototype.observe;
IntersectionObserver.prototype.observe = function (target) {
  // Frameworks watch links only to prefetch their pages.
  if (target?.localName === "a" && target.textContent.trim() && !target.querySelector("img")) return;
  shared.awaited.add(target);
  observe.call(this, target);
};

// Nobody looks at the page, and drawing it takes a sixth of the time. Its layout is the same.
const transparent = new CSSStyleSheet();
transparent.replaceSync(":root { opacity: 0 !important }");
document.adoptedStyleSheets = [transparent];

window.open = (url) => (url && shared.onOpen?.(new URL(url, document.baseURI).href), null);
window.print = () => {};
