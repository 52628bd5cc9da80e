"""A pass is earned, and a run's folder loses, runs and leaks nothing."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys

from harness import MARKPROOF, ROOT, main
from toy_codec import ToyCase

REFUSE = 'throw Object.assign(new Error("no"), { refused: true });'
DROPS_BREAKS = 'text = text.replaceAll("<br/>", "");'
LEAVES_A_MARK = 'import fs from "node:fs"; fs.writeFileSync("ran", "");'


class Verdict(ToyCase):
    def test_most_cases_refused_is_no_pass_unless_a_baseline_pins_it(self):
        self.codec(parse=f"if (!/^[a-z ]*$/i.test(text)) {REFUSE}")
        done = self.check("--out=run", expect=2)
        self.assertIn("most went unchecked", done.stderr)
        self.assertFalse(done.summary["passed"])
        self.assertIn("<error", (self.dir / "run/junit.xml").read_text())
        self.check("--baseline=known.json", "--init")
        self.check("--baseline=known.json")
        self.check("--baseline=known.json", "--shard=1/2")

    def test_the_closing_sentence_names_the_codec_the_job_and_the_rules_not_run(self):
        self.codec()
        done = self.check()
        closing = done.stderr.splitlines()[-1]
        for words in ("Passed", "codec.mjs", "job toy", *done.summary["rules_not_run"]):
            self.assertIn(words, closing)

    def test_a_run_stopped_by_crashes_fails_and_is_incomplete(self):
        self.codec(serialize=DROPS_BREAKS)
        self.check("--out=run", expect=1)
        with sqlite3.connect(self.dir / "run/run.db") as store:
            store.execute("UPDATE done SET end_position = end_position - 1")
            store.execute("INSERT INTO events VALUES ('stopped_by_faults', 1)")
        store.close()
        done = self.markproof("report", "run", "--baseline=known.json", "--init", expect=1)
        self.assertIn("Failed, incomplete", done.stderr)
        self.assertFalse(json.loads(done.stdout.splitlines()[0])["complete"])
        self.assertFalse((self.dir / "known.json").exists())


class OutFolder(ToyCase):
    def test_an_error_leaves_no_earlier_pass(self):
        for broken in ("codec.mjs", "job.toml"):
            self.codec()
            self.job()
            self.check("--out=run")
            self.write(broken, "export const parse = (")
            self.check("--out=run", expect=2)
            self.assertEqual([path.name for path in (self.dir / "run").iterdir()], ["run.db"])
            self.assertIn("out of date", self.markproof("report", "run", expect=2).stderr)

    def test_files_that_are_not_a_runs_are_kept(self):
        self.codec()
        self.check("--out=run")
        for name in ("report.html", "junit.xml", "summary.json"):
            mine = self.write(f"site-{name}/{name}", "mine")
            self.assertIn(name, self.check(f"--out={mine.parent}", expect=2).stderr)
            self.markproof("report", "run", f"--out={mine.parent}", expect=2)
            self.assertEqual([path.read_text() for path in mine.parent.iterdir()], ["mine"])

    def test_the_reports_are_written_though_nobody_reads_the_output(self):
        self.codec(serialize='text = "";')
        self.job()
        reading, writing = os.pipe()
        os.close(reading)
        command = [MARKPROOF, "check", "job.toml", "--jobs=1", "--out=run"]
        done = subprocess.run(command, cwd=self.dir, stdout=writing, stderr=subprocess.DEVNULL, check=False)
        os.close(writing)
        self.assertNotEqual(done.returncode, 0)
        for name in ("summary.json", "findings.jsonl", "report.html", "junit.xml", "metrics.prom"):
            self.assertTrue((self.dir / "run" / name).read_text())


class StoredCode(ToyCase):
    def test_report_merge_and_diff_run_nothing_and_still_have_classes(self):
        self.codec(serialize=DROPS_BREAKS, rest=LEAVES_A_MARK)
        for shard in (1, 2):
            self.check(f"--shard={shard}/2", f"--out=s{shard}", expect=1)
        (self.dir / "ran").unlink()
        for words in (["merge", "s1", "s2", "--out=all"], ["report", "all"], ["report", "s1", "--shrink-steps=99"]):
            summary = json.loads(self.markproof(*words, expect=1).stdout.splitlines()[0])
            self.assertEqual((summary["classes"], summary["unplaced"]), (1, 0))
        self.markproof("diff", "s1", "all", expect=1)
        self.assertFalse((self.dir / "ran").exists())

    def test_rerun_wants_a_module_inside_the_run_folder_named_again(self):
        self.codec(serialize=DROPS_BREAKS, rest=LEAVES_A_MARK)
        (self.dir / "run").mkdir()
        shutil.copy(self.dir / "codec.mjs", self.dir / "run")
        self.check("--codec=run/codec.mjs", "--out=run", expect=1)
        (self.dir / "ran").unlink()
        self.assertIn("inside that folder", self.markproof("rerun", "run", expect=2).stderr)
        self.assertFalse((self.dir / "ran").exists())
        done = self.markproof("rerun", "run", "--codec=run/codec.mjs", "--jobs=1", expect=1)
        self.assertIn("with the codec run/codec.mjs", done.stderr.splitlines()[0])

    def test_a_command_is_in_no_output_and_is_named_again(self):
        self.write("lossy.py", "def parse(s): return [s]\ndef serialize(d): return d[0].replace('!', '')\n")
        command = f"--codec-command=TOKEN=hunter2 {sys.executable} {ROOT}/adapters/shim.py lossy.py 3<&0 4>&1"
        self.job()
        done = self.markproof(
            "check",
            "job.toml",
            command,
            "--jobs=1",
            "--shard=1/1",
            "--out=run",
            expect=1,
            env={"GITHUB_ACTIONS": "true"},
        )
        for text in (
            done.stdout.encode(),
            done.stderr.encode(),
            *(path.read_bytes() for path in (self.dir / "run").iterdir()),
        ):
            self.assertNotIn(b"hunter2", text)
        self.assertIn("give that command again", self.markproof("rerun", "run", expect=2).stderr)
        self.markproof("rerun", "run", command, "--jobs=1", expect=1)
        self.assertIn("--codec-id", self.markproof("merge", "run", "--out=all", expect=2).stderr)


class PrivateFiles(ToyCase):
    def test_a_runs_files_are_as_private_as_the_inputs_and_quote_only_failing_ones(self):
        self.codec(parse="if (/\\d{4}-\\d{4}/.test(text)) throw new Error(`bad ${text}`);")
        self.write("a.md", "card 4111-2222 of").chmod(0o600)
        self.write("b.md", "private passing text").chmod(0o600)
        self.check("--out=run", "--files", "a.md", "b.md", expect=1)
        for path in (self.dir / "run").iterdir():
            self.assertEqual(path.stat().st_mode & 0o077, 0, path.name)
            self.assertNotIn(b"private passing", path.read_bytes())
        (self.dir / "a.md").unlink()
        self.markproof("rerun", "run", "--jobs=1", expect=1)


if __name__ == "__main__":
    main()
