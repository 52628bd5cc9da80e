// streamdown-vue's repair and split, used as its README shows.
import { readdirSync } from "node:fs";
import { loadWithout, released, render, require } from "./host.mjs";

export { render };

const bundle = readdirSync(released("dist")).find((name) => /^StreamMarkdown.*\.js$/.test(name));
const inner = await loadWithout(released(`dist/${bundle}`), { marked: await import(require.resolve("marked")) });
const { parseBlocks, parseIncompleteMarkdown } = await loadWithout(released("dist/core.es.js"), {
  [`./${bundle}`]: { ...inner },
});

export const preview = (/** @type {string} */ text) => parseBlocks(parseIncompleteMarkdown(text)).map(render).join("");
