// Copying the live page into an inert document that stands alone: no shadow roots, frames or blob: images.

let inertDocument;
const inert = () => (inertDocument ??= document.implementation.createHTMLDocument(""));

/** What to copy in place of a live element, such as all the rows that a virtual list has shown. */
const substitutes = new WeakMap();

function substitute(element, replacement) {
  substitutes.set(element, replacement);
  markChanged(element);
}

function make(tag, attributes = {}, ...children) {
  const element = inert().createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The element without its children. */
function copyShell(element) {
  if (element.matches("iframe, frame, frameset, body") && element !== document.body && childrenOf(element).length) {
    return make("div");
  }
  if (element.localName === "frameset") return make("body");
  const shell = inert().importNode(element, false);
  if (element.ownerDocument !== document) {
    for (const name of ["href", "src", "data-src", "poster"]) {
      const value = element.getAttribute(name);
      if (value) shell.setAttribute(name, URL.parse(value, element.baseURI)?.href ?? value);
    }
    if (element.currentSrc && element.srcset) shell.setAttribute("src", element.currentSrc);
    shell.removeAttribute("srcset");
  }
  // Bundlers write an asset's address as their own script's plus "/../", which not every server resolves.
  if (element.localName === "img" && /^http.*\/\.\.\//.test(element.getAttribute("src")))
    shell.setAttribute("src", element.src);
  if (element.localName === "img" && element.src.startsWith("blob:")) readBlob(element);
  return shell;
}

/** `copies` is told the copy of each live element that is among its keys. */
function copy(node, copies) {
  if (!isElement(node)) return node.nodeType === Node.COMMENT_NODE ? "" : (node.data ?? "");
  const foreign = node.ownerDocument !== document || (node.localName === "style" && node.getRootNode().host);
  if (node.localName === "noscript" || node.localName === "noframes" || (foreign && UNREAD.has(node.localName)))
    return "";
  if (node.localName === "template") return inert().importNode(node, true);
  let result = substitutes.get(node)?.cloneNode(true);
  if (!result) {
    result = node.localName === "slot" ? inert().createDocumentFragment() : copyShell(node);
    for (const child of childrenOf(node)) result.append(copy(child, copies));
  }
  if (copies?.has(node)) copies.set(node, result);
  return result;
}

/** Each blob: address as a promise of a data: URI. Read at once, as a page may revoke it when the image unmounts. */
const blobs = new Map();

function readBlob(image) {
  if (blobs.has(image.src)) return;
  const drawn = () => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: image.naturalWidth,
      height: image.naturalHeight,
    });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
  };
  const read = async () => {
    const blob = shared.blobs.get(image.src);
    if (!blob?.type.startsWith("image/")) return image.decode().then(drawn);
    const reader = new FileReader();
    await new Promise((resolve) => ((reader.onloadend = resolve), reader.readAsDataURL(blob)));
    return reader.result;
  };
  blobs.set(
    image.src,
    read().catch(() => null),
  );
}

const createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  const url = createObjectURL(blob);
  if (blob.type?.startsWith("image/")) shared.blobs.set(url, blob);
  return url;
};

/** Some routers name a place in a page as `?id=usage`, which would make a page of every heading. */
function restoreFragments(root, url) {
  const here = new URL(url);
  const target = (link) => {
    const address = URL.parse(link.getAttribute("href"), document.querySelector("base") ? document.baseURI : url);
    return address?.origin === here.origin && !address.hash && address.searchParams.size === 1 ? address : null;
  };
  const names = new Set();
  for (const link of root.querySelectorAll(":is(h1, h2, h3, h4, h5, h6)[id] > a[href*='?']")) {
    const [[name, value] = []] = target(link)?.searchParams ?? [];
    if (value === link.parentElement.id && target(link).pathname === here.pathname) names.add(name);
  }
  for (const link of names.size ? root.querySelectorAll("a[href*='?']") : []) {
    const [[name, value] = []] = target(link)?.searchParams ?? [];
    if (!names.has(name)) continue;
    link.setAttribute("href", `${target(link).pathname === here.pathname ? "" : target(link).pathname}#${value}`);
  }
}

async function serialize(root, url) {
  restoreFragments(root, url);
  for (const image of root.querySelectorAll('img[src^="blob:"]')) {
    const data = await blobs.get(image.getAttribute("src"));
    if (data) image.setAttribute("src", data);
    else partial = true;
  }
  for (const meta of root.querySelectorAll("meta[charset], meta[http-equiv=content-type i]")) meta.remove();
  root.querySelector("head")?.prepend(make("meta", { charset: "utf-8" }));
  return `<!DOCTYPE html>${root.outerHTML}`;
}
