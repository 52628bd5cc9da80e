// Your streaming renderer, as markproof sees it. This placeholder reads no Markdown, so it fails. Replace both bodies
// with calls to your own. Imports resolve from this file's folder, and each function may be async.

/**
 * A finished text in, HTML out.
 * @param {string} source
 */
export function render(source) {
  return `<p>${source.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`;
}

/**
 * All the text that has arrived so far in, the HTML that is shown for it out.
 * @param {string} text
 */
export function preview(text) {
  return render(text);
}

// A parser that is fed chunks exports this in their place. Both methods return what is shown, as HTML or a document:
// export function openStream() { return { push(chunk) { return html; }, end() { return html; } }; }
