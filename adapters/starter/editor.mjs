// Your editor's codec, as markproof sees it. This placeholder keeps the lines of a text as they are, so it passes.
// Replace both bodies with calls to your own parser and serializer. Imports resolve from this file's folder, and each
// function may be async.

/**
 * Markdown in, a JSON document out. Leave out positions, or list their keys under `ignore_keys` in markproof.toml.
 * To refuse a source, throw an error with `refused = true`.
 * @param {string} source
 */
export function parse(source) {
  return { type: "document", lines: source.split(/\r\n?|\n/) };
}

/**
 * A document from `parse` in, Markdown out.
 * @param {{ lines: string[] }} document
 */
export function serialize(document) {
  return document.lines.join("\n");
}
