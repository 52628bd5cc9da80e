"""Classes: one for each cause, worst first, and what became of them after a fix."""

import json
import os
import pty
import subprocess

from harness import MARKPROOF, main
from toy_codec import ToyCase

DROPS_BREAKS = 'text = text.replaceAll("<br/>", "");'
DOUBLES_DOLLARS = 'text = text.replaceAll("$", () => "$$");'
REFUSE = 'throw Object.assign(new Error("no"), { refused: true });'


class ClassCase(ToyCase):
    def ranked(self, *flags, out="out"):
        self.done = self.check(*flags, f"--out={out}", expect=1)
        return [json.loads(line) for line in (self.dir / out / "classes.jsonl").read_text().splitlines()]

    def members(self, one):
        return [finding["source"] for finding in self.done.findings if finding["class"] == one["class"]]


class Grouping(ClassCase):
    def test_two_faults_with_one_signature_stay_apart(self):
        self.codec(serialize=DROPS_BREAKS + 'text = text.replaceAll("!", "");')
        classes = self.ranked()
        self.assertEqual(len(classes), 2)
        for one in classes:
            needle = "!" if "!" in one["source"] else "<br/>"
            self.assertTrue(one["findings"] > 10 and all(needle in source for source in self.members(one)))
        self.assert_schema("finding-class", *classes)

    def test_a_source_that_fails_two_rules_is_one_class(self):
        self.codec(serialize='text = text.replaceAll("!", "");')
        self.job(tail="[rules]\nmarkdown-meaning = true")
        (one,) = self.ranked()
        self.assertEqual((one["source"], one["saved"]), ("!", ""))
        self.assertEqual(list(one["rules"]), ["markdown-meaning", "markdown-round-trip"])

    def test_the_worst_is_first_and_a_mild_fault_hides_no_worse_one(self):
        self.codec(
            parse='if (text === "> &") throw new Error("no");',
            serialize='text = text.replace(/^- /, "-  ").replace("[ ] a", "a");',
        )
        classes = self.ranked()
        found = [(one["severity"], one["source"]) for one in classes]
        self.assertEqual(found[:2], [("crash", "> &"), ("content", "- [ ] a")])
        self.assertEqual({severity for severity, _ in found[2:]}, {"whitespace"})

    def test_classes_depend_on_no_number_of_workers_and_findings_on_no_class(self):
        self.codec(serialize=DROPS_BREAKS + DOUBLES_DOLLARS)
        self.job()
        whole = self.check(expect=1)
        spread = self.markproof("check", "job.toml", "--jobs=3", expect=1)
        self.assertEqual(spread.stdout.splitlines()[1:], whole.stdout.splitlines()[1:])
        for steps in (0, 3):
            short = self.check(f"--shrink-steps={steps}", expect=1)
            self.assertEqual(
                [one | {"class": ""} for one in short.findings], [one | {"class": ""} for one in whole.findings]
            )
            unplaced = [one for one in short.findings if one["class"] == "unplaced"]
            self.assertTrue(0 < len(unplaced) == short.summary["unplaced"])
        self.assertIn("ran out of steps", short.stderr)

    def test_a_file_is_shrunk_to_each_of_its_faults(self):
        self.codec(serialize='text = text.replaceAll("~~", "").replaceAll("!", "");')
        self.write("docs/long.md", "Some text.\n\n" * 500 + "one ~~two~~\n\nStop!\n\n" + "- more\n" * 500)
        self.assertEqual(sorted(one["source"] for one in self.ranked("--files", "docs")), ["!", "~~a~~"])
        self.assertIn("from    docs/long.md", self.done.stderr)

    def test_a_generated_document_is_shrunk(self):
        text_of = "const textOf = (node) => node.text ?? (node.children ?? []).map(textOf).join('');"
        self.codec(
            rest=text_of + "export const fromDocument = (node) => parse(textOf(node));",
            serialize='text = text.replace("*", "");',
        )
        self.job(tail='[[parts]]\nkind = "documents"')
        self.assertIn("\\*", [source for one in self.ranked("--size=3") for source in (one["source"], *one["also"])])

    def test_a_terminal_gets_lines_of_markdown_and_not_every_finding(self):
        self.codec(serialize='text = text.replace(/\\*\\*(a)\\*\\*/, "$1");')
        self.job()
        ours, theirs = pty.openpty()
        done = subprocess.run([MARKPROOF, "check", "job.toml"], cwd=self.dir, stdout=theirs, stderr=subprocess.PIPE)
        shown = os.read(ours, 1 << 16)
        os.close(ours)
        os.close(theirs)
        self.assertEqual((done.returncode, shown.count(b"\n"), json.loads(shown)["classes"]), (1, 1, 1))
        lines = "   source  │ **a**\n   saved   │ a\n   reader  - <p><strong>a</strong></p>\n           + <p>a</p>\n"
        self.assertIn(lines, done.stderr.decode())

    def test_the_function_at_fault_is_named(self):
        helpers = 'function tidy(text) {\n  if (text.includes("!")) {\n    return "";\n  }\n  return text;\n}\n'
        self.codec(rest=helpers, serialize="text = tidy(text);")
        place = self.ranked()[0]["places"][0]
        self.assertEqual((place["file"], place["function"], place["line"]), ("codec.mjs", "tidy", 3))


class FixLoop(ClassCase):
    def setUp(self):
        super().setUp()
        self.codec(serialize=DROPS_BREAKS + 'text = text.replaceAll("!", "");')
        self.ranked(out="before")

    def rerun(self, expect=1):
        done = self.markproof("rerun", "before", "--jobs=1", "--out=after", expect=expect)
        counts = json.loads(done.stdout.splitlines()[0])["class_changes"]
        return {change: count for change, count in counts.items() if count}, done.stderr

    def test_a_fix_is_called_fixed(self):
        self.codec(serialize=DROPS_BREAKS)
        counts, text = self.rerun()
        self.assertEqual(counts, {"fixed": 1, "remaining": 1})
        self.assertRegex(text, r'fixed   content: .*, from "!"')
        self.codec()
        self.assertEqual(self.rerun(expect=0)[0], {"fixed": 2})

    def test_a_mismatch_that_became_a_crash_is_changed(self):
        self.codec(serialize='if (text.includes("!")) throw new Error("no");')
        self.assertEqual(self.rerun()[0], {"fixed": 1, "changed": 1})
        _, *lines = map(json.loads, self.markproof("diff", "before", "after", expect=1).stdout.splitlines())
        self.assertEqual({one["change"] for one in lines if "!" in one["source"]}, {"changed"})

    def test_refused_is_not_fixed(self):
        self.codec(parse=f'if (text.includes("!")) {REFUSE}')
        counts, text = self.rerun()
        self.assertEqual(counts, {"fixed": 1, "changed": 1})
        self.assertIn("Refused is not fixed", text)

    def test_diff_names_a_new_class(self):
        self.codec(serialize=DROPS_BREAKS + 'text = text.replaceAll("&", "");')
        self.ranked(out="after")
        text = self.markproof("diff", "before", "after", expect=1).stderr
        self.assertRegex(text, r'new     content: .*, from "&"')
        self.assertIn("Classes: 1 fixed, 0 changed, 1 new, 1 remaining.", text)


if __name__ == "__main__":
    main()
