// Which planted faults a list of sources exposes. A source exposes a fault if it round-trips without it and not with it.
// Usage: node score.mjs SOURCES FAULTS.json; SOURCES has one JSON string a line, as `check --list` prints.
// Prints, for each fault that is exposed, the position of the first source that does so.
import fs from "node:fs";
import v8 from "node:v8";
import { attempt, sites, state } from "./switches.mjs";
import { parse, serialize } from "./codec.mjs";

// What is known of each text and each document is kept between calls, since lists share many.
const CACHE = "scores.cache";
const { documents, trials } = fs.existsSync(CACHE)
  ? v8.deserialize(fs.readFileSync(CACHE))
  : { documents: new Map(), trials: new Map() };

function open(text) {
  if (!documents.has(text)) {
    const json = attempt(() => JSON.stringify(parse(text)));
    documents.set(text, json);
  }
  return documents.get(text);
}

const save = (json) => attempt(() => serialize(JSON.parse(json)));

// A fault whose place the serializer never reaches cannot show, so only the others are left to try.
function trialOf(json) {
  if (!trials.has(json)) {
    const touched = (state.touched = new Uint8Array(sites.length));
    const good = save(json);
    state.touched = null;
    const trips = good !== null && open(good) === json;
    let untried = 0n;
    if (trips) untried = BigInt("0b" + touched.reverse().join(""));
    trials.set(json, { good, untried, exposed: [] });
  }
  return trials.get(json);
}

function exposes(json, fault) {
  const trial = trialOf(json);
  const bit = 1n << BigInt(fault);
  if (trial.untried & bit) {
    trial.untried ^= bit;
    state.on[fault] = 1;
    const text = save(json);
    state.on[fault] = 0;
    if (text !== trial.good && (text === null || open(text) !== json)) trial.exposed.push(fault);
  }
  return trial.exposed.includes(fault);
}

const lines = fs.readFileSync(process.argv[2], "utf8").split("\n");
const left = new Set(JSON.parse(fs.readFileSync(process.argv[3], "utf8")));
const seen = new Set([null]);
const first = {};
for (const [position, line] of lines.entries()) {
  if (left.size === 0) break;
  const json = line.startsWith('"') ? open(JSON.parse(line)) : null;
  if (seen.has(json)) continue;
  seen.add(json);
  for (const fault of left) {
    if (!exposes(json, fault)) continue;
    left.delete(fault);
    first[fault] = position;
  }
}
fs.writeFileSync(CACHE, v8.serialize({ documents, trials }));
console.log(JSON.stringify(first));
