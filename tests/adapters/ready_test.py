"""The ready adapters against their real codecs. `./dev test-adapters` installs those and runs this."""

import json
import os
import re
import subprocess
from collections import defaultdict

from harness import BUILD, MARKPROOF, ROOT, SHARED_DATA, Case, main

READY = ROOT / "adapters/ready"


# Plain Markdown, which markproof and each codec read alike. A codec may still refuse what its model lacks.
SAMPLES = [
    "a",
    "# a *b* **c** `d`",
    "a ***b*** [c *d*](e)",
    "> a",
    "- a\n- b",
    "- a\n  - b",
    "- a\n\n- b",
    "1. a\n2. b",
    "3. a",
    "- [x] a\n- [ ] b",
    "```js\na\nb\n```",
    "a\n\n---\n\nb",
    "a\nb",
    "a\\\nb",
    "| a | b |\n| - | - |\n| c | d |",
    "a ![b](c)",
]


class Ready(Case):
    def gate(self, name, *flags):
        """The summary, and the failing sources by rule."""
        done = self.markproof("check", "gate", f"--codec={READY / name}", *flags, expect=1)
        summary, *findings = map(json.loads, done.stdout.splitlines())
        self.assertTrue(summary["complete"])
        print(f"\n{name}: {summary['findings']} findings, {summary['classes']} classes, {summary['cpu_seconds']} CPU-s")
        sources = defaultdict(set)
        for finding in findings:
            sources[finding["rule"]].add(finding["source"])
        return summary, sources

    def listed(self, name):
        """What a plain loop in the codec's own process found."""
        if not SHARED_DATA.is_dir():
            self.skipTest("../shared/data is not there, so the findings were not compared")
        by_rule = json.loads((SHARED_DATA / "peer-findings.json").read_text())[name]
        return {rule: set(sources) for rule, sources in by_rule.items()}

    def assert_same(self, name, compared=lambda _source: True):
        _, found = self.gate(f"{name}.mjs")
        listed = self.listed(name)
        for rule in {*found, *listed}:
            self.assertEqual(set(filter(compared, found[rule] ^ listed.get(rule, set()))), set(), rule)

    def assert_includes(self, name):
        _, found = self.gate(f"{name}.mjs")
        for rule, sources in self.listed(name).items():
            self.assertEqual(sources - found[rule], set(), rule)

    def test_prosemirror(self):
        self.assert_same("prosemirror")

    def test_tiptap(self):
        # The list was made with no DOM, so that HTML was plain text.
        self.assert_same("tiptap", compared=lambda source: "<" not in source)

    def test_remark(self):
        self.assert_same("remark")

    def test_lexical(self):
        self.assert_same("lexical")

    def test_plate(self):
        self.assert_same("plate")

    def test_markdown_it_ts(self):
        self.assert_includes("markdown-it-ts")

    def test_incremark(self):
        self.assert_includes("incremark")

    def test_pandoc(self):
        # pandoc 2.17 never returns from a footnote that refers to itself, and the gate has dozens of those.
        summary, found = self.gate("pandoc.py", "--deadline=1")
        self.assertIn("[^1]: [^1]", found["markdown-throws"])
        self.assertEqual(summary["round_trips"], 8453)
        # pandoc drops a lone CR.
        self.assertIn("a\na", found["markdown-line-endings"])


class FromDocument(Case):
    def replies(self, name, *requests):
        shim = ["python3", "-B", "shim.py"] if name.endswith(".py") else ["node", "shim.mjs"]
        lines = "".join(json.dumps({"call": call, "inputs": inputs}) + "\n" for call, inputs in requests)
        done = subprocess.run([*shim, READY / name], cwd=READY.parent, input=lines, capture_output=True, text=True)
        return [json.loads(line) for line in done.stdout.splitlines()[1:]]

    def test_it_builds_what_parse_would(self):
        convert = ("convert", "--from=markdown", "--to=json", "-")
        documents = [json.loads(self.markproof(*convert, stdin=sample).stdout) for sample in SAMPLES]
        for name in ("remark.mjs", "prosemirror.mjs", "tiptap.mjs", "lexical.mjs", "plate.mjs", "pandoc.py"):
            replies = self.replies(name, ("parse", SAMPLES), ("fromDocument", documents))
            parsed, built = replies[: len(SAMPLES)], replies[len(SAMPLES) :]
            self.assertGreaterEqual(sum("document" in reply for reply in built), 10, name)
            for sample, expected, actual in zip(SAMPLES, parsed, built, strict=True):
                if "refused" not in actual:
                    with self.subTest(name=name, sample=sample):
                        self.assertEqual(json.dumps(actual, sort_keys=True), json.dumps(expected, sort_keys=True))


class OtherKinds(Case):
    def test_each_meets_the_rules_of_its_kind(self):
        for name, rule in [
            ("milkdown", "markdown-round-trip"),
            ("prettier", "markdown-format-meaning"),
            ("turndown", "markdown-format-meaning"),
            ("remend", "markdown-preview-settled"),
            ("streaming-markdown", "markdown-preview-settled"),
            ("lezer", "markdown-edit"),
        ]:
            with self.subTest(name):
                command = [
                    MARKPROOF,
                    "check",
                    "standard",
                    f"--codec={READY / name}.mjs",
                    "--case=> - ",
                    "--shrink-steps=0",
                ]
                done = subprocess.run(command, cwd=self.dir, capture_output=True, text=True)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                summary = json.loads(done.stdout.splitlines()[0])
                self.assertIn(rule, summary["rules"])
                self.assertLess(summary["findings"], summary["cases"])


class Guides(Case):
    def follow(self, name):
        """Runs the page's commands word for word, in an empty folder."""
        page = (ROOT / f"docs/guide-{name}.md").read_text()
        env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
        runs = [
            subprocess.run(["sh", "-ec", script], cwd=self.dir, env=env, capture_output=True, text=True)
            for script in re.findall(r"```sh\n(.*?)```", page, re.S)
        ]
        self.assertEqual([done.returncode for done in runs], [0, 1], [done.stderr for done in runs])
        self.assertLessEqual(len((self.dir / "codec.mjs").read_text().splitlines()), 5)
        summary = json.loads(runs[1].stdout.splitlines()[0])
        self.assertTrue(summary["complete"])
        print(f"\n{name}: {summary['cpu_seconds']} CPU-s. {runs[1].stderr.splitlines()[-1]}")

    def test_formatters(self):
        self.follow("formatters")

    def test_renderers(self):
        self.follow("renderers")

    def test_streaming(self):
        self.follow("streaming")


if __name__ == "__main__":
    main()
