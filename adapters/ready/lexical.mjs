// @lexical/markdown in a headless editor, with headings, quotes, lists, links and code.
import { $createCodeNode, CodeNode } from "@lexical/code";
import { createHeadlessEditor } from "@lexical/headless";
import { $createLinkNode, LinkNode } from "@lexical/link";
import { $createListItemNode, $createListNode, ListItemNode, ListNode } from "@lexical/list";
import { $convertFromMarkdownString, $convertToMarkdownString, CHECK_LIST, TRANSFORMERS } from "@lexical/markdown";
import { $createHeadingNode, $createQuoteNode, HeadingNode, QuoteNode } from "@lexical/rich-text";
import {
  $createLineBreakNode,
  $createParagraphNode,
  $createTextNode,
  $getRoot,
  $isElementNode,
  $isTextNode,
} from "lexical";
import { convert, refuse } from "./support.mjs";

// CHECK_LIST goes first, or the bullet transformer would take its items.
const transformers = [CHECK_LIST, ...TRANSFORMERS];

const editor = createHeadlessEditor({
  nodes: [HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode, CodeNode],
  onError(error) {
    throw error;
  },
});

/** @param {() => void} $fill */
function documentOf($fill) {
  editor.update($fill, { discrete: true });
  return editor.getEditorState().toJSON();
}

/** @param {string} source */
export function parse(source) {
  return documentOf(() => $convertFromMarkdownString(source, transformers));
}

/** @param {import("lexical").SerializedEditorState} document */
export function serialize(document) {
  return editor.parseEditorState(document).read(() => $convertToMarkdownString(transformers));
}

/** @typedef {import("lexical").LexicalNode} EditorNode */

/** @type {(format: import("lexical").TextFormatType, inlines: EditorNode[]) => EditorNode[]} */
function $formatted(format, inlines) {
  for (const node of inlines) {
    if ($isTextNode(node) && !node.hasFormat(format)) node.toggleFormat(format);
    if ($isElementNode(node)) $formatted(format, node.getChildren());
  }
  return inlines;
}

/**
 * Quotes and items hold inline content, not blocks.
 * @param {EditorNode[]} blocks
 */
function $inlinesOf([first, ...rest]) {
  if (first === undefined) return [];
  if (rest.length > 0 || first.getType() !== "paragraph") refuse("blocks inside quotes and items");
  return $isElementNode(first) ? first.getChildren() : [];
}

/** @type {import("./support.mjs").Builders} */
const builders = {
  document: (_node, children) => $getRoot().append(...(children.length > 0 ? children : [$createParagraphNode()])),
  paragraph: (_node, children) => $createParagraphNode().append(...children),
  heading: ({ attributes }, children) =>
    $createHeadingNode(/** @type {"h1"} */ (`h${attributes.level}`)).append(...children),
  quote: (_node, children) => $createQuoteNode().append(...$inlinesOf(children)),
  list: ({ attributes: { start }, children }, items) => {
    const tasks = children.filter((item) => item.attributes.checked).length;
    if (tasks > 0 && (tasks < items.length || start)) refuse("lists that mix tasks with other items");
    return $createListNode(tasks > 0 ? "check" : start ? "number" : "bullet", Number(start ?? 1)).append(...items);
  },
  item: ({ attributes: { checked } }, children) =>
    $createListItemNode(checked ? checked === "true" : undefined).append(...$inlinesOf(children)),
  codeBlock: ({ text, attributes }) => $createCodeNode(attributes.info).append($createTextNode(text)),
  // Lexical's line break is written as a bare newline, so it stands for the soft break.
  text: ({ text }) =>
    text.split(/(\n)/).map((part) => (part === "\n" ? $createLineBreakNode() : $createTextNode(part))),
  emphasis: (_node, children) => $formatted("italic", children),
  strong: (_node, children) => $formatted("bold", children),
  strikethrough: (_node, children) => $formatted("strikethrough", children),
  code: ({ text }) => $formatted("code", [$createTextNode(text)]),
  link: ({ attributes: { url = "", title } }, children) => $createLinkNode(url, { title }).append(...children),
};

/** @param {import("./support.mjs").Node} document */
export function fromDocument(document) {
  return documentOf(() => {
    $getRoot().clear();
    convert(document, builders);
  });
}
