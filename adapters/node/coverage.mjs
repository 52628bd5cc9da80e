// The protocol's `coverage` call, from V8's block coverage. A point is a file's number and an offset in its script.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { fileOf, inspect, isInstalled, scriptTexts } from "./load.mjs";
import { ContractError } from "./replies.mjs";
import { readSourceMap, Script } from "./script.mjs";

/**
 * @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCoverage
 * @typedef {number[]} Spans A file's number, then where each span begins and ends.
 * @typedef {object} Watched
 * @property {number} number Even. The odd number after it is for the offsets at which the file's functions start.
 * @property {string} path
 * @property {string} scriptId
 * @property {Map<number, { end: number, name: string }>} functions Those that V8 has named so far, by start.
 * @property {number[]} ran Every span so far.
 * @property {Script} [script]
 */

const ABOUT_MARKDOWN = /markdown|commonmark|mdast|micromark|remark|\bgfm\b|\bmdx\b/i;

/** @param {string} path */
const packageOf = (path) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? "";

/** @param {string} folder */
function isAboutMarkdown(folder) {
  if (!existsSync(`${folder}/package.json`)) return false;
  const { name, description, keywords } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8").trim());
  return ABOUT_MARKDOWN.test(`${name} ${description} ${keywords}`);
}

/**
 * Matches a file that the glob names, or that is in a folder which it names.
 * @param {string} glob
 */
function globPattern(glob) {
  const wild = /** @type {Record<string, string>} */ ({ "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" });
  return new RegExp(`^${glob.replace(/\/$/, "").replace(/\*\*\/?|[^\w/]/g, (it) => wild[it] ?? `\\${it}`)}(/|$)`);
}

/**
 * FNV-1a, without its lowest bit.
 * @param {string} name
 */
function evenHash(name) {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(name)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash << 1) >>> 0;
}

/**
 * The spans that ran. V8's ranges nest, and the innermost decides.
 * @param {ScriptCoverage} script
 */
function spansThatRan({ functions }) {
  const ranges = functions.flatMap((it) => it.ranges);
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  /** @type {number[]} */
  const spans = [];
  /** @type {typeof ranges} */
  const open = [];
  let at = 0;
  const advance = (/** @type {number} */ to) => {
    if (to <= at) return;
    if (open.at(-1)?.count) {
      if (spans.at(-1) === at) spans[spans.length - 1] = to;
      else spans.push(at, to);
    }
    at = to;
  };
  const closeUpTo = (/** @type {number} */ offset) => {
    for (let last; (last = open.at(-1)) && last.endOffset <= offset; open.pop()) advance(last.endOffset);
  };
  for (const range of ranges) {
    closeUpTo(range.startOffset);
    advance(range.startOffset);
    open.push(range);
  }
  closeUpTo(Infinity);
  return spans;
}

/** @type {(one: number[], other: number[]) => number[]} */
function union(one, other) {
  /** @type {number[]} */
  const spans = [];
  for (let i = 0, j = 0; i < one.length || j < other.length;) {
    const [from, at] = j === other.length || one[i] < other[j] ? [one, (i += 2)] : [other, (j += 2)];
    const last = spans.length - 1;
    if (last > 0 && from[at - 2] <= spans[last]) spans[last] = Math.max(spans[last], from[at - 1]);
    else spans.push(from[at - 2], from[at - 1]);
  }
  return spans;
}

export class Coverage {
  /** @type {Map<string, Watched | undefined>} By script id; undefined for a script that is not the codec's. */
  #scripts = new Map();
  /** @type {Map<string, boolean>} */
  #packages = new Map();
  #folder;
  #globs;
  #everyPackage = false;

  /**
   * @param {string} modulePath
   * @param {string[]} globs
   * @param {ScriptCoverage[]} loading What ran while the module loaded.
   */
  constructor(modulePath, globs, loading) {
    this.#folder = dirname(modulePath);
    this.#globs = globs.map(globPattern);
    const paths = loading.flatMap(({ url }) => fileOf(url) ?? []);
    if (globs.length === 0) this.#everyPackage = !paths.some((path) => isInstalled(path) && this.#isCodec(path));
    this.#record(loading);
    if (this.#watched().length === 0) throw new ContractError(`\`sources\` matches no file that it loads: ${globs}`);
  }

  /** @param {{ take?: true, total?: true, places?: number[][], literals?: true, outline?: Spans[] }} input */
  answer({ take, total, places, outline }) {
    if (take) return this.#take();
    if (total) return this.#total();
    this.#readScripts();
    if (places) return places.map(([number, offset]) => this.#place(number, offset));
    if (outline) return this.#outline(outline);
    const all = this.#watched().flatMap(({ script }) => script?.literals() ?? []);
    return { strings: all.flatMap((it) => it.strings), patterns: all.flatMap((it) => it.patterns) };
  }

  /**
   * By default the codec is the project's own files and the packages that are about Markdown; or, if none is, all.
   * @param {string} path
   */
  #isCodec(path) {
    if (this.#globs.length > 0) {
      const url = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(readFileSync(path, "utf8"))?.[1];
      return [path, ...(readSourceMap(path, url)?.payload.sources ?? [])].some((file) => this.#isNamed(file));
    }
    if (!isInstalled(path) || this.#everyPackage || packageOf(path) === packageOf(`${this.#folder}/x`)) return true;
    const folder = packageOf(path);
    if (!this.#packages.has(folder)) this.#packages.set(folder, isAboutMarkdown(folder));
    return this.#packages.get(folder);
  }

  /** @param {string} file */
  #isNamed(file) {
    return this.#globs.some((glob) => glob.test(file));
  }

  #watched() {
    return [...this.#scripts.values()].flatMap((file) => file ?? []);
  }

  /**
   * @param {ScriptCoverage} script
   * @returns {Watched | undefined}
   */
  #watch({ url, scriptId }) {
    const path = fileOf(url);
    if (path === undefined || !existsSync(path) || !this.#isCodec(path)) return;
    // The size tells apart two versions of one package.
    const name = isInstalled(path) ? path.replace(/^.*\/node_modules\//, "") : relative(this.#folder, path);
    return { number: evenHash(`${name} ${statSync(path).size}`), path, scriptId, functions: new Map(), ran: [] };
  }

  /** @param {ScriptCoverage[]} scripts */
  #record(scripts) {
    return scripts.flatMap((script) => {
      if (!this.#scripts.has(script.scriptId)) this.#scripts.set(script.scriptId, this.#watch(script));
      const file = this.#scripts.get(script.scriptId);
      if (file === undefined) return [];
      for (const { functionName: name, ranges } of script.functions) {
        const { startOffset, endOffset } = ranges[0];
        // V8 counts the script itself and a class's field initialisers as functions.
        const written = !name.startsWith("<") && (startOffset > 0 || name !== "");
        if (written && !file.functions.has(startOffset)) file.functions.set(startOffset, { end: endOffset, name });
      }
      const spans = spansThatRan(script);
      file.ran = union(file.ran, spans);
      return [[file.number, ...spans]];
    });
  }

  #take() {
    return this.#record(inspect("Profiler.takePreciseCoverage").result);
  }

  // V8 names a nested function only once the one around it has run, so an outline in another process needs the starts.
  #total() {
    this.#take();
    return this.#watched().flatMap(({ number, ran, functions }) => [
      [number, ...ran],
      [number + 1, ...[...functions.keys()].flatMap((start) => [start, start + 1])],
    ]);
  }

  #readScripts() {
    const unread = this.#watched().filter((file) => file.script === undefined);
    if (unread.length === 0) return;
    const texts = scriptTexts(new Set(unread.map((file) => file.scriptId)));
    for (const file of unread) {
      const { text = "", mapUrl = undefined } = texts.get(file.scriptId) ?? {};
      file.script = new Script(file.path, text, mapUrl);
    }
  }

  /** @type {(number: number, offset: number) => [string, number, string]} */
  #place = (number, offset) => {
    const file = this.#watched().find((it) => it.number === number);
    if (!file?.script) return ["", 0, ""];
    let innermost = { start: -1, name: "" };
    for (const [start, { end, name }] of file.functions) {
      if (name !== "" && start <= offset && offset < end && start > innermost.start) innermost = { start, name };
    }
    return [...file.script.place(file.script.codeFrom(offset)), innermost.name];
  };

  /** @param {Spans[]} reached */
  #outline(reached) {
    const spansOf = new Map(reached.map(([number, ...spans]) => [number, spans]));
    /** @type {Map<string, import("./script.mjs").Outline>} */
    const outlines = new Map();
    const outlineOf = (/** @type {string} */ file) => {
      const outline = outlines.get(file) ?? { file, functions: [], lines: [], branches: [] };
      return (outlines.set(file, outline), outline);
    };
    for (const { number, path, script, ran, functions } of this.#watched()) {
      if (script === undefined) continue;
      const [marks, starts] = [union(ran, spansOf.get(number) ?? []), spansOf.get(number + 1) ?? []].map((spans) => {
        const marked = new Uint8Array(script.text.length);
        for (let at = 0; at < spans.length; at += 2) marked.fill(1, spans[at], spans[at + 1]);
        return marked;
      });
      const functionStarts = new Set(functions.keys());
      for (let at = starts.indexOf(1); at >= 0; at = starts.indexOf(1, at + 1)) functionStarts.add(at);
      // A bundle may hold sources that the job does not name.
      const whole = this.#globs.length === 0 || this.#isNamed(path);
      const discarded = { file: "", functions: [], lines: [], branches: [] };
      script.addTo((file) => (whole || this.#isNamed(file) ? outlineOf(file) : discarded), marks, functionStarts);
    }
    return [...outlines.values()];
  }
}
