// Takes over the page's timers and animation frames, so that they can be run early instead of waited for.

// Kept here because old sites define globals of their own under these names.
const { Map, Set, WeakMap, WeakSet, Promise, Reflect, URL, Node, CSS, Event, MessageChannel, navigation } = window;
const JSON = { parse: window.JSON.parse, stringify: window.JSON.stringify };

const real = {
  setTimeout: window.setTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clear: window.clearTimeout.bind(window),
  frame: window.requestAnimationFrame.bind(window),
  cancelFrame: window.cancelAnimationFrame.bind(window),
  postMessage: MessagePort.prototype.postMessage,
  now: performance.now.bind(performance),
};

// Frames of one origin share the top window's state.
const shared = (() => {
  try {
    if (window !== top && top.__webtoskill) return top.__webtoskill.shared;
  } catch {}
  return {
    now: real.now,
    skipped: 0, // how far the page's clock is ahead
    timers: new Set(),
    running: null, // the timer whose callback this is
    frames: new Set(), // functions that each run one requested animation frame
    needsRealFrame: false, // whether an event is due that only a drawn frame sends
    tasks: 0, // how many tasks the page has posted to itself
    requests: 0,
    turns: 0, // how many questions the crawler has been asked
    silent: new Map(), // sockets, workers and scripts that have not been heard from yet -> whether to give up
    uses: new WeakMap(), // for each socket and worker, its address and how many messages it was sent
    roots: new Set(), // documents and shadow roots
    changes: 0, // counts changes to elements and text
    changedAt: new WeakMap(), // the last change in each element, kept once the page is locked
    observed: new WeakSet(), // elements that the page waits to see on screen
    hasObservers: false, // whether the page watches the size or visibility of anything
    listening: new WeakSet(), // elements with a listener for clicks
    awaitingPointer: new WeakSet(), // those with a listener for the pointer's arrival
    postedTo: new Set(), // where the page sent POST requests while it loaded
    pressing: null, // during a click: see `guard.js`
    downloads: new Map(), // the API descriptions that the page has downloaded: URL -> media type
    blobs: new Map(),
    locked: false, // whether loading is over, and the tab stays on this document
    stopped: false, // whether the page has been captured
    onOpen: null, // called with the URL of a window that the page would open
  };
})();

const pageTime = () => shared.now() + shared.skipped;
const timersById = new Map();

function addTimer(repeats, callback, delay, args) {
  if (shared.stopped) return 0;
  const start = repeats ? real.setInterval : real.setTimeout;
  if (typeof callback !== "function") {
    const source = String(callback);
    callback = () => (0, eval)(source);
  }
  const wait = Math.max(Number(delay) || 0, repeats ? 10 : 0);
  // `born` is inherited, so that a ticker that sets its own next timer stays as old as its first.
  const timer = { due: pageTime() + wait, born: shared.running?.born ?? pageTime() };
  timer.run = () => {
    if (repeats) timer.due = pageTime() + wait;
    else removeTimer(id);
    shared.running = timer;
    try {
      callback.apply(window, args);
    } catch (error) {
      reportError(error);
    }
    shared.running = null;
  };
  const id = start(timer.run, wait);
  timersById.set(id, timer);
  shared.timers.add(timer);
  return id;
}

function removeTimer(id) {
  shared.timers.delete(timersById.get(Number(id)));
  timersById.delete(Number(id));
  real.clear(id);
}

/** The next timer that was born at `since` or later and is due by `until`. */
function nextTimer(since, until) {
  let next = null;
  for (const timer of shared.timers) {
    if (timer.born >= since && timer.due <= until && (!next || timer.due < next.due)) next = timer;
  }
  return next;
}

function runEarly(timer) {
  shared.skipped += Math.max(0, timer.due - pageTime());
  timer.run();
}

window.setTimeout = (callback, delay, ...args) => addTimer(false, callback, delay, args);
window.setInterval = (callback, delay, ...args) => addTimer(true, callback, delay, args);
window.clearTimeout = window.clearInterval = window.cancelIdleCallback = removeTimer;
window.requestIdleCallback = (callback) =>
  addTimer(false, callback, 1, [{ didTimeout: false, timeRemaining: () => 50 }]);

const FRAME_MS = 16;
const framesById = new Map();

window.requestAnimationFrame = (callback) => {
  if (shared.stopped) return 0;
  const run = () => {
    cancelFrame(id);
    try {
      callback(pageTime());
    } catch (error) {
      reportError(error);
    }
  };
  const id = real.frame(run);
  framesById.set(id, run);
  shared.frames.add(run);
  return id;
};

function cancelFrame(id) {
  shared.frames.delete(framesById.get(id));
  framesById.delete(id);
  real.cancelFrame(id);
}
window.cancelAnimationFrame = cancelFrame;

function runFrameEarly() {
  shared.skipped += FRAME_MS;
  for (const run of [...shared.frames]) if (shared.frames.has(run)) run();
}

/** Ends the page's timers and frames for good. */
function stopClock() {
  shared.stopped = true;
  [...timersById.keys()].forEach(removeTimer);
  [...framesById.keys()].forEach(cancelFrame);
}

// React does its work in tasks that it posts to itself.
MessagePort.prototype.postMessage = function (...args) {
  shared.tasks++;
  return real.postMessage.apply(this, args);
};

// Debouncers check the time when their timer fires, so the clocks skip too.
const realDateNow = Date.now;
performance.now = () => real.now() + shared.skipped;
Date.now = () => realDateNow() + Math.ceil(shared.skipped);
window.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (date, args, target) => Reflect.construct(date, args.length ? args : [date.now()], target),
});

// Random ids and shuffled lists come out the same in every run. This is the Lehmer generator.
let seed =
  [...location.href.slice(location.origin.length)].reduce(
    (sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2147483646,
    123456789,
  ) + 1;
Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
