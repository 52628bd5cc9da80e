"""What markproof 0.1.0 stored opens whole."""

import json
import shutil

from harness import ROOT, main
from toy_codec import ToyCase


class FirstRelease(ToyCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/results/release-0.1.0", self.dir, dirs_exist_ok=True)

    def read(self, name):
        return json.loads((self.dir / name).read_text())

    def findings_in(self, folder):
        lines = (self.dir / folder / "findings.jsonl").read_text().splitlines()
        return [json.loads(line) | {"class": ""} for line in lines]

    def test_a_run_store_is_reported_whole_and_left_as_it_is(self):
        stored = (self.dir / "run/run.db").read_bytes()
        self.markproof("report", "run", "--out=again")
        self.assertEqual(self.findings_in("again"), self.findings_in("run"))
        old, new = self.read("run/summary.json"), self.read("again/summary.json")
        for key in old.keys() - {"classes", "notes"}:
            self.assertEqual(new[key], old[key], key)
        done = self.markproof("report", "run", "--out=again", "--codec=codec.mjs", "--baseline", "", expect=1)
        self.assertIn('1. crash: parse threw, from "# !"', done.stderr)
        self.assertEqual((self.dir / "run/run.db").read_bytes(), stored)

    def test_it_can_be_rerun_and_compared(self):
        self.markproof("rerun", "run", "--out=after", "--jobs=1", expect=1)
        self.assertEqual(self.findings_in("after"), self.findings_in("run"))
        self.check("--out=today")
        self.assertIn("0 fixed, 0 changed, 0 new", self.markproof("diff", "run", "today").stderr)

    def test_a_baseline_gains_its_new_pins_without_a_failure(self):
        old = self.read("baseline.json")
        self.assertIn("added the pins", self.check().stderr)
        new = self.read("baseline.json")
        self.assertIn("equality", new["pins"].pop("settings"))
        self.assertGreater(new["findings"]["markdown-round-trip"][1].pop("loss"), 0)
        self.assertEqual(new, old)
        self.write("job.toml", (self.dir / "job.toml").read_text() + "[equality]\nmerge_text = true\n")
        self.assertIn("pins moved: equality", self.check(expect=1).stderr)

    def test_document_json_reads_back(self):
        source = (self.dir / "document.md").read_text()
        for name, mode in [("document.json", "normalising"), ("preserving.json", "preserving")]:
            flags = ["--to=markdown", f"--mode={mode}"]
            expected = self.markproof("convert", "-", "--from=markdown", *flags, stdin=source).stdout
            self.assertEqual(self.markproof("convert", name, "--from=json", *flags).stdout, expected)


if __name__ == "__main__":
    main()
