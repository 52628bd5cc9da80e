// markdown-it with turndown and its GFM plugin, as their READMEs set them up. It runs beside the ready adapters.
import MarkdownIt from "markdown-it";
import Turndown from "turndown";
import { gfm } from "turndown-plugin-gfm";

const reader = new MarkdownIt({ html: true });
const writer = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced" }).use(gfm);

export const parse = (source) => reader.render(source);
export const serialize = (html) => writer.turndown(html);
