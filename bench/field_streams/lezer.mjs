// @lezer/markdown, as an editor drives it: the fragments of the old tree that an edit leaves are offered for reuse.
import { released, require } from "./host.mjs";

// @ts-expect-error: it is installed only beside a release.
const { TreeFragment } = require("@lezer/common");
const { GFM, parser: commonmark } = require(released("dist/index.cjs").pathname);
const parser = commonmark.configure(GFM);

/** @param {string} source @param {{ previous?: any, from: number, to: number, text: string }} edit */
export function reparse(source, { previous, from, to, text }) {
  const change = previous && { fromA: from, toA: to, fromB: from, toB: from + text.length };
  // By default nothing shorter than 128 characters is reused.
  const fragments = previous ? TreeFragment.applyChanges(previous.fragments, [change], 0) : [];
  const tree = parser.parse(source, fragments);
  /** @type {object[]} */
  const document = [];
  tree.iterate({
    enter: (/** @type {any} */ node) => void document.push({ type: node.name, text: source.slice(node.from, node.to) }),
  });
  return { document, fragments: TreeFragment.addTree(tree, fragments) };
}
