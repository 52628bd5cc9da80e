// The incremental parser of @humanspeak/svelte-markdown. Its documents are marked's tokens, less their raw text.
import { released } from "./host.mjs";

const { IncrementalParser } = await import(released("dist/utils/incremental-parser.js").href);

export function openStream() {
  const parser = new IncrementalParser({ gfm: true });
  let text = "";
  /** @param {string} key @param {any} value */
  const shown = (key, value) =>
    key === "raw" ? undefined : Array.isArray(value) ? value.filter((token) => token?.type !== "space") : value;
  return {
    push: (/** @type {string} */ chunk) => JSON.parse(JSON.stringify(parser.update((text += chunk)).tokens, shown)),
  };
}
