// One script of the codec: where its offsets are in the source that people edit, and what its text holds.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @typedef {{ file: string, functions: [number, boolean, string][], lines: [number, boolean][], branches: number[] }} Outline */

// Comments, strings and regular expressions. A slash starts one of the last only where a value may stand.
const LEXEME =
  /\/\/.*|\/\*[^]*?\*\/|(["'])((?:\\[^]|(?!\1)[^\\\n])*)\1|`((?:\\[^]|[^\\`])*)`|(?<=(?:[=(,:!&|?;{[>]|return)\s*)\/((?:\\.|\[(?:\\.|[^\\\]\n])*\]|[^\\/[\n])+)\//g;
// A character's code in a comparison, which is how quick parsers spell their syntax.
const CHARACTER_CODE = /(?:[=!]==?|case)\s*(0x[2-7][\da-f]|[3-9]\d|1[0-2]\d)\b/gi;
const ESCAPES = /** @type {Record<string, string>} */ ({ n: "\n", r: "\r", t: "\t" });

/** @param {string} literal */
function unescaped(literal) {
  return literal.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi, (_, byte, unit, other) =>
    other === undefined ? String.fromCharCode(parseInt(byte ?? unit, 16)) : (ESCAPES[other] ?? other),
  );
}

/**
 * A script's source map, with its sources as paths; nothing if there is none that can be read.
 * @param {string} path
 * @param {string | undefined} url
 */
export function readSourceMap(path, url) {
  if (!url) return;
  try {
    const inline = url.startsWith("data:");
    const address = new URL(inline ? "" : url, pathToFileURL(path));
    const json = inline ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64") : readFileSync(address);
    const payload = JSON.parse(json.toString());
    const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
    payload.sources = payload.sources.map((/** @type {string} */ source) =>
      fileURLToPath(new URL((root + source).replace(/^webpack:\/\/[^/]*\//, ""), address)),
    );
    return new SourceMap({ ...payload, sourceRoot: "" });
  } catch {
    // Packages often name a map that they do not ship.
  }
}

export class Script {
  /**
   * @param {string} path
   * @param {string} text
   * @param {string | undefined} mapUrl
   */
  constructor(path, text, mapUrl) {
    this.path = path;
    this.text = text;
    this.map = readSourceMap(path, mapUrl);
    this.lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (end) => end.index + end[0].length)];
    // The text with blanks in place of comments, so that offsets stay.
    this.code = text.replace(LEXEME, (lexeme) => (/^\/[/*]/.test(lexeme) ? lexeme.replace(/./g, " ") : lexeme));
  }

  /**
   * The offset of the first word or value from here on. What lies before it, such as `} else {`, runs no code.
   * @param {number} offset
   */
  codeFrom(offset) {
    const filler = /(?:[\s{}()[\];,:?]|else\b)*/y;
    filler.lastIndex = offset;
    return filler.test(this.code) ? filler.lastIndex : offset;
  }

  /**
   * @param {number} offset
   * @returns {[file: string, line: number]}
   */
  place(offset) {
    let line = 0;
    for (let step = 2 ** 24; step >= 1; step /= 2) if (this.lineStarts[line + step] <= offset) line += step;
    const entry = this.map?.findEntry(line, offset - this.lineStarts[line]);
    return entry && "originalSource" in entry && entry.originalSource
      ? [entry.originalSource, entry.originalLine + 1]
      : [this.path, line + 1];
  }

  /**
   * The name of the function that starts here, or of what it is assigned to.
   * @param {number} offset
   */
  nameAt(offset) {
    const own = /^(?:(?:async|function|static|get|set)\b|[\s*])*([\w$#]*)\s*\(/.exec(
      this.code.slice(offset, offset + 200),
    );
    return own?.[1] || (/([\w$]+)\s*[:=]\s*$/.exec(this.code.slice(Math.max(0, offset - 80), offset))?.[1] ?? "");
  }

  /** @returns {{ strings: string[], patterns: string[] }} */
  literals() {
    const strings = Array.from(this.code.matchAll(CHARACTER_CODE), ([, code]) => String.fromCharCode(Number(code)));
    const patterns = [];
    for (const [, , quoted, template, pattern] of this.text.matchAll(LEXEME)) {
      if (pattern !== undefined) patterns.push(pattern);
      if (quoted !== undefined) strings.push(unescaped(quoted));
      if (template !== undefined) strings.push(...template.split(/\$\{[^}]*\}/).map(unescaped));
    }
    return { strings: strings.filter((string) => !/\p{Surrogate}/u.test(string)), patterns };
  }

  /**
   * Adds this script's functions, lines and untaken branches to the outlines of its source files.
   * @param {(file: string) => Outline} outlineOf
   * @param {Uint8Array} ran One for each offset that ran.
   * @param {Set<number>} functionStarts
   */
  addTo(outlineOf, ran, functionStarts) {
    for (const start of [...functionStarts].sort((a, b) => a - b)) {
      const [file, line] = this.place(start);
      outlineOf(file).functions.push([line, ran[start] === 1, this.nameAt(start)]);
    }
    // A line of a minified script holds many lines of its source.
    const statements = this.map ? Array.from(this.code.matchAll(/[;{]/g), ({ index }) => index) : [];
    for (const start of new Set([...this.lineStarts, ...statements].map((offset) => this.codeFrom(offset)))) {
      if (start >= this.code.length) continue;
      const [file, line] = this.place(start);
      outlineOf(file).lines.push([line, ran[start] === 1]);
    }
    for (let gap = ran.indexOf(0); gap >= 0 && gap < this.code.length;) {
      const end = ran.indexOf(1, gap) >>> 0;
      if (!functionStarts.has(gap) && this.codeFrom(gap) < Math.min(end, this.code.length)) {
        const [file, line] = this.place(this.codeFrom(gap));
        outlineOf(file).branches.push(line);
      }
      gap = ran.indexOf(0, end);
    }
  }
}
