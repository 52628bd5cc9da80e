// Turning what a module returned or threw into a line of the protocol.

/** A mistake in the module itself, which ends the run, unlike a fault on one input. */
export class ContractError extends Error {}

// A private field that is read, as JavaScript writes it and as TypeScript, Babel and esbuild compile it.
const PRIVATE_FIELD = /\bthis\.#[\w$]+(?![\w$(])|classPrivateFieldGet|__privateGet\b/;
/** @type {WeakMap<object, boolean>} */
const privateByPrototype = new WeakMap();

/**
 * @param {object | null} prototype
 * @returns {boolean}
 */
function hasPrivateFields(prototype) {
  if (prototype === null) return false;
  let found = privateByPrototype.get(prototype);
  if (found === undefined) {
    found = PRIVATE_FIELD.test(String(prototype.constructor)) || hasPrivateFields(Object.getPrototypeOf(prototype));
    privateByPrototype.set(prototype, found);
  }
  return found;
}

/**
 * What an instance of a class holds that JSON leaves out, if anything.
 * @param {any} value
 */
function hiddenKind(value) {
  if (typeof value.then === "function") return "a Promise (is an `await` missing?)";
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (/^(Weak)?(Map|Set|Ref)$|^(RegExp|ArrayBuffer|DataView)$|Generator$|Iterator$/.test(tag)) {
    return `a ${tag}`;
  }
  if (hasPrivateFields(Object.getPrototypeOf(value))) return `a ${value.constructor.name} with private fields`;
}

/**
 * The first part of an object that JSON cannot see, and the path to it. The object has no cycle.
 * @param {any} value
 * @returns {{ kind: string, path: string } | undefined}
 */
function findHidden(value) {
  if (typeof value.toJSON === "function") value = value.toJSON();
  if (typeof value !== "object" || value === null) return;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      const found = typeof item === "object" && item !== null && findHidden(item);
      if (found) return { kind: found.kind, path: `[${index}]${found.path}` };
    }
    return;
  }
  const kind = Object.getPrototypeOf(value) !== Object.prototype && hiddenKind(value);
  if (kind) return { kind, path: "" };
  for (const key in value) {
    const field = value[key];
    const found = typeof field === "object" && field !== null && Object.hasOwn(value, key) && findHidden(field);
    if (found) return { kind: found.kind, path: `.${key}${found.path}` };
  }
}

/** @param {any} document */
function documentJson(document) {
  if (typeof document?.toJSON === "function") document = document.toJSON();
  const json = JSON.stringify(document);
  if (json === undefined) throw new TypeError(`expected a JSON document, but got ${typeof document}`);
  // Documents that differ only there would be equal, and the loss would pass.
  const hidden = typeof document === "object" && document !== null && findHidden(document);
  if (!hidden) return json;
  throw new ContractError(
    `document${hidden.path} is ${hidden.kind}, whose content JSON cannot see, so it could not be compared. ` +
      "Return plain objects and arrays, or give it a toJSON method",
  );
}

/** @param {unknown} document */
export function documentReply(document) {
  return `{"document":${documentJson(document)}}`;
}

/** @param {unknown} text */
export function textReply(text) {
  if (typeof text !== "string") throw new TypeError(`expected a string, but got ${typeof text}`);
  return `{"text":${JSON.stringify(text)}}`;
}

/**
 * As a browser shows it: half a surrogate pair, in which an unfinished text may end, is the replacement character.
 * @param {unknown} html
 */
export function htmlReply(html) {
  return textReply(typeof html === "string" ? html.replace(/\p{Surrogate}/gu, "\ufffd") : html);
}

/** @param {{ document: unknown, segmentEnds?: unknown, stateKey?: unknown, parsedBytes?: unknown }} result */
export function snapshotReply({ document, segmentEnds, stateKey, parsedBytes }) {
  const rest = JSON.stringify({ segmentEnds, stateKey, parsedBytes });
  return `{"document":${documentJson(document)}${rest === "{}" ? "" : ","}${rest.slice(1)}`;
}

/** @param {any} error */
export function describe(error) {
  if (error instanceof Error) return `${error.name}: ${error.message}`;
  return typeof error?.message === "string" ? error.message : String(error);
}

/** @param {any} error */
export function faultReply(error) {
  if (error instanceof ContractError) return JSON.stringify({ error: error.message });
  if (error?.refused === true) return JSON.stringify({ refused: String(error.message ?? error) });
  return JSON.stringify({ threw: describe(error) });
}
