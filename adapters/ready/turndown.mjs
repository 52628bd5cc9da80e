// markdown-it to HTML and turndown back, as editors that keep HTML do. Together they are a formatter.
import MarkdownIt from "markdown-it";
import TurndownService from "turndown";
// @ts-expect-error: the package has no types.
import { gfm } from "turndown-plugin-gfm";

const reader = new MarkdownIt({ html: true });
const writer = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced" }).use(gfm);
// The plugin writes one tilde, and markdown-it reads only two.
writer.addRule("strikethrough", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` });

/** @param {string} source */
export function format(source) {
  return writer.turndown(reader.render(source));
}
