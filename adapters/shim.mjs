// Serves a JavaScript module to markproof as a codec: node shim.mjs MODULE [IN_FD OUT_FD]
// docs/adapters.md describes the module's exports and the protocol.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { loadModule } from "./node/load.mjs";
import { ContractError, describe, faultReply } from "./node/replies.mjs";
import { documentReply, htmlReply, snapshotReply, textReply } from "./node/replies.mjs";

// An import of node:fs would load its streams too, which takes longer than the rest of the shim.
/** @type {typeof import("node:fs")} */
const { readSync, writeSync } = createRequire(import.meta.url)("node:fs");

/**
 * @typedef {{ push(chunk: string): unknown, end?(): unknown, segmentEnds?(): unknown }} Stream
 * @typedef {{ source: string, partial: boolean, keep: number, previous?: number }} SliceInput
 * @typedef {{ open?: boolean, push?: string, quiet?: boolean, end?: boolean }} StreamInput
 * @typedef {{ source: string, edits: { from: number, to: number, text: string }[] }} ReparseInput
 * @typedef {{ call: string, inputs: unknown[], release?: number[], flush?: boolean }} Request
 * @typedef {string | PromiseLike<string>} Reply
 */

const PROTOCOL = 1;
// Replies wait this long at most, so that markproof can tell a long batch from a hang.
const FLUSH_SECONDS = 0.05;

const [modulePath, inputFd = "0", outputFd = "1"] = process.argv.slice(2);
const exit = process.exit.bind(process);
// The module may replace these, with a DOM's or with fake timers.
const { setImmediate, setTimeout, clearTimeout } = globalThis;
const { uptime } = process;

/** @type {Record<string, Function>} */
const codec = {};
/** @type {Map<number, unknown>} */
const kept = new Map();
/** @type {Stream | undefined} */
let stream;

/**
 * Calls `next` with the value, waiting only if it is a promise: an `await` costs more than a small parse.
 * @param {any} value
 * @param {(value: any) => Reply} next
 * @returns {Reply}
 */
function then(value, next) {
  return typeof value?.then === "function" ? value.then(next) : next(value);
}

/** @param {SliceInput} input */
function parseSlice({ source, partial, keep, previous }) {
  if (previous !== undefined && !kept.has(previous)) {
    throw new ContractError("a call that had succeeded failed when it was made again after a restart");
  }
  const options = { previous: previous === undefined ? undefined : kept.get(previous), partial };
  return then(codec.parseSlice(source, options), (result) => {
    if (result?.document === undefined) {
      throw new ContractError("no checkpoint came back: return an object with `document` and `segmentEnds`");
    }
    kept.set(keep, result);
    return snapshotReply(result);
  });
}

/** @param {StreamInput} input */
function stepStream({ push, quiet }) {
  const current = stream;
  if (current === undefined) return "{}"; // an earlier step failed
  if (push === undefined) return current.end ? then(current.end(), documentReply) : "{}";
  return then(current.push(push), (document) =>
    quiet ? "{}" : then(current.segmentEnds?.(), (segmentEnds) => snapshotReply({ document, segmentEnds })),
  );
}

/** @param {StreamInput} input */
function openStream(input) {
  if (!input.open) return stepStream(input);
  return then(codec.openStream(), (opened) => {
    if (typeof opened?.push !== "function") throw new ContractError("the stream has no push(chunk) method");
    stream = opened;
    return stepStream(input);
  });
}

/**
 * Parses the source, then makes each edit. The protocol's offsets count bytes, and the module's count UTF-16 units.
 * @param {ReparseInput} input
 */
function reparse({ source, edits }) {
  /** @type {(done: number) => (result: any) => Reply} */
  const goOn = (done) => (previous) => {
    if (previous?.document === undefined) throw new ContractError("return an object with `document`");
    if (done === edits.length) return documentReply(previous.document);
    const bytes = Buffer.from(source);
    const [from, to] = [edits[done].from, edits[done].to].map((offset) => bytes.toString("utf8", 0, offset).length);
    const { text } = edits[done];
    source = source.slice(0, from) + text + source.slice(to);
    return then(codec.reparse(source, { previous, from, to, text }), goOn(done + 1));
  };
  return then(codec.reparse(source, { previous: undefined, from: 0, to: 0, text: source }), goOn(0));
}

/** @type {Record<string, (input: any) => Reply>} */
const calls = {
  parse: (source) => then(codec.parse(source), documentReply),
  serialize: (document) => then(codec.serialize(document), textReply),
  fromDocument: (document) => then(codec.fromDocument(document), documentReply),
  format: (source) => then(codec.format(source), textReply),
  render: (source) => then(codec.render(source), htmlReply),
  preview: (text) => then(codec.preview(text), codec.render ? htmlReply : documentReply),
  toHtml: (document) => then(codec.toHtml(document), htmlReply),
  parseSlice,
  openStream,
  reparse,
};
calls.mergeStorage = ({ markdown, base, ancestor }) => then(codec.mergeStorage(markdown, base, ancestor), textReply);
for (const name of ["storageToMarkdown", "rewriteStorage", "normaliseStorage", "rewriteMarkdown"]) {
  calls[name] = (text) => then(codec[name](text), textReply);
}
for (const name of ["markdownToStorage", "markdownToNormalisedStorage"]) {
  calls[name] = ({ markdown, base }) => then(codec[name](markdown, base), textReply);
}

/**
 * Repeats a blocking read or write for as long as the descriptor, which the module may have made non-blocking, is busy.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** @param {string} text */
function send(text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length;) sent += patiently(() => writeSync(Number(outputFd), bytes, sent));
}

/** @returns {Generator<Request>} */
function* requests() {
  const buffer = Buffer.allocUnsafe(1 << 18);
  const decoder = new StringDecoder();
  let unfinished = "";
  for (let count; (count = patiently(() => readSync(Number(inputFd), buffer))) > 0;) {
    const lines = decoder.write(buffer.subarray(0, count)).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** @type {(() => void) | undefined} */
let abandon;
let patienceMilliseconds = 5000;
/** @type {NodeJS.Timeout | undefined} */
let lastChance;
// With nothing left to wait for, Node would exit in the middle of the call. But V8's own threads, which compile
// WebAssembly for one, do not count as something to wait for; so the promise gets some more time.
process.on("beforeExit", () => (lastChance = abandon && setTimeout(abandon, patienceMilliseconds)));

/**
 * @template T
 * @param {PromiseLike<T>} promise
 * @returns {Promise<T>}
 */
async function settled(promise) {
  try {
    return await new Promise((fulfil, reject) => {
      abandon = () => {
        // A codec that does this on many inputs must not cost the full wait each time.
        patienceMilliseconds = Math.max(patienceMilliseconds / 2, 1);
        reject(new Error("the promise that it returned never settled"));
      };
      promise.then(fulfil, reject);
    });
  } finally {
    abandon = undefined;
    clearTimeout(lastChance);
  }
}

/** Lets the module's timers run, and Node notice a rejection that nothing handles. */
const breathe = () => new Promise((resume) => setImmediate(resume));

/** @type {string[] | undefined} Errors that would have ended the process, while they can be laid to one input. */
let uncaught;

/** @type {NodeJS.UncaughtExceptionListener} */
function onUncaught(error, origin) {
  if (process.listenerCount("uncaughtException") > 1) return; // the module has its own handler
  const kind = origin === "unhandledRejection" ? "an unhandled rejection" : "an uncaught exception";
  const message = `${kind} would end the process: ${describe(error)}`;
  if (uncaught?.push(message)) return;
  writeSync(2, `${message}\n`);
  exit(1);
}

/** @param {Request} request */
async function serve({ call, inputs, release = [], flush = false }) {
  for (const handle of release) kept.delete(handle);
  const answer = calls[call];
  let replies = "";
  let due = uptime() + FLUSH_SECONDS;
  for (let index = 0; index < inputs.length; index++) {
    uncaught = flush ? [] : undefined;
    let reply;
    try {
      reply = answer(inputs[index]);
      if (typeof reply !== "string") reply = await settled(reply);
    } catch (error) {
      stream = undefined;
      reply = faultReply(error);
    }
    if (!flush && index + 1 < inputs.length && uptime() < due) {
      replies += `${reply}\n`;
      continue;
    }
    // No reply leaves before an error that its call left behind has had its chance to show.
    await breathe();
    send(`${replies}${uncaught?.length ? JSON.stringify({ crashed: uncaught[0] }) : reply}\n`);
    replies = "";
    due = uptime() + FLUSH_SECONDS;
  }
}

/**
 * The names of an object's properties, its class's methods among them.
 * @param {any} from
 * @returns {string[]}
 */
function namesIn(from) {
  if (Object(from) !== from || from === Object.prototype || from === Function.prototype) return [];
  const own = typeof from === "function" ? Object.keys(from) : Object.getOwnPropertyNames(from);
  return [...own, ...namesIn(Object.getPrototypeOf(from))];
}

async function load() {
  if (outputFd === "1") {
    globalThis.console = new console.Console(process.stderr);
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }
  const path = resolve(modulePath);
  const globs = process.env.MARKPROOF_COVERAGE;
  const { module, files, scripts } = await settled(loadModule(path, globs !== undefined));
  patienceMilliseconds = 500;
  await breathe();

  /** @type {Set<string>} */
  const others = new Set();
  let version;
  // A CommonJS module's exports, or an object of methods, arrive as the default export.
  for (const from of [module.default, module]) {
    for (const name of namesIn(from)) {
      if (typeof from[name] === "function" && Object.hasOwn(calls, name)) codec[name] ??= from[name].bind(from);
      else if (typeof from[name] === "function" || Object.hasOwn(calls, name)) others.add(name);
    }
    version ??= typeof from?.version === "function" ? await from.version() : from?.version;
  }
  const offered = Object.keys(calls).filter((name) => codec[name]);
  if (globs !== undefined) {
    const { Coverage } = await import("./node/coverage.mjs");
    const coverage = new Coverage(path, globs.split("\n").filter(Boolean), scripts);
    calls.coverage = (input) => JSON.stringify({ document: coverage.answer(input) });
    offered.push("coverage");
  }
  return { protocol: PROTOCOL, calls: offered, version, files, others: [...others], utf16: true };
}

/** @param {any} error */
function describeLoadError(error) {
  if (error instanceof ContractError) return error.message;
  const stack = String(error?.stack ?? describe(error)).replace(/\n +at .*(node:internal|shim\.mjs|load\.mjs).*/g, "");
  const typed = error?.code === "ERR_UNKNOWN_FILE_EXTENSION" && /"\.[cm]?tsx?"/.test(error.message);
  return typed ? `${stack}\nTo import TypeScript, give the module itself the extension .ts` : stack;
}

try {
  send(`${JSON.stringify(await load())}\n`);
} catch (error) {
  // Only Node's own report of an uncaught SyntaxError gives its file and line.
  if (error instanceof SyntaxError) throw error;
  send(`${JSON.stringify({ error: describeLoadError(error) })}\n`);
  exit(2);
}
process.on("uncaughtException", onUncaught);
for (const request of requests()) await serve(request);
exit(0);
