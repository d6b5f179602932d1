// The entry point: wait for the page, unfold its content, copy it, then explore its menus.

// A later copy with less than this share of an earlier one's text has lost content.
const KEPT_SHARE = 0.9;
// A tab that waits this long (ms) for its next page is emptied, which ends animations and frames. Most wait less.
const IDLE_TAB_MS = 250;
// Filled by `platforms/*/browser.js`. Each function may add to the copied page, and returns false if it missed something.
const platformHooks = [];

/** A copy of the page as it is now. Computed styles are dear, so a copy that is only a fallback goes without. */
function snapshot(styled) {
  const viewers = describedViewers();
  for (const viewer of viewers) substitutes.set(viewer, copyShell(viewer, false));
  const found = options.explore ? menus().filter((menu) => !viewers.some((viewer) => isInside(menu, viewer))) : [];
  const views = new Map(found.map((menu) => [menu, contentBeside(menu)]));
  const terms = styled ? termsWithNotes() : [];
  const copies = new Map([...found, ...views.values(), ...terms].filter(Boolean).map((element) => [element, null]));
  const root = copy(document.documentElement, { styled, copies });
  if (styled) root.setAttribute("data-computed-styles", "");
  return { root, views, terms, copies, url: location.href, changes: shared.changes, state: contentState() };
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

function isSelector(text) {
  try {
    return make("div").matches(text) || true;
  } catch {
    return false;
  }
}

/** Runs a step that reaches into the page's own code, and returns whether it succeeded. */
async function attempt(step) {
  try {
    await step();
    return true;
  } catch {
    return false;
  }
}

/** Waits for the page, and returns its fullest snapshot. Null if the time ran out first. */
async function loadPage() {
  if (document.readyState === "loading")
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, true));
  for (const frame of findAll("iframe[loading=lazy]")) frame.loading = "eager";
  // The last snapshot from before timers were run early, which may wipe a page that was whole.
  let early = null;
  // A virtual body unmounts its blocks, so there a later copy is not always the better one.
  const hasShrunk = (later) =>
    Boolean(options.block_key) && early?.url === later.url && lengthOf(later) < lengthOf(early) * KEPT_SHARE;
  const remember = () => {
    if (early?.changes === shared.changes || showsNothing()) return;
    const now = snapshot(false);
    if (!hasShrunk(now)) early = now;
  };
  if (!(await settleLoad(remember))) return null;
  lockNavigation();
  const latest = early?.changes === shared.changes && early.url === location.href ? early : snapshot(false);
  if (hasShrunk(latest)) return { ...early, isIncomplete: true };
  return latest.state === "empty" && early?.url === latest.url ? early : latest;
}

/** Returns the snapshot of the unfolded page, or `loaded` if unfolding failed or lost text. */
async function unfoldPage(loaded) {
  if (!(await attempt(unfoldContent))) return { ...loaded, isIncomplete: true };
  const unfolded = { ...snapshot(true), url: loaded.url };
  return lengthOf(unfolded) >= lengthOf(loaded) * KEPT_SHARE
    ? unfolded
    : { ...loaded, isIncomplete: sectionCount + tabCount > 0 };
}

/** Replaces each menu in a snapshot by its explored form, and returns the report for the log. */
async function exploreMenus({ root, copies, views }) {
  const report = { passes: 1, clicks: 0, truncated: false };
  if (options.navigation_timeout)
    options.deadline = Math.min(options.deadline, real.now() + options.navigation_timeout * 1000);
  for (const [menu, explorer] of [...views.keys()].map((menu) => [menu, new MenuExplorer(menu, report)])) {
    const content = copies.get(views.get(menu));
    const shown = views.get(menu) && textOf(views.get(menu));
    const finished = await attempt(async () => {
      const explored = explorer.find() && (await explorer.explore());
      if (explored && copies.get(menu)) copies.get(menu).replaceWith(explored);
      else if (explored) root.querySelector("body").append(explored);
    });
    report.truncated ||= !finished;
    // Pages that have no address can only be kept as parts of this one.
    const others = explorer.hasAddresses ? [] : [...explorer.views].filter(([text]) => text !== shown);
    const holder = content?.querySelector("article") ?? content ?? root.querySelector("body");
    for (const [, view] of others)
      holder.append(make("section", {}, ...(view.querySelector("article") ?? view).childNodes));
  }
  report.truncated ||= !(await attempt(exploreSelects));
  report.truncated ||= !(await attempt(explorePopupMenus));
  return { passes: report.passes, converged: !report.truncated, truncated: report.truncated };
}

/** Writes into the copy what the crawler should know besides the content. */
function addFindings(root) {
  writeOptionAddresses(root);
  const head = root.querySelector("head") ?? root;
  for (const [href, type] of [...shared.downloads].sort())
    head.append(make("link", { rel: "x-downloaded", href, type }));
  if (hasApiDescription() && !describedViewers().length && findAll("[aria-expanded=false]").some((one) => !inMenu(one)))
    unopened.push("API operations");
  for (const content of unopened) head.append(make("meta", { name: "x-unopened", content }));
  for (const href of foundLinks) root.querySelector("body")?.append(make("a", { href }));
}

async function capture(json) {
  options = JSON.parse(json, (name, value) => (Array.isArray(value) ? value.filter(isSelector) : value));
  options.deadline = real.now() + options.seconds * 1000;
  regions.changes = -1;
  const loaded = await loadPage();
  if (!loaded) return { timedOut: true };
  const page = await unfoldPage(loaded);
  let hasAllParts = true;
  for (const hook of platformHooks) await attempt(async () => (hasAllParts = (await hook(page.root)) && hasAllParts));
  await attempt(() => addNotes(page));
  const network = await ask({ status: { url: page.url, state: page.state } });
  const isPartial = [partial, page.isIncomplete, !hasAllParts, page.state === "loading", network.incomplete].some(
    Boolean,
  );

  // The content is copied by now, so a click that changes the route cannot harm it.
  const exploration = options.explore && (await exploreMenus(page));
  await attempt(() => markRoutes(page.root, page.url));
  addFindings(page.root);
  partial = isPartial;
  const html = await serialize(page.root, page.url);
  const showsContent = page.state === "full";
  return { url: page.url, html, status: network.status, showsContent, partial, exploration, silent: [...silentUses] };
}

function start(json) {
  const finish = (page) => turns.resolve({ page });
  return nextTurn(() => capture(json).then(finish, (error) => turns.reject(error)));
}

/** Continues the capture with the crawler's answer. Returns null in a document that has replaced the one that asked. */
const answer = (json) => (turns.answer ? nextTurn(() => turns.answer(JSON.parse(json))) : null);

/** Silences the page until the tab is used again, which is quicker than loading a blank one. */
function stop() {
  stopClock();
  watcher.disconnect();
  real.setTimeout(() => document.documentElement.replaceChildren(), IDLE_TAB_MS);
  // Going on to another hash route of the same URL would keep this document.
  History.prototype.replaceState.call(history, null, "", `${location.origin}/webtoskill-finished`);
}

Object.defineProperty(window, "__webtoskill", { value: { shared, start, answer, stop } });
