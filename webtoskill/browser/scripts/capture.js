// The entry point: wait for the page, unfold it, copy it, then explore its menus.

// A later copy with less than this share of an earlier one's text has lost content.
const KEPT_SHARE = 0.9;
// Filled by `platforms/*/browser.js`. Each function may add to the copied page, and returns false if it missed something.
const platformHooks = [];

function snapshot() {
  const copies = new Map(options.explore ? menus().map((menu) => [menu, null]) : []);
  const root = copy(document.documentElement, copies);
  return { root, copies, url: location.href, changes: shared.changes, state: contentState() };
}

function lengthOf({ root }) {
  // Beside a long tree, the loss of a short body would not show.
  if (options.block_key && options.body.length) {
    const body = options.body.map((selector) => root.querySelector(selector)).find(Boolean);
    return body ? textOf(body).length : 0;
  }
  const unread = [...root.querySelectorAll("head, body script, body style")];
  return unread.reduce((length, element) => length - element.textContent.length, root.textContent.length);
}

/** From here on the tab stays on this document, whatever a click or a timer tries. */
function lockNavigation() {
  shared.locked = true;
  navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());
}

function isSelector(text) {
  try {
    return make("div").matches(text) || true;
  } catch {
    return false;
  }
}

/** Runs a step that reaches into the page's own code. If it fails, what was captured before still stands. */
async function attempt(step) {
  try {
    await step();
    return true;
  } catch {
    return false;
  }
}

async function capture(json) {
  options = JSON.parse(json, (name, value) => (Array.isArray(value) ? value.filter(isSelector) : value));
  options.deadline = real.now() + options.seconds * 1000;
  if (document.readyState === "loading")
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, true));
  for (const frame of findAll("iframe[loading=lazy]")) frame.loading = "eager";
  let early = null;
  // A virtual body unmounts its blocks, so there a later copy is not always the better one.
  const hasShrunk = (later) =>
    Boolean(options.block_key) && early?.url === later.url && lengthOf(later) < lengthOf(early) * KEPT_SHARE;
  const remember = () => {
    if (early?.changes === shared.changes || showsNothing()) return;
    const now = snapshot();
    if (!hasShrunk(now)) early = now;
  };
  if (!(await settleLoad(remember))) return JSON.stringify({ timedOut: true });
  lockNavigation();

  let best = early?.changes === shared.changes && early.url === location.href ? early : snapshot();
  // A script that fails late can wipe a page that was whole.
  const shrunk = hasShrunk(best);
  if (shrunk || (best.state === "empty" && early?.url === best.url)) best = early;
  const unfolded = await attempt(async () => {
    await unfoldWidgets(document.body);
    await unfoldScrollers(document.body);
  });
  if (unfolded && shared.changes !== best.changes) {
    const last = { ...snapshot(), url: best.url };
    if (lengthOf(last) >= lengthOf(best) * KEPT_SHARE) best = last;
  }
  let arrived = true;
  for (const hook of platformHooks) await attempt(async () => (arrived = (await hook(best.root)) && arrived));
  const incomplete = partial || !unfolded || !arrived || (shrunk && best === early) || best.state === "loading";

  // The body is copied by now, so a click that changes the route cannot harm it.
  const network = await ask({ status: { url: best.url, state: best.state } });
  const report = { passes: 1, clicks: 0, truncated: false, hasNamelessPages: false };
  for (const [menu, find, menuCopy] of [...best.copies].map(([menu, menuCopy]) => [menu, tracker(menu), menuCopy])) {
    const finished = await attempt(async () => {
      const explored = find() && (await exploreMenu(find(), report));
      if (explored && menuCopy) menuCopy.replaceWith(explored);
      else if (explored) best.root.querySelector("body").append(explored);
    });
    report.truncated ||= !finished;
  }
  report.truncated ||= report.hasNamelessPages;
  partial = incomplete || network.incomplete;
  const html = await serialize(best.root, best.url);
  const exploration = options.explore && {
    passes: report.passes,
    converged: !report.truncated,
    truncated: report.truncated,
  };
  return JSON.stringify({ url: best.url, html, status: network.status, partial, exploration });
}

function start(json) {
  const finish = (page) => turns.resolve({ page });
  return nextTurn(() => capture(json).then(finish, (error) => turns.reject(error)));
}

/** Gives null in a document that has replaced the one that asked. */
const answer = (json) => (turns.answer ? nextTurn(() => turns.answer(JSON.parse(json))) : null);

Object.defineProperty(window, "__webtoskill", { value: { shared, start, answer } });
