// Waiting until the page has nothing more to show: no request pending, no timer near, no new content for a frame.

// In the page's own time, which skips ahead: how far to look for timers after the content last grew, and in all.
const AFTER_LOAD = { horizon: 3000, total: 12000, restless: 3000 };
const AFTER_ACTION = { horizon: 1000, total: 2000, restless: 300 };
// In real time: how long to wait for content that comes by a way we cannot watch.
const EMPTY_PAGE_MS = 3000;
const CHANNEL_MS = 1500;
const LOAD_EVENT_MS = 5000;
const GROWTH_CHARACTERS = 20;
const FRAMES_AHEAD = 3;

const SHORT_TEXT = 200;
const LOADING = /\b(loading|please wait)\s*(\.{2,}|…|$)|加载中|正在加载|載入中|请稍[候后等]/i;
const ERROR = /^.{0,40}(\b(40[134]|410|50\d)\b|not found|failed to (load|fetch)|不存在|找不到|未找到|加载失败)/i;

/** "full", or why not: "empty", "loading" or "error". */
function contentState() {
  const text = contentStart(SHORT_TEXT);
  if (text.length >= SHORT_TEXT) return "full";
  if (LOADING.test(text)) return "loading";
  return text ? (ERROR.test(text) ? "error" : "full") : "empty";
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
    real.setTimeout(resolve, 100);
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

/** Waits for the network; a page with nothing to show waits longer than one that may just be polling. */
const networkIdle = (desperate = false) => __webtoskillIdle(timeLeft() / 1000, desperate, Boolean(shared.pinned), growths);

/**
 * Returns when the page is at rest, or out of time. Only timers born at `since` or later are run early.
 * A size seen before is no news, so clocks, carousels and spinners do not keep the page awake.
 */
async function settle(limits, since, onQuiet) {
  const start = pageTime();
  const sizes = new Set();
  let [largest, grewAt, calmAt, framesAhead] = [0, start, real.now(), 0];
  const isNews = () => {
    const { text, elements } = contentSize();
    if (text > largest + GROWTH_CHARACTERS) [largest, grewAt, growths] = [text, pageTime(), growths + 1];
    return sizes.size < sizes.add(`${text} ${elements}`).size;
  };
  isNews();
  while (timeLeft() > 0) {
    const frames = shared.frames;
    finishAnimations();
    await nextFrame();
    const changed = isNews();
    if ((await networkIdle()).waited && pageTime() - start < limits.total) calmAt = real.now();
    else if (real.now() - calmAt > limits.restless) return;
    else if (!changed && !isNews() && !shared.channels.size) {
      if (shared.frames > frames && framesAhead++ < FRAMES_AHEAD) continue;
      const until = Math.min(grewAt + limits.horizon, start + limits.total);
      let timer = nextTimer(since, until);
      if (!timer) return;
      onQuiet?.();
      // Timers that start a request or change the page end the run, so that each sees the last one's result.
      const [changes, requests, begun] = [shared.changes, shared.requests, real.now()];
      while (timer && changes === shared.changes && requests === shared.requests && real.now() - begun < 100) {
        runEarly(timer);
        await nextTask();
        timer = nextTimer(since, until);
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

/** Waits for the first content. Returns false if the time ran out with nothing shown and a request pending. */
async function settleLoad(onQuiet) {
  await networkIdle();
  if (document.readyState !== "complete") {
    await new Promise((resolve) => {
      addEventListener("load", resolve);
      real.setTimeout(resolve, Math.min(LOAD_EVENT_MS, timeLeft() / 2));
    });
  }
  await settle(AFTER_LOAD, 0, onQuiet);
  for (const giveUp = real.now() + EMPTY_PAGE_MS; showsNothing(); ) {
    const { waited, busy, refused } = await networkIdle(true);
    if (busy) return false;
    if (timeLeft() <= 0 || (!waited && (refused || real.now() > giveUp))) break;
    await settle(AFTER_LOAD, 0, onQuiet);
    if (!showsNothing()) await settle(AFTER_LOAD, 0, onQuiet);
  }
  return true;
}

shared.requests ??= 0;
for (const [owner, name] of [[window, "fetch"], [XMLHttpRequest.prototype, "send"]]) {
  owner[name] = new Proxy(owner[name], { apply: (...call) => (shared.requests++, Reflect.apply(...call)) });
}
