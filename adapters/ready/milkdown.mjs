// Milkdown with its CommonMark preset: the parser and serializer of an editor that is never shown.
import "./dom.mjs";
import * as core from "@milkdown/core";
import { commonmark } from "@milkdown/preset-commonmark";

// The package's types resolve only under a bundler.
const { Editor, parserCtx, rootCtx, schemaCtx, serializerCtx } = /** @type {any} */ (core);

const root = globalThis.document.createElement("div");
const { ctx } = await Editor.make()
  .config((/** @type {any} */ settings) => settings.set(rootCtx, root))
  .use(commonmark)
  .create();

/** @param {string} source */
export function parse(source) {
  return ctx.get(parserCtx)(source).toJSON();
}

/** @param {unknown} json */
export function serialize(json) {
  return ctx.get(serializerCtx)(ctx.get(schemaCtx).nodeFromJSON(json));
}
