// Gives an editor the parts of a browser that it expects. Import it before the editor.
import { Window } from "happy-dom";

// Parsing HTML must neither run it nor fetch what it names.
const window = new Window({
  settings: { disableJavaScriptFileLoading: true, disableCSSFileLoading: true, disableIframePageLoading: true },
});
const { document, DOMParser, Node, Element, HTMLElement, MutationObserver, CustomEvent } = window;
Object.assign(globalThis, { window, document, DOMParser, Node, Element, HTMLElement, MutationObserver, CustomEvent });
for (const name of /** @type {const} */ (["addEventListener", "removeEventListener", "dispatchEvent"])) {
  Object.assign(globalThis, { [name]: window[name].bind(window) });
}
if (!("navigator" in globalThis)) Object.assign(globalThis, { navigator: window.navigator });
