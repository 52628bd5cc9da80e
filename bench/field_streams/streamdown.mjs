// streamdown's component, run without React: it splits the text into blocks, repairs each, and renders them apart.
import { loadWithout, released, render, require } from "./host.mjs";

export { render };

/** @param {unknown} type @param {object} props */
const jsx = (type, props) => ({ type, props });
const components = new Set();
const { Streamdown } = await loadWithout(released("dist/index.js"), {
  marked: await import(require.resolve("marked")),
  react: {
    memo: (/** @type {unknown} */ component) => (components.add(component), component),
    useMemo: (/** @type {() => unknown} */ make) => make(),
    useState: (/** @type {unknown} */ value) => [value, () => {}],
  },
  "react/jsx-runtime": { jsx, jsxs: jsx },
});

/** The texts that reach a Markdown renderer under an element. @param {any} element @returns {string[]} */
function blocksOf(element) {
  if (typeof element === "string") return [element];
  if (Array.isArray(element)) return element.flatMap(blocksOf);
  return element ? blocksOf(components.has(element.type) ? element.type(element.props) : element.props.children) : [];
}

// React makes a tree of each block, so an element that one leaves open does not hold the next.
// @ts-expect-error: it is installed only beside a release.
const { parseFragment, serialize } = require("parse5");
const closed = (/** @type {string} */ html) => (/<(?!\/?p>)/.test(html) ? serialize(parseFragment(html)) : html);

export const preview = (/** @type {string} */ text) =>
  blocksOf(Streamdown({ children: text }))
    .map(render)
    .map(closed)
    .join("");
