// Loading a module, and learning which files it is made of.
import { createRequire } from "node:module";
import { dirname, extname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ContractError } from "./replies.mjs";

// Importing a built-in module would load every part of it that Node otherwise loads on demand.
const require = createRequire(import.meta.url);
/** @type {typeof import("node:fs")} */
const fs = require("node:fs");
/** @type {typeof import("node:inspector")} */
const inspector = require("node:inspector");

const session = new inspector.Session();
session.connect();

/**
 * Makes a call of V8's inspector, which answers at once within one process.
 * @param {string} method
 * @param {object} [parameters]
 * @returns {any}
 */
export function inspect(method, parameters = {}) {
  /** @type {[Error | null, unknown]} */
  let answer = [null, undefined];
  session.post(method, parameters, (error, result) => (answer = [error, result]));
  if (answer[0]) throw answer[0];
  return answer[1];
}

/**
 * The file that a script came from, unless it is Node's, the shim's or made by `eval`.
 * @param {string} url
 */
export function fileOf(url) {
  if (url.startsWith(new URL(".", import.meta.url).href) || url === new URL("../shim.mjs", import.meta.url).href)
    return;
  if (url.startsWith("file:")) return fileURLToPath(url);
  return url.startsWith("/") ? url : undefined;
}

/** @param {string} path */
export const isInstalled = (path) => /\/node_modules\//.test(path);

/** @param {string} path */
const isFile = (path) => fs.existsSync(path) && fs.statSync(path).isFile();

const CODE = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx", ".json", ".wasm", ".node"];
// A relative path that is imported, required or resolved against the module; then `$` or `+` if more is added to it.
const MENTION = /(?:\b(?:from|import)\s*|\b(?:import|require|URL)\s*\(\s*)["'`](\.\.?\/[^"'`$\n]*)(\$|["']\s*\+)?/g;

/**
 * Adds the files that a source names and may load only later, as a bundler would find them.
 * @param {string} file
 * @param {Set<string>} files
 */
function addMentioned(file, files) {
  for (const [, name, computed] of fs.readFileSync(file, "utf8").matchAll(MENTION)) {
    const path = resolve(dirname(file), name);
    const folder = name.endsWith("/") ? path : dirname(path);
    // TypeScript's sources name each other by the extension that they will have.
    const stems = [path, path.replace(/\.[cm]?js$/, ""), join(path, "index")];
    const candidates =
      computed && fs.existsSync(folder)
        ? fs.readdirSync(folder).flatMap((entry) => (isCode(entry) ? [join(folder, entry)] : []))
        : [[path, ...stems.flatMap((stem) => CODE.map((extension) => stem + extension))].find(isFile) ?? ""];
    for (const candidate of candidates.filter(isFile)) files.add(candidate);
  }
}

/** @param {string} name */
function isCode(name) {
  return /\.[cm]?[jt]sx?$/.test(name);
}

/**
 * Records the data files that are read until the returned function is called.
 * @param {Set<string>} files
 */
function watchReads(files) {
  const restorers = /** @type {[any, string][]} */ ([
    [fs, "readFileSync"],
    [fs, "readFile"],
    [fs.promises, "readFile"],
  ]).map(([owner, name]) => {
    const original = owner[name];
    let watching = true;
    /** @type {(path: unknown, ...rest: unknown[]) => unknown} */
    const watched = (path, ...rest) => {
      if (watching && path instanceof URL && path.protocol === "file:") files.add(fileURLToPath(path));
      if (watching && typeof path === "string") files.add(resolve(path));
      return original(path, ...rest);
    };
    owner[name] = watched;
    return () => (watching = false);
  });
  return () => restorers.forEach((restore) => restore());
}

/**
 * Has the project's own tsx, or failing that Node, load TypeScript.
 * @param {string} path
 */
async function prepareForTypeScript(path) {
  const theirs = createRequire(path);
  let loader;
  try {
    loader = theirs.resolve("tsx");
  } catch {
    if (/** @type {any} */ (process.features).typescript && extname(path) !== ".tsx") return;
    throw new ContractError(
      `Node ${process.versions.node} cannot load this TypeScript by itself. ` +
        "Run `npm install --save-dev tsx` in the module's project, or use Node 22.18 or later",
    );
  }
  await import(pathToFileURL(loader).href);
}

/**
 * Imports the module. V8's coverage tells which scripts ran, which costs far less than its debugger does; it stays on
 * only if it is `wanted`, and is then by block.
 * @param {string} path
 * @param {boolean} wanted
 * @returns {Promise<{ module: any, files: string[], scripts: import("node:inspector").Profiler.ScriptCoverage[] }>}
 */
export async function loadModule(path, wanted) {
  if (/\.[cm]?tsx?$/i.test(path)) await prepareForTypeScript(path);
  /** @type {Set<string>} */
  const read = new Set();
  const stopWatching = watchReads(read);
  inspect("Profiler.enable");
  inspect("Profiler.startPreciseCoverage", { callCount: wanted, detailed: wanted });
  const module = await import(pathToFileURL(path).href);
  const scripts = inspect("Profiler.takePreciseCoverage").result;
  if (!wanted) inspect("Profiler.disable");
  stopWatching();

  // A loader's cache says nothing that the sources do not, and comes and goes.
  const data = [...read].filter((file) => !/^\/(proc|sys|dev)\/|\/tsx-[^/]*\/|\/\.cache\//.test(file));
  const ran = scripts.flatMap((/** @type {{ url: string }} */ { url }) => fileOf(url) ?? []);
  const files = new Set([path, ...ran, ...Object.keys(require.cache), ...data].filter(isFile));
  for (const file of files) if (isCode(file) && !isInstalled(file)) addMentioned(file, files);
  return { module, files: [...files], scripts };
}

/**
 * Each script's text as V8 has it, which a loader may have compiled from the file, and the address of its source map.
 * @param {Set<string>} ids
 */
export function scriptTexts(ids) {
  /** @type {Map<string, { text: string, mapUrl?: string }>} */
  const found = new Map();
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (ids.has(params.scriptId)) found.set(params.scriptId, { text: "", mapUrl: params.sourceMapURL });
  });
  inspect("Debugger.enable");
  for (const [scriptId, script] of found) script.text = inspect("Debugger.getScriptSource", { scriptId }).scriptSource;
  inspect("Debugger.disable");
  session.removeAllListeners("Debugger.scriptParsed");
  return found;
}
