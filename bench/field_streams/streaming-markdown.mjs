// streaming-markdown with its own renderer, on as much of a DOM as that needs.
import { escapeHtml, released } from "./host.mjs";

const smd = await import(released("smd.js").href);

class Element {
  /** @type {(Element | string)[]} */ children = [];
  /** @type {Element | undefined} */ parentElement;
  attributes = "";

  constructor(/** @type {string} */ name) {
    this.tagName = name.toUpperCase();
  }
  appendChild(/** @type {Element | string} */ child) {
    if (child instanceof Element) child.parentElement = this;
    this.children.push(child);
    return child;
  }
  setAttribute(/** @type {string} */ name, /** @type {string} */ value) {
    this.attributes += ` ${name}="${escapeHtml(value)}"`;
  }
  /** @returns {string} */
  toString() {
    return `<${this.tagName}${this.attributes}>${this.children.join("")}${this.tagName === "BR" ? "" : `</${this.tagName}>`}`;
  }
}
Reflect.set(globalThis, "document", {
  createElement: (/** @type {string} */ name) => new Element(name),
  createTextNode: escapeHtml,
});

export function openStream() {
  const root = new Element("div");
  const parser = smd.parser(smd.default_renderer(root));
  return {
    push: (/** @type {string} */ chunk) => (smd.parser_write(parser, chunk), root.children.join("")),
    end: () => (smd.parser_end(parser), root.children.join("")),
  };
}
