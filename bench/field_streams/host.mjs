// What the adapters of this folder share. Each runs beside ./package, one release of a renderer, unpacked.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export const require = createRequire(import.meta.url);
/** The release's own file of that name. @param {string} name */
export const released = (name) => new URL(`package/${name}`, import.meta.url);

/** Stands for any value of a library that only draws: it can be called, and has every property. @type {any} */
const inert = new Proxy(function () {}, {
  get: (_target, key) =>
    key === Symbol.toPrimitive ? () => "" : key === Symbol.iterator ? [][Symbol.iterator].bind([]) : inert,
  apply: () => inert,
});

/**
 * Loads a bundle without the framework, highlighter and icons that it imports, none of which reads Markdown.
 * @param {URL} file
 * @param {Record<string, object>} given the modules that it does get, by name; what they lack is inert
 * @returns {Promise<any>}
 */
export function loadWithout(file, given) {
  /** @param {string} name */
  const module = (name) => new Proxy(given[name] ?? {}, { get: (target, key) => Reflect.get(target, key) ?? inert });
  Reflect.set(globalThis, "moduleNamed", module);
  const source = readFileSync(file, "utf8").replace(
    /\bimport\s*(?:(\{[^}]*\}|\w+)\s*from\s*)?["']([^"']+)["'];?/g,
    (_all, /** @type {string | undefined} */ names, name) => {
      const pattern = names?.startsWith("{") ? names.replaceAll(" as ", ":") : `{default:${names}}`;
      return names ? `const ${pattern}=moduleNamed(${JSON.stringify(name)});` : "";
    },
  );
  return import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
}

const markdownIt = require("markdown-it")({ html: true }).use(require("markdown-it-footnote"));

/** The renderer behind the libraries that only repair or split a text. @param {string} source @returns {string} */
export const render = (source) => markdownIt.render(source);

/** @param {string} text @returns {string} */
export const escapeHtml = (text) => markdownIt.utils.escapeHtml(text);
