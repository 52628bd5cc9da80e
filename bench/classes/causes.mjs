// The true causes of failing sources. It runs beside a codec with planted faults (bench/planted).
// Usage: node causes.mjs SOURCES.json FAULT,FAULT... Prints each source's faults, and the function that each fault is in.
// A fault is a cause if the source round-trips without it and not with it alone. Where none is, but the faults together
// change the saved text, those that have a part in that are the causes. A source with no cause fails in the plain codec.
import fs from "node:fs";
import { parse as parseScript } from "acorn";
import { full } from "acorn-walk";
import { attempt, sites, state } from "./switches.mjs";
import { parse, serialize } from "./codec.mjs";

const sources = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const faults = process.argv[3].split(",").map(Number);

const open = (text) => (text === null ? null : attempt(() => JSON.stringify(parse(text))));

function save(json, active) {
  for (const fault of faults) state.on[fault] = active.includes(fault) ? 1 : 0;
  const text = attempt(() => serialize(JSON.parse(json)));
  for (const fault of faults) state.on[fault] = 0;
  return text;
}

function causesOf(source) {
  const json = open(source);
  const [plain, faulty] = [save(json, []), save(json, faults)];
  if (plain === faulty || open(plain) !== json) return [];
  const breaks = (text) => text !== plain && open(text) !== json;
  const alone = faults.filter((fault) => breaks(save(json, [fault])));
  const without = (fault) => faults.filter((other) => other !== fault);
  return alone.length > 0 ? alone : faults.filter((fault) => save(json, without(fault)) !== faulty);
}

function functionAt({ file, line }) {
  const script = parseScript(fs.readFileSync(`node_modules/${file}`, "utf8"), {
    ecmaVersion: "latest",
    sourceType: "module",
    locations: true,
  });
  let name = "";
  // Inner nodes come first.
  full(script, (node) => {
    const holds = node.type === "FunctionDeclaration" && node.loc.start.line <= line && line <= node.loc.end.line;
    if (holds && name === "") name = node.id.name;
  });
  return name;
}

const planted = Object.fromEntries(faults.map((fault) => [fault, { ...sites[fault], name: functionAt(sites[fault]) }]));
console.log(JSON.stringify({ causes: sources.map(causesOf), planted }));
