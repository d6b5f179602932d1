// Tabs that mount their panel on a click, and what works like them: segmented buttons and `select` lists.

const MAX_TABS = 40;
const LONGEST_TAB_LABEL = 60;
const CHOSEN = "[aria-selected=true], [aria-pressed=true], [aria-checked=true], [data-state=active], :has(:checked)";
const tabTrials = new Trials();
let tabCount = 0;

function tabsOf(list) {
  if (list.localName === "select") return [...list.options];
  const declared = list.querySelectorAll("[role=tab]");
  return declared.length ? [...declared] : [...list.children].filter(labelOf);
}

const isChosen = (tab) => tab.selected || tab.matches(CHOSEN) || /active|selected|current/i.test(tab.className);

/** Whether an element's children behave like tabs: alike, clickable, and side by side or with one marked as chosen. */
function isRowOfChoices(list) {
  const tabs = tabsOf(list);
  if (tabs.length < 2 || tabs.length > MAX_TABS || list.textContent.length > tabs.length * LONGEST_TAB_LABEL * 2)
    return false;
  const takesClicks = (tab) =>
    isRadioLabel(tab) || isClickable(tab) || cursorOf(tab) === "pointer" || [...tab.children].some(isClickable);
  const isAlike = (tab) => tab.localName === tabs[0].localName && !tab.matches(`td, th, ${DECLARED_SECTION}`);
  if (!tabs.every((tab) => isAlike(tab) && !tab.querySelector(DECLARED_SECTION) && takesClicks(tab))) return false;
  const isNamed = /(^|[\s_-])tabs?($|[\s_-])/i.test(`${list.className} ${tabs[0].className}`);
  const isMarked = tabs.filter(isChosen).length === 1;
  // Radio buttons of which none is chosen ask a question.
  if (isRadioLabel(tabs[0])) return isMarked;
  const isSideBySide = tabs[0].getBoundingClientRect().right <= tabs[1].getBoundingClientRect().left + 1;
  // Buttons side by side are a toolbar, unless one of them stands out as chosen.
  const looks = new Set(tabs.map((tab) => `${tab.className} ${tab.style.cssText}`));
  return isNamed || isMarked || (isSideBySide && (!isButton(tabs[0]) || looks.size === 2));
}

/** The rows of tabs in `root` that have not had their turn, each as the element that holds them. */
function tabLists(root) {
  const declared = findAll("[role=tab]").map((tab) => tab.closest("[role=tablist]") ?? tab.parentElement);
  const lists = new Set(declared.filter((list) => list && isInside(list, root) && !inMenu(list.parentNode)));
  const holders = (one) =>
    one.localName === "select" ? [one] : [one, one.parentElement, one.parentElement?.parentElement];
  for (const list of new Set(clickablesIn(root).flatMap(holders))) {
    if (!list || handled.has(list) || !isInside(list, root) || list.querySelector("[role=tab]")) continue;
    if (
      list.localName === "select"
        ? !list.form
        : !list.closest(`p, a, button, nav, ${NO_TRIALS}`) && isRowOfChoices(list)
    )
      lists.add(list);
  }
  return [...lists].filter((list) => !handled.has(list));
}

function mayClickTabs(list) {
  const tabs = tabsOf(list);
  const labels = tabs.map(labelledText);
  const isTab = (tab) => isSafe(tab) && !leavesPage(tab.querySelector("a")) && !tab.querySelector("pre, table");
  if (tabs.length < 2 || !tabs.every(isTab) || list.closest("body > header") || !list.checkVisibility()) return false;
  if (labels.some((label) => !label || label.length > LONGEST_TAB_LABEL)) return false;
  // Some accordions call their heads tabs.
  if (tabs[0].role === "tab") return !tabs.every((tab) => tab.ariaExpanded && !tab.ariaSelected);
  const mayAct = isButton(tabs[0]) && !tabs.some(isChosen);
  const isOther = (label) =>
    (mayAct ? STARTS_AS_ACTION : SESSION).test(label) || LANGUAGE.test(label) || /^\d+$/.test(label);
  return !labels.some(isOther) && !tabs.some(isPagerPart) && tabTrials.isWorthTrying(lookOf(list));
}

/** The elements that may show a row's panels: those after the row, or after its nearest wrapper that has any. */
function panelArea(list) {
  const isPanel = (element) =>
    !element.matches("button") && (hasContent(element) || element.matches("[role=tabpanel]"));
  for (let node = tabsOf(list).at(-1); node && node.localName !== "body"; node = node.parentElement) {
    const after = [];
    for (let next = node.nextElementSibling; next; next = next.nextElementSibling) after.push(next);
    if (after.some(isPanel) && !(list.matches("[role=tablist]") && list.contains(after[0]))) return after;
  }
  return [];
}

function shownPanel(list, tab) {
  const isShown = (element) => element?.checkVisibility() && hasContent(element);
  if (isShown(controlled(tab))) return controlled(tab);
  const area = panelArea(list);
  const declared = (element) =>
    element.matches("[role=tabpanel]") ? [element] : [...element.querySelectorAll("[role=tabpanel]")];
  const panels = area.slice(0, tabsOf(list).length).flatMap(declared);
  return panels.find(isShown) ?? (panels.length && tab.role === "tab" ? null : area.find(isShown));
}

/** Whether every panel is in the page already, and all but one merely hidden. */
function allMounted(list) {
  const tabs = tabsOf(list);
  if (new Set(tabs.map(controlled).filter(hasContent)).size === tabs.length) return true;
  const area = panelArea(list);
  const isPanelSet = (set) => set.length === tabs.length && set.filter((panel) => panel.checkVisibility()).length === 1;
  return [area.slice(0, tabs.length), [...(area[0]?.children ?? [])]].some((set) => isPanelSet(set.filter(hasContent)));
}

/** Chooses the tab at `index` of the row that `find` gives. Returns false if the tabs turn out to be other pages. */
async function chooseTab(find, index, isInitial) {
  const [list, place] = [find(), currentPlace()];
  const tab = () => find() && tabsOf(find())[index];
  const target = () => tab()?.querySelector("a, button, input") ?? (tab() && labelElement(tab()));
  if (list.localName === "select") return !(await tryInContent(list, () => choose(list, index))).address;
  if (tab().role !== "tab") return !(await tryInContent(target())).address;
  const [label, before] = [labelledText(tab()), shownPanel(list, tab())?.textContent];
  const hasFilled = () => {
    if (route() !== place.route || !tab()) return true;
    const panel = shownPanel(find(), tab());
    return panel && (isChosen(tab()) || isInitial || panel.textContent !== before);
  };
  const hasReacted = () => !tab() || isChosen(tab());
  if (!(await pressUntil(hasFilled, hasReacted, () => (tab() ? [target()] : [])))) unopened.push(label);
  if (route() === place.route) return true;
  foundLinks.add(location.href);
  await goBack(place);
  return false;
}

/** A row of tabs with all its panels, in standard markup. */
function tabGroup(labels, panels) {
  const group = make("div", { class: "tabs" }, make("div", { role: "tablist" }));
  panels.forEach(({ content }, index) => {
    const id = `rendered-tab-${++tabCount}`;
    group.firstChild.append(make("button", { role: "tab", id, "aria-controls": `${id}-panel` }, labels[index]));
    const isWrapper = content.matches("div, section") && !content.matches("[class*=lang], [class*=highlight]");
    const attributes = { role: "tabpanel", id: `${id}-panel`, "aria-labelledby": id };
    group.append(make("div", attributes, ...(isWrapper ? content.childNodes : [content])));
  });
  return group;
}

/** Clicks through a row of tabs, and puts all its panels in the place of the one shown. Returns whether they differ. */
async function unfoldTabs(list) {
  const [find, labels, panels] = [tracker(list), tabsOf(list).map(labelledText), []];
  const initial = Math.max(0, tabsOf(list).findIndex(isChosen));
  // The chosen tab comes last, which leaves the page as it was: rows of tabs are often kept in step.
  const others = [...labels.keys()].filter((index) => index !== initial);
  for (const index of [...others, initial]) {
    if (!find() || !tabsOf(find())[index]) return false;
    if (timeLeft() <= 0 || others.indexOf(index) >= MAX_TABS) {
      partial = true;
      unopened.push(labels[index]);
      continue;
    }
    const isSamePage = await chooseTab(find, index, index === initial);
    if (find()) handled.add(find());
    if (!isSamePage || !find()) return false;
    const panel = shownPanel(find(), tabsOf(find())[index] ?? find());
    if (!panel) continue;
    await unfoldWidgets(panel);
    await unfoldScrollers(panel);
    revealed.add(panel);
    panels[index] = { live: panel, content: copy(panel) };
  }
  const texts = new Set(panels.map(({ content }) => content.textContent).filter(Boolean));
  if (!panels[initial] || texts.size < 2) return false;
  const nothing = inert().createDocumentFragment();
  const strip = find().contains(panels[initial].live) ? tabsOf(find()) : [find()];
  for (const element of [...panels.filter(Boolean).map(({ live }) => live), ...strip]) substitute(element, nothing);
  substitute(panels[initial].live, tabGroup(labels, panels));
  return true;
}

async function unfoldTabLists(root) {
  for (let lists = tabLists(root), list; (list = lists.shift());) {
    handled.add(list);
    if (!mayClickTabs(list)) continue;
    tabsOf(list).forEach((tab) => handled.add(tab));
    if (allMounted(list)) continue;
    tabTrials.note(lookOf(list), await unfoldTabs(list));
    // A click may have rebuilt the rest of the page.
    lists = tabLists(root);
  }
}
