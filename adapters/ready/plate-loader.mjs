// @platejs/math imports a style sheet, which Node cannot load. This loader hook makes it an empty module.

/** @type {import("node:module").LoadHook} */
export function load(url, context, nextLoad) {
  return url.endsWith(".css") ? { format: "module", source: "", shortCircuit: true } : nextLoad(url, context);
}
