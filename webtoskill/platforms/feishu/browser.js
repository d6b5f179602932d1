// A page's own model of its blocks, which a profile names, copied out as plain data.

const MODEL_PATIENCE_MS = 5000;

const isPending = (block) => block.snapshot?.type === "pending";
const hasPending = (block) => isPending(block) || [...(block.children ?? [])].some(hasPending);
const asText = (value) => (typeof value === "object" ? "" : String(value ?? ""));

function plainBlock(block) {
  const { snapshot, zoneState } = block;
  const plainRun = ({ insert, attributes }) =>
    Object.fromEntries(Object.entries({ ...attributes, insert }).map(([name, value]) => [name, asText(value)]));
  return {
    type: asText(block.type ?? snapshot?.type),
    id: asText(block.record?.id),
    text: asText(zoneState?.allText),
    runs: [...(zoneState?.content?.ops ?? [])].map(plainRun),
    language: asText(block.language ?? snapshot?.language),
    token: asText(snapshot?.image?.token),
    columns: Number(snapshot?.columns_id?.length) || 0,
    done: Boolean(snapshot?.done),
    children: [...(block.children ?? [])].map(plainBlock),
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
