// comark's streaming parse, without the line numbers by which it finds the nodes to reuse.
import { released } from "./host.mjs";

const { createParse } = await import(released("dist/parse.js").href);
const parse = createParse();

export async function openStream() {
  // markproof has one stream open at a time, and a parse that does not stream forgets the last one.
  await parse("");
  let text = "";
  return {
    async push(/** @type {string} */ chunk) {
      const { nodes } = await parse((text += chunk), { streaming: true });
      return JSON.parse(JSON.stringify(nodes, (key, value) => (key === "$" ? undefined : value)));
    },
  };
}
