"""The launchers of the npm package and the wheel, with a script in place of the program. tests/package has the rest."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

from harness import ROOT, Case, main

# Runs its first argument as shell code.
PROGRAM = '#!/bin/sh\ncode=$1; shift; eval "$code"\n'


class Launcher:
    """What both promise. `self.command` starts one."""

    def launch(self, *args, **options):
        return subprocess.run([*self.command, *args], capture_output=True, text=True, check=False, **options)

    def test_arguments_streams_and_exit_codes_pass_through(self):
        for status in (0, 1, 2):
            done = self.launch(f'printf "%s|" "$@"; cat >&2; exit {status}', "a b", "", "--version", "é", input="in")
            self.assertEqual((done.returncode, done.stdout, done.stderr), (status, "a b||--version|é|", "in"))

    def test_signals_reach_the_program(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            code = f"trap 'exit 7' {number:d}; echo ready; while :; do sleep 0.02; done"
            with subprocess.Popen(
                [*self.command, code],
                stdout=subprocess.PIPE,
                preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
            ) as launcher:
                launcher.stdout.readline()
                launcher.send_signal(number)
                self.assertEqual(launcher.wait(60), 7)

    def test_a_program_that_is_killed_is_seen_to_be(self):
        self.assertEqual(self.launch("kill -TERM $$").returncode, -signal.SIGTERM)
        self.assertIn(self.launch("kill -PIPE $$").returncode, (-signal.SIGPIPE, 128 + signal.SIGPIPE))

    def environment(self, **given):
        shown = self.launch("/bin/cat /proc/$$/environ", env=given).stdout
        return dict(entry.split("=", 1) for entry in shown.split("\0") if entry)


class Npm(Launcher, Case):
    def setUp(self):
        super().setUp()
        node = subprocess.check_output(["node", "-p", "process.execPath + ' ' + process.arch"], text=True)
        node, self.cpu = node.strip().rsplit(" ", 1)
        shutil.copytree(ROOT / "packaging/npm", self.dir / "node_modules/markproof")
        self.write("node_modules/markproof/package.json", '{"version": "1.0.0"}')
        self.manifest = self.write(f"node_modules/@markproof/linux-{self.cpu}/package.json", '{"version": "1.0.0"}')
        self.write(self.manifest.parent / "bin/markproof", PROGRAM).chmod(0o755)
        self.command = [node, self.dir / "node_modules/markproof/markproof.mjs"]

    def refusal(self):
        done = self.launch("exit 0")
        self.assertEqual(done.returncode, 2)
        return done.stderr

    def test_it_adds_only_the_variable_that_the_program_removes(self):
        self.assertEqual(sorted(self.environment(A="b")), ["A", "MARKPROOF_LAUNCHER_PID"])

    def test_other_systems_are_told_what_to_do(self):
        node, launcher = self.command
        for platform, cpu, remedy in (
            ("win32", "x64", "WSL"),
            ("darwin", "arm64", "image"),
            ("linux", "s390x", "image"),
        ):
            fake = {"platform": {"value": platform}, "arch": {"value": cpu}}
            preload = self.write("system.cjs", f"Object.defineProperties(process, {json.dumps(fake)});")
            self.command = [node, "--require", preload, launcher]
            self.assertRegex(self.refusal(), f"{platform} on {cpu}.*{remedy}")

    def test_a_missing_or_other_platform_package_is_named(self):
        self.manifest.write_text('{"version": "0.9.0"}')
        self.assertIn(f"@markproof/linux-{self.cpu} is version 0.9.0", self.refusal())
        shutil.rmtree(self.manifest.parent)
        self.assertIn(f"Install markproof-linux-{self.cpu}-1.0.0.tgz", self.refusal())


class Wheel(Launcher, Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "packaging/wheel/markproof", self.dir / "markproof")
        self.write("markproof/portable/bin/markproof", PROGRAM).chmod(0o755)
        self.command = [sys.executable, self.dir / "markproof"]

    def test_it_adds_only_its_interpreter(self):
        self.assertEqual(self.environment(A="b=c"), {"A": "b=c", "MARKPROOF_PYTHON": sys.executable})
        self.assertEqual(self.environment(MARKPROOF_PYTHON=os.devnull), {"MARKPROOF_PYTHON": os.devnull})


class Types(Case):
    types = (ROOT / "packaging/npm/index.d.ts").read_text()

    def test_they_have_every_export_that_the_shim_calls(self):
        words = sorted(set(re.findall(r"\w+", (ROOT / "adapters/shim.mjs").read_text())))
        exports = f"export default Object.fromEntries({json.dumps(words)}.map((word) => [word, () => '']));"
        everything = self.write("all.mjs", exports)
        hello = subprocess.check_output(["node", ROOT / "adapters/shim.mjs", everything], stdin=subprocess.DEVNULL)
        adapter = re.search(r"^export interface Adapter<.*?^}", self.types, re.DOTALL | re.MULTILINE)[0]
        self.assertEqual({*json.loads(hello)["calls"], "version"}, set(re.findall(r"(\w+)\?:", adapter)))

    def test_the_node_types_are_the_schemas(self):
        definitions = json.loads((ROOT / "schema/document.schema.json").read_text())["$defs"].values()
        kinds = {each["properties"]["type"]["const"] for each in definitions if "type" in each.get("properties", {})}
        self.assertEqual(set(re.findall(r'"(\w+)"', self.types.split("type NodeType")[1])), kinds - {"document"})


if __name__ == "__main__":
    main()
