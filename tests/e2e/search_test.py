"""markproof search: what it finds, and that it finds the same however it is run."""

import json
import signal
import sqlite3
import subprocess
import tomllib

from cluster import wait_until
from harness import MARKPROOF, Case, main

# It loses the text of a mention, which no space holds. It waits while `hold` exists, once it has seen many sources.
CODEC = """
import os, re, time
MENTION = re.compile(r"@%\\[(\\w+)\\]")
seen = 0
def parse(source):
    global seen
    seen += 1
    while seen > 2500 and os.path.exists("hold"):
        open("holding", "w").close()
        time.sleep(0.02)
    text = source.replace("\\r\\n", "\\n").replace("\\r", "\\n")
    found = MENTION.search(text)
    return {"text": text, "mention": found[1] if found else None}
def serialize(document):
    if document["mention"]:
        return MENTION.sub("@%[]", document["text"])
    return document["text"]
"""
JOB = 'version = 1\ndialect = "commonmark"\nbound.size = 4\ncodec.name = "codec.py"\n[[parts]]\nkind = "standard"\n'
SEARCH = ["search", "--cases=4000", "--shrink-steps=0"]


class Search(Case):
    def setUp(self):
        super().setUp()
        self.write("codec.py", CODEC)
        self.write("markproof.toml", JOB)

    def found(self, name, *args):
        self.markproof(*SEARCH, f"--out={name}", f"--list-to={name}.list", *args, expect=1)
        return (self.dir / name / "findings.jsonl").read_text(), (self.dir / f"{name}.list").read_text()

    def test_it_finds_syntax_that_only_the_codec_has_and_a_job_then_holds_it(self):
        self.markproof("check", "--jobs=1")
        done = self.markproof("search", "--cases=3000", "--jobs=1", "--save-cases=found.toml", "--out=run", expect=1)
        summary = json.loads(done.stdout.partition("\n")[0])
        self.assertEqual((summary["complete"], summary["cases"]), (False, 3000))
        self.write("markproof.toml", JOB + '[[parts]]\nkind = "cases"\npath = "found.toml"\n')
        self.assertIn("@%[", self.markproof("check", "--jobs=1", expect=1).stdout)
        self.markproof("rerun", "run", "--jobs=1", "--shrink-steps=0", expect=1)

    def test_workers_and_a_kill_change_nothing(self):
        alone = self.found("one", "--jobs=1")
        self.assertEqual(self.found("seven", "--jobs=7"), alone)
        self.write("hold", "")
        command = [MARKPROOF, *SEARCH, "--jobs=1", "--out=killed"]
        with subprocess.Popen(command, cwd=self.dir, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            wait_until(lambda: (self.dir / "holding").exists() and self.steps_in("killed") > 0, "a stored round")
            process.send_signal(signal.SIGKILL)
        (self.dir / "hold").unlink()
        self.assertEqual(self.found("killed", "--jobs=2", "--resume"), alone)

    def steps_in(self, run):
        """The coordinator holds its store locked, so this reads a copy."""
        for suffix in ("", "-wal"):
            if (self.dir / run / f"run.db{suffix}").exists():
                self.write(f"copy.db{suffix}", (self.dir / run / f"run.db{suffix}").read_bytes())
        store = sqlite3.connect(self.dir / "copy.db")
        try:
            return store.execute("SELECT count(*) FROM steps").fetchone()[0]
        except sqlite3.DatabaseError:
            return 0
        finally:
            store.close()

    def test_the_next_search_starts_from_the_corpus(self):
        self.found("first", "--jobs=1", "--corpus=kept")
        corpus = tomllib.loads((self.dir / "kept/corpus.toml").read_text())["round-trip"]
        self.assertTrue(any("@%[" in source for source in corpus))
        _, tried = self.found("second", "--jobs=1", "--corpus=kept", "--seed=2")
        self.assertEqual([json.loads(line) for line in tried.split("\n")[:50]], corpus[:50])

    def test_without_coverage_or_findings_it_still_proves_nothing(self):
        for words in (["standard", "--size=4", "--minutes=0.001"], ["storage", "--cases=20"]):
            done = self.markproof("search", *words, "--jobs=1")
            self.assertFalse(json.loads(done.stdout.partition("\n")[0])["complete"])
            self.assertIn("proves nothing", done.stderr)

    def test_bad_flags_are_named(self):
        for args, message in (
            ([], "give --cases=N or --minutes=M"),
            (["--cases=0"], "--cases: expected 1"),
            (["--minutes=0"], "--minutes: expected"),
            (["--cases=1", "--init"], "--init"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.markproof("search", *args, expect=2).stderr)


if __name__ == "__main__":
    main()
