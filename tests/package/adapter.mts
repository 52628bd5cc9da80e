// The npm package's types must accept these adapters, and refuse the marked mistakes. tsc checks this file.
import type { Adapter, Checkpoint, Document, Parsed, Preview, Render } from "markproof";

type Lines = string[];
const split = (source: string): Lines => source.split("\n");

export const everything = {
  parse: async (source) => split(source),
  serialize: (lines) => lines.join("\n"),
  fromDocument: (document: Document) => (document.children ?? []).map((node) => node.text ?? node.type),
  format: (source) => source.trim(),
  render: (source) => `<p>${source}</p>`,
  preview: (text) => `<p>${text}</p>`,
  toHtml: (lines) => lines.join("<br>"),
  reparse: (source, { previous, from, to, text }) => ({
    document: split(source),
    changed: previous === undefined ? 0 : previous.changed + to - from + text.length,
  }),
  parseSlice: (source, { previous, partial }) => ({
    document: split(source),
    segmentEnds: [],
    calls: (previous?.calls ?? 0) + Number(partial),
  }),
  openStream: () => ({ push: split, end: () => [], segmentEnds: () => [0] }),
  storageToMarkdown: (storage) => storage,
  markdownToStorage: (markdown, base) => base ?? markdown,
  version: () => "1",
} satisfies Adapter<Lines, Checkpoint<Lines> & { calls: number }, Parsed<Lines> & { changed: number }>;

export const preview: Preview<Lines> = split;

// @ts-expect-error: HTML is a string
export const render: Render = split;
// @ts-expect-error: there is no such export
export const misspelt: Adapter = { serialise: () => "" };
// @ts-expect-error: the result has no `document`
export const bare: Adapter<Lines> = { reparse: split };
