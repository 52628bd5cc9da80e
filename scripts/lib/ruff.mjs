// Runs ruff on Python files, with the settings of ruff.toml: node ruff.mjs check|format FILE...
// Debian 12 has no ruff, so this uses the WebAssembly build that its makers publish on npm, which has no command line.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import ruff from "@astral-sh/ruff-wasm-nodejs";

const [action, ...files] = process.argv.slice(2);
const TOML_TO_JSON = "import json, sys, tomllib; json.dump(tomllib.load(sys.stdin.buffer), sys.stdout)";
const settings = execFileSync("python3", ["-c", TOML_TO_JSON], { input: readFileSync("ruff.toml"), encoding: "utf8" });
const workspace = new ruff.Workspace(JSON.parse(settings), ruff.PositionEncoding.Utf32);

/** @param {string} message */
function complain(message) {
  console.error(message);
  process.exitCode = 1;
}

for (const file of files) {
  const source = readFileSync(file, "utf8");
  try {
    const formatted = workspace.format(source);
    if (action === "format") {
      if (formatted !== source) writeFileSync(file, formatted);
      continue;
    }
    if (formatted !== source) complain(`${file}: not formatted; run ./dev format`);
    for (const { code, message, start_location: at } of workspace.check(source)) {
      complain(`${file}:${at.row}:${at.column}: ${code} ${message}`);
    }
  } catch (error) {
    complain(`${file}: ${error}`);
  }
}
