// Unfolding the content: opening every kind of widget, and getting back if a click turns out to lead to another page.

// How many of the first headings and paragraphs are compared to tell whether the page is still the same.
const LANDMARKS = 50;
// How many clicks in the content may lead to another page before the rest is given up.
const MAX_DETOURS = 60;

/** Thrown when a click has made a router draw another page. */
class PageLeft extends Error {}
/** The labels of the controls that did so. */
const detours = new Set();

const route = () => location.pathname + (/^#[!/]/.test(location.hash) ? location.hash.split("?")[0] : "");

/** Where the tab is now, and a function that tells whether the content is still that of this page. */
function currentPlace() {
  const landmarks = findAll("h1, h2, h3, p").slice(0, LANDMARKS);
  const texts = landmarks.map(textOf);
  const isStillShown = () =>
    landmarks.length && landmarks.every((one, index) => one.isConnected && textOf(one) === texts[index]);
  return { route: route(), step: navigation.currentEntry.index, opening: contentStart(SHORT_TEXT), isStillShown };
}

/** Goes back in the tab's history to a place. Throws if that does not bring its content back. */
async function goBack(place) {
  if (navigation.currentEntry.index > place.step) {
    const [step, since] = [navigation.currentEntry.index, pageTime()];
    history.back();
    // The browser's main process has to answer first.
    for (const isOver = patience(SILENCE_MS); navigation.currentEntry.index === step && !isOver();) {
      await nextFrame();
      await networkIdle();
    }
    await settle(AFTER_ACTION, since);
  }
  if (route() !== place.route || contentStart(SHORT_TEXT) !== place.opening) throw new Error("the page has been left");
}

/** Tries out a control in the content. Returns what `tryOut` does, and `growth`: how much text it added. */
async function tryInContent(control, action = () => click(control)) {
  const name = `${lookOf(control)} ${labelledText(control)}`;
  if (detours.has(name)) return { growth: 0, address: "known" };
  const [place, size] = [currentPlace(), contentSize().text];
  const { address, triedToWrite } = await tryOut(action);
  const growth = contentSize().text - size;
  const hasLeft = address && !place.isStillShown() && isOtherPage(place.opening, address);
  // A control that opens in place may give itself an address, which is no other page.
  if (address && (hasLeft || growth === 0) && samePageAs(address) === false) foundLinks.add(address);
  if (!hasLeft) return { growth, triedToWrite, address: growth === 0 && !samePageAs(address) ? address : null };
  detours.add(name);
  throw new PageLeft();
}

/** Whether an address differs from the page's only in its query or a plain fragment. Null for no address. */
function samePageAs(address) {
  if (!address) return null;
  const url = new URL(address);
  const isRouted = /^#[!/]/.test(url.hash) && url.hash.split("?")[0] !== location.hash.split("?")[0];
  return (
    url.origin === location.origin && url.pathname === location.pathname && !isRouted && url.search === location.search
  );
}

/** Whether the content is that of another page. A pager or tab that only sets a query keeps the title. */
function isOtherPage(opening, address) {
  const title = (text) => text.split("\n")[1];
  const keepsPath = new URL(address).pathname === location.pathname && !/#[!/]/.test(address);
  return !keepsPath || title(opening) !== title(contentStart(SHORT_TEXT));
}

async function unfoldWidgets(root) {
  readSources(root);
  // The description says all that its viewer would show, and clicking through a viewer takes minutes.
  if (hasApiDescription()) return;
  await unfoldTabLists(root);
  await unfoldChoosers(root);
  await turnOnSwitches(root);
  await unfoldPagers(root);
  await unfoldSections(root);
  readSources(root);
}

/** Unfolds the whole content. Throws if a click has left the page for good. */
async function unfoldContent() {
  const opening = contentStart(SHORT_TEXT);
  for (;;) {
    try {
      await unfoldWidgets(document.body);
      return describedViewers().length ? undefined : await unfoldScrollers(document.body);
    } catch (error) {
      if (!(error instanceof PageLeft) || detours.size > MAX_DETOURS) throw error;
    }
    // The address has not changed, so a router that is told to look at it draws this page again.
    await act(() => {
      dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
      dispatchEvent(new HashChangeEvent("hashchange"));
    });
    if (contentStart(SHORT_TEXT) !== opening) throw new Error("the page has been left");
  }
}
