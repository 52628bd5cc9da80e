// Your formatter, as markproof sees it. This placeholder changes nothing, so it passes. Replace its body with a call to
// your own. Imports resolve from this file's folder, and the function may be async.

/**
 * Markdown in, Markdown out.
 * @param {string} source
 */
export function format(source) {
  return source;
}
