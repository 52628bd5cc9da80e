// The incremental parser of @lezer/markdown, with GFM. Its document is each node's name and extent, and each leaf's text.
import { TreeFragment } from "@lezer/common";
import { GFM, parser as commonmark } from "@lezer/markdown";

const parser = commonmark.configure(GFM);
// By default Lezer reuses no stretch under 128 characters, so small cases would all be parsed afresh.
const SHORTEST_REUSED = 1;

/**
 * @param {string} source
 * @param {{ previous?: { fragments: readonly TreeFragment[] }, from: number, to: number, text: string }} edit
 */
export function reparse(source, { previous, from, to, text }) {
  const change = { fromA: from, toA: to, fromB: from, toB: from + text.length };
  const reusable = previous && TreeFragment.applyChanges(previous.fragments, [change], SHORTEST_REUSED);
  const tree = parser.parse(source, reusable);
  return { document: nodeAt(tree.cursor(), source), fragments: TreeFragment.addTree(tree, reusable) };
}

/**
 * @param {import("@lezer/common").TreeCursor} cursor
 * @param {string} source
 * @returns {object}
 */
function nodeAt(cursor, source) {
  const { name: type, from, to } = cursor;
  const children = [];
  if (cursor.firstChild()) {
    do children.push(nodeAt(cursor, source));
    while (cursor.nextSibling());
    cursor.parent();
  }
  return children.length > 0 ? { type, from, to, children } : { type, from, to, text: source.slice(from, to) };
}
