// Serves a JavaScript module to markproof as a codec: node shim.mjs MODULE [IN_FD OUT_FD]
// docs/adapters.md describes the module's exports and the protocol.
import { Console } from "node:console";
import { readSync, writeSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { StringDecoder } from "node:string_decoder";
import { pathToFileURL } from "node:url";

/**
 * @typedef {{ push(chunk: string): unknown, end?(): unknown, segmentEnds?(): unknown }} Stream
 * @typedef {{ source: string, partial: boolean, keep: number, previous?: number }} SliceInput
 * @typedef {{ open?: boolean, push?: string, quiet?: boolean, end?: boolean }} StreamInput
 * @typedef {{ call: string, inputs: unknown[], release?: number[], flush?: boolean }} Request
 * @typedef {string | PromiseLike<string>} Reply
 */

const PROTOCOL = 1;
// Replies wait this long at most, so that markproof can tell a long batch from a hang.
const FLUSH_MILLISECONDS = 50;

const [modulePath, inputFd = "0", outputFd = "1"] = process.argv.slice(2);
const exit = process.exit.bind(process);

/** A mistake in the module itself, which ends the run, unlike a fault on one input. */
class ContractError extends Error {}

/** @type {Record<string, Function>} */
let codec = {};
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

/** @param {unknown} document */
function documentJson(document) {
  const json = JSON.stringify(document);
  if (json === undefined) throw new TypeError(`expected a JSON document, but got ${typeof document}`);
  // Such a document would equal every other, and pass.
  if (document instanceof Map || document instanceof Set) throw new ContractError("a Map or Set is no JSON document");
  return json;
}

/** @param {unknown} document */
function documentReply(document) {
  return `{"document":${documentJson(document)}}`;
}

/** @param {unknown} text */
function textReply(text) {
  if (typeof text !== "string") throw new TypeError(`expected a string, but got ${typeof text}`);
  return `{"text":${JSON.stringify(text)}}`;
}

/** @param {{ document: unknown, segmentEnds?: unknown, stateKey?: unknown, parsedBytes?: unknown }} result */
function snapshotReply({ document, segmentEnds, stateKey, parsedBytes }) {
  const rest = JSON.stringify({ segmentEnds, stateKey, parsedBytes });
  return `{"document":${documentJson(document)}${rest === "{}" ? "" : ","}${rest.slice(1)}`;
}

/** @param {any} error */
function faultReply(error) {
  stream = undefined;
  if (error instanceof ContractError) return JSON.stringify({ error: error.message });
  const message = typeof error?.message === "string" ? error.message : String(error);
  if (error?.refused === true) return JSON.stringify({ refused: message });
  return JSON.stringify({ threw: error instanceof Error ? `${error.name}: ${message}` : message });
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

/** @type {Record<string, (input: any) => Reply>} */
const calls = {
  parse: (source) => then(codec.parse(source), documentReply),
  serialize: (document) => then(codec.serialize(document), textReply),
  fromDocument: (document) => then(codec.fromDocument(document), documentReply),
  storageToMarkdown: (storage) => then(codec.storageToMarkdown(storage), textReply),
  markdownToStorage: ({ markdown, base }) => then(codec.markdownToStorage(markdown, base), textReply),
  parseSlice,
  openStream,
};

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

/** @type {(error: Error) => void} */
let abandon = () => {};
// With nothing left to wait for, Node would exit in the middle of the call.
process.on("beforeExit", () => setImmediate(abandon, new Error("the promise that it returned never settled")));

/**
 * @template T
 * @param {PromiseLike<T>} promise
 * @returns {Promise<T>}
 */
function settled(promise) {
  return new Promise((resolve, reject) => {
    abandon = reject;
    promise.then(resolve, reject);
  });
}

/** @param {Request} request */
async function serve({ call, inputs, release = [], flush = false }) {
  for (const handle of release) kept.delete(handle);
  const answer = calls[call];
  let replies = "";
  let due = performance.now() + FLUSH_MILLISECONDS;
  for (const input of inputs) {
    try {
      const reply = answer(input);
      replies += typeof reply === "string" ? reply : await settled(reply);
    } catch (error) {
      replies += faultReply(error);
    }
    replies += "\n";
    if (flush || performance.now() >= due) {
      send(replies);
      replies = "";
      due = performance.now() + FLUSH_MILLISECONDS;
    }
  }
  send(replies);
}

async function load() {
  if (outputFd === "1") {
    globalThis.console = new Console(process.stderr);
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }
  const module = await settled(import(pathToFileURL(modulePath).href));
  const exported = (/** @type {any} */ from) => Object.keys(calls).filter((name) => typeof from?.[name] === "function");
  // A CommonJS module's exports, or an object of methods, arrive as the default export.
  codec = exported(module.default).length > exported(module).length ? module.default : module;
  const version = typeof codec.version === "function" ? await codec.version() : codec.version;
  return { protocol: PROTOCOL, calls: exported(codec), version };
}

try {
  send(`${JSON.stringify(await load())}\n`);
} catch (error) {
  // Only Node's own report of an uncaught SyntaxError gives its file and line.
  if (error instanceof SyntaxError) throw error;
  const stack = error instanceof Error ? (error.stack ?? error.message) : String(error);
  send(`${JSON.stringify({ error: stack.replace(/\n +at .*(node:internal|shim\.mjs).*/g, "") })}\n`);
  exit(2);
}
for (const request of requests()) {
  await serve(request);
  // Let the module's timers run: what they would free stays in memory until they do.
  await new Promise(setImmediate);
}
exit(0);
