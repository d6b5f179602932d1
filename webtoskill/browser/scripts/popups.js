// What floats over the page while a control is pressed or hovered: opening and closing it, and the links in it.

const POINTER_ARRIVES = ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"];
const POINTER_LEAVES = ["pointerout", "pointerleave", "mouseout", "mouseleave"];
const REACT_HANDLERS = ["onMouseEnter", "onMouseOver", "onPointerEnter", "onPointerOver", "onPointerMove"];
const HAS_POPUP = "[aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true], input)";
const OPENS_MENU = /\b(menu|navigation|sidebar|contents)\b|菜单|目录|导航/i;
// These open no part of the manual, and a search box downloads a large index.
const OPENS_TOOL = /search|\bask\b|theme|language|account|profile|搜索|主题|语言|账[号户]/i;
const MAX_POPUP_MENUS = 100;

wrap(EventTarget.prototype, "addEventListener", (add, [type], target) => {
  if (target && POINTER_ARRIVES.includes(type)) shared.awaitingPointer.add(target);
  add();
});

function awaitsPointer(element) {
  if (shared.awaitingPointer.has(element) || element.onmouseover || element.onmouseenter) return true;
  const props = element[Object.keys(element).find((key) => key.startsWith("__reactProps$"))];
  return Boolean(props) && REACT_HANDLERS.some((name) => props[name]);
}

function movePointer(element, types) {
  for (const type of types) {
    const init = { bubbles: !/enter|leave/.test(type), composed: true, pointerType: "mouse" };
    element.dispatchEvent(new PointerEvent(type, init));
  }
}

function pressEscape(element) {
  const init = { key: "Escape", keyCode: 27, bubbles: true, cancelable: true, composed: true };
  element.dispatchEvent(new KeyboardEvent("keydown", init));
}

/** Runs `action` under the guard, and returns the elements that it has added or filled anew. */
async function boxesFilledBy(action) {
  const records = [];
  const observer = new MutationObserver((more) => records.push(...more));
  for (const root of shared.roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
  await tryOut(action);
  observer.disconnect();
  const boxes = records.flatMap(({ target, addedNodes }) => {
    if (!isElement(target)) return [target.parentElement];
    return addedNodes.length === target.childNodes.length ? [target] : [...addedNodes].filter(isElement);
  });
  return boxes.filter((box) => box?.isConnected && textOf(box));
}

/** Opens a control's popup by hovering and, if it `mayClick`, by a click. Returns what `read` makes of it. */
async function readPopup(control, mayClick, read) {
  let boxes = awaitsPointer(control) ? await boxesFilledBy(() => movePointer(control, POINTER_ARRIVES)) : [];
  // A button may have a tooltip as well as a popup.
  if (mayClick) boxes = [...(await boxesFilledBy(() => click(control))), ...boxes];
  const result = read(boxes);
  await tryOut(() => {
    movePointer(control, POINTER_LEAVES);
    if (mayClick) pressEscape(boxes.find((box) => box.isConnected) ?? control);
  });
  return result;
}

/** Collects the links of menus that are not in the page until they drop down or slide in. Throws at a limit. */
async function explorePopupMenus() {
  const nameOf = (control) => `${control.ariaLabel ?? ""} ${labelledText(control)}`;
  const isButtonOfMenu = (control) =>
    control.matches(HAS_POPUP) || (isButton(control) && !labelOf(control) && OPENS_MENU.test(nameOf(control)));
  const isWorthOpening = (control) =>
    (inMenu(control) || isAroundContent(control)) &&
    isSafe(control) &&
    control.checkVisibility() &&
    !controlled(control)?.querySelector(LINK) &&
    ![OPENS_TOOL, STARTS_AS_ACTION].some((kind) => kind.test(nameOf(control))) &&
    !LANGUAGE.test(textOf(control));
  const isHoveredRow = (row) => awaitsPointer(row) && labelOf(row) && row.querySelectorAll(LINK).length < 2;
  const controls = findAll(`li, button, [role=button], [role=menuitem], ${HAS_POPUP}, :is(header, nav) :is(div, span)`)
    .filter((control) => isButtonOfMenu(control) || isHoveredRow(control))
    .filter(isWorthOpening);
  const trials = new Trials();
  let opened = 0;
  for (const control of controls) {
    if (!control.isConnected || !trials.isWorthTrying(lookOf(control))) continue;
    if (++opened > MAX_POPUP_MENUS || timeLeft() <= 0) throw new Error("some menus were not opened");
    const links = await readPopup(control, isButtonOfMenu(control), (boxes) =>
      boxes.flatMap((box) => [...(box.matches(LINK) ? [box] : box.querySelectorAll(LINK))].map((link) => link.href)),
    );
    links.forEach((link) => foundLinks.add(link));
    trials.note(lookOf(control), links.length);
  }
}
