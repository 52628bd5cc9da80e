// The streaming parser of markdown-it-ts. It has no serializer and reports no segment ends.
import MarkdownIt from "markdown-it-ts";

const whole = MarkdownIt({ html: true });
const streaming = MarkdownIt({ html: true, stream: true });

/**
 * A copy without line numbers. It must be a copy, since the parser changes the tokens that it returned earlier.
 * @param {any[]} tokens
 * @returns {unknown[]}
 */
function withoutLines(tokens) {
  return tokens.map((token) => ({
    ...token,
    map: undefined,
    children: token.children && withoutLines(token.children),
  }));
}

/** @param {string} source */
export function parse(source) {
  return withoutLines(whole.parse(source, {}));
}

export function openStream() {
  // markproof has one stream open at a time, and a reset is far cheaper than a new parser.
  streaming.stream.reset();
  /** @type {Record<string, unknown>} */
  const env = {};
  let source = "";
  return { push: (/** @type {string} */ chunk) => withoutLines(streaming.stream.parse((source += chunk), env)) };
}
