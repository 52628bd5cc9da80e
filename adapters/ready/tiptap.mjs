// @tiptap/markdown, with the starter kit, tables and task lists. With no DOM it would read HTML as plain text.
import "./dom.mjs";
import { getSchema } from "@tiptap/core";
import { TaskItem, TaskList } from "@tiptap/extension-list";
import { TableKit } from "@tiptap/extension-table";
import { MarkdownManager } from "@tiptap/markdown";
import StarterKit from "@tiptap/starter-kit";
import { convert, joinRuns, refuse } from "./support.mjs";

/** @typedef {import("@tiptap/core").JSONContent} Content */

const extensions = [StarterKit, TableKit, TaskList, TaskItem];
const manager = new MarkdownManager({ extensions });
const schema = getSchema(extensions);
const markOrder = Object.keys(schema.marks);

/**
 * Marks are a set, which an editor keeps in the schema's order and the parser lists from the inside out.
 * @param {Content} node
 */
function sortMarks(node) {
  node.marks?.sort((a, b) => markOrder.indexOf(a.type) - markOrder.indexOf(b.type));
  node.content?.forEach(sortMarks);
  return node;
}

/** @param {string} source */
export function parse(source) {
  return sortMarks(manager.parse(source));
}

/** @param {Content} document */
export function serialize(document) {
  return manager.serialize(document);
}

/** @type {(type: string, content: Content[], attrs?: object) => Content} */
const make = (type, content, attrs) => ({ type, attrs, content: joinRuns(content) });

/** @type {(type: string, inlines: Content[], attrs?: object) => Content[]} */
const marked = (type, inlines, attrs) =>
  inlines.map((node) => {
    if (node.type !== "text") return node;
    const others = (node.marks ?? []).filter((mark) => mark.type !== type);
    return sortMarks({ ...node, marks: [...others, { type, attrs }] });
  });

/** @type {(text: string) => Content[]} */
const textNodes = (text) => (text ? [{ type: "text", text }] : []);

/** @type {import("./support.mjs").Builders} */
const builders = {
  document: (_node, children) => make("doc", children),
  paragraph: (_node, children) => make("paragraph", children),
  heading: ({ attributes }, children) => make("heading", children, { level: Number(attributes.level) }),
  thematicBreak: () => ({ type: "horizontalRule" }),
  quote: (_node, children) => make("blockquote", children),
  list: ({ attributes: { start } }, items) => {
    if (start !== undefined) return make("orderedList", items, start === "1" ? undefined : { start: Number(start) });
    return make(items[0]?.type === "taskItem" ? "taskList" : "bulletList", items);
  },
  item: ({ attributes: { checked } }, children) => {
    const blocks = children.length > 0 ? children : [make("paragraph", [])];
    return checked ? make("taskItem", blocks, { checked: checked === "true" }) : make("listItem", blocks);
  },
  codeBlock: ({ text, attributes }) => make("codeBlock", textNodes(text), { language: attributes.info ?? null }),
  table: (_node, rows) => {
    const header = rows[0]?.content ?? [];
    for (const { content } of rows) {
      if (content.length !== header.length) refuse("ragged tables");
      for (const [column, cell] of content.entries()) cell.attrs = header[column].attrs;
    }
    for (const cell of header) cell.type = "tableHeader";
    return make("table", rows);
  },
  row: (_node, cells) => make("tableRow", cells),
  cell: ({ attributes: { align } }, children) =>
    make("tableCell", [make("paragraph", children)], align ? { align } : undefined),
  text: ({ text }) => textNodes(text),
  emphasis: (_node, children) => marked("italic", children),
  strong: (_node, children) => marked("bold", children),
  strikethrough: (_node, children) => marked("strike", children),
  code: ({ text }) => marked("code", textNodes(text)),
  break: () => ({ type: "hardBreak" }),
  link: ({ attributes: { url = "", title = null } }, children) => marked("link", children, { href: url, title }),
};

/** @param {import("./support.mjs").Node} document */
export function fromDocument(document) {
  const content = convert(document, builders);
  try {
    schema.nodeFromJSON(content).check();
  } catch {
    refuse("place for this content in its schema");
  }
  return content;
}
