"""Triage, the report files, diff and init."""

import json
import os
import pty
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import BUILD, MARKPROOF, main
from toy_codec import ToyCase

DROPS_BREAKS = 'text = text.replaceAll("<br/>", "");'
DOUBLES_DOLLARS = 'text = text.replaceAll("$", () => "$$");'
HOSTILE = "</pre><script>alert(1)</script>\x1b[31m\x00\x07\u202e]]>&amp;\uffff'\n::error::x\n"


class Page(HTMLParser):
    """The tags of a page, and the text of its <pre> elements by class."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.blocks, self.inside = set(), {}, None
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "pre":
            self.inside = self.blocks.setdefault(dict(attrs)["class"], [])
            self.inside.append("")

    def handle_endtag(self, tag):
        if tag == "pre":
            self.inside = None

    def handle_data(self, data):
        if self.inside is not None:
            self.inside[-1] += data


class Triage(ToyCase):
    def classes(self, *flags):
        by_class = {}
        for finding in self.check(*flags, expect=1).findings:
            by_class.setdefault(finding["class"], []).append(finding["source"])
        return sorted(by_class.values())

    def test_two_faults_with_one_signature_stay_apart(self):
        self.codec(serialize=DROPS_BREAKS + DOUBLES_DOLLARS)
        dollars, breaks = self.classes()
        self.assertTrue(len(dollars) > 10 and all("$" in source for source in dollars))
        self.assertTrue(len(breaks) > 10 and all("<br/>" in source for source in breaks))

    def test_two_symptoms_stay_apart(self):
        self.codec(
            parse='if (text === "# *") return { type: "heading", text };',
            serialize='if (document.type === "heading") return "a";' + DROPS_BREAKS,
        )
        self.assertIn(["# *"], self.classes())

    def test_a_symptom_of_a_smaller_failing_source_joins_its_class_and_is_still_shown(self):
        self.codec(
            parse='if (text === "# ") return { type: "heading", text };', serialize='text = text.replace("!", "");'
        )
        done = self.check(expect=1)
        self.assertEqual(done.summary["classes"], 1)
        self.assertIn('also    "# !": doc became heading', done.stderr)

    def test_shrinking_never_adds_or_alters_a_finding(self):
        self.codec(serialize=DROPS_BREAKS + DOUBLES_DOLLARS)
        runs = [self.check(f"--shrink-steps={steps}", expect=1) for steps in (0, 3, 1000)]
        bare = [[{**finding, "class": ""} for finding in run.findings] for run in runs]
        self.assertEqual(bare[1:], bare[:-1])
        self.assertIn("ran out of steps", runs[1].stderr)

    def test_a_file_is_shrunk(self):
        self.codec(serialize=DROPS_BREAKS)
        self.write("docs/long.md", "Some text.\n\n" * 500 + "one<br/>two\n" + "- more\n" * 500)
        done = self.check("--files", "docs", expect=1)
        self.assertEqual([finding["identity"] for finding in done.findings], ["docs/long.md"])
        self.assertIn('"<br/>", shrunk from docs/long.md', done.stderr)

    def test_a_generated_document_is_shrunk(self):
        text_of = "const textOf = (node) => node.text ?? (node.children ?? []).map(textOf).join('');"
        self.codec(
            rest=text_of + "export const fromDocument = (node) => parse(textOf(node));",
            serialize='text = text.replace("*", "");',
        )
        self.job(tail='[[parts]]\nkind = "documents"')
        done = self.check("--size=3", "--out=out", expect=1)
        self.assertEqual(done.summary["classes"], 1)
        self.assertRegex(done.stderr, r'case .*"text":"\*"')

    def test_a_terminal_gets_classes_and_not_every_finding(self):
        self.codec(serialize=DROPS_BREAKS)
        self.job()
        ours, theirs = pty.openpty()
        done = subprocess.run([MARKPROOF, "check", "job.toml"], cwd=self.dir, stdout=theirs, stderr=subprocess.PIPE)
        shown = os.read(ours, 1 << 16)
        os.close(ours)
        os.close(theirs)
        self.assertEqual((done.returncode, shown.count(b"\n"), json.loads(shown)["classes"]), (1, 1, 1))
        self.assertIn(b'case    "<br/>"', done.stderr)


class Files(ToyCase):
    def shell(self, script):
        path = {"PATH": f"{BUILD}:{os.environ['PATH']}"}
        return subprocess.run(["sh", "-c", script], cwd=self.dir, env=os.environ | path, capture_output=True)

    def test_the_files_agree_with_each_other_and_with_their_schemas(self):
        self.codec(serialize=DROPS_BREAKS + DOUBLES_DOLLARS)
        done = self.check("--out=out", expect=1)
        findings = [json.loads(line) for line in (self.dir / "out/findings.jsonl").read_text().splitlines()]
        self.assertEqual(findings, done.findings)
        self.assertEqual(json.loads((self.dir / "out/summary.json").read_text()), done.summary)
        suites = ElementTree.parse(self.dir / "out/junit.xml").getroot()
        self.assertEqual((suites.get("failures"), len(suites.findall(".//failure"))), ("2", 2))
        self.assertIn("Failures by form and token", (self.dir / "out/report.html").read_text())
        self.assert_schema("summary", done.summary)
        self.assert_schema("finding", *findings, *self.check("--case=# $", expect=1).findings)

    def test_max_findings_caps_the_list_and_no_count(self):
        self.codec(serialize=DROPS_BREAKS)
        whole, capped = self.check(expect=1), self.check("--out=out", "--max-findings=3", expect=1)
        self.assertEqual(capped.summary["findings"], whole.summary["findings"])
        lines = (self.dir / "out/findings.jsonl").read_text().splitlines()
        self.assertEqual([json.loads(line) for line in lines], whole.findings[:3])

    def test_users_text_stays_text(self):
        self.codec(
            serialize="if (text.length > 50) return text + text;", parse="if (text.length > 99) throw new Error(text);"
        )
        self.write("<b>,%0A.md", HOSTILE)
        done = self.check("--out=out", "--files", "<b>,%0A.md", expect=1, env={"GITHUB_ACTIONS": "true"})
        self.assertFalse(Page(self.dir / "out/report.html").tags & {"script", "b"})
        self.assertIn("<script>", ElementTree.parse(self.dir / "out/junit.xml").find(".//failure").text)
        for text in (done.stdout, done.stderr, (self.dir / "out/report.html").read_text()):
            self.assertFalse(set(text) & set("\x00\x07\x1b"))
        commands = [line for line in done.stderr.splitlines() if line.lstrip().startswith("::")]
        self.assertEqual(len(commands), done.summary["classes"])
        self.assertTrue(all(line.startswith("::error file=<b>%2C%250A.md,title=markdown-") for line in commands))

    def test_the_command_and_the_pasted_test_fail_until_the_codec_is_fixed(self):
        self.codec(serialize=DROPS_BREAKS)
        self.check("--out=out", expect=1)
        blocks = Page(self.dir / "out/report.html").blocks
        self.write("pasted.test.mjs", blocks["copy test"][0])
        scripts = (blocks["copy"][0], "node pasted.test.mjs")
        self.assertEqual([self.shell(script).returncode for script in scripts], [1, 1])
        self.codec()
        self.assertEqual([self.shell(script).returncode for script in scripts], [0, 0])

    def test_a_built_in_codec_gets_a_shell_test(self):
        self.markproof("check", "--codec=cmark-gfm", "--inline=1", "--blocks=1", "--out=out", expect=1)
        for script in Page(self.dir / "out/report.html").blocks["copy test"]:
            self.assertEqual(self.shell(script).returncode, 1, script)

    def test_report_writes_the_same_files_and_does_without_the_codec(self):
        self.codec(serialize=DROPS_BREAKS)
        self.check("--out=out", expect=1)
        first = (self.dir / "out/findings.jsonl").read_bytes()
        (self.dir / "out/findings.jsonl").unlink()
        self.markproof("report", "out", expect=1)
        self.assertEqual((self.dir / "out/findings.jsonl").read_bytes(), first)
        (self.dir / "codec.mjs").unlink()
        self.markproof("report", "out", expect=1)
        self.assertEqual((self.dir / "out/findings.jsonl").read_bytes().count(b"\n"), first.count(b"\n"))

    def test_diff_lists_new_fixed_and_changed(self):
        self.codec(serialize='if (["!", "#", "$"].includes(text)) return "?";')
        self.check("--out=a", expect=1)
        self.codec(
            parse='if (text === "") return [];',
            serialize='if (["#", "&"].includes(text)) return "?"; if (text === "$") return "";',
        )
        self.check("--out=b", expect=1)
        summary, *lines = map(json.loads, self.markproof("diff", "a", "b", expect=1).stdout.splitlines())
        self.assertEqual({one["source"]: one["change"] for one in lines}, {"!": "fixed", "$": "changed", "&": "new"})
        self.assertEqual((summary["new"], summary["fixed"], summary["changed"]), (1, 1, 1))
        self.markproof("diff", "a", "a")


class Init(ToyCase):
    def test_the_starter_runs_in_each_language_and_is_never_replaced(self):
        for language in ("javascript", "python"):
            self.markproof("init", language, f"--language={language}")
            done = self.markproof("check", f"{language}/markproof.toml", "--inline=1", "--blocks=1", expect=1)
            self.assertIn("markdown-line-endings", done.stderr)
            self.assertIn("exists already", self.markproof("init", language, expect=2).stderr)


if __name__ == "__main__":
    main()
