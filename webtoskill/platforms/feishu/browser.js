// Copies Feishu's own model of a document's blocks into the captured page, as plain data for `model.py`.

const MODEL_PATIENCE_MS = 5000;

// A block that is synced from another document keeps its content in a model of its own.
const childrenOf = (block) => [...((block.innerBlockManager?.rootBlockModel ?? block).children ?? [])];
const isPending = (block) => block.snapshot?.type === "pending" || block.isAllDataReady === false;
const hasPending = (block) => isPending(block) || childrenOf(block).some(hasPending);
const asText = (value) => (value && typeof value === "object" ? JSON.stringify(value) : String(value ?? ""));

function plainBlock(block) {
  const { snapshot, zoneState } = block;
  const plainRun = ({ insert, attributes }) =>
    Object.fromEntries(Object.entries({ ...attributes, insert }).map(([name, value]) => [name, asText(value)]));
  const caption = (snapshot?.image ?? snapshot)?.caption?.text?.initialAttributedTexts?.text?.[0];
  return {
    type: asText(block.type ?? snapshot?.type),
    id: asText(block.record?.id),
    text: asText(zoneState?.allText || caption || snapshot?.file?.name),
    runs: [...(zoneState?.content?.ops ?? [])].map(plainRun),
    language: asText(block.language ?? snapshot?.language),
    token: asText(snapshot?.image?.token),
    url: asText(snapshot?.iframe?.component?.url),
    number: asText(snapshot?.seq),
    addOn: snapshot?.block_type_id ? { id: asText(snapshot.block_type_id), data: snapshot.data } : null,
    columns: Number(snapshot?.columns_id?.length) || 0,
    done: Boolean(snapshot?.done),
    children: childrenOf(block).map(plainBlock),
  };
}

/** Adds the model to the copied page once all its blocks have arrived. Returns false if some never did. */
async function copyModel(root) {
  const find = () => options.block_model.split(".").reduce((holder, name) => holder?.[name], window);
  if (!options.block_model || !find()) return true;
  const giveUp = real.now() + Math.min(MODEL_PATIENCE_MS, timeLeft());
  while (hasPending(find()) && real.now() < giveUp) await new Promise((resolve) => real.setTimeout(resolve, 50));
  const json = JSON.stringify(plainBlock(find())).replaceAll("<", "\\u003c");
  root.querySelector("body").append(make("script", { type: "application/json", "data-block-model": "" }, json));
  return !hasPending(find());
}

platformHooks.push(copyModel);
