// markdown-it reads, and turndown with its GFM plugin writes. A document is HTML.
import { state } from "./switches.mjs";
import MarkdownIt from "markdown-it";
import Turndown from "turndown";
import plugins from "turndown-plugin-gfm";

const reader = new MarkdownIt({ html: true });
const writer = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", emDelimiter: "*" }).use(plugins.gfm);

export const parse = (source) => reader.render(source);

export function serialize(html) {
  state.steps = 0;
  return writer.turndown(html);
}
