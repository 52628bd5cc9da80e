"""markproof history: each promotion criterion is met by a good fortnight, and missed for its own reason."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from harness import ROOT, Case, main

TOY = f"--codec={Path(__file__).with_name('toy_converter.py')}"
JOB = 'version = 1\n[[parts]]\nkind = "corpus"\npaths = ["c"]\ntotal_ms = {}\nmedian_ms = 1e5\np95_ms = 1e5\n'
DAY = 86400


class History(Case):
    def setUp(self):
        super().setUp()
        self.write("c/page.xhtml", "<p>abcdefghij</p>")
        self.write("job.toml", JOB.format(1e5))
        self.now = int(time.time())

    def keep(self, name, days_ago, *args, expect=0, env=None):
        """Makes one run, and stores a copy of it for each of those days."""
        self.markproof(*args, "--out=made", "--jobs=1", expect=expect, env=env)
        for days in days_ago:
            folder = self.dir / f"runs/{name}-{days}"
            shutil.copytree(self.dir / "made", folder, dirs_exist_ok=True)
            with closing(sqlite3.connect(folder / "run.db")) as store, store:
                store.execute("UPDATE run SET started_at = ?", (self.now - days * DAY,))

    def nightly(self, days_ago, *args, name="new", **options):
        self.keep(name, days_ago, "corpus", "--job=job.toml", "--bench", *args, **options)

    def criterion(self, name, *args):
        found = json.loads(self.markproof("history", "runs", "--json", *args).stdout)["criteria"][name]
        return found["met"], found["reason"]

    def assert_missed(self, name, words, *args):
        met, reason = self.criterion(name, *args)
        self.assertFalse(met, reason)
        self.assertIn(words, reason)

    def test_a_good_fortnight_promotes(self):
        self.nightly(range(14))
        self.nightly(range(14), TOY, name="old", expect=1, env={"FAULT": "lose-text"})
        self.assert_missed("coverage", "no run has --coverage")
        self.assert_missed("whole-space", "no complete run")
        self.assert_missed("no-difference", "--replaces")
        self.markproof("history", "runs", "--gate", expect=1)
        self.keep("coverage", [3], "corpus", ROOT / "corpus", "--quick", "--coverage")
        self.keep("cut", [2], "check", "storage", "--size=2")
        self.assert_missed("whole-space", "no complete run")
        self.write("space.toml", 'version = 1\n[bound]\nsize = 2\n[[parts]]\nkind = "storage"\n')
        self.keep("space", [2], "check", "space.toml")
        shown = self.markproof("history", "runs", "--gate", "--replaces=toy_converter.py").stdout
        self.assertIn("Promotion of markproof: ready", shown)
        self.assertIn("Job job, codec toy_converter.py", shown)
        self.assert_missed("no-difference", "that runs/new-0 lacks", TOY, "--replaces=markproof")

    def test_a_gap_a_quick_run_and_a_finding_each_end_a_streak(self):
        self.nightly([days for days in range(20) if days != 13])
        self.assert_missed("round-trips", "13 of 14 days")
        self.nightly([13], "--quick")
        self.assert_missed("round-trips", "has no corpus run of R1 to R3")
        self.nightly([13])
        self.assertEqual(self.criterion("round-trips"), (True, "20 days running"))
        self.write("c/bad.xhtml", "<p>")
        self.nightly([5], name="bad", expect=1)
        self.assert_missed("round-trips", "runs/bad-5 has 1 finding under corpus-read")
        self.assertIn("(+2)", self.markproof("history", "runs").stdout)

    def test_a_raised_ceiling_and_old_runs_do_not_count(self):
        self.nightly(range(4, 20))
        self.assert_missed("benchmark", "0 of 14 days")
        self.write("job.toml", JOB.format(2e5))
        self.nightly(range(4))
        self.assert_missed("benchmark", "runs/new-3 raised a ceiling")

    def test_no_runs_and_damaged_runs(self):
        self.assertIn("holds no run", self.markproof("history", "c", expect=2).stderr)
        self.write("runs/a/run.db", "not a database")
        self.assertIn("runs/a", self.markproof("history", "runs", expect=2).stderr)


if __name__ == "__main__":
    main()
