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

/** Panels that were opened. A transition may have left them with a style that hides them. */
const revealed = new WeakSet();

/** Adds to a copy what only its live element knows. */
function describe(twin, element, styled) {
  if (revealed.has(element)) for (const name of ["style", "hidden", "aria-hidden"]) twin.removeAttribute(name);
  else if (styled) writeComputedStyle(twin, element);
  if (element.localName === "textarea") twin.textContent = element.value;
  if (element.readOnly && element.type === "text") twin.setAttribute("value", element.value);
  if (element.localName !== "img") return;
  // Bundlers write an asset's address as their own script's plus "/../", which not every server resolves.
  if (/^http.*\/\.\.\//.test(element.getAttribute("src"))) twin.setAttribute("src", element.src);
  if (element.src.startsWith("blob:")) readBlob(element);
}

/** Returns a copy of the element without its children. */
function copyShell(element, styled) {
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
  describe(shell, element, styled);
  return shell;
}

/** Copies a part that is plain HTML all the way down, which the browser does many times faster in one piece. */
function copyWhole(element, styled) {
  const whole = inert().importNode(element, true);
  const selector = styled ? STYLED : "img";
  const twins = whole.querySelectorAll(selector);
  describe(whole, element, styled);
  element.querySelectorAll(selector).forEach((live, index) => describe(twins[index], live, styled));
  return whole;
}

/** The elements from `root` down that cannot be copied in one piece, or null if none can. */
function irregularParts(root, copies) {
  if (root.getRootNode() !== document) return null;
  const [parts, menus] = [new Set(), copies && currentRegions().menus];
  for (const element of [root, ...root.querySelectorAll("*")]) {
    const isSpecial = element.shadowRoot || isFrame(element) || substitutes.has(element);
    if (!isSpecial && !copies?.has(element) && !menus?.has(element)) continue;
    // A menu or key that is plain inside is copied in one piece, but apart from what is around it.
    for (let node = isSpecial ? element : element.parentElement; node && !parts.has(node); node = node.parentElement)
      parts.add(node);
  }
  return parts;
}

/**
 * Returns a copy of a node as it is shown. With `styled`, elements carry their computed style.
 * Each live element that is a key of the map `copies` gets its copy as the value.
 */
function copy(root, { styled = true, copies = null } = {}) {
  const irregular = isElement(root) && irregularParts(root, copies);
  // Menus are large, mostly hidden, and not converted.
  const skipsStyles = (element) => copies && isMenu(element);
  const copyElement = (element, styled) => {
    if (element.localName === "template") return inert().importNode(element, true);
    if (irregular && !irregular.has(element) && element.getRootNode() === document)
      return copyWhole(element, styled && !skipsStyles(element));
    const result = element.localName === "slot" ? inert().createDocumentFragment() : copyShell(element, styled);
    for (const child of childrenOf(element)) result.append(copyNode(child, styled && !skipsStyles(element)));
    return result;
  };
  const copyNode = (node, styled) => {
    if (!isElement(node)) return node.nodeType === Node.COMMENT_NODE ? "" : (node.data ?? "");
    const isForeign = node.ownerDocument !== document || (node.localName === "style" && node.getRootNode().host);
    if (isForeign && UNREAD.has(node.localName)) return "";
    const replacement = substitutes.get(node);
    const result = replacement?.cloneNode(true) ?? copyElement(node, styled);
    if (copies?.has(node)) copies.set(node, result);
    return result;
  };
  return copyNode(root, styled);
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

/** Rewrites links such as `?id=usage` to `#usage`. Some routers spell a heading so, and each would count as a page. */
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
  for (const fallback of root.querySelectorAll("noscript, noframes")) fallback.remove();
  for (const image of root.querySelectorAll('img[src^="blob:"]')) {
    const data = await blobs.get(image.getAttribute("src"));
    if (data) image.setAttribute("src", data);
    else partial = true;
  }
  for (const meta of root.querySelectorAll("meta[charset], meta[http-equiv=content-type i]")) meta.remove();
  root.querySelector("head")?.prepend(make("meta", { charset: "utf-8" }));
  return `<!DOCTYPE html>${root.outerHTML}`;
}
