// streaming-markdown with its default renderer. That only appends, so a few lines do for a DOM.
import * as smd from "streaming-markdown";

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

class Tag {
  /** @type {(Tag | string)[]} */
  children = [];
  /** @type {Record<string, string>} */
  attributes = {};
  /** @type {Tag | undefined} */
  parentElement;

  /** @param {string} name */
  constructor(name) {
    this.tagName = name.toUpperCase();
  }

  /** @param {string} value */
  set type(value) {
    this.setAttribute("type", value);
  }

  /** @param {Tag | string} child */
  appendChild(child) {
    if (child instanceof Tag) child.parentElement = this;
    this.children.push(child);
    return child;
  }

  /** @type {(name: string, value: string) => void} */
  setAttribute(name, value) {
    this.attributes[name] = value;
  }

  /** @returns {string} */
  toString() {
    const name = this.tagName.toLowerCase();
    const attributes = Object.entries(this.attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
    const start = `<${name}${attributes.join("")}>`;
    return ["br", "hr", "img", "input"].includes(name) ? start : `${start}${this.children.join("")}</${name}>`;
  }
}

Object.assign(globalThis, {
  document: { createElement: (/** @type {string} */ name) => new Tag(name), createTextNode: escaped },
});

export function openStream() {
  const root = new Tag("div");
  const parser = smd.parser(smd.default_renderer(/** @type {any} */ (root)));
  return {
    /** @param {string} chunk */
    push(chunk) {
      smd.parser_write(parser, chunk);
      return root.children.join("");
    },
    end() {
      smd.parser_end(parser);
      return root.children.join("");
    },
  };
}
