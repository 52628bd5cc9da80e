"""The report files, and diff."""

import json
import os
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import BUILD, main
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
        self.assertIsNone(suites.get("skipped"))
        self.assertTrue(all(element.get("time") for element in suites.iter() if element.tag.startswith("test")))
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
        self.assertNotIn("script", Page(self.dir / "out/report.html").tags)
        self.assertNotIn("<b>,", (self.dir / "out/report.html").read_text())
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

    def test_each_command_shows_its_own_example(self):
        self.markproof("check", "gate", "--codec=cmark-gfm", "--inline=1", "--out=out", expect=1)
        classes = [json.loads(line) for line in (self.dir / "out/classes.jsonl").read_text().splitlines()]
        self.assertEqual({one["command"].split()[0] for one in classes}, {"markproof", "printf"})
        for one in classes:
            details = [json.loads(line)["detail"] for line in self.shell(one["command"]).stdout.splitlines()[1:]]
            self.assertIn(one["detail"], details, one["command"])

    def test_report_writes_the_same_files_and_does_without_the_codec(self):
        self.codec(serialize=DROPS_BREAKS)
        self.check("--out=out", expect=1)
        first = (self.dir / "out/findings.jsonl").read_bytes()
        (self.dir / "out/findings.jsonl").unlink()
        self.markproof("report", "out", expect=1)
        self.assertEqual((self.dir / "out/findings.jsonl").read_bytes(), first)
        (self.dir / "codec.mjs").unlink()
        self.markproof("report", "out", expect=1)
        self.assertEqual((self.dir / "out/findings.jsonl").read_bytes(), first)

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


if __name__ == "__main__":
    main()
