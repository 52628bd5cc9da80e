// Prettier's Markdown formatter. Code in fences is left as it is, since formatting that is meant to change it.
import * as markdown from "prettier/plugins/markdown";
import * as prettier from "prettier/standalone";

/** @param {string} source */
export function format(source) {
  return prettier.format(source, { parser: "markdown", plugins: [markdown], embeddedLanguageFormatting: "off" });
}
