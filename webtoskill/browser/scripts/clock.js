// The page's timers, which can be run early: content that a timer adds is caught without sleeping.

// Old sites define globals of their own under these names.
const { Map, Set, WeakMap, WeakSet, Promise, Reflect, URL, Node, CSS, Event, MessageChannel, navigation } = window;
const JSON = { parse: window.JSON.parse, stringify: window.JSON.stringify };

const real = {
  setTimeout: window.setTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clear: window.clearTimeout.bind(window),
  frame: window.requestAnimationFrame.bind(window),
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
    frames: 0, // animation frames asked for
    requests: 0,
    channels: new Set(), // sockets and workers that have not spoken yet
    roots: new Set(), // documents and shadow roots
    changes: 0,
    changedAt: new WeakMap(), // the last change in each element, kept once the page is locked
    awaited: new WeakSet(), // elements that the page waits to see on screen
    blobs: new Map(),
    locked: false,
    onOpen: null, // told the address of a window that the page would open
  };
})();

const pageTime = () => shared.now() + shared.skipped;
const timersById = new Map();

function addTimer(repeats, callback, delay, args) {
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
window.requestAnimationFrame = (callback) => {
  shared.frames++;
  return real.frame((time) => callback(time + shared.skipped));
};

// Debouncers check the time when their timer fires, so the clocks skip too.
const realDateNow = Date.now;
performance.now = () => real.now() + shared.skipped;
Date.now = () => realDateNow() + Math.ceil(shared.skipped);
window.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (date, args, target) => Reflect.construct(date, args.length ? args : [date.now()], target),
});
