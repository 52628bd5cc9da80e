// prosemirror-markdown, with its default schema, parser and serializer.
import { defaultMarkdownParser, defaultMarkdownSerializer, schema } from "prosemirror-markdown";
import { convert, plainDescription, refuse } from "./support.mjs";

/** @param {string} source */
export function parse(source) {
  return defaultMarkdownParser.parse(source).toJSON();
}

/** @param {unknown} document */
export function serialize(document) {
  return defaultMarkdownSerializer.serialize(schema.nodeFromJSON(document));
}

/** @typedef {import("prosemirror-model").Node} EditorNode */

/** @type {(type: string, attrs?: Record<string, unknown>, children?: EditorNode[]) => EditorNode} */
const make = (type, attrs, children) => schema.nodes[type].createAndFill(attrs, children) ?? refuse(`such ${type}`);

/** @type {(type: string, inlines: EditorNode[], attrs?: Record<string, unknown>) => EditorNode[]} */
const marked = (type, inlines, attrs) =>
  inlines.map((node) => node.mark(schema.mark(type, attrs).addToSet(node.marks)));

/** @type {(text: string) => EditorNode[]} */
const textNodes = (text) => (text ? [schema.text(text)] : []);

/** @type {import("./support.mjs").Builders} */
const builders = {
  document: (_node, children) => make("doc", {}, children),
  paragraph: (_node, children) => make("paragraph", {}, children),
  heading: ({ attributes }, children) => make("heading", { level: Number(attributes.level) }, children),
  thematicBreak: () => make("horizontal_rule"),
  quote: (_node, children) => make("blockquote", {}, children),
  list: ({ attributes: { start, loose } }, items) =>
    make(start === undefined ? "bullet_list" : "ordered_list", { order: Number(start), tight: !loose }, items),
  item: ({ attributes }, children) => (attributes.checked ? refuse("tasks") : make("list_item", {}, children)),
  codeBlock: ({ text, attributes }) => make("code_block", { params: attributes.info ?? "" }, textNodes(text)),
  text: ({ text }) => (text.includes("\n") ? refuse("soft breaks") : textNodes(text)),
  emphasis: (_node, children) => marked("em", children),
  strong: (_node, children) => marked("strong", children),
  code: ({ text }) => marked("code", textNodes(text)),
  break: () => make("hard_break"),
  link: ({ attributes: { url = "", title = null } }, children) => marked("link", children, { href: url, title }),
  image: (node) => {
    const { url = "", title = null } = node.attributes;
    return make("image", { src: url, title, alt: plainDescription(node) || null });
  },
};

/** @param {import("./support.mjs").Node} document */
export function fromDocument(document) {
  return convert(document, builders).toJSON();
}
