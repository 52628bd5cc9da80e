// The hook with which @ant-design/x-markdown holds back unfinished syntax, run without React.
import { fileURLToPath } from "node:url";
import { released, render, require } from "./host.mjs";

export { render };

let output = "";
Object.assign(require("react"), {
  useState: () => ["", (/** @type {string} */ text) => (output = text)],
  useRef: (/** @type {unknown} */ current) => ({ current }),
  useCallback: (/** @type {unknown} */ callback) => callback,
  useEffect: (/** @type {() => void} */ effect) => effect(),
});
const useStreaming = require(fileURLToPath(released("lib/XMarkdown/hooks/useStreaming.js"))).default;

export function preview(/** @type {string} */ text) {
  useStreaming(text, { hasNextChunk: true, streaming: { hasNextChunk: true } });
  return render(output);
}
