// Plate's Markdown plugin, with the base plugins for each node that it reads. Findings depend on this list.
import { register } from "node:module";
import { BaseBasicBlocksPlugin, BaseBasicMarksPlugin } from "@platejs/basic-nodes";
import { BaseCalloutPlugin } from "@platejs/callout";
import { BaseCodeBlockPlugin } from "@platejs/code-block";
import { BaseFootnoteDefinitionPlugin, BaseFootnoteReferencePlugin } from "@platejs/footnote";
import { BaseLinkPlugin } from "@platejs/link";
import { BaseListPlugin } from "@platejs/list";
import { deserializeMd, MarkdownPlugin, remarkMdx, remarkMention, serializeMd } from "@platejs/markdown";
import { BaseImagePlugin } from "@platejs/media";
import { BaseMentionPlugin } from "@platejs/mention";
import { BaseTablePlugin } from "@platejs/table";
import { createSlateEditor } from "platejs";
import remarkEmoji from "remark-emoji";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import { convert, joinRuns, refuse } from "./support.mjs";

register("./plate-loader.mjs", import.meta.url);
const { BaseEquationPlugin, BaseInlineEquationPlugin } = await import("@platejs/math");

/** @type {any[]} */
const remarkPlugins = [remarkMath, remarkGfm, remarkEmoji, remarkMdx, remarkMention];

const editor = createSlateEditor({
  plugins: [
    BaseBasicBlocksPlugin,
    BaseBasicMarksPlugin,
    BaseCalloutPlugin,
    BaseCodeBlockPlugin,
    BaseEquationPlugin,
    BaseFootnoteDefinitionPlugin,
    BaseFootnoteReferencePlugin,
    BaseImagePlugin,
    BaseInlineEquationPlugin,
    BaseLinkPlugin,
    BaseListPlugin,
    BaseMentionPlugin,
    BaseTablePlugin,
    MarkdownPlugin.configure({ options: { remarkPlugins } }),
  ],
});

/** @param {string} source */
export function parse(source) {
  return deserializeMd(editor, source);
}

/** @param {import("platejs").Descendant[]} value */
export function serialize(value) {
  return serializeMd(editor, { value });
}

/** @type {(type: string, children: any[], properties?: object) => any} */
const make = (type, children, properties) => ({
  type,
  ...properties,
  children: children.length > 0 ? joinRuns(children) : [{ text: "" }],
});

/** @type {(blocks: any[]) => any[]} */
const filled = (blocks) => (blocks.length > 0 ? blocks : [make("p", [])]);

/** @type {(mark: string, inlines: any[]) => any[]} */
const marked = (mark, inlines) =>
  inlines.map((node) => {
    if (node.type === undefined) return { ...node, [mark]: true };
    return node.type === "a" ? make("a", marked(mark, node.children), node) : node;
  });

/**
 * Plate's lists are flat: an item is a paragraph with an indent and a style.
 * @type {import("./support.mjs").Builder}
 */
function listBlocks({ attributes }, items) {
  const start = attributes.start === undefined ? undefined : Number(attributes.start);
  return items.flatMap(({ checked, blocks: [first, ...nested] }, index) => {
    if (first.type !== "p" || first.indent || nested.some((/** @type {any} */ block) => !block.listStyleType)) {
      refuse("items that hold more than a paragraph and lists");
    }
    const listStyleType = checked !== undefined ? "todo" : start === undefined ? "disc" : "decimal";
    const numbering = start === undefined ? {} : { listStart: start + index };
    const restart = index === 0 && start !== undefined && start > 1 ? { listRestartPolite: start } : {};
    const deeper = nested.map((/** @type {any} */ block) => ({ ...block, indent: block.indent + 1 }));
    return [{ ...first, indent: 1, listStyleType, checked, ...numbering, ...restart }, ...deeper];
  });
}

/** @type {import("./support.mjs").Builders} */
const builders = {
  document: (_node, children) => children,
  paragraph: (_node, children) => make("p", children),
  heading: ({ attributes }, children) => make(`h${attributes.level}`, children),
  thematicBreak: () => make("hr", []),
  quote: (_node, children) => make("blockquote", filled(children)),
  list: listBlocks,
  item: ({ attributes: { checked } }, blocks) => ({ checked: checked && checked === "true", blocks: filled(blocks) }),
  codeBlock: ({ text, attributes }) => {
    const lines = text.split("\n").map((line) => make("code_line", [{ text: line }]));
    return make("code_block", lines, { lang: attributes.info });
  },
  mathBlock: ({ text }) => make("equation", [], { texExpression: text }),
  table: (_node, rows) => {
    for (const cell of rows[0]?.children ?? []) cell.type = "th";
    return make("table", rows);
  },
  row: (_node, cells) => make("tr", cells),
  cell: ({ attributes }, children) => (attributes.align ? refuse("alignment") : make("td", [make("p", children)])),
  text: ({ text }) => ({ text }),
  emphasis: (_node, children) => marked("italic", children),
  strong: (_node, children) => marked("bold", children),
  strikethrough: (_node, children) => marked("strikethrough", children),
  code: ({ text }) => ({ text, code: true }),
  math: ({ text }) => make("inline_equation", [], { texExpression: text }),
  link: ({ attributes: { url = "", title } }, children) => (title ? refuse("titles") : make("a", children, { url })),
};

/** @param {import("./support.mjs").Node} document */
export function fromDocument(document) {
  return convert(document, builders);
}
