// Your incremental parser, as markproof sees it. This placeholder reuses nothing, so it passes. Replace its body with a
// call to your own. Imports resolve from this file's folder, and the function may be async.

/**
 * Returns `document`, and whatever else the next call needs. `previous` is an earlier return value, or undefined for a
 * fresh parse; `source` is that call's source, with from..to replaced by `text`.
 * @param {string} source
 * @param {{ previous: unknown, from: number, to: number, text: string }} _edit
 */
export function reparse(source, _edit) {
  return { document: source.split(/\r\n?|\n/) };
}
