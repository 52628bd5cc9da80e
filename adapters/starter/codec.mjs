// Your codec, as markproof sees it. Every export is optional and may be async; the rules that run follow from them.
// Replace these two bodies with calls to your own parser and serializer. Imports resolve from this file's folder.

/**
 * Markdown in, a JSON document out. Leave out positions, or list their keys under `ignore_keys` in markproof.toml.
 * To refuse a source, throw an error with `refused = true`.
 * @param {string} source
 */
export function parse(source) {
  const paragraphs = source.split(/\n{2,}/).map((text) => text.trim());
  return paragraphs.filter(Boolean).map((text) => ({ type: "paragraph", text }));
}

/**
 * A document from `parse` in, Markdown out.
 * @param {{ text: string }[]} document
 */
export function serialize(document) {
  return document.map((paragraph) => paragraph.text).join("\n\n");
}

// A streaming parser adds:
// export function openStream() { return { push(chunk) { return document; }, end() { return document; } }; }
