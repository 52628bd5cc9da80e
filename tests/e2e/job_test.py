"""Job files, space files and --files, through the command line."""

import json

from harness import SHARED_DATA, Case, main, needs_shared_data

SPACE = 'version = 1\ntokens = ["a", "b"]\nforms = ["{}", "# {}"]\n'
JOB = 'version = 1\n[bound]\ninline = 1\nblocks = 1\n[[parts]]\nkind = "classic"\nspaces = ["mine.toml"]\n'


def summary(done):
    return json.loads(done.stdout.partition("\n")[0])


class JobFiles(Case):
    def listed(self, *args):
        return [json.loads(line) for line in self.markproof("check", *args, "--list").stdout.split("\n")[:-1]]

    def test_a_space_is_found_beside_its_job(self):
        self.write("ci/mine.toml", SPACE)
        self.write("ci/job.toml", JOB)
        self.assertEqual(self.listed("ci/job.toml", "--part=round-trip"), ["a", "# a", "b", "# b"])

    def test_files_as_people_save_them_give_the_same_cases(self):
        for name, text in (("mine.toml", SPACE), ("JOB.TOML", JOB)):
            self.write(name, "\ufeff" + text.strip().replace("\n", "\r\n"))
        self.assertEqual(self.listed("JOB.TOML", "--part=stream"), ["a", "# a"])

    def test_a_space_extends_a_shipped_one(self):
        self.write("mine.toml", 'version = 1\n[[rules.inline]]\ncost = 2\nforms = ["=={inline+}=="]\n')
        self.write("job.toml", 'version = 1\n[[parts]]\nkind = "wide"\nspaces = ["wide", "mine.toml"]\n')
        self.assertLessEqual({"> ==a==", "*==a==*", "*a*"}, set(self.listed("job.toml", "--size=5")))

    def test_a_mistake_is_named_with_its_line(self):
        self.write("mine.toml", SPACE)
        for job, message in (
            (JOB + "spaes = []\n", "job.toml:8: unknown key 'spaes'"),
            (JOB.replace("inline = 1", "inline = 0"), "job.toml:3: inline must be a whole number from 1"),
            (JOB.replace("classic", "clasic"), "job.toml:6: a part's kind is one of classic"),
            (JOB.replace("mine.toml", "mine"), "job.toml:7: 'mine' is neither a .toml file nor one of"),
            (JOB.replace("version = 1", "version = 2"), "job.toml:1: version 2 is newer"),
            (JOB.replace("version = 1", ""), "must start with `version = 1`"),
            (JOB + "[rules]\nmarkdown-meening = true\n", "job.toml:9: unknown key 'markdown-meening'"),
            (JOB + "[rules]\nmarkdown-throws = false\n", "job.toml:9: markdown-throws cannot be off"),
            ('version = 1\ndialect = ["gfm", "-tabels"]', "job.toml:2: 'tabels' is no feature"),
            (JOB + "[equality\n", "job.toml:8:"),
            (JOB.encode() + b"# \xff\n", "line 8"),
        ):
            with self.subTest(message):
                self.write("job.toml", job)
                self.assertIn(message, self.markproof("check", "job.toml", expect=2).stderr)

    def test_a_mistake_in_a_space_is_named_with_its_line(self):
        self.write("job.toml", JOB)
        for space, message in (
            (SPACE + "token = []\n", "mine.toml:4: unknown key 'token'"),
            (SPACE.replace("# {}", "# "), 'mine.toml:3: the form "# " must have exactly one slot'),
            (SPACE.replace('"b"', '""'), "mine.toml:2: tokens holds an empty string"),
            ("version = 1\n", "the job has no cases"),
        ):
            with self.subTest(message):
                self.write("mine.toml", space)
                self.assertIn(message, self.markproof("check", "job.toml", expect=2).stderr)

    def test_a_flag_that_cannot_apply_is_refused(self):
        for args, message in (
            (["--inline=30"], "overflows"),
            (["gate", "--size=3"], "--size changes nothing in the job gate"),
            (["standard", "--size=12"], "goes up to size 11"),
            (["--dialect=github"], "--dialect: a dialect starts with commonmark, gfm or all"),
            (["--dialect=gfm,tabels"], "'tabels' is no feature"),
            (["--part=both"], "round-trip"),
            (["gates"], "'gates' is neither a .toml file nor one of"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.markproof("check", *args, expect=2).stderr)

    def test_nightly_holds_every_space_under_every_rule(self):
        found = summary(self.markproof("check", "nightly", "--inline=1", "--blocks=1", "--size=4"))
        self.assertGreater(found["documents"], 0)
        self.assertLessEqual({"markdown-meaning", "markdown-stream-whole", "markdown-document"}, set(found["rules"]))


class DefaultJob(Case):
    BROKEN = "def parse(source):\n    raise ValueError('broken')\ndef serialize(document):\n    return ''\n"
    LOCAL = 'version = 1\n[bound]\ninline = 1\nblocks = 1\n[codec]\nname = "codec.py"\n'

    def test_a_bare_check_uses_the_job_in_the_current_folder(self):
        self.write("codec.py", self.BROKEN)
        self.write("markproof.toml", self.LOCAL)
        self.write("docs/a.md", "# a\n")
        for args in ([], ["--files", "docs"]):
            found = summary(self.markproof("check", "--jobs=1", "--shrink-steps=0", *args, expect=1))
            self.assertEqual(found["job"], "markproof")

    def test_parts_may_be_inline_tables(self):
        self.write("markproof.toml", 'version = 1\nparts = [{kind = "classic"}]\n[bound]\ninline = 1\nblocks = 1\n')
        self.assertGreater(summary(self.markproof("check"))["round_trips"], 100)

    def test_a_classic_bound_means_the_gate(self):
        self.write("markproof.toml", self.LOCAL)
        self.assertEqual(summary(self.markproof("check", "--inline=1", "--blocks=1"))["job"], "gate")

    def test_a_dead_link_to_a_job_is_not_passed_over(self):
        (self.dir / "markproof.toml").symlink_to("gone.toml")
        self.assertIn("markproof.toml", self.markproof("check", expect=2).stderr)

    def test_a_job_after_files_is_not_taken_for_markdown(self):
        self.write("job.toml", self.LOCAL)
        self.write("docs/a.md", "# a\n")
        done = self.markproof("check", "--files", "docs", "job.toml", expect=2)
        self.assertIn("job.toml is no Markdown file", done.stderr)

    def test_a_command_runs_in_the_folder_of_its_job(self):
        self.write("ci/tidy.sh", "cat\n")
        self.write("ci/a.md", "a\n")
        job = 'version = 1\ncodec.format_command = "sh tidy.sh"\n[[parts]]\nkind = "files"\npaths = ["a.md"]\n'
        self.write("ci/job.toml", job)
        self.assertEqual(summary(self.markproof("check", "ci/job.toml", "--jobs=1"))["cases"], 1)


class ListedCases(Case):
    def test_each_kind_is_checked_as_it_stands(self):
        document = '{"version":1,"type":"document","children":[]}'
        self.write(
            "found.toml", f"version = 1\nround-trip = ['*a*', '*a*', 'b']\nstream = ['c']\ndocument = ['{document}']"
        )
        self.write("job.toml", 'version = 1\n[[parts]]\nkind = "cases"\npath = "found.toml"\n')
        found = summary(self.markproof("check", "job.toml"))
        self.assertEqual((found["round_trips"], found["streamed"], found["documents"]), (2, 1, 1))


class Files(Case):
    def test_a_local_run_has_no_limit_on_the_total(self):
        for number in range(5):
            self.write(f"docs/{number}.md", "a" * (15 << 20))
        self.assertEqual(len(self.markproof("check", "--files", "docs", "--list").stdout.split()), 5)
        refused = self.markproof("coordinator", "--bind=ipc://socket", "--files", "docs", expect=2)
        self.assertIn("limit of 64 MiB", refused.stderr)

    def test_a_file_that_changes_during_the_run_gives_no_verdict(self):
        self.write("docs/a.md", "a\n")
        changed = self.write("docs/b.md", "b\n")
        self.write("codec.py", f"open({str(changed)!r}, 'w').write('c')\nparse = serialize = lambda text: text\n")
        done = self.markproof("check", "gate", "--codec=codec.py", "--jobs=1", "--files", "docs", expect=2)
        self.assertIn("docs/b.md has changed", done.stderr)

    def test_each_markdown_file_is_one_case_named_by_its_path(self):
        self.write("docs/good.md", "\ufeff# a\r\n\r\nb")
        self.write("docs/empty.md", "")
        self.write("docs/deep/BAD.MD", "[https://a.b]\n")
        self.write("docs/other.txt", "[https://a.b]\n")
        self.assertEqual(summary(self.markproof("check", "--files", "docs", "./docs/good.md"))["cases"], 3)
        done = self.markproof("check", "gate", "--codec=cmark-gfm", "--out=run", "--files", "docs", expect=1)
        findings = (self.dir / "run/findings.jsonl").read_text().splitlines()
        self.assertEqual([json.loads(line)["identity"] for line in findings], ["docs/deep/BAD.MD"], done.stdout)

    def test_bad_files_are_named(self):
        self.write("bad.md", b"a\n\xff")
        self.write("none/a.txt", "a")
        self.write("long.md", "a\n" * 200_000)
        for args, message in (
            (["bad.md"], "bad.md"),
            (["none"], "none holds no Markdown file"),
            (["gone.md"], "gone.md"),
            (["long.md", "--all-chunkings"], "long.md is larger than the limit of 256 KiB"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.markproof("check", "--files", *args, expect=2).stderr)

    @needs_shared_data
    def test_real_pages_are_clean(self):
        found = summary(self.markproof("check", "--files", SHARED_DATA / "confluence/mdd"))
        self.assertEqual((found["findings"], found["refused"]), (0, 0))
        self.assertGreaterEqual(found["cases"], 81)


if __name__ == "__main__":
    main()
