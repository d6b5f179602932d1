// Menu rows that are click handlers rather than links: a click tells each one's address.

const MENU_ITEM = "[role=menuitem], [role=treeitem], li, [class*=item i], [class*=link i], a";
const LINK = "a[href]:not([href=''], [href='#'], [href^=javascript i])";
const NO_ROUTE = `${LINK}, form, header, [aria-disabled=true], [disabled]`;
// A menu is left alone once this many rows have led nowhere and none has led anywhere.
const MAX_IDLE_CLICKS = 4;

const GROUP_NAME = /group|folder|categor|section|parent|toggle|expand|caret|has-?(child|sub)/i;
const GROUP_LABEL =
  /[▸▶►›]|^\+|^((show|load|see|view) (more|all)|more|(加载|查看|显示|展开)?更多|展开(全部)?)[.…\s]*$/i;

function looksLikeGroup(element) {
  const names = `${element.className} ${element.parentElement.className}`;
  return (GROUP_NAME.test(names) && !/theme|dark|mode/i.test(names)) || GROUP_LABEL.test(textOf(element));
}

/** The elements that hold a menu's labels and are no links. In a menu of links, only those that seem to be groups. */
function linklessRows(menu) {
  const rows = [];
  walk(menu, (element) => {
    if (UNREAD.has(element.localName) || element.matches(`svg, label, select, ${NO_ROUTE}`)) return false;
    const hasLabel = [...element.childNodes].some((child) => !isElement(child) && labelOf(child));
    if (!hasLabel) return;
    const item = element.closest(MENU_ITEM);
    const isItem = item && item !== menu && menu.contains(item);
    const group = element.closest("[aria-expanded], [aria-haspopup], summary");
    const isGroup = group && menu.contains(group) && labelOf(group) === labelOf(element);
    const isButton = element.closest("button");
    if (isGroup || ACTION.test(textOf(element)) || holdsItsRows(element)) return;
    if (isButton && !looksLikeGroup(element) && !element.closest("li, [role=menuitem], [role=treeitem], nav")) return;
    if (isItem || isButton || element.onclick || getComputedStyle(element).cursor === "pointer") rows.push(element);
  });
  const links = menu.querySelectorAll(LINK).length;
  return rows.length > Math.max(1, links) ? rows : rows.filter(looksLikeGroup);
}

/** The address that a click on the row asks for. The tab does not go there, though a router may draw that page. */
async function routeOf(row) {
  let address = null;
  const place = (url) => url.replace(/#(?!!?\/).*/, "");
  const note = (url) => place(url) !== place(location.href) && (address = url);
  const stay = (event) => (note(event.destination.url), event.preventDefault());
  const since = pageTime();
  navigation.addEventListener("navigate", stay);
  shared.onOpen = note;
  press(row);
  await nextTask();
  // A router may first fetch the page's code.
  if (!address) await settle(AFTER_ACTION, since);
  navigation.removeEventListener("navigate", stay);
  shared.onOpen = null;
  return address;
}

/** Clicks the rows of one menu, each once, and gives their addresses to its recorder. */
class RouteFinder {
  constructor(find, report) {
    Object.assign(this, { find, report, tried: new Set(), found: 0, idleClicks: 0, changesBody: false });
  }

  /** Returns whether it clicked a row. Stops early when a click changes the menu, so that the recorder sees that. */
  async clickRows(recorder, scroller) {
    const menu = this.find();
    const [text, clicks] = [menu.textContent, this.report.clicks];
    // A profile that names its tree's rows has a source that reads them.
    for (const row of menu.checkVisibility() && !options.expand.length ? linklessRows(menu) : []) {
      if (!this.found && this.idleClicks >= MAX_IDLE_CLICKS) break;
      const name = identity(row, menu, scroller);
      if (this.tried.has(name)) continue;
      if (!mayClick(this.report)) break;
      this.tried.add(name);
      const [entry, shown] = [recorder.entryOf(row), contentStart(SHORT_TEXT)];
      const address = await routeOf(row);
      if (address && entry) entry.address = address;
      const hasChanged = !row.isConnected || menu.textContent !== text;
      if (address || this.find()?.textContent.length > text.length) this.found++;
      else if (this.find()?.textContent === text) {
        this.idleClicks++;
        this.changesBody ||= contentStart(SHORT_TEXT) !== shown;
      }
      if (hasChanged) break;
    }
    return clicks !== this.report.clicks;
  }
}
