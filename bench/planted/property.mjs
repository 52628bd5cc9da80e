// The round trip as a fuzzer's property. It never fails, so that the fuzzer goes on; it writes each source to the file
// that SOURCES names, and now and then a line with the CPU-seconds used so far.
import fs from "node:fs";
import { parse, serialize } from "./codec.mjs";

// What someone who knows Markdown would give a fuzzer.
// prettier-ignore
export const tokens = [
  "a", "b", "1", " ", "  ", "    ", "\t", "\n", "\n\n", "*", "**", "_", "__", "`", "``", "```", "~~~", "~~", "#", "# ", "> ",
  "- ", "* ", "+ ", "1. ", "2) ", "---", "===", "[", "]", "(", ")", "![", "](", "[a]", "[a]: b", "<", ">", "<a>", "<div>",
  "<!--", "-->", "\\", "&", "&amp;", "&#32;", "&#10;", '"', "!", "|", ".", "https://a.b",
];

const lines = [];

export function roundTrip(source) {
  try {
    const document = parse(source);
    void (JSON.stringify(parse(serialize(document))) === JSON.stringify(document));
  } catch {
    // A throw would be a finding.
  }
  if (lines.push(JSON.stringify(source)) < 100) return;
  const { user, system } = process.cpuUsage();
  fs.appendFileSync(process.env.SOURCES, `${lines.splice(0).join("\n")}\n${(user + system) / 1e6}\n`);
}

// Jazzer.js calls this.
export const fuzz = (bytes) => roundTrip(bytes.toString());
