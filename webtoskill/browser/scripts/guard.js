// Keeping clicks harmless: whatever a control does, it sends no data, stores nothing and stays on the page.

/**
 * Whether a request may go out. During a click only reading is allowed. Some sites read with POST, which shows while
 * their page loads; there a POST may repeat such a request, or come from a control that says it opens something.
 */
function maySend(method, address, body) {
  const url = URL.parse(address, document.baseURI);
  if (!url || /^(get|head)$/i.test(method)) return true;
  if (!shared.pressing) {
    if (!shared.locked) shared.postedTo.add(url.origin).add(url.origin + url.pathname);
    return true;
  }
  const place = shared.pressing.isDeclared ? url.origin : url.origin + url.pathname;
  const isRead = /^post$/i.test(method) && shared.postedTo.has(place) && !/\bmutation\b/.test(body);
  shared.pressing.triedToWrite ||= !isRead;
  return isRead;
}

/** Replaces a method by `wrapper`, which gets a function that calls the original, the arguments and `this`. */
function wrap(owner, name, wrapper) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => wrapper(() => Reflect.apply(original, self, args), args, self),
  });
}

wrap(window, "fetch", (send, [resource, init]) => {
  const method = init?.method ?? resource?.method ?? "GET";
  // A request that fails would make the page show an error; one that never ends does not.
  if (shared.stopped || !maySend(method, resource?.url ?? resource, init?.body)) return new Promise(() => {});
  shared.requests++;
  return send().then((response) => {
    const type = response.headers.get("content-type") ?? "";
    if (response.ok && /^get$/i.test(method)) noteDownload(response.url, type, () => response.clone().text());
    return response;
  });
});

const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (open, args, request) => (opened.set(request, args), open()));
wrap(XMLHttpRequest.prototype, "send", (send, [body], request) => {
  const [method = "GET", url] = opened.get(request) ?? [];
  if (!maySend(method, url, body)) return;
  shared.requests++;
  const read = () => (request.responseType === "json" ? JSON.stringify(request.response) : request.responseText);
  request.addEventListener("load", () => {
    const type = request.getResponseHeader("content-type") ?? "";
    if (request.status === 200 && /^get$/i.test(method)) noteDownload(request.responseURL, type, read);
  });
  send();
});
wrap(Navigator.prototype, "sendBeacon", (send) => shared.locked || send());
wrap(WebSocket.prototype, "send", (send) => void ((shared.pressing && !shared.pressing.isDeclared) || send()));
wrap(HTMLFormElement.prototype, "submit", (submit) => void (shared.locked || submit()));
addEventListener(
  "submit",
  (event) => shared.locked && (event.preventDefault(), event.stopImmediatePropagation()),
  true,
);

// A chosen tab or language must not carry over to the next page. So once this one has loaded, it stores in memory.
const memories = new Map();
const memoryOf = (storage) => memories.get(storage) ?? memories.set(storage, new Map()).get(storage);
wrap(Storage.prototype, "setItem", (set, [key, value], storage) => {
  if (shared.locked) memoryOf(storage).set(String(key), String(value));
  else set();
});
wrap(Storage.prototype, "getItem", (get, [key], storage) => memoryOf(storage).get(String(key)) ?? get());

const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
Object.defineProperty(Document.prototype, "cookie", {
  ...cookie,
  set(text) {
    if (!shared.pressing) cookie.set.call(this, text);
  },
});

/** From here on the tab stays on this document, whatever a click or a timer tries. */
function lockNavigation() {
  shared.locked = true;
  navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());
}
