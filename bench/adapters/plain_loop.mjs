// What a maintainer would write without markproof: node plain_loop.mjs MODULE IDENTITIES_FILE
// It applies the round-trip and line-ending rules in one process, and prints how many findings there are.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

const { parse, serialize } = await import(pathToFileURL(process.argv[2]).href);

/** @type {(source: string, expected: string) => boolean} Key order does not count. */
function parsesTo(source, expected) {
  const actual = JSON.stringify(parse(source));
  return actual === expected || isDeepStrictEqual(JSON.parse(actual), JSON.parse(expected));
}

let findings = 0;
for (const identity of readFileSync(process.argv[3], "utf8").trimEnd().split("\n")) {
  const source = JSON.parse(identity);
  try {
    const document = parse(source);
    const expected = JSON.stringify(document);
    if (!parsesTo(serialize(document), expected)) findings++;
    if (!source.includes("\n")) continue;
    if (["\r\n", "\r"].some((ending) => !parsesTo(source.replaceAll("\n", ending), expected))) findings++;
  } catch {
    findings++;
  }
}
console.log(findings);
