// Drop-down lists that choose the language of a code sample, and mount their options only while they are open.

const CHOOSER = "[role=combobox]:not(input, select), [aria-haspopup=listbox]:not(input)";
// How many wrappers may lie between such a list and the box that also holds its sample.
const SAMPLE_DISTANCE = 4;

/** The one code sample that a list heads, if there is one. */
function sampleOf(chooser) {
  let box = chooser;
  for (let steps = 0; box && steps < SAMPLE_DISTANCE && !box.querySelector("pre"); steps++) box = box.parentElement;
  const isOwnBox = box && !box.querySelector("h1") && box.querySelectorAll("pre").length === 1;
  return isOwnBox && box.querySelectorAll(CHOOSER).length === 1 ? box.querySelector("pre") : null;
}

const shownOptions = () => findAll("[role=option]").filter((option) => option.checkVisibility());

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
  const isFresh = (one) => !handled.has(one) && isInside(one, root) && !one.closest("form") && sampleOf(one);
  for (const find of findAll(CHOOSER).filter(isFresh).map(tracker)) {
    if (!find()) continue;
    const [initial, panels] = [textOf(find()), []];
    const labels = await optionLabels(find());
    // The option that was chosen comes last, which leaves the page as it was.
    for (const label of labels.toSorted((a, b) => (a === initial) - (b === initial))) {
      const sample = find() && timeLeft() > 0 && (await pickOption(find(), label)) && find() && sampleOf(find());
      if (sample) panels[labels.indexOf(label)] = { content: copy(sample) };
      else unopened.push(label);
    }
    if (!find()) continue;
    handled.add(find());
    if (!sampleOf(find()) || new Set(panels.map(({ content }) => content.textContent)).size < 2) continue;
    substitute(sampleOf(find()), tabGroup(labels, panels));
    substitute(find(), inert().createDocumentFragment());
  }
}
