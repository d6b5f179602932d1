// Addresses that only behaviour shows: the choices of a `select` menu, and fragments that are routes.

// A fragment that names nothing may be one broken link. This many are worth a click.
const FEWEST_DANGLING = 2;
/** The address that each choice led to, by its value and label. */
const optionAddresses = new Map();

/** Tries the choices of each `select` outside a form, and notes the addresses that they lead to. */
async function exploreSelects() {
  const isAddress = (option) => /[/#]|\.html?$/.test(option.value);
  for (const select of findAll("select").filter((one) => !one.form && !one.disabled && !substitutes.has(one))) {
    const [find, trials] = [tracker(select), new Trials()];
    for (const option of [...select.options].filter((one) => !isAddress(one) && !LANGUAGE.test(one.text))) {
      if (!find() || !trials.isWorthTrying("") || timeLeft() <= 0) break;
      const [{ index, value, text }, live] = [option, find()];
      const { address, triedToWrite } = await tryOut(() => choose(live, index));
      trials.note("", address, triedToWrite);
      if (address) optionAddresses.set(`${value} ${text}`, address);
    }
  }
}

/** Makes each address that a choice led to its value in the copy `root`, as a static `select` menu has it. */
function writeOptionAddresses(root) {
  for (const option of optionAddresses.size ? root.querySelectorAll("option") : []) {
    const address = optionAddresses.get(`${option.value} ${option.text}`);
    if (address) option.setAttribute("value", address);
  }
}

/** The fragment of a link to this same document, unless its spelling already makes it a route. */
function plainFragment(link) {
  const href = link.getAttribute("href");
  if (!href.includes("#") || /#([!/]|$|top$)/.test(href)) return "";
  const url = URL.parse(href, location.href);
  return url?.href.split("#")[0] === location.href.split("#")[0] ? url.hash : "";
}

function namesAnElement(root, hash) {
  const names = [hash.slice(1), unescapeFragment(hash.slice(1))].map((name) => CSS.escape(name));
  return Boolean(root.querySelector(names.flatMap((name) => [`#${name}`, `a[name=${name}]`]).join()));
}

function unescapeFragment(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Marks links such as `#intro` with `data-route` in the copy `root`, if going to one replaces the content. */
async function markRoutes(root, url) {
  const ids = new Set([...root.querySelectorAll("[id]")].map(({ id }) => `#${id}`));
  const own = new URL(url).hash;
  const isInDoubt = (href) => href === own || !ids.has(href);
  const links = [...root.querySelectorAll("a[href*='#']")].filter(
    (one) => isInDoubt(one.getAttribute("href")) && plainFragment(one),
  );
  const dangling = [...new Set(links.map(plainFragment))].filter(
    (hash) => !ids.has(hash) && !namesAnElement(root, hash),
  );
  if (dangling.length + Boolean(own) < FEWEST_DANGLING || /^#[!/]/.test(own)) return;
  let isRouted = false;
  // The first may be this page's own route.
  for (const hash of dangling.filter((one) => one !== own).slice(0, 2)) {
    const before = contentStart(SHORT_TEXT);
    const link = findAll("a[href*='#']").find((one) => plainFragment(one) === hash);
    await guarded(() => (link ? click(link) : (location.hash = hash)), true);
    isRouted ||= contentStart(SHORT_TEXT) !== before && location.hash === hash;
  }
  const routes = new Set([...dangling, own]);
  for (const link of isRouted ? links : []) if (routes.has(plainFragment(link))) link.setAttribute("data-route", "");
}
