// What the ready adapters share: reading markproof's document JSON, and tidying mdast trees.

/**
 * @typedef {{ type: string, text: string, attributes: Record<string, string | undefined>, children: Node[] }} Node
 * @typedef {(node: Node, children: any[]) => any} Builder Returns one node of the codec's model, or an array of them.
 * @typedef {Record<string, Builder>} Builders
 */

/**
 * Declines a document that the codec's model cannot hold, which is no failure.
 * @param {string} what
 * @returns {never}
 */
export function refuse(what) {
  throw Object.assign(new Error(`the codec has no ${what}`), { refused: true });
}

/**
 * Builds a codec's document from markproof's, children first. A node type with no builder is refused.
 * @param {Node} node
 * @param {Builders} builders
 * @returns {any}
 */
export function convert(node, builders) {
  node.text ??= "";
  node.attributes ??= {};
  node.children ??= [];
  const build = builders[node.type] ?? refuse(node.type);
  return build(
    node,
    node.children.flatMap((child) => convert(child, builders)),
  );
}

/**
 * For models in which marks are flags on runs of text: joins neighbouring runs that differ only in their text.
 * @param {any[]} inlines
 */
export function joinRuns(inlines) {
  const style = (/** @type {any} */ run) => JSON.stringify({ ...run, text: "" }, sortKeys);
  const joined = [];
  for (const run of inlines) {
    const last = joined.at(-1);
    if (last?.text !== undefined && run.text !== undefined && style(last) === style(run)) last.text += run.text;
    else joined.push(run);
  }
  return joined;
}

/** @type {(key: string, value: any) => unknown} */
function sortKeys(_key, value) {
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
}

/**
 * The description of an image, for models in which that is a string.
 * @param {Node} image
 */
export function plainDescription({ children }) {
  if (children.some((child) => child.type !== "text")) refuse("markup in an image's description");
  return children[0]?.text ?? "";
}

/**
 * A copy of an mdast tree without its positions, which differ between any two spellings.
 * @param {any} node
 * @returns {any}
 */
export function withoutPositions(node) {
  const copy = { ...node, position: undefined };
  if (node.children) copy.children = node.children.map(withoutPositions);
  if (node.data?.hChildren) copy.data = { ...node.data, hChildren: node.data.hChildren.map(withoutPositions) };
  return copy;
}
