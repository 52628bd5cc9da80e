"""Local runs: flags, processes, the run store, shards and reruns."""

import json
import os
import signal
import sqlite3

from cluster import ClusterCase, descendants, is_running, wait_until
from harness import main

STOCK = ["--codec=cmark-gfm", "--shrink-steps=0"]

# A faithful codec but for the sources that it is told to lose. It logs what it parses, and waits while `hold` exists.
MODULE = """
import os, time
def parse(source):
    while source == "> a\\n\\n> a" and os.path.exists("{dir}/hold"):
        open("{dir}/holding", "w").close()
        time.sleep(0.02)
    with open("{dir}/log", "a") as log:
        log.write(repr(source) + "\\n")
    return {{"text": source.replace("\\r\\n", "\\n").replace("\\r", "\\n")}}
def serialize(document):
    return "" if document["text"] in {lost!r} else document["text"]
"""
SMALL = ["--codec=codec.py", "--inline=1", "--shrink-steps=0"]


class Check(ClusterCase):
    def module(self, *lost):
        self.write("codec.py", MODULE.format(dir=self.dir, lost=list(lost)))

    def held_run(self, *args):
        """A run that is part of the way through, and stays there."""
        self.write("hold", "")
        (self.dir / "holding").unlink(missing_ok=True)
        run = self.start("check", *SMALL, "--jobs=2", *args)
        wait_until((self.dir / "holding").exists, "the held case")
        return run

    def test_the_gate_passes_and_leaves_nothing_behind(self):
        summary = json.loads(self.markproof("check", "gate", env={"TMPDIR": str(self.dir)}).stdout)
        self.assertEqual([summary[key] for key in ("complete", "cases", "findings")], [True, 9533, 0])
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_findings_do_not_depend_on_the_number_of_workers(self):
        for jobs in (1, 2, 7):
            self.markproof("check", *STOCK, f"--jobs={jobs}", "--out", f"run{jobs}", expect=1)
            self.assert_same_run(f"run{jobs}", "run1")
        files = {"run.db", "summary.json", "findings.jsonl", "classes.jsonl", "report.html", "junit.xml"}
        files.add("metrics.prom")
        self.assertEqual({path.name for path in (self.dir / "run1").iterdir()}, files)

    def test_the_store_keeps_every_finding_whatever_the_cap(self):
        self.markproof("check", *STOCK, "--max-findings=3", "--out=run", expect=1)
        self.assertEqual(len(self.findings("run").splitlines()), 3)
        stored = sqlite3.connect(self.dir / "run/run.db").execute("SELECT count(*) FROM findings").fetchone()[0]
        self.assertEqual(stored, self.summary("run")["findings"])

    def test_list_and_estimate_check_nothing(self):
        self.assertEqual(len(self.markproof("check", "gate", "--list").stdout.splitlines()), 9533)
        estimate = json.loads(self.markproof("check", "--estimate", "--inline=6").stdout)
        self.assertGreater(estimate["indexes"], 10**9)
        self.assertGreater(estimate["worker_seconds"], 100)

    def test_bad_flags_are_named(self):
        self.write("file", "")
        for args, cause in [
            (["check", "--jobs=0"], "--jobs"),
            (["check", "--inline=99999999999"], "overflows"),
            (["check", "--shard=3/2"], "--shard"),
            (["check", "--shard=1"], "--shard"),
            (["check", "--resume"], "--out"),
            (["check", "--out=file"], "file"),
            (["check", "--codec=absent.mjs"], "absent.mjs"),
            (["check", "--codec=a.py", "--codec-command=b"], "not both"),
            (["check", "--deadline=0"], "--deadline"),
            (["check", "--pushgateway=ftp://x"], "--pushgateway"),
            (["report", "nowhere"], "nowhere"),
            (["worker", "--connect=nonsense"], "nonsense"),
            (["coordinator", "--bind=tcp://127.0.0.1:99999"], "HOST:PORT"),
            (["coordinator", "--bind=ipc://file"], "not a socket"),
        ]:
            self.assertIn(cause, self.markproof(*args, expect=2).stderr, args)

    def test_no_process_outlives_ctrl_c_or_kill(self):
        self.module()
        for end, code in [(lambda pid: os.killpg(pid, signal.SIGINT), 2), (lambda pid: os.kill(pid, 9), -9)]:
            run = self.held_run()
            family = descendants(run.pid)
            self.assertGreaterEqual(len(family), 4)
            end(run.pid)
            run.ends(code)
            wait_until(lambda family=family: not any(map(is_running, family)), "the workers to end", 10)

    def test_nor_does_one_that_the_codec_started(self):
        run = self.start("check", "--jobs=1", "--codec-command=sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait")
        wait_until((self.dir / "pid").exists, "the codec to start")
        sleeper = int((self.dir / "pid").read_text())
        self.assertTrue(is_running(sleeper))
        os.kill(run.pid, signal.SIGKILL)
        wait_until(lambda: not is_running(sleeper), "the codec's child to end", 10)

    def test_a_run_that_checks_no_case_has_no_verdict(self):
        self.assertIn("no case was checked", self.markproof("check", "--case=zzz", expect=2).stderr)

    def test_a_killed_run_is_kept_and_resumes(self):
        self.module("# a", "> a\n\n> a")
        self.markproof("check", *SMALL, "--out=whole", expect=1)
        run = self.held_run("--out=run")
        self.assertIn("in use", self.markproof("check", *SMALL, "--out=run", "--resume", expect=2).stderr)
        run.says(r"[1-9][\d,]* cases")
        os.kill(run.pid, signal.SIGKILL)
        run.ends(-9)
        (self.dir / "hold").unlink()

        for args, cause in [
            (SMALL, "--resume"),
            ([*SMALL, "--resume", "--blocks=1"], "another job"),
            (["--inline=1", "--resume"], "codec build"),
        ]:
            self.assertIn(cause, self.markproof("check", *args, "--out=run", expect=2).stderr)
        self.markproof("report", "run", expect=2)
        self.assertFalse(self.summary("run")["complete"])

        self.markproof("check", *SMALL, "--out=run", "--resume", expect=1)
        self.assert_same_run("run", "whole")
        self.assertTrue(0 < self.summary("run")["resumed_cases"] < self.summary("run")["cases"])

    def test_a_store_that_is_not_ours_is_refused_and_kept(self):
        self.write("junk/run.db", "not a database, but someone's file")
        self.assertIn("not a database", self.markproof("check", "--out=junk", expect=2).stderr)
        self.assertIn("someone's", (self.dir / "junk/run.db").read_text())
        self.markproof("check", "--out=run")
        sqlite3.connect(self.dir / "run/run.db").execute("PRAGMA user_version = 99").connection.close()
        self.assertIn("version 99", self.markproof("report", "run", expect=2).stderr)

    def test_shards_merge_into_the_whole_and_into_nothing_less(self):
        self.markproof("check", "gate", *STOCK, "--out=whole", expect=1)
        for number in (1, 2, 3):
            self.markproof("check", "gate", *STOCK, f"--shard={number}/3", f"--out=s{number}", expect=1)
        self.assertFalse(self.summary("s1")["complete"])
        self.markproof("check", "gate", "--shard=3/3", "--out=builtin")
        self.markproof("check", "gate", *STOCK, "--shard=3/3", "--blocks=1", "--out=smaller", expect=1)
        for runs, cause in [
            ("s1 s3", "gap"),
            ("s1 s2 s3 s2", "overlap"),
            ("s1 s2 builtin", "codec build"),
            ("s1 s2 smaller", "another job"),
        ]:
            self.assertIn(cause, self.markproof("merge", *runs.split(), "--out=merged", expect=2).stderr)
        self.assertFalse((self.dir / "merged").exists())
        self.markproof("merge", "s3", "s1", "s2", "--out=merged", "--shrink-steps=0", expect=1)
        self.assert_same_run("merged", "whole")
        self.markproof("diff", "whole", "merged")

        self.markproof("report", "merged", "--baseline=known.json", "--init")
        self.markproof("check", "gate", *STOCK, "--baseline=known.json", "--out=known")
        self.markproof("report", "known")
        self.markproof("report", "known", "--baseline", "", expect=1)

    def test_a_rerun_checks_only_the_failures_with_todays_codec(self):
        self.module("# a", "> a\n\n> a")
        self.markproof("check", *SMALL, "--out=before", expect=1)
        self.module("# a")
        self.markproof("rerun", "before", "--out=after", expect=1)
        after = self.summary("after")
        self.assertEqual([after[key] for key in ("complete", "cases", "findings")], [False, 2, 1])
        self.assertIn("own", self.markproof("rerun", "before", "--out=before", expect=2).stderr)

        (self.dir / "log").unlink()
        self.markproof("check", *SMALL, "--jobs=1", "--failures-first=before", "--out=full", expect=1)
        self.assertIn(repr("> a\n\n> a"), (self.dir / "log").read_text().splitlines()[:12])
        self.markproof("check", *SMALL, "--out=plain", expect=1)
        self.assert_same_run("full", "plain")

        self.module()
        self.markproof("rerun", "after", "--out=fixed")
        self.markproof("rerun", "fixed")


if __name__ == "__main__":
    main()
