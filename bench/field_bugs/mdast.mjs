// mdast's CommonMark parser and serializer.
import { fromMarkdown } from "mdast-util-from-markdown";
import { toMarkdown } from "mdast-util-to-markdown";
import { withoutPositions } from "./support.mjs";

export const parse = (source) => withoutPositions(fromMarkdown(source));
export const serialize = (tree) => toMarkdown(tree);
