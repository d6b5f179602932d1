// The source behind what a library has drawn: code editors, diagrams, formulas and API descriptions.

/** An editor draws only its visible lines. These read its whole text, by the handle that it leaves on its element. */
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

const DIAGRAM = "svg[aria-roledescription], svg[id^=mermaid]";
const MERMAID =
  /^\s*(---\n[^]*?\n---\s*|%%.*\s*)*((graph|flowchart) +(T[BD]|BT|RL|LR)\b|(\w+Diagram(-v2)?|graph|flowchart|gantt|journey|gitGraph|mindmap|timeline|kanban|quadrantChart|C4\w+|\w+-beta):? *[A-Z]{0,2}\n|pie\s+(title|showData|"))/;
// How many elements or components may lie between a drawing and the one that knows its source.
const SOURCE_DISTANCE = 5;
const diagramSources = new WeakMap();

/** Mermaid replaces a diagram's source by its drawing. This notes the source as it goes. */
function rememberDiagramSource({ target, removedNodes, addedNodes }) {
  for (const node of removedNodes) {
    const isSource = node.nodeType === Node.TEXT_NODE || node.matches?.("pre, code, .mermaid");
    if (!isSource || !MERMAID.test(node.textContent)) continue;
    const heir = [...addedNodes].find(isElement);
    if (heir || target.childElementCount <= 1) diagramSources.set(heir ?? target, node.textContent);
  }
}

/** The values that React or Vue passed to the components around an element. */
function* propsAround(element) {
  let fiber = element[Object.keys(element).find((key) => key.startsWith("__reactFiber$"))];
  for (let steps = 0; fiber && steps < SOURCE_DISTANCE; steps++, fiber = fiber.return)
    yield* Object.values(fiber.memoizedProps ?? {});
  yield* Object.values(element.__vueParentComponent?.props ?? {});
}

function readDiagram(drawing) {
  let holder = drawing;
  for (let steps = 0; holder && steps < SOURCE_DISTANCE; steps++, holder = parentOf(holder)) {
    const values = isElement(holder) ? [diagramSources.get(holder), ...propsAround(holder)] : [];
    const source = values.find((value) => typeof value === "string" && MERMAID.test(value));
    if (!source) continue;
    const isAlone = holder.querySelectorAll(DIAGRAM).length <= 1 && textOf(holder).length <= textOf(drawing).length;
    return substitute(
      isAlone ? holder : drawing,
      make("pre", {}, make("code", { class: "language-mermaid" }, source.trim())),
    );
  }
}

/** Gives each formula that MathJax has typeset its TeX again. */
function labelFormulas() {
  for (const { typesetRoot, math, inputJax } of window.MathJax?.startup?.document?.math ?? []) {
    if (inputJax?.name === "TeX") typesetRoot?.setAttribute("data-tex", math);
  }
}

function readSources(root) {
  const unread = (selector) => findAll(selector).filter((one) => !substitutes.has(one) && isInside(one, root));
  for (const [selector, read] of Object.entries(EDITORS)) unread(selector).forEach((one) => readEditor(one, read));
  unread(DIAGRAM).forEach(readDiagram);
  labelFormulas();
}

// Files in which Swagger UI looks up its descriptions.
const API_DIRECTORY = /swagger-config|swagger-resources/;

function isApiDescription(text) {
  if (!/\b(openapi|swagger)["']?\s*:/.test(text)) return false;
  // A Markdown file may quote one.
  if (!/^\s*\{/.test(text))
    return /^["']?(openapi|swagger)["']?:/m.test(text) && /^["']?info["']?:/m.test(text) && !/^```/m.test(text);
  try {
    const { openapi, swagger, info } = JSON.parse(text);
    return Boolean((openapi || swagger) && info);
  } catch {
    return false;
  }
}

/** Notes a file that the page has downloaded, if it describes an API. `read` gives its text. */
async function noteDownload(url, type, read) {
  if (/script|css|markdown|event-stream|^(image|audio|video|font)/.test(type)) return;
  if (API_DIRECTORY.test(url)) shared.downloads.set(url, type);
  else await attempt(async () => isApiDescription(await read()) && shared.downloads.set(url, type));
}

const hasApiDescription = () => [...shared.downloads.keys()].some((url) => !API_DIRECTORY.test(url));

const API_VIEWER = `.swagger-ui, .redoc-wrap, redoc, .scalar-api-reference, rapi-doc, elements-api, .sl-elements-api,
  openapi-explorer`;

/** The known viewers whose description is at hand. Nothing in them is worth opening, scrolling or copying. */
const describedViewers = () => (hasApiDescription() ? findAll(API_VIEWER) : []);
