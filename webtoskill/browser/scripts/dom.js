// Reading the live page across shadow roots and frames, and watching it change.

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

/** Calls `visit` on an element and those below it, except below one for which it returns false. */
function walk(element, visit) {
  if (visit(element) === false) return;
  for (const child of childrenOf(element)) if (isElement(child)) walk(child, visit);
}

function isInside(node, root) {
  while (node && node !== root) node = parentOf(node);
  return Boolean(node);
}

/** The first words in a node: a menu row's own label, whether or not its children are shown. */
function labelOf(node) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? squeeze(node.data) : "";
  for (const child of UNREAD.has(node.localName) ? [] : childrenOf(node)) {
    const label = labelOf(child);
    if (/[\p{L}\p{N}]/u.test(label)) return label;
  }
  return "";
}

/** Of elements in document order, those that lie in none of the others. */
function outermost(elements) {
  const found = [];
  for (const element of elements) if (!found.at(-1)?.contains(element)) found.push(element);
  return found;
}

const hasOwnLabel = (element) => [...element.childNodes].some((child) => !isElement(child) && labelOf(child));
const hasContent = (element) => Boolean(element && (textOf(element) || element.querySelector("img, iframe")));

/** Returns a function that finds the element again, or the one in its place if a script has rebuilt that part. */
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

const watcher = new MutationObserver((records) => {
  new Set(records.map((record) => record.target)).forEach(markChanged);
  records.filter((record) => record.removedNodes.length).forEach(rememberDiagramSource);
});

function watch(root) {
  shared.roots.add(root);
  watcher.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["src", "srcset"] });
  return root;
}

watch(document);
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (init) {
  return watch(attachShadow.call(this, { ...init, mode: "open" }));
};

const observeIntersection = IntersectionObserver.prototype.observe;
IntersectionObserver.prototype.observe = function (target) {
  // Frameworks watch links only to prefetch their pages.
  if (target?.localName === "a" && target.textContent.trim() && !target.querySelector("img")) return;
  observeIntersection.call(this, target);
  shared.observed.add(target);
  shared.hasObservers = shared.needsRealFrame = true;
};

const observeSize = ResizeObserver.prototype.observe;
ResizeObserver.prototype.observe = function (...args) {
  observeSize.apply(this, args);
  shared.hasObservers = shared.needsRealFrame = true;
};

// Nobody looks at the page, so it is not drawn. Highlighted code is most of the work of styling and layout, which the
// browser may leave out while the code is off screen.
const shortcuts = new CSSStyleSheet();
shortcuts.replaceSync(`
  :root { opacity: 0 !important }
  pre { content-visibility: auto; contain-intrinsic-size: auto 100px }
`);
document.adoptedStyleSheets = [shortcuts];

// Code that is left out has no `innerText`, so a page that reads that gets all its code laid out.
const innerText = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "innerText");
Object.defineProperty(HTMLElement.prototype, "innerText", {
  ...innerText,
  get() {
    if (shortcuts.cssRules.length > 1 && (this.closest("pre") || this.querySelector("pre"))) shortcuts.deleteRule(1);
    return innerText.get.call(this);
  },
});

window.open = (url) => (url && shared.onOpen?.(new URL(url, document.baseURI).href), null);
window.print = () => {};
