// remend repairs the end of a text, which is then rendered.
import { released, render } from "./host.mjs";

export { render };

const { default: remend } = await import(released("dist/index.js").href);
export const preview = (/** @type {string} */ text) => render(remend(text));
