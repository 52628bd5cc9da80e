"""Codecs that must not pass: they die, hang, hide their content, misname an export, or change under a run."""

import json
import os
import shlex
import sys

from harness import ROOT, main
from toy_codec import ToyCase

SLEEP = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);"
# True for the first process that asks.
ONCE = 'import fs from "node:fs"; const once = () => !fs.existsSync("done") && !fs.writeFileSync("done", "");'


class Deaths(ToyCase):
    def details(self, *flags):
        done = self.check("--shrink-steps=0", *flags, expect=1)
        return {finding["source"]: finding["detail"] for finding in done.findings}

    def test_an_unhandled_rejection_is_blamed_on_its_case(self):
        self.codec(parse='if (source === "~~") Promise.reject(new Error("boom"));')
        for flags in ([], ['--case="~~"']):
            details = self.details(*flags)
            self.assertEqual(list(details), ["~~"])
            self.assertRegex(details["~~"], "unhandled rejection.*boom")

    def test_a_crash_that_a_second_try_does_not_repeat_is_a_finding(self):
        self.codec(rest="let calls = 0;", parse='if (++calls === 60) process.kill(process.pid, "SIGSEGV");')
        self.assertRegex(" ".join(self.details().values()), "SIGSEGV.*not on this input alone")

    def test_one_that_never_comes_again_does_not_pass_either(self):
        self.codec(rest=ONCE, parse='if (source === "> a" && once()) process.abort();')
        self.assertIn("SIGABRT", self.check(expect=2).stderr)

    def test_a_kill_from_outside_and_one_missed_deadline_are_retried_and_counted(self):
        self.job(deadline=2)
        for mishap, name in [('process.kill(process.pid, "SIGKILL");', "killed"), (SLEEP, "late")]:
            with self.subTest(name):
                (self.dir / "done").unlink(missing_ok=True)
                self.codec(rest=ONCE, parse=f'if (source === "> a" && once()) {mishap}')
                summary = self.check().summary
                self.assertEqual((summary["complete"], summary["findings"]), (True, 0))
                self.assertGreaterEqual(summary["retries"][name], 1)

    def test_deadlines_that_are_missed_again_and_again_are_no_pass(self):
        self.job(deadline=2)
        once_each = ONCE.replace("() =>", "(name) =>").replace('"done"', "name")
        self.codec(rest=once_each, parse=f'if (["> a", "~~"].includes(source) && once(source)) {SLEEP}')
        self.assertIn("missed its deadline", self.check(expect=2).stderr)

    def test_memory_that_is_only_reserved_does_not_count(self):
        reserve = "import mmap\nheap = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)\n"
        self.write("codec.py", reserve + "parse = lambda text: [text.splitlines()]\n")
        self.check(f"--codec-command={sys.executable} {shlex.quote(str(ROOT / 'adapters/shim.py'))} codec.py")


class Blindness(ToyCase):
    def test_another_name_for_serialize_is_refused(self):
        for name in ("serialise", "Serialize", "seralize", "stringify", "toMarkdown", "writeDoc"):
            self.write("codec.mjs", f"export const parse = (text) => [text], {name} = () => '';")
            self.assertRegex(self.check(expect=2).stderr, f'"{name}" but no function serialize')
        self.write("codec.mjs", "export const parse = (text) => [text], serialize = {};")
        self.assertIn("no function serialize", self.check(expect=2).stderr)
        self.write("codec.py", "def parse(text): return [text]\ndef to_markdown(document): return ''")
        self.assertIn("to_markdown", self.check("--codec=codec.py", expect=2).stderr)

    def test_other_exports_are_no_obstacle(self):
        self.codec(rest="export function stringify() {}\nexport class Renderer {}")
        self.check("--case=> ")
        self.write("codec.py", "from json import dumps\ndef parse(text): return [text.splitlines()]")
        self.check("--codec=codec.py", "--case=> ")

    def test_content_that_json_cannot_see_is_refused_with_its_path(self):
        private = "new (class Text { #text = text; get text() { return this.#text; } })()"
        for value, kind in [
            ("new Map([[1, text]])", "Map"),
            ("new Set([text])", "Set"),
            ("Promise.resolve(text)", "Promise"),
            (private, "Text with private fields"),
        ]:
            self.codec(parse=f'if (source === "> a") return {{ text, blocks: [{{ inner: {value} }}] }};')
            self.assertIn(f"document.blocks[0].inner is a {kind}", self.check(expect=2).stderr)
        visible = "new (class { #text = text; toJSON() { return this.#text; } })()"
        self.codec(parse=f"return {{ text: {visible}, when: new Date(0) }};")
        self.check()


class Builds(ToyCase):
    def build(self, module):
        return self.check(f"--codec={module}", "--case=> a").summary["codec_build"]

    def assert_build_follows(self, module, files):
        for name, text in files.items():
            self.write(f"one/{name}", text)
            self.write(f"elsewhere/{name}", text)
        builds = [self.build(f"one/{module}")]
        self.write("elsewhere/unused.txt", "")
        self.assertEqual(self.build(f"elsewhere/{module}"), builds[0])
        for name, text in files.items():
            self.write(f"one/{name}", text + "\n")
            self.assertNotIn(build := self.build(f"one/{module}"), builds, name)
            builds.append(build)

    def test_a_javascript_build_covers_what_is_imported_required_read_or_loaded_later(self):
        files = {
            "codec.mjs": 'export { parse } from "./lib/parse.mjs";',
            "lib/parse.mjs": """import "mine"; import { readFileSync } from "node:fs";
                readFileSync(new URL("../" + "table.txt", import.meta.url));
                export const parse = async (text) => (await import("./late.mjs")).lines(text);""",
            "lib/late.mjs": "export const lines = (text) => text.split(/\\r\\n?|\\n/);",
            "table.txt": "",
            "node_modules/mine/index.js": 'require("./data.json");',
            "node_modules/mine/data.json": "{}",
        }
        self.assert_build_follows("codec.mjs", files)

    def test_so_does_a_python_build(self):
        files = {
            "codec.py": "from impl import parse",
            "impl.py": "open(__file__[:-2] + 'txt').close()\ndef parse(text):\n import late\n return late.lines(text)",
            "impl.txt": "",
            "late.py": "lines = str.splitlines",
        }
        self.assert_build_follows("codec.py", files)

    def test_a_command_resumes_only_with_an_id(self):
        self.codec()
        flags = [f"--codec-command=node {shlex.quote(str(ROOT / 'adapters/shim.mjs'))} codec.mjs", "--out=run"]
        self.assertIn("--codec-id", self.check(*flags, "--resume", expect=2).stderr)
        self.assertNotIn("reusing", self.check(*flags, "--resume", "--codec-id=1").stderr)
        self.assertIn("reusing all", self.check(*flags, "--resume", "--codec-id=1").stderr)


class Walks(ToyCase):
    def files(self, expect):
        return self.markproof("check", "--codec=cmark-gfm", "--jobs=1", "--files", "docs", expect=expect)

    def test_litter_is_passed_over_and_a_linked_folder_is_checked_once(self):
        self.write("docs/a.md", "# a\n")
        for litter in ("node_modules/x/a.md", ".git/a.md", "._a.md"):
            self.write(f"docs/{litter}", b"\0\xb0")
        (self.dir / "docs/.#a.md").symlink_to("nowhere")
        (self.dir / "docs/loop").symlink_to(".")
        self.assertEqual(json.loads(self.files(0).stdout)["files"], 1)
        self.write("real/bad.md", "\\\na\n")
        (self.dir / "docs/linked").symlink_to("../real")
        self.assertIn("linked/bad.md", self.files(1).stdout)

    def test_a_pipe_and_a_dead_link_are_named(self):
        self.write("docs/a.md", "# a\n")
        os.mkfifo(self.dir / "docs/pipe.md")
        self.assertIn("pipe.md", self.files(2).stderr)
        (self.dir / "docs/pipe.md").unlink()
        (self.dir / "docs/dead.md").symlink_to("nowhere")
        self.assertIn("dead.md", self.files(2).stderr)


if __name__ == "__main__":
    main()
