#!/usr/bin/env node
// Runs the markproof program of this platform's package, and ends as it ends.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const IMAGE = "markproof's container image, which docs/install.md in its source describes";
/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];

/**
 * Exit 2 is markproof's code for "no verdict".
 * @param {string} message
 * @returns {never}
 */
function giveUp(message) {
  console.error(`markproof: ${message}`);
  process.exit(2);
}

function findProgram() {
  const { platform, arch } = process;
  if (platform !== "linux" || !["x64", "arm64"].includes(arch)) {
    const remedy = platform === "win32" ? `Install it inside WSL 2, or use ${IMAGE}` : `Use ${IMAGE}`;
    giveUp(`it runs on Linux on x64 and arm64, and this is ${platform} on ${arch}. ${remedy}.`);
  }
  const name = `@markproof/linux-${arch}`;
  const { version } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
  const remedy = `Install markproof-linux-${arch}-${version}.tgz beside markproof, and do not omit optional packages.`;
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    giveUp(`the package ${name}, which holds the program, is not installed. ${remedy}`);
  }
  const found = require(manifest).version;
  if (found !== version) giveUp(`this is version ${version}, but ${name} is version ${found}. ${remedy}`);
  return join(dirname(manifest), "bin", "markproof");
}

const program = findProgram();
/** @param {NodeJS.Signals} signal */
const passOn = (signal) => child.kill(signal);
for (const signal of PASSED_ON) process.on(signal, passOn);

// The program takes this variable out again, and ends if this process is killed.
const env = { ...process.env, MARKPROOF_LAUNCHER_PID: String(process.pid) };
const child = spawn(program, process.argv.slice(2), { stdio: "inherit", env });
child.on("error", (error) => giveUp(`cannot run ${program}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code ?? 2);
  process.removeListener(signal, passOn);
  process.kill(process.pid, signal);
  // Node.js outlives a few signals, such as SIGPIPE. A shell reports those this way.
  process.exit(128 + constants.signals[signal]);
});
