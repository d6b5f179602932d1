// Drop-down lists that choose a sample's language or a variant of the text, and mount their options only while they are open.

const CHOOSER = ":is([role=combobox], [aria-haspopup=listbox]):not(select, input:not([readonly]))";
const OPTION = "[role=option], [aria-selected]:not([role])";
// How many wrappers may lie between such a list and the box that also holds its sample.
const SAMPLE_DISTANCE = 4;

/** The one code sample that a list heads, if there is one. */
function sampleOf(chooser) {
  let box = faceOf(chooser);
  for (let steps = 0; box && steps < SAMPLE_DISTANCE && !box.querySelector("pre"); steps++) box = box.parentElement;
  const isOwnBox = box && !box.querySelector("h1") && box.querySelectorAll("pre").length === 1;
  return isOwnBox && box.querySelectorAll(CHOOSER).length === 1 ? box.querySelector("pre") : null;
}

/** The part of the content that a list may choose: its code sample, else the block after it. */
function subjectOf(chooser) {
  const isInContent = !inMenu(chooser) && !isAroundContent(chooser) && !chooser.closest("header, footer, td, th");
  let after = null;
  for (let box = faceOf(chooser), steps = 0; isInContent && box && steps < SAMPLE_DISTANCE; steps++) {
    if (hasContent((after = box.nextElementSibling))) break;
    box = box.parentElement;
  }
  return sampleOf(chooser) ?? (hasContent(after) && !after.querySelector(`h1, ${CHOOSER}`) ? after : null);
}

/** The element that shows what is chosen. An empty `input` only takes the focus for it. */
function faceOf(chooser) {
  let face = chooser;
  for (let steps = 0; steps < SAMPLE_DISTANCE && !textOf(face); steps++) face = face.parentElement ?? face;
  return face;
}

const shownOptions = () => findAll(OPTION).filter((option) => option.offsetWidth && option.checkVisibility());

async function optionLabels(chooser) {
  const others = shownOptions();
  const options = await readPopup(chooser, true, () => shownOptions().filter((option) => !others.includes(option)));
  return options.slice(0, MAX_TABS).map(textOf);
}

/** Opens the list unless it is open, and clicks an option. Returns whether there was one with this label. */
async function pickOption(chooser, label) {
  const find = () => shownOptions().find((one) => textOf(one) === label);
  if (!find()) await tryOut(() => click(chooser));
  const option = find();
  if (option) await tryInContent(option);
  return Boolean(option);
}

/** Chooses each option of each list in `root`, and puts all the samples in the place of the one shown, as tabs. */
async function unfoldChoosers(root) {
  const isFresh = (one) => !handled.has(one) && isInside(one, root) && !one.closest("form") && subjectOf(one);
  for (const find of findAll(CHOOSER).filter(isFresh).map(tracker)) {
    if (!find() || !subjectOf(find()) || !tabTrials.isWorthTrying(lookOf(find()))) continue;
    const [initial, text, look, panels] = [textOf(faceOf(find())), textOf(subjectOf(find())), lookOf(find()), []];
    handled.add(find());
    const labels = await optionLabels(find());
    if (labels.some((label) => LANGUAGE.test(label))) continue;
    // The option that was chosen comes last, which leaves the page as it was.
    for (const label of labels.toSorted((a, b) => (a === initial) - (b === initial))) {
      const sample = find() && timeLeft() > 0 && (await pickOption(find(), label)) && find() && subjectOf(find());
      if (sample) panels[labels.indexOf(label)] = { content: copy(sample) };
      else unopened.push(label);
      // A list that does not change the text after it is there for something else.
      if (sample && !sampleOf(find()) && label !== initial && textOf(sample) === text) {
        await pickOption(find(), initial);
        break;
      }
    }
    if (!find()) continue;
    handled.add(find());
    const differ = new Set(panels.flatMap(({ content }) => content.textContent)).size > 1;
    tabTrials.note(look, differ);
    if (!differ || !subjectOf(find())) continue;
    substitute(subjectOf(find()), tabGroup(labels, panels));
    if (textOf(faceOf(find())) === initial) substitute(faceOf(find()), inert().createDocumentFragment());
  }
}
