// Writing into the copy what the style sheets do to an element, as far as it matters to the text.

const BLOCK_TAGS = new Set(
  (
    "address article aside blockquote body center dd details dialog div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre section summary ul"
  ).split(" "),
);
const UNSTYLED_TAGS = new Set([...UNREAD, "meta", "link", "title", "base", "br", "option", "source"]);
// Code has thousands of tokens. Those without a class have no style of their own but a colour.
const STYLED = ":not(pre *, svg *, math *), pre [class]";
const DISPLAYS = { "inline-flex": "flex", "inline-grid": "grid", "flow-root": "block", "list-item": "block" };
/** The classes of tokens that were seen to be plain inline text, each with its parent's class. */
const plainTokens = new Set();

function unusualDisplay(element, style) {
  const display = DISPLAYS[style.display] ?? style.display;
  const usual = BLOCK_TAGS.has(element.localName) ? "block" : "inline";
  if (display === "inline-block" && element.matches("button, input, select, textarea")) return "";
  return display !== usual && /^(none|block|flex|grid|inline|inline-block)$/.test(display) ? display : "";
}

const isGap = (margin) => parseFloat(margin) >= 2;

/** The kinds of element whose style was seen to write no text. */
const uncaptioned = new Set();

/** The text that the style sheets write before and after an element, as `content/dom/styles.py` spells it. */
function generatedText(element) {
  const kind = `${element.parentElement?.className} > ${element.localName} ${element.className}`;
  if (uncaptioned.has(kind)) return [];
  const rules = ["before", "after"].flatMap((place) => {
    const style = getComputedStyle(element, `::${place}`);
    const text = /^"([^"\\]+)"$/.exec(style.content)?.[1];
    if (!text || style.display === "none" || style.visibility === "hidden" || style.opacity === "0") return [];
    // A tooltip or a column's name that is taken from an attribute is read there.
    const isCopied = [...element.attributes].some(({ name, value }) => name !== "class" && value === text);
    if (isCopied || /icon|symbol|awesome/i.test(style.fontFamily.split(",")[0])) return [];
    const bytes = [...new TextEncoder().encode(text)].map((byte) => byte.toString(16).padStart(2, "0"));
    return `${place}:${bytes.join("")}`;
  });
  if (!rules.length) uncaptioned.add(kind);
  return rules;
}

/** CSS declarations for what differs from the tag's default. Inherited ones are given where they start. */
function unusualStyle(element) {
  const style = getComputedStyle(element);
  const startsHere = (name) => !element.parentElement || getComputedStyle(element.parentElement)[name] !== style[name];
  const display = unusualDisplay(element, style);
  const rules = display ? [`display:${display}`] : [];
  if (style.visibility === "hidden" && startsHere("visibility")) rules.push("visibility:hidden");
  if (style.textDecorationLine.includes("line-through")) rules.push("text-decoration:line-through");
  if (element.localName === "a" || element.localName === "pre") return rules.join(";");
  if (element.matches("span, small") && !element.closest("pre") && [style.marginLeft, style.marginRight].some(isGap))
    rules.push("margin:apart");
  rules.push(...generatedText(element));
  if (style.cursor === "pointer" && startsHere("cursor")) rules.push("cursor:pointer");
  const keepsSpaces = style.whiteSpaceCollapse === "preserve" && element.localName !== "code";
  if (keepsSpaces && startsHere("whiteSpaceCollapse") && /mono|consol|courier|menlo/i.test(style.fontFamily))
    rules.push("white-space:pre", "font-family:monospace");
  return rules.join(";");
}

function writeComputedStyle(twin, element) {
  if (UNSTYLED_TAGS.has(element.localName)) return;
  const isToken = element.localName === "span" && element.closest("pre");
  const token = isToken && `${element.parentElement.className} > ${element.className}`;
  if (token && plainTokens.has(token)) return;
  const style = unusualStyle(element);
  if (style) twin.setAttribute("data-computed-style", style);
  else if (token) plainTokens.add(token);
}
