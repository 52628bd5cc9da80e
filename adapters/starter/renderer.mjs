// Your renderer, as markproof sees it. This placeholder reads no Markdown, so it fails. Replace its body with a call to
// your own. Imports resolve from this file's folder, and the function may be async.

/**
 * A finished text in, HTML out.
 * @param {string} source
 */
export function render(source) {
  return `<p>${source.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`;
}
