// Waiting until the page has nothing more to show: no request pending, no timer near, no new content for a frame.

// `horizon` and `total`: how far the page's clock may skip after the last new content, and in all (ms).
// `rounds`: for how many frames the page may keep changing.
const AFTER_LOAD = { horizon: 3000, total: 12000, rounds: 180 };
const AFTER_ACTION = { horizon: 1000, total: 2000, rounds: 30 };
// Each timer that is run early counts at least this long (ms), so that a chain of zero delays ends.
const SHORTEST_SKIP = 4;
// In real time (ms): how long to wait for content that comes by a way that cannot be watched.
const EMPTY_PAGE_MS = 3000;
const BLANK_BESIDE_MENU_MS = 1000;
const SILENCE_MS = 1500;
const LOAD_EVENT_MS = 1500;
const [FIRST_FRAME_MS, LATER_FRAME_MS] = [2000, 8000];
// An idle machine takes less than this (ms) for a drawn frame and a question to the crawler.
const TURN_MS = 30;
// Less new text than this is a counter or a clock.
const GROWTH_CHARACTERS = 20;
// Transitions take a few frames to mount their content; a page that asks for more is animating.
const FRAMES_AHEAD = 10;
// A page that posts itself more tasks than this in a row is running a loop.
const TASKS_AHEAD = 2000;

const SHORT_TEXT = 200;
const LOADING = /^.{0,20}(\bloading|\bplease wait|加载中|正在加载|載入中|请稍[候后等])(.{0,20}(\.\.|…)\s*$|(?![^]))/im;
const ERROR =
  /^(\W*(error\W*)?(40[134]|410|50\d)\b|.{0,20}(not found|failed to (load|fetch)|不存在|找不到|未找到|加载失败))/i;

/** Returns "full" if the page shows content, else "empty", "loading", "error", or merely "brief". */
function contentState() {
  const text = contentStart(SHORT_TEXT);
  if (text.length >= SHORT_TEXT) return "full";
  if (LOADING.test(text)) return "loading";
  return text ? (ERROR.test(squeeze(text)) ? "error" : "brief") : "empty";
}
const showsNothing = () => ["empty", "loading"].includes(contentState());

/** Returns a function that tells whether a wait of `ms` is over. A busy machine takes fewer turns, and waits longer. */
function patience(ms) {
  const [end, lastTurn] = [real.now() + ms, shared.turns + ms / TURN_MS];
  return () => timeLeft() <= 0 || (real.now() > end && shared.turns > lastTurn);
}

const ownTasks = { channel: new MessageChannel(), waiting: [] };
ownTasks.channel.port1.onmessage = () => ownTasks.waiting.shift()();
const nextTask = () =>
  new Promise((resolve) => {
    ownTasks.waiting.push(resolve);
    real.postMessage.call(ownTasks.channel.port2, null);
  });

let tasksAhead = TASKS_AHEAD;

/** Lets the page work off the tasks that it posts to itself. */
async function finishTasks() {
  for (let quiet = 0; quiet < 2 && timeLeft() > 0; quiet++) {
    const tasks = shared.tasks;
    await nextTask();
    if (tasks !== shared.tasks && tasksAhead-- > 0) quiet = -1;
  }
  if (tasksAhead > 0) tasksAhead = TASKS_AHEAD;
}

let changesAtFrame = -1;
let hasDrawn = false;

/** Waits for a drawn frame. Scroll events, animation events and observers run only then. */
async function nextFrame() {
  [shared.needsRealFrame, changesAtFrame] = [false, shared.changes];
  await new Promise((resolve) => {
    real.frame(() => resolve((hasDrawn = true)));
    // A style sheet that never comes holds up the first frame. Later ones are late only on a busy machine.
    real.setTimeout(resolve, hasDrawn ? LATER_FRAME_MS : FIRST_FRAME_MS);
  });
}

const awaitsFrame = () => shared.needsRealFrame || (shared.hasObservers && changesAtFrame !== shared.changes);

/** How often the text has grown. The crawler tells paging from polling by this. */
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
    const isFinite = animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (!isFinite || animation.playState === "finished") continue;
    animation.finish();
    shared.needsRealFrame = true;
  }
}

// Only the crawler sees the network. So each of its calls returns either a question for it, or the finished page.
const turns = {};
const nextTurn = (resume) => new Promise((resolve, reject) => (Object.assign(turns, { resolve, reject }), resume()));
function ask(question) {
  shared.turns++;
  return new Promise((answer) => ((turns.answer = answer), turns.resolve(question)));
}

/** Waits for the network; a page with nothing to show waits longer than one that may just be polling. */
const networkIdle = (blank = false) =>
  ask({ idle: { seconds: timeLeft() / 1000, blank, images: shared.locked, growths } });

/** One wait for the page to come to rest. Only timers that were set at `since` or later are run early. */
class Settling {
  constructor(limits, since, onQuiet) {
    Object.assign(this, { limits, since, onQuiet, sizes: new Set() });
    Object.assign(this, { longestText: 0, skipped: 0, skippedAtGrowth: 0, framesRun: 0 });
    this.hasChanged();
  }

  /** Whether the page has a size that it has not had before. Clocks, carousels and spinners repeat theirs. */
  hasChanged() {
    const { text, elements } = contentSize();
    if (text > this.longestText + GROWTH_CHARACTERS) {
      [this.longestText, this.skippedAtGrowth] = [text, this.skipped];
      growths++;
    }
    return this.sizes.size < this.sizes.add(`${text} ${elements}`).size;
  }

  dueTimer() {
    const reach = Math.min(this.skippedAtGrowth + this.limits.horizon, this.limits.total) - this.skipped;
    return reach > 0 && nextTimer(this.since, pageTime() + reach);
  }

  async runFrames() {
    await finishTasks();
    finishAnimations();
    if (awaitsFrame() || shared.silent.size) {
      await nextFrame();
      await finishTasks();
    }
    while (shared.frames.size && this.framesRun++ < FRAMES_AHEAD) {
      runFrameEarly();
      await finishTasks();
    }
  }

  /** Runs timers until one starts a request or adds content, so that the next one sees the result. */
  async runTimers() {
    const requests = shared.requests;
    for (let timer; timeLeft() > 0 && (timer = this.dueTimer());) {
      this.skipped += Math.max(SHORTEST_SKIP, timer.due - pageTime());
      runEarly(timer);
      await nextTask();
      if (requests !== shared.requests || this.hasChanged()) return;
    }
  }

  /** Returns whether the page is at rest. */
  async round() {
    giveUpOnSilent();
    await this.runFrames();
    const changed = this.hasChanged();
    const { newData } = await networkIdle();
    if (newData) [this.skippedAtGrowth, this.framesRun, shared.needsRealFrame] = [this.skipped, 0, true];
    if (newData || changed || this.hasChanged() || shared.silent.size) return false;
    if (!this.dueTimer()) return true;
    this.onQuiet?.();
    await this.runTimers();
    return false;
  }
}

/** Returns when the page is at rest, or out of time. */
async function settle(limits, since, onQuiet) {
  const settling = new Settling(limits, since, onQuiet);
  for (let rounds = 0; timeLeft() > 0; rounds += shared.silent.size ? 0 : 1) {
    if (rounds > limits.rounds || (await settling.round())) return;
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
  shared.needsRealFrame = true;
  await settle(AFTER_LOAD, 0, onQuiet);
  const isBlankBesideMenu = () => contentState() === "empty" && menus().some((menu) => menu.querySelector(ROW));
  const [isShortWaitOver, isLongWaitOver] = [BLANK_BESIDE_MENU_MS, EMPTY_PAGE_MS].map(patience);
  while (showsNothing()) {
    const isOver = isBlankBesideMenu() ? isShortWaitOver : isLongWaitOver;
    const { newData, busy, refused } = await networkIdle(true);
    if (busy) return false;
    if (timeLeft() <= 0 || (!newData && (refused || isOver()))) break;
    shared.needsRealFrame = true;
    await settle(AFTER_LOAD, 0, onQuiet);
    if (!showsNothing()) await settle(AFTER_LOAD, 0, onQuiet);
  }
  return true;
}
