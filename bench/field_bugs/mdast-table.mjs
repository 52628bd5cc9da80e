// mdast's parser and serializer, with tables.
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown, gfmTableToMarkdown } from "mdast-util-gfm-table";
import { toMarkdown } from "mdast-util-to-markdown";
import { gfmTable } from "micromark-extension-gfm-table";
import { withoutPositions } from "./support.mjs";

const options = { extensions: [gfmTable], mdastExtensions: [gfmTableFromMarkdown] };
export const parse = (source) => withoutPositions(fromMarkdown(source, options));
export const serialize = (tree) => toMarkdown(tree, { extensions: [gfmTableToMarkdown()] });
