// Virtual lists and menus mount only some rows at a time. A Recorder keeps every row seen, in order and once each.

// Attributes with which virtual lists identify their rows.
const KEYS = [
  "data-record-id",
  "data-block-id",
  "data-node-uid",
  "data-index",
  "data-item-index",
  "data-row-key",
  "aria-rowindex",
];
// Elements that are recorded in one piece.
const WHOLE = "pre, p, tr, svg, h1, h2, h3, h4, h5, h6, a, button";

function keyOf(node) {
  const name = isElement(node) && [options.block_key, ...KEYS].find((name) => name && node.hasAttribute(name));
  return name ? `${name}=${node.getAttribute(name)}` : null;
}

const scrollsWindow = (scroller) => scroller === scroller.ownerDocument.scrollingElement;
const windowHeight = (scroller) =>
  scrollsWindow(scroller) ? scroller.ownerDocument.defaultView.innerHeight : scroller.clientHeight;

// Boxes further apart than this, in pixels, are in different columns.
const COLUMN_GAP = 50;
// An empty box that is taller stands in for the rows that are not mounted.
const SPACER_HEIGHT = 100;
// A longer text is unlikely to occur twice by chance.
const DISTINCTIVE_TEXT = 40;

const heightOf = ({ top, bottom }) => bottom - top;
const overlapOf = (a, b) =>
  Math.abs(a.left - b.left) < COLUMN_GAP ? Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) : 0;
const overlaps = (a, b) => overlapOf(a, b) > Math.min(heightOf(a), heightOf(b)) / 2;
const isSpacer = (entry) =>
  entry.name === "DIV" && !childrenOf(entry.node).length && (heightOf(entry) > SPACER_HEIGHT || !heightOf(entry));

class Recorder {
  /**
   * In a body, rows stay in their place, and an entry keeps its fullest form. In a menu, rows move as groups
   * open and close, so they are known by their labels.
   */
  constructor(element, scroller, isMenu) {
    Object.assign(this, { find: tracker(element), scroller, isMenu });
    this.update();
  }

  update() {
    const element = this.find();
    if (!element) return;
    this.height = windowHeight(this.scroller);
    this.origin =
      (scrollsWindow(this.scroller) ? 0 : this.scroller.getBoundingClientRect().top) - this.scroller.scrollTop;
    this.root = this.merge(this.root, this.measure(element), true);
  }

  /** Returns a copy of everything seen. */
  toElement(entry = this.root) {
    const element = entry.copy.cloneNode?.(true) ?? entry.copy;
    for (const child of entry.children ?? []) element.append(this.toElement(child));
    if (!entry.address) return element;
    return make("a", { href: entry.address }, element.textContent ?? element);
  }

  /** Returns the entry that records a row's label. */
  entryOf(row) {
    const label = [...row.childNodes].find((child) => !isElement(child) && labelOf(child));
    let entry = this.root;
    for (let child; (child = entry.children?.find(({ node }) => isInside(label, node)));) entry = child;
    return entry === this.root ? null : entry;
  }

  /** Returns a new entry: the node with its key, text and place in the scroller. */
  measure(node) {
    const entry = { node, name: node.nodeName, key: keyOf(node), text: node.textContent, top: 0, bottom: 0, left: 0 };
    if (isElement(node)) {
      const box = node.getBoundingClientRect();
      Object.assign(entry, { top: box.top - this.origin, bottom: box.bottom - this.origin, left: box.left });
      entry.link = node.getAttribute("href") ?? node.querySelector("[href]")?.getAttribute("href");
      if (this.isMenu) entry.label = labelOf(node);
    }
    return entry;
  }

  /** Whether to follow an element's children one by one, rather than keep it whole. */
  holdsRows({ node, top, bottom }) {
    if (!isElement(node) || substitutes.has(node) || isFrame(node) || node.matches(WHOLE)) return false;
    if (this.isMenu || (options.block_key && node.querySelector(`[${CSS.escape(options.block_key)}]`))) return true;
    if ([...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim())) return false;
    return (
      Math.max(bottom - top, node.scrollHeight) > this.height / 2 || (!node.clientHeight && node.childElementCount > 0)
    );
  }

  /** Returns the entry that results from an earlier one, if any, and the present state of the same row. */
  merge(old, now, isRoot = false) {
    const { node } = now;
    Object.assign(now, { seenAt: shared.changes, address: old?.address });
    if (old?.node === node && !(shared.changedAt.get(node) > old.seenAt)) {
      return Object.assign(old, { top: now.top, bottom: now.bottom });
    }
    const wasFollowed = old?.children && isElement(node) && !substitutes.has(node);
    return isRoot || wasFollowed || this.holdsRows(now) ? this.mergeHolder(old, now) : this.mergeWhole(old, now);
  }

  /** Merges an entry whose children are followed one by one. */
  mergeHolder(old, now) {
    const isPlaceholder = old && !old.children && !this.isOnScreen(now) && now.text.length < old.text.length;
    if (isPlaceholder) return old;
    const children = this.mergeChildren(old?.children ?? [], now.node);
    return Object.assign(now, { copy: copyShell(now.node, !this.isMenu), children });
  }

  /** Merges an entry that is kept in one piece. Off screen, a block may be back to its placeholder. */
  mergeWhole(old, now) {
    const { node } = now;
    const isFuller = !old || now.text.length >= old.text.length + !this.isOnScreen(now);
    const isFilled = this.isOnScreen(now) && (squeeze(now.text) || node.querySelector?.("img"));
    if (isFuller || isFilled) return Object.assign(now, { copy: copy(node, { styled: !this.isMenu }) });
    return Object.assign(old, { node, seenAt: now.seenAt });
  }

  isOnScreen({ top, bottom }) {
    return bottom > this.scroller.scrollTop && top < this.scroller.scrollTop + this.height;
  }

  mergeChildren(olds, parent) {
    const nodes = [...childrenOf(parent)].filter((node) => isElement(node) || node.nodeType === Node.TEXT_NODE);
    const nows = nodes.map((node) => this.measure(node)).filter((now) => !isSpacer(now));
    // A list that recycles its rows places them by style, in any order.
    const rows = nows.filter(({ node }) => isElement(node));
    const isPlaced = ({ node }) => getComputedStyle(node).position === "absolute";
    if (rows.filter(({ text }) => text).every(isPlaced) && rows.some(isPlaced)) nows.sort((a, b) => a.top - b.top);

    const pairs = this.pair(olds, nows);
    const runs = new Map(olds.map((old) => [old, [old]]));
    let [waiting, previous] = [[], null];
    for (const now of nows) {
      const old = pairs.get(now);
      const merged = this.merge(old, now);
      if (old) {
        runs.set(old, [...waiting, merged]);
        [waiting, previous] = [[], old.label ? runs.get(old) : null];
      } else {
        // A group's rows follow the row that opened them; in a body, new blocks follow all earlier ones.
        (previous ?? waiting).push(merged);
      }
    }
    return [...runs.values(), waiting].flat();
  }

  /** Maps each present child to its earlier entry: by key, else by text, else by place or label. */
  pair(olds, nows) {
    const [pairs, free] = [new Map(), new Set(olds)];
    const match = (name, accepts = () => true) => {
      const groups = Map.groupBy(free, name);
      const rivals = Map.groupBy(nows, name);
      for (const now of nows) {
        const group = (name(now) && !pairs.has(now) && groups.get(name(now))) || [];
        const unique = group.length === 1 && rivals.get(name(now)).length === 1;
        const candidates = group.filter((old) => free.has(old) && accepts(old, now, unique));
        if (!candidates.length) continue;
        const nearest = candidates.reduce((a, b) => (Math.abs(b.top - now.top) < Math.abs(a.top - now.top) ? b : a));
        pairs.set(now, nearest);
        free.delete(nearest);
      }
    };
    const byWording = ({ key, name, link, text }) => !key && `${name} ${link} ${text}`;
    const byElement = ({ key, node }) => !key && node;
    const byTag = ({ key, name }) => !key && name;
    const isWrapper = (entry) => heightOf(entry) > this.height / 2;
    const isNear = (old, now) => Math.abs(old.top - now.top) < this.height / 2;
    const texts = Map.groupBy(nows, ({ text }) => text);
    const isSingular = ({ text }) => text.length > DISTINCTIVE_TEXT && texts.get(text).length === 1;
    const isBlank = ({ text }) => !squeeze(text);
    const floats = ({ node }) => !isElement(node) || /fixed|sticky/.test(getComputedStyle(node).position);

    match(({ key }) => key);
    match(
      byElement,
      (old, now) =>
        floats(now) || (byWording(old) === byWording(now) && (this.isMenu || old.top === now.top || isSingular(now))),
    );
    match(byWording, (old, now, unique) => {
      if (overlaps(old, now) || old.top === now.top) return true;
      if (this.isMenu) return now.link || !now.label || !isScrollable(this.scroller);
      // Measuring rows shifts them a little.
      return unique && isNear(old, now);
    });
    // An element with other text in it is the same entry, unless a list has recycled it for another row.
    if (this.isMenu) {
      match(byElement, (old, now) => !old.label || !now.label || old.label === now.label || isWrapper(now));
      match(
        (entry) => entry.label && `${byTag(entry)} ${entry.label}`,
        (old, now) => !old.key && !now.key && (!old.link || !now.link || old.link === now.link),
      );
    } else {
      match(byElement, (old, now) => overlaps(old, now) || ((isBlank(old) || isBlank(now)) && isNear(old, now)));
    }
    // A wrapper of the visible rows moves along with them.
    match(byTag, (old, now) => isWrapper(old) && isWrapper(now) && overlapOf(old, now) > this.height / 10);
    const grew = (old, now) => isBlank(old) || LOADING.test(old.text) || now.text.includes(old.text);
    if (!this.isMenu) match(byTag, (old, now) => overlaps(old, now) && grew(old, now));
    return pairs;
  }
}
