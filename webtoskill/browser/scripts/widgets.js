// Content that a widget holds back: tabs that mount on click, and code editors that draw only the visible lines.

const MAX_TABS = 40;
const TAB =
  "[role=tab], [data-tab], [class*=tab i]:not([class*=table i]), [class*=tabs i] > button, [class*=tabs i] > li";
const TAB_CLASS = /(^|[\s_-])tab(s?[_-]{0,2}(item|btn|button|link|label|title|trigger))?($|[\s_])/i;
// A control with such a label does something, whatever it is dressed as.
const ACTION = new RegExp(
  "^[^\\p{L}]*((log|sign) ?(in|out|off|up)|run|try( it( out)?)?|execute|send|submit|buy( now)?|(un)?subscribe|share|print|" +
    "(delete|remove|reset|clear)( (my |this )?(account|all|page|data))?|退出(登录)?|登[录出]|注[册销]|删除|运行|发送|提交|购买|订阅)[^\\p{L}]*$",
  "iu",
);
const handled = new WeakSet();
let tabCount = 0;

/** Whether following this link would leave the page. */
function leavesPage(link) {
  const href = link?.getAttribute("href") ?? "";
  return /^#!?\//.test(href) || !(href === "" || href.startsWith("#") || href.startsWith("javascript:"));
}

function press(element) {
  const stay = (event) => event.preventDefault();
  const link = element.closest("a[href]");
  // Routers leave a link alone once its default is prevented; its other handlers still run.
  if (link && leavesPage(link)) addEventListener("click", stay, true);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    element.dispatchEvent(
      new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" }),
    );
  }
  removeEventListener("click", stay, true);
}

const submits = (element) => element.closest("button")?.type === "submit" && Boolean(element.closest("form"));
const labelledText = (element) => textOf(element) || element.getAttribute("aria-label") || element.title || "";

/** Rows of tabs, each as the element that holds them. */
function tabLists() {
  const isTab = (element) =>
    element.matches("[role=tab], [data-tab], button, li") || TAB_CLASS.test(element.getAttribute("class") ?? "");
  const parents = findAll(TAB)
    .filter(isTab)
    .map((tab) => tab.closest("[role=tablist]") ?? tab.parentElement);
  return [...new Set(parents)].filter((list) => list && !handled.has(list));
}

function tabsOf(list) {
  const named = list.querySelectorAll("[role=tab]");
  return named.length ? [...named] : [...list.children].filter((child) => child.matches(TAB));
}

function isTabRow(list) {
  const tabs = tabsOf(list);
  const isSafe = (tab) => !submits(tab) && !leavesPage(tab.closest("a") ?? tab.querySelector("a"));
  const isLabel = (tab) => labelledText(tab) && labelledText(tab).length <= 60 && !tab.querySelector("pre, p, table");
  return (
    tabs.length > 1 &&
    !tabs.every((tab) => tab.matches(ACCORDION) && tab.ariaExpanded) &&
    tabs.every((tab) => isSafe(tab) && isLabel(tab)) &&
    !inMenu(list.parentNode) &&
    !list.closest("body > header")
  );
}

const controlled = (tab) => tab.getRootNode().getElementById?.(tab.getAttribute("aria-controls"));
const hasContent = (element) => Boolean(element && (textOf(element) || element.querySelector("img, iframe")));

/** The elements that may show a row's panels: those after the row, or after its nearest wrapper that has any. */
function panelArea(list) {
  const tabs = tabsOf(list);
  for (let node = tabs.at(-1); node && node.localName !== "body"; node = node.parentElement) {
    const after = [];
    for (let next = node.nextElementSibling; next; next = next.nextElementSibling) after.push(next);
    if (after.some((next) => !next.matches("button") && (hasContent(next) || next.matches("[role=tabpanel]")))) {
      if (!(list.matches("[role=tablist]") && list.contains(after[0]))) return after;
    }
  }
  return [];
}

function shownPanel(list, tab) {
  const isShown = (element) => element?.checkVisibility() && hasContent(element);
  if (isShown(controlled(tab))) return controlled(tab);
  const area = panelArea(list);
  const named = (element) =>
    element.matches("[role=tabpanel]") ? [element] : [...element.querySelectorAll("[role=tabpanel]")];
  return area.slice(0, tabsOf(list).length).flatMap(named).find(isShown) ?? area.find(isShown);
}

function allMounted(list) {
  const tabs = tabsOf(list);
  const panels = new Set(tabs.map(controlled).filter(hasContent));
  if (panels.size === tabs.length) return true;
  // Panels that are only hidden are all in the page already.
  const area = panelArea(list);
  const isPanelSet = (set) => set.length === tabs.length && set.filter((panel) => panel.checkVisibility()).length === 1;
  return [area.slice(0, tabs.length), [...(area[0]?.children ?? [])]].some((set) => isPanelSet(set.filter(hasContent)));
}

const route = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash.split("?")[0] : "");

async function goBack(home, opening, step) {
  if (navigation.currentEntry.index > step) {
    await new Promise((resolve) => {
      addEventListener("popstate", resolve, { once: true });
      real.setTimeout(resolve, CHANNEL_MS);
      history.back();
    });
    await settle(AFTER_ACTION, pageTime());
  }
  if (route() !== home || contentStart(SHORT_TEXT) !== opening) throw new Error("the page has been left");
}

/** Clicks through a row of tabs, and puts all its panels in the place of the one shown. */
async function unfoldTabs(list) {
  const find = tracker(list);
  const labels = tabsOf(list).map(labelledText);
  const [home, opening, panels] = [route(), contentStart(SHORT_TEXT), []];
  const isSelected = (tab) => tab.ariaSelected === "true" || /active|selected|current/i.test(tab.className);
  const first = Math.max(0, tabsOf(list).findIndex(isSelected));
  // The selected tab comes last, which leaves the page as it was: rows of tabs are often kept in step.
  const order = [...labels.keys()]
    .filter((index) => index !== first)
    .slice(0, MAX_TABS)
    .concat(first);
  partial ||= order.length < labels.length;
  for (const index of order) {
    const tab = find() && tabsOf(find())[index];
    if (!tab || timeLeft() <= 0) return void (partial ||= Boolean(tab));
    const step = navigation.currentEntry.index;
    await act(() => press(tab.querySelector("a, button, [class*=btn]") ?? tab));
    // These tabs are the site's navigation, and their panels are other pages.
    const left = route() !== home;
    if (left) await goBack(home, opening, step);
    if (find()) handled.add(find());
    if (left || !find()) return;
    const panel = shownPanel(find(), tab);
    if (!panel) continue;
    await unfoldWidgets(panel);
    await unfoldScrollers(panel);
    panels[index] = { live: panel, copy: copy(panel) };
  }
  if (!panels[first] || new Set(panels.map((panel) => panel.copy.textContent).filter(Boolean)).size < 2) return;

  const group = make("div", { class: "tabs" }, make("div", { role: "tablist" }));
  panels.forEach((panel, index) => {
    const id = `rendered-tab-${++tabCount}`;
    group.firstChild.append(make("button", { role: "tab", id, "aria-controls": `${id}-panel` }, labels[index]));
    const content =
      panel.copy.matches("div, section") && !panel.copy.matches("[class*=lang], [class*=highlight]")
        ? panel.copy.childNodes
        : [panel.copy];
    group.append(make("div", { role: "tabpanel", id: `${id}-panel`, "aria-labelledby": id }, ...content));
  });
  const nothing = inert().createDocumentFragment();
  for (const { live } of panels.filter(Boolean)) substitute(live, nothing);
  for (const element of find().contains(panels[first].live) ? tabsOf(find()) : [find()]) substitute(element, nothing);
  substitute(panels[first].live, group);
}

/** The whole text of an editor, by the handle that each library leaves on its element. */
const EDITORS = {
  ".CodeMirror": (element) => element.CodeMirror.getValue(),
  ".cm-editor": (element) => {
    const content = element.querySelector(".cm-content");
    return (content.cmView ?? content.cmTile).view.state.doc.toString();
  },
  ".ace_editor": (element) => element.env.editor.getValue(),
  ".monaco-editor[data-uri]": (element) => monaco.editor.getModel(monaco.Uri.parse(element.dataset.uri)).getValue(),
};

function readEditor(element, read) {
  let text;
  try {
    text = read(element);
  } catch {
    return; // Scrolling it, like any other box, is what remains.
  }
  const language =
    element.querySelector("[data-language]")?.dataset.language ?? element.closest("[data-mode-id]")?.dataset.modeId;
  substitute(element, make("pre", {}, make("code", language ? { class: `language-${language}` } : {}, text)));
}

function isInside(node, root) {
  while (node && node !== root) node = parentOf(node);
  return Boolean(node);
}

async function unfoldWidgets(root) {
  for (const [selector, read] of Object.entries(EDITORS)) {
    for (const element of findAll(selector))
      if (!substitutes.has(element) && isInside(element, root)) readEditor(element, read);
  }
  await unfoldSections(root);
  const listsLeft = () =>
    tabLists()
      .filter((list) => isInside(list, root))
      .reverse();
  for (let lists = listsLeft(), list; (list = lists.pop());) {
    handled.add(list);
    if (!isTabRow(list) || !list.checkVisibility() || allMounted(list)) continue;
    if (timeLeft() <= 0) return void (partial = true);
    await unfoldTabs(list);
    // A click may have rebuilt the rest of the page.
    lists = listsLeft();
  }
}
