// render.mjs READER: a JSON array of sources in, a JSON array of their HTML out.
import { readFileSync } from "node:fs";
import { HtmlRenderer, Parser } from "commonmark";
import markdownIt from "markdown-it";
import { micromark } from "micromark";

const [parser, renderer, it] = [new Parser(), new HtmlRenderer(), markdownIt({ html: true })];
/** @type {Record<string, (source: string) => string>} */
const readers = {
  "commonmark.js": (source) => renderer.render(parser.parse(source)),
  "markdown-it": (source) => it.render(source),
  micromark: (source) => micromark(source, { allowDangerousHtml: true, allowDangerousProtocol: true }),
};
process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(readers[process.argv[2]])));
