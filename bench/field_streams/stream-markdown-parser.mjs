// stream-markdown-parser, whose nodes are shown much as its Vue and React renderers show them.
import { escapeHtml, released } from "./host.mjs";

const { getMarkdown, parseMarkdownToStructure } = await import(released("dist/index.js").href);
const parser = getMarkdown();

/** @type {Record<string, string>} */
const tags = {
  paragraph: "p",
  blockquote: "blockquote",
  list_item: "li",
  table: "table",
  table_row: "tr",
  table_cell: "td",
  strong: "strong",
  emphasis: "em",
  strikethrough: "del",
  inline_code: "code",
  code_block: "pre",
  link: "a",
};

/** @param {any} node @returns {string} */
function html(node) {
  if (node.type.startsWith("html_")) return node.content;
  if (node.type === "image") return `<img alt="${escapeHtml(node.alt ?? "")}">`;
  const children = node.type === "table" ? [node.header, ...node.rows] : (node.children ?? node.items ?? node.cells);
  const inner = children?.map(html).join("") ?? escapeHtml(node.code ?? node.content ?? "");
  const tag =
    node.type === "heading" ? `h${node.level}` : node.type === "list" ? (node.ordered ? "ol" : "ul") : tags[node.type];
  return tag ? `<${tag}>${inner}</${tag}>` : inner;
}

/** @param {string} text @param {boolean} final */
const show = (text, final) => parseMarkdownToStructure(text, parser, { final, streamParse: false }).map(html).join("");
export const parse = (/** @type {string} */ source) => show(source, true);
export const preview = (/** @type {string} */ text) => show(text, false);
