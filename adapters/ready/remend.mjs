// remend closes what an unfinished text leaves open, and micromark renders the result.
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import remend from "remend";

const options = {
  extensions: [gfm()],
  htmlExtensions: [gfmHtml()],
  allowDangerousHtml: true,
  allowDangerousProtocol: true,
};

/** @param {string} source */
export function render(source) {
  return micromark(source, options);
}

/** @param {string} text */
export function preview(text) {
  return render(remend(text));
}
