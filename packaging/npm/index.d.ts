// Types for an adapter: the module through which markproof calls your codec. docs/adapters.md describes each export.
//
// In JavaScript, put `@type {import("markproof").Parse<MyDocument>}` in the JSDoc comment of an export. In TypeScript,
// write `export default { parse, serialize } satisfies Adapter<MyDocument>`.
//
// `Doc` is your codec's document: any value that JSON.stringify can write.

/** Every export may be async. */
export type Awaitable<T> = T | PromiseLike<T>;

/** Throw this to refuse an input. A refusal is counted, and is no failure. */
export interface Refusal extends Error {
  refused: true;
}

/** Markdown in, a document out. */
export type Parse<Doc = unknown> = (source: string) => Awaitable<Doc>;

/** A document in, Markdown out. It gets a copy of the document, made through JSON. */
export type Serialize<Doc = unknown> = (document: Doc) => Awaitable<string>;

/** Your document for one of markproof's, in the form that `parse` would give. */
export type FromDocument<Doc = unknown> = (document: Document) => Awaitable<Doc>;

/** Markdown in, Markdown out. */
export type Format = (source: string) => Awaitable<string>;

/** The HTML of a finished text. */
export type Render = (source: string) => Awaitable<string>;

/** What is shown for an unfinished text: HTML if the adapter exports `render`, and otherwise a document. */
export type Preview<Shown = unknown> = (text: string) => Awaitable<Shown>;

/** The HTML that a document shows. */
export type ToHtml<Doc = unknown> = (document: Doc) => Awaitable<string>;

/** What `reparse` returns. Add whatever the next call needs. */
export interface Parsed<Doc = unknown> {
  document: Doc;
}

/** The previous source with `from` to `to`, counted in UTF-16 code units, replaced by `text`. */
export interface Edit<Result> {
  /** What an earlier call returned. For a fresh parse it is undefined, and `text` is the whole source. */
  previous: Result | undefined;
  from: number;
  to: number;
  text: string;
}

/** Parses `source`, which is the whole text after the edit. */
export type Reparse<Doc = unknown, Result extends Parsed<Doc> = Parsed<Doc>> = (
  source: string,
  edit: Edit<Result>,
) => Awaitable<Result>;

/** What `parseSlice` returns. Add whatever a continuation needs. */
export interface Checkpoint<Doc = unknown> {
  document: Doc;
  /** Whole numbers in any unit, one for each finished part that a continuation reuses. */
  segmentEnds?: readonly number[];
  /** With `segmentEnds`, it must determine all that a continuation reads. */
  stateKey?: string;
  /** How much of the source this call parsed. */
  parsedBytes?: number;
}

/** Continues `previous`, which may be continued more than once. `source` is the whole prefix. */
export type ParseSlice<Doc = unknown, Result extends Checkpoint<Doc> = Checkpoint<Doc>> = (
  source: string,
  options: { previous: Result | undefined; partial: boolean },
) => Awaitable<Result>;

/** A mutable streaming parser. `push` and `end` return the document so far. */
export interface Stream<Doc = unknown> {
  push(chunk: string): Awaitable<Doc>;
  end?(): Awaitable<Doc>;
  segmentEnds?(): Awaitable<readonly number[]>;
}

export type OpenStream<Doc = unknown> = () => Awaitable<Stream<Doc>>;

/** A page in Confluence's storage format in, Markdown out. */
export type StorageToMarkdown = (storage: string) => Awaitable<string>;

/** Markdown in, storage format out. `base` is the page that the Markdown was exported from. */
export type MarkdownToStorage = (markdown: string, base?: string) => Awaitable<string>;

/** Writes Markdown that was exported from `ancestor` onto `base`, the page as it is now. A conflict is a refusal. */
export type MergeStorage = (markdown: string, base: string, ancestor: string) => Awaitable<string>;

/** Reads a text, and writes it again in the same format. */
export type Rewrite = (text: string) => Awaitable<string>;

/** All that an adapter may export. The rules that run follow from the exports present. */
export interface Adapter<
  Doc = unknown,
  Slice extends Checkpoint<Doc> = Checkpoint<Doc>,
  Reparsed extends Parsed<Doc> = Parsed<Doc>,
> {
  parse?: Parse<Doc>;
  serialize?: Serialize<Doc>;
  fromDocument?: FromDocument<Doc>;
  format?: Format;
  render?: Render;
  preview?: Preview<Doc | string>;
  toHtml?: ToHtml<Doc>;
  reparse?: Reparse<Doc, Reparsed>;
  parseSlice?: ParseSlice<Doc, Slice>;
  openStream?: OpenStream<Doc>;
  storageToMarkdown?: StorageToMarkdown;
  markdownToStorage?: MarkdownToStorage;
  /** Keeps what the base hides from Markdown, such as ids, but writes the canonical spelling. */
  markdownToNormalisedStorage?: MarkdownToStorage;
  mergeStorage?: MergeStorage;
  /** Keeps the page's own spelling. */
  rewriteStorage?: Rewrite;
  /** Writes the canonical spelling. */
  normaliseStorage?: Rewrite;
  /** Keeps the Markdown's own spelling. */
  rewriteMarkdown?: Rewrite;
  /** It joins the hash that tells one build of your codec from another. */
  version?: string | (() => Awaitable<string>);
}

/** A document in markproof's own JSON. schema/document.schema.json says which node may hold what. */
export interface Document {
  type: "document";
  version: 1;
  children?: Node[];
  origin?: unknown;
}

export interface Node {
  type: NodeType;
  text?: string;
  name?: string;
  /** All are strings, a heading's `level` too. */
  attributes?: Record<string, string>;
  children?: Node[];
  /** How the node was spelled. It is no part of the node's value. */
  origin?: unknown;
}

export type NodeType =
  | "frontMatter"
  | "paragraph"
  | "heading"
  | "thematicBreak"
  | "quote"
  | "list"
  | "item"
  | "codeBlock"
  | "mathBlock"
  | "htmlBlock"
  | "table"
  | "row"
  | "cell"
  | "definition"
  | "footnoteDefinition"
  | "container"
  | "element"
  | "text"
  | "emphasis"
  | "strong"
  | "strikethrough"
  | "code"
  | "math"
  | "break"
  | "link"
  | "image"
  | "linkReference"
  | "imageReference"
  | "footnoteReference"
  | "emoji"
  | "span"
  | "macro"
  | "html";
