"""The ready adapters against their real codecs. `./dev test-adapters` installs those and runs this."""

import json
from collections import defaultdict

from harness import ROOT, SHARED_DATA, Case, main

READY = ROOT / "adapters/ready"


def node(kind, *children, **attributes):
    parts = [{"type": "text", "text": child} if isinstance(child, str) else child for child in children]
    return {"type": kind, "attributes": attributes, "children": parts}


class Ready(Case):
    def gate(self, name):
        """The summary, and the failing sources by rule."""
        done = self.markproof("check", f"--codec={READY / name}", expect=1)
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

    def assert_same(self, name, most_classes):
        summary, found = self.gate(f"{name}.mjs")
        self.assertLessEqual(summary["classes"], most_classes)
        listed = self.listed(name)
        for rule in {*found, *listed}:
            self.assertEqual(found[rule], listed.get(rule, set()), rule)

    def assert_includes(self, name):
        _, found = self.gate(f"{name}.mjs")
        for rule, sources in self.listed(name).items():
            self.assertEqual(sources - found[rule], set(), rule)

    def test_prosemirror(self):
        self.assert_same("prosemirror", 2)

    def test_tiptap(self):
        self.assert_same("tiptap", 30)

    def test_remark(self):
        self.assert_same("remark", 10)

    def test_lexical(self):
        self.assert_same("lexical", 3)

    def test_plate(self):
        self.assert_same("plate", 25)

    def test_markdown_it_ts(self):
        self.assert_includes("markdown-it-ts")

    def test_incremark(self):
        self.assert_includes("incremark")

    def test_pandoc(self):
        summary, found = self.gate("pandoc.py")
        self.assertEqual(summary["round_trips"], 8453)
        # pandoc drops a lone CR.
        self.assertIn("a\na", found["markdown-line-endings"])


if __name__ == "__main__":
    main()
