// Waiting until the page has nothing more to show: no request pending, no timer near, no new content for a frame.

// How far the page's clock may skip after the last news and in all (ms), and for how many frames it may keep changing.
const AFTER_LOAD = { horizon: 3000, total: 12000, rounds: 180 };
const AFTER_ACTION = { horizon: 1000, total: 2000, rounds: 30 };
const SHORTEST_SKIP = 4;
// In real time: how long to wait for content that comes by a way we cannot watch.
const EMPTY_PAGE_MS = 3000;
const BLANK_BESIDE_MENU_MS = 1000;
const CHANNEL_MS = 1500;
const LOAD_EVENT_MS = 1500;
const GROWTH_CHARACTERS = 20;
const FRAMES_AHEAD = 3;

const SHORT_TEXT = 200;
const LOADING = /^.{0,20}(\bloading|\bplease wait|加载中|正在加载|載入中|请稍[候后等])(.{0,20}(\.\.|…)\s*$|(?![^]))/im;
const ERROR =
  /^(\W*(error\W*)?(40[134]|410|50\d)\b|.{0,20}(not found|failed to (load|fetch)|不存在|找不到|未找到|加载失败))/i;

/** "full", or why not: "empty", "loading", "error", or merely "brief". */
function contentState() {
  const text = contentStart(SHORT_TEXT);
  if (text.length >= SHORT_TEXT) return "full";
  if (LOADING.test(text)) return "loading";
  return text ? (ERROR.test(squeeze(text)) ? "error" : "brief") : "empty";
}
const showsNothing = () => ["empty", "loading"].includes(contentState());

// A socket or worker counts as a pending request until its first message.
for (const name of ["WebSocket", "EventSource", "Worker"]) {
  window[name] = new Proxy(window[name], {
    construct(kind, args, target) {
      const channel = Reflect.construct(kind, args, target);
      const done = () => shared.channels.delete(channel);
      shared.channels.add(channel);
      for (const event of ["message", "error", "close"]) channel.addEventListener(event, done);
      real.setTimeout(done, CHANNEL_MS);
      return channel;
    },
  });
}

const nextTask = () =>
  new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(channel.port1.close());
    channel.port2.postMessage(null);
  });

/** Scroll events and intersection observers run once a frame. */
async function nextFrame() {
  await new Promise((resolve) => {
    real.frame(resolve);
    real.setTimeout(resolve, 2000);
  });
  await nextTask();
}

let growths = 0;
let measured = { changes: -1 };
function contentSize() {
  if (measured.changes !== shared.changes) {
    measured = { changes: shared.changes, text: 0, elements: 0 };
    for (const root of shared.roots) {
      measured.text += (root.host ? root : root.body)?.textContent.length ?? 0;
      measured.elements += root.querySelectorAll("*").length;
    }
  }
  return measured;
}

function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
}

// The crawler and the capture take turns: each call from the crawler ends with a question for it, or with the page.
const turns = {};
const nextTurn = (resume) => new Promise((resolve, reject) => (Object.assign(turns, { resolve, reject }), resume()));
const ask = (question) => new Promise((answer) => ((turns.answer = answer), turns.resolve(question)));

/** Waits for the network; a page with nothing to show waits longer than one that may just be polling. */
const networkIdle = (blank = false) =>
  ask({ idle: { seconds: timeLeft() / 1000, blank, images: shared.locked, growths } });

/**
 * Returns when the page is at rest, or out of time. Only timers born at `since` or later are run early.
 * A size seen before is no news, so clocks, carousels and spinners do not keep the page awake.
 */
async function settle(limits, since, onQuiet) {
  const sizes = new Set();
  let [largest, skipped, skippedAtNews, framesAhead] = [0, 0, 0, 0];
  const isNews = () => {
    const { text, elements } = contentSize();
    if (text > largest + GROWTH_CHARACTERS) [largest, skippedAtNews, growths] = [text, skipped, growths + 1];
    return sizes.size < sizes.add(`${text} ${elements}`).size;
  };
  const dueTimer = () => {
    const reach = Math.min(skippedAtNews + limits.horizon, limits.total) - skipped;
    return reach > 0 && nextTimer(since, pageTime() + reach);
  };
  isNews();
  for (let rounds = 0; timeLeft() > 0; rounds++) {
    if (rounds > limits.rounds) return;
    const frames = shared.frames;
    finishAnimations();
    await nextFrame();
    const changed = isNews();
    if ((await networkIdle()).newData) skippedAtNews = skipped;
    else if (shared.channels.size) rounds--;
    else if (!changed && !isNews()) {
      if (shared.frames > frames && framesAhead++ < FRAMES_AHEAD) continue;
      let timer = dueTimer();
      if (!timer) return;
      onQuiet?.();
      // A timer that starts a request or adds content ends the run, so that the next one sees the result.
      for (const requests = shared.requests; timer && timeLeft() > 0; timer = dueTimer()) {
        skipped += Math.max(SHORTEST_SKIP, timer.due - pageTime());
        const changes = shared.changes;
        runEarly(timer);
        await nextTask();
        if (requests !== shared.requests || (changes !== shared.changes && isNews())) break;
      }
    }
  }
  partial = true;
}

/** Does something to the page and waits for what comes of it. */
async function act(action) {
  const since = pageTime();
  action();
  await settle(AFTER_ACTION, since);
}

let loadSent = false;
addEventListener("load", (event) => loadSent && event.isTrusted && event.stopImmediatePropagation());

/** The load event also waits for every image and foreign frame, so a late one is sent by hand. */
async function loadEvent() {
  if (document.readyState === "complete") return;
  await new Promise((resolve) => {
    addEventListener("load", resolve);
    real.setTimeout(resolve, Math.min(LOAD_EVENT_MS, timeLeft() / 2));
  });
  loadSent = document.readyState !== "complete";
  if (loadSent) dispatchEvent(new Event("load"));
}

/** Waits for the first content. Returns false if the time ran out with nothing shown and a request pending. */
async function settleLoad(onQuiet) {
  await networkIdle();
  await loadEvent();
  await settle(AFTER_LOAD, 0, onQuiet);
  const isBlankBesideMenu = () => contentState() === "empty" && menus().some((menu) => menu.querySelector(ROW));
  for (const began = real.now(); showsNothing();) {
    const giveUp = began + (isBlankBesideMenu() ? BLANK_BESIDE_MENU_MS : EMPTY_PAGE_MS);
    const { newData, busy, refused } = await networkIdle(true);
    if (busy) return false;
    if (timeLeft() <= 0 || (!newData && (refused || real.now() > giveUp))) break;
    await settle(AFTER_LOAD, 0, onQuiet);
    if (!showsNothing()) await settle(AFTER_LOAD, 0, onQuiet);
  }
  return true;
}

for (const [owner, name] of [
  [window, "fetch"],
  [XMLHttpRequest.prototype, "send"],
]) {
  owner[name] = new Proxy(owner[name], { apply: (...call) => (shared.requests++, Reflect.apply(...call)) });
}
