// Sockets, workers and late scripts, which may bring content by a way that the crawler cannot watch.

// A socket or worker that was used in the same way on this many pages, and never answered, is not waited for again.
const SILENT_PAGES = 2;
// Later messages are a heartbeat, which may get no answer and has no end.
const AWAITED_MESSAGES = 3;

/** Counts a socket, worker or script as pending until its next event. */
function awaitEvent(source) {
  const done = () => shared.silent.delete(source);
  shared.silent.set(source, patience(SILENCE_MS));
  for (const event of ["message", "load", "error", "close"]) source.addEventListener(event, done);
  return source;
}

for (const name of ["WebSocket", "EventSource", "Worker"]) {
  let made = 0;
  const construct = (original, args, target) => {
    const source = Reflect.construct(original, args, target);
    const address = URL.parse(args[0], document.baseURI);
    const place = address?.protocol === "blob:" ? `#${made++}` : address?.pathname;
    shared.uses.set(source, { place: `${name} ${address?.origin}${place}`, messages: 0 });
    return awaitEvent(source);
  };
  window[name] = new Proxy(window[name], { construct });
}

/** A message that the page sends while it loads may be a request for content. */
function noteMessage(send, args, source) {
  const use = shared.uses.get(source);
  if (!shared.locked && use?.messages < AWAITED_MESSAGES) {
    use.messages++;
    awaitEvent(source);
  }
  send();
}
wrap(Worker.prototype, "postMessage", noteMessage);
wrap(WebSocket.prototype, "send", noteMessage);

/** How the sockets and workers that never answered were used. The crawler counts these across pages. */
const silentUses = new Set();

/** Ends the wait for each source that has had its time, or is known not to answer. */
function giveUpOnSilent() {
  for (const [source, isOver] of shared.silent) {
    const use = shared.uses.get(source);
    const name = use && `${use.place} ${use.messages}`;
    if (name && isOver() && timeLeft() > 0) silentUses.add(name);
    if (isOver() || options.silences[name] >= SILENT_PAGES) shared.silent.delete(source);
  }
}

// On a busy machine a script may run long after its download has ended.
const scriptSource = Object.getOwnPropertyDescriptor(HTMLScriptElement.prototype, "src");
Object.defineProperty(HTMLScriptElement.prototype, "src", {
  ...scriptSource,
  set(url) {
    scriptSource.set.call(this, url);
    queueMicrotask(() => this.isConnected && !this.noModule && awaitEvent(this));
  },
});
