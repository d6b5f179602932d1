// Finding what can be clicked by how it behaves, and clicking it.

const VERBS =
  "(log|sign) ?(in|out|off|up)|run|try( it( out)?)?|execute|send|submit|buy( now)?|(un)?subscribe|share|print|copy|" +
  "save|download|upload|install|edit|like|vote|star|follow|delete|remove|reset|clear|revoke|archive|publish|accept|" +
  "退出(登录)?|登[录出]|注[册销]|删除|清[空除]|重置|运行|发送|提交|购买|订阅|复制|保存|下载|编辑|点赞|收藏";
const LANGUAGES = "english|en|(简体|繁體)?中文|日本語|한국어|deutsch|français|español|русский";
// Labels of controls that do something. One is clicked only where its fellows show it to be a title, like "Install".
const ACTION = new RegExp(`^[^\\p{L}]*(${VERBS})( (my |this )?(account|all|page|data))?[^\\p{L}]*$`, "iu");
// Nor is a button whose label only starts so, unless it says that it opens something.
const STARTS_AS_ACTION = new RegExp(`^[^\\p{L}]*(${VERBS})(?![a-z])`, "iu");
// Never clicked.
const SESSION = /^[^\p{L}]*((log|sign) ?(in|out|off|up)|退出(登录)?|登[录出]|注[册销])[^\p{L}]*$/iu;
const LANGUAGE = new RegExp(`^(${LANGUAGES})$`, "i");
const SHOWS_MORE =
  /^[^\p{L}]*((load|show|see|view|read) (\d+ )?(more|all|older)\b|more[^\p{L}]*$|(加载|查看|显示|展开)?(更多|全部))/iu;
// A button that is built like a link to the next page.
const LEADS_ON = /^[^\p{L}]*(Next( (page|chapter|article))?:? ?\p{Lu}|下一[页篇章节])/u;
// The name of an icon that opens a sample's code. Other icons that "show" or "expand" enlarge what is there.
const SHOWS_CODE = /^(show|view|expand) (the )?(full )?(code|source)|^(查看|显示|展开)源?代?码/i;
const SHOWS = /^[^\p{L}]*((show|view|see|expand|reveal)\b|查看|显示|展开)|[▸▶►›▾▼]|^\+/iu;
// What such a control would fold away is in view already.
const HIDES = /^[^\p{L}]*((collapse|hide)( all)?|(show|see|view) less|收起|折叠)[^\p{L}]*$/iu;
// These open a list of choices or a search box, and nothing to read.
const OPENS_POPUP =
  "[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=switch], [role=checkbox], input, select, textarea";
const DISABLED = "[disabled], [aria-disabled=true]";
// After this many clicks that showed nothing, the other controls of the same look are left alone.
const MAX_IDLE_CLICKS = 3;
// In real time (ms): how long a control that says it opens something may take. After one has failed, less.
const FILL_MS = 1500;
const FILL_AFTER_FAILURE_MS = 200;

/** Controls that have had their turn. */
const handled = new WeakSet();
/** The labels of the controls whose content could not be had. */
const unopened = [];
/** URLs that clicks have led to or shown. */
const foundLinks = new Set();

wrap(EventTarget.prototype, "addEventListener", (add, [type], target) => {
  if (target && ["click", "dblclick", "mousedown", "pointerdown"].includes(type)) shared.listening.add(target);
  add();
});

const cursorOf = (element) => element && getComputedStyle(element).cursor;
// React listens at the root, but also gives each element with a handler an empty `onclick`.
const hasListener = (element) => Boolean(element.onclick ?? element.ondblclick) || shared.listening.has(element);
const startsPointer = (element) => cursorOf(element) === "pointer" && cursorOf(element.parentElement) !== "pointer";
const isButton = (element) => element.matches("button, [role=button]");
const isClickable = (element) => isButton(element) || hasListener(element) || startsPointer(element);

const ownName = (element) => element?.getAttribute("aria-label") || element?.title || element?.alt || "";
/** A control's text or, for an icon, the name that it or its picture has. */
const labelledText = (element) => textOf(element) || ownName(element) || ownName(element.firstElementChild);
const controlled = (control) => control.getRootNode().getElementById?.(control.getAttribute("aria-controls"));
const isDisabled = (element) => element.closest(DISABLED) || /(^|[\s_-])disabled/.test(element.getAttribute("class"));
/** What controls of one kind have in common. */
const lookOf = (element) => `${element.parentElement?.localName} ${element.localName} ${element.classList[0] ?? ""}`;

/** Whether following this link would leave the page. */
function leavesPage(link) {
  const href = link?.getAttribute("href") ?? "";
  return /^#[!/]/.test(href) || !(href === "" || href.startsWith("#") || href.startsWith("javascript:"));
}

function submits(element) {
  const button = element.closest("button, input");
  return Boolean(button?.form) && /submit|reset|image/.test(button.type);
}

const isSafe = (element) => !submits(element) && !leavesPage(element.closest("a"));

const isRadioLabel = (element) => element.localName === "label" && element.querySelector("input")?.type === "radio";
const isChoice = (element) => element.localName === "select" || isRadioLabel(element);

// Tags of running text, which are clickable only if they have a listener. Asking for a cursor is far dearer.
const TEXT_TAGS = new Set("code em strong br tbody thead".split(" "));
let clickables = { changes: -1 };

/** The elements of the content in `root` that take clicks and are no links to other places, outer ones first. */
function clickablesIn(root) {
  if (clickables.root === root && clickables.changes === shared.changes) return clickables.found;
  const found = [];
  const visit = (element) => {
    const tag = element.localName;
    const { start } = currentRegions();
    const isPager = tag === "nav" && (element.closest(CONTENT) || (start && standsBelow(element, start)));
    if (tag === "pre" || (isSkipped(element) && !isPager) || isAroundContent(element)) return false;
    if (tag === "a" && /^(?!#$|javascript:)./.test(element.getAttribute("href") ?? "")) return false;
    const takesClicks = TEXT_TAGS.has(tag) ? hasListener(element) : isChoice(element) || isClickable(element);
    if (takesClicks && element !== root) found.push(element);
  };
  walk(root, visit);
  clickables = { root, found, changes: shared.changes };
  return found;
}

/** Sends the events of a click. A link that would leave the page is not followed, but its other handlers run. */
function click(element) {
  const stay = (event) => event.preventDefault();
  // Routers leave a link alone once its default is prevented.
  if (leavesPage(element.closest("a[href]"))) addEventListener("click", stay, true);
  // If the script of such a link gives a string, the browser replaces the page by it.
  const link = element.closest("a[href^='javascript:' i]");
  const href = link?.getAttribute("href");
  link?.setAttribute("href", `${href}%0A;void 0`);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const init = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" };
    element.dispatchEvent(new PointerEvent(type, init));
  }
  link?.setAttribute("href", href);
  removeEventListener("click", stay, true);
  // A `details` element reports its toggle later.
  shared.needsRealFrame ||= Boolean(element.closest("summary"));
}

/** Sends the event that ends a double click, which is all that some trees listen for. */
function doubleClick(element) {
  element.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, cancelable: true, composed: true, detail: 2 }));
}

function choose(select, index) {
  select.selectedIndex = index;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Runs `action` under the guard and waits for what comes of it. Returns whether the page tried to send data. */
async function guarded(action, isDeclared) {
  const pressing = (shared.pressing = { isDeclared, triedToWrite: false });
  try {
    await act(action);
  } finally {
    shared.pressing = null;
  }
  return pressing.triedToWrite;
}

/**
 * Awaits `step`, and returns the address of another page that was asked for meanwhile, if any.
 * The tab does not go to that page, though a router may draw it.
 */
async function addressAskedBy(step) {
  let address = null;
  const isElsewhere = (url) => {
    const [place, fragment = ""] = url.split("#");
    if (place !== location.href.split("#")[0]) return true;
    return url !== location.href && fragment !== "" && !document.getElementById(fragment);
  };
  const note = (url) => isElsewhere(url) && (address = url);
  const stay = (event) => (note(event.destination.url), event.preventDefault());
  // A menu may load its pages into the frame that holds the content.
  const frame = placeOf(currentRegions().start)?.contentWindow;
  const places = frame?.navigation?.addEventListener ? [navigation, frame.navigation] : [navigation];
  for (const place of places) place.addEventListener("navigate", stay);
  shared.onOpen = note;
  try {
    await step();
  } finally {
    for (const place of places) place.removeEventListener("navigate", stay);
    shared.onOpen = null;
  }
  return address;
}

/** Runs `action` to see what it does. Returns the `address` that it asked for, and whether it `triedToWrite`. */
async function tryOut(action) {
  let triedToWrite;
  const address = await addressAskedBy(async () => (triedToWrite = await guarded(action, false)));
  return { address, triedToWrite };
}

/** Counts, for each look of control, the clicks that showed nothing. */
class Trials {
  idle = new Map();

  isWorthTrying(look) {
    return (this.idle.get(look) ?? 0) < MAX_IDLE_CLICKS;
  }

  hasProvedUseful(look) {
    return this.idle.get(look) < 0;
  }

  note(look, wasUseful, triedToWrite) {
    const count = wasUseful ? -Infinity : (this.idle.get(look) ?? 0) + 1;
    this.idle.set(look, triedToWrite && !wasUseful ? Infinity : count);
  }
}

let fillPatience = FILL_MS;

/**
 * Clicks a control that says it opens something until `hasFilled` holds, and returns whether it does. On a busy
 * machine the first click may come before the page listens, or the content may come late.
 * `targets` gives the elements that may take the click, to be tried in turn until `hasReacted` holds.
 */
async function pressUntil(hasFilled, hasReacted, targets) {
  const since = pageTime();
  const heard = new Set();
  let isOver = () => timeLeft() <= 0;
  for (let tries = 0; !isOver(); tries++) {
    const all = tries && hasReacted() ? [] : targets();
    if (all.length && tries === all.length) {
      if ((await guarded(() => doubleClick(all.at(-1)), false)) || hasFilled()) return Boolean(hasFilled());
      if (hasReacted()) continue;
    }
    // The page was listening, and chose to do nothing: this is a leaf that calls itself closed.
    if (all.length && tries >= all.length && all.some((one) => heard.has(one))) return false;
    const target = all[tries % all.length];
    if (target && hasListener(target)) heard.add(target);
    if (!target) await settle(AFTER_ACTION, since);
    else if (await guarded(() => click(target), true)) return Boolean(hasFilled());
    if (hasFilled()) return true;
    if (tries) await nextFrame();
    else isOver = patience(fillPatience);
  }
  fillPatience = FILL_AFTER_FAILURE_MS;
  return false;
}

/** The parts of a control that may take the click in its place: its buttons and icons, then its label. */
function partsOf(control) {
  const parts = [];
  walk(control, (element) => {
    if (
      element.matches("ul, ol, [role=group], input") ||
      (element !== control && element.matches("a[href]") && leavesPage(element))
    )
      return false;
    const isIcon = element.localName === "svg" || (!labelOf(element) && isClickable(element));
    if (element !== control && (isIcon || isButton(element)) && !ACTION.test(labelledText(element)))
      parts.push(element);
    return !isIcon && !isButton(element);
  });
  return parts;
}

/** The innermost element that holds a control's label. A click on it reaches every handler around it. */
function labelElement(control) {
  const label = labelOf(control);
  const inner = label && [...control.children].find((child) => labelOf(child) === label);
  return inner ? labelElement(inner) : control;
}
