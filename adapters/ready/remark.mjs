// remark, with GFM and math. Documents are mdast trees without their positions.
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import { convert, plainDescription, refuse, withoutPositions } from "./support.mjs";

const processor = remark().use(remarkGfm).use(remarkMath).freeze();

/** @param {string} source */
export function parse(source) {
  return withoutPositions(processor.parse(source));
}

/** @param {import("mdast").Root} tree */
export function serialize(tree) {
  return processor.stringify(tree);
}

/** @type {(type: string) => import("./support.mjs").Builder} */
const parent = (type) => (_node, children) => ({ type, children });
/** @type {(type: string) => import("./support.mjs").Builder} */
const literal = (type) => (node) => ({ type, value: node.text });

/** @type {import("./support.mjs").Builders} */
const builders = {
  document: parent("root"),
  paragraph: parent("paragraph"),
  heading: ({ attributes }, children) => ({ type: "heading", depth: Number(attributes.level), children }),
  thematicBreak: () => ({ type: "thematicBreak" }),
  quote: parent("blockquote"),
  list: ({ attributes: { start, loose } }, items) => ({
    type: "list",
    ordered: start !== undefined,
    start: start === undefined ? null : Number(start),
    // mdast says "loose" of the gaps between items and of the gaps inside each, where there are any.
    spread: loose === "true" && items.length > 1,
    children: items.map((item) => ({ ...item, spread: loose === "true" && item.children.length > 1 })),
  }),
  item: ({ attributes: { checked } }, children) => ({
    type: "listItem",
    checked: checked === undefined ? null : checked === "true",
    children,
  }),
  codeBlock: ({ text, attributes: { info = "" } }) => {
    const [, lang, meta] = /^(\S*)\s*(.*)$/s.exec(info) ?? [];
    return { type: "code", lang: lang || null, meta: meta || null, value: text };
  },
  htmlBlock: literal("html"),
  table: (node, children) => ({
    type: "table",
    align: node.children[0].children.map((cell) => cell.attributes.align ?? null),
    children,
  }),
  row: parent("tableRow"),
  cell: parent("tableCell"),
  text: literal("text"),
  emphasis: parent("emphasis"),
  strong: parent("strong"),
  strikethrough: parent("delete"),
  code: literal("inlineCode"),
  math: ({ text, attributes }) => {
    if (attributes.display) refuse("display math inside a paragraph");
    const hProperties = { className: ["language-math", "math-inline"] };
    return {
      type: "inlineMath",
      value: text,
      data: { hName: "code", hProperties, hChildren: [{ type: "text", value: text }] },
    };
  },
  break: () => ({ type: "break" }),
  link: ({ attributes: { url = "", title = null } }, children) => ({ type: "link", title, url, children }),
  image: (node) => {
    const { url = "", title = null } = node.attributes;
    return { type: "image", title, url, alt: plainDescription(node) };
  },
  html: literal("html"),
};

/** @param {import("./support.mjs").Node} document */
export function fromDocument(document) {
  return convert(document, builders);
}
