"""The rules that consult the reference readings, through the program and Python modules."""

import json

from harness import Case, main

# Each of these agrees with itself, so it round-trips whatever it drops.
LOSSY = """
import re
def parse(source):
    return {{"text": {}}}
def serialize(document):
    return document["text"]
"""
DROPS_STARS = LOSSY.format(r'source.replace("\r\n", "\n").replace("\r", "\n").replace("*", "")')
DROPS_FRONT_MATTER = LOSSY.format(r're.sub(r"(?s)^---\n.*?\n---\n", "", re.sub("\r\n?", "\n", source))')
DROPS_MATH = LOSSY.format(r're.sub(r"(?s)\$.*\$", "", re.sub("\r\n?", "\n", source))')

PARAGRAPHS = """
import html
def render(source):
    return "".join(f'<p class="a">{html.escape(part)}</p>' for part in source.split("\\n\\n"))
"""


class Meaning(Case):
    def findings(self, module, text, *flags, job="wide"):
        """The rules and signatures that a file fails under."""
        self.write("codec.py", module)
        self.write("page.md", text)
        self.run_check(job, *flags)
        found = [json.loads(line) for line in (self.dir / "out/findings.jsonl").read_text().splitlines()]
        return [(each["rule"], each["signature"]) for each in found]

    def run_check(self, job, *flags, expect=1):
        return self.markproof(
            "check", job, "--codec=codec.py", "--jobs=1", "--out=out", *flags, "--files", "page.md", expect=expect
        )

    def test_front_matter_and_prices_excuse_nothing_after_them(self):
        for head in ("", "---\ntitle: Guide\n---\n", "It costs $5 or $6.\n\n"):
            with self.subTest(head):
                self.assertEqual(
                    self.findings(DROPS_STARS, head + "Do **not** run this.\n"),
                    [("markdown-meaning", "<strong> is lost")],
                )

    def test_lost_front_matter_and_math_fail_whether_or_not_the_dialect_has_them(self):
        for dialect in ("--dialect=all", "--dialect=commonmark"):
            for module, text in ((DROPS_FRONT_MATTER, "---\na: b\n---\nc\n"), (DROPS_MATH, "a $b$ c\n")):
                with self.subTest(dialect=dialect, text=text):
                    self.assertEqual([rule for rule, _ in self.findings(module, text, dialect)], ["markdown-meaning"])

    def test_a_formatter_must_keep_the_meaning_and_settle(self):
        self.assertEqual(
            self.findings('def format(source): return source.replace("*", "") + "\\n"', "*a*\n"),
            [
                ("markdown-format-meaning", "<em> is lost"),
                ("markdown-format-stable", "a second format changes whitespace"),
            ],
        )
        self.write("codec.py", "def format(source): return source")
        self.run_check("wide", expect=0)

    def test_a_renderer_may_choose_what_its_job_says(self):
        self.assertEqual(self.findings(PARAGRAPHS, "a\n\n# b\n"), [("markdown-render", "<h1> is lost")])
        self.write("strict.toml", 'version = 1\n[html]\nignore_attributes = []\n[[parts]]\nkind = "wide"\n')
        self.assertEqual(self.findings(PARAGRAPHS, "a\n", job="strict.toml"), [("markdown-render", "<p> changed")])
        self.run_check("wide", expect=0)


if __name__ == "__main__":
    main()
