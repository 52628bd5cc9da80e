"""One test for each sentence of docs/baselines.md."""

import json
import subprocess

from harness import main
from toy_codec import ToyCase

DROPS_BANG = 'if (text === "!") return "";'
DROPS_HASH = 'if (text === "#") return "";'
REFUSES_AMPERSAND = 'if (text === "&") throw Object.assign(new Error("no"), { refused: true });'
PARSE_ONLY = "export const parse = (source) => [source.replace(/\\r\\n?/g, '\\n')];"


class BaselineCase(ToyCase):
    def setUp(self):
        super().setUp()
        self.job(top='baseline = "known.json"')
        self.codec(serialize=DROPS_BANG)
        self.file = self.dir / "known.json"

    def stored(self):
        return json.loads(self.file.read_text())

    def listed(self, rule="markdown-round-trip"):
        return [json.loads(entry["identity"]) for entry in self.stored()["findings"][rule]]

    def assert_untouched_by(self, *flags, expect):
        before = self.file.read_bytes()
        done = self.check(*flags, expect=expect)
        self.assertEqual(self.file.read_bytes(), before)
        return done


class Seeded(BaselineCase):
    def setUp(self):
        super().setUp()
        self.first = self.check("--init")

    def test_first_init_lists_the_findings_and_pins_the_run(self):
        self.assertEqual(self.listed(), ["!"])
        pins = self.stored()["pins"]
        self.assertEqual((pins["bound"]["inline"], pins["bound"]["blocks"]), (1, 1))
        self.assertEqual((pins["cases"], pins["refused"]), (self.first.summary["cases"], 0))
        self.assertEqual(set(pins["rules"]), set(self.first.summary["rules"]))
        done = self.assert_untouched_by(expect=0)
        self.assertEqual((done.summary["findings"], done.summary["new"], done.findings), (1, 0, []))
        self.assert_schema("baseline", self.stored())

    def test_a_baseline_belongs_to_one_job(self):
        self.write("job.toml", (self.dir / "job.toml").read_text().replace('"toy"', '"other"'))
        self.assertIn('baseline of the job "toy"', self.assert_untouched_by("--lower", expect=2).stderr)

    def test_an_unlisted_finding_fails_and_only_accept_new_adds_it(self):
        self.codec(serialize=DROPS_BANG + DROPS_HASH)
        done = self.assert_untouched_by("--init", "--lower", "--accept-changed", "--repin=why not", expect=1)
        self.assertEqual([finding["source"] for finding in done.findings], ["#"])
        self.assertEqual(done.summary["new"], 1)
        self.assert_untouched_by("--accept-new= ", expect=2)
        self.check("--accept-new=a trade")
        self.assertEqual(self.listed(), ["!", "#"])
        self.assert_schema("baseline", self.stored())

    def test_a_failure_that_moves_to_another_rule_is_changed_and_not_fixed(self):
        self.codec(serialize='if (text === "!") throw new Error("no");')
        done = self.assert_untouched_by("--lower", expect=1)
        self.assertEqual((done.summary["changed"], done.summary["new"], done.summary["fixed"]), (1, 0, 0))
        self.check("--accept-changed")
        self.assertEqual((self.listed(), self.listed("markdown-throws")), ([], ["!"]))

    def test_a_wider_equality_moves_a_pin(self):
        self.job(top='baseline = "known.json"', tail="[equality]\nmerge_text = true")
        self.assertIn("pins moved: equality", self.assert_untouched_by(expect=1).stderr)

    def test_a_finding_that_is_gone_fails_until_lowered(self):
        self.codec()
        done = self.assert_untouched_by("--accept-changed", expect=1)
        self.assertEqual(done.summary["fixed"], 1)
        self.assertIn("--lower", done.stderr)
        self.check("--lower")
        self.assertEqual(self.listed(), [])
        self.check()

    def test_lower_only_removes(self):
        self.codec(serialize=DROPS_HASH)
        self.check("--lower", expect=1)
        self.assertEqual(self.listed(), [])
        self.assert_untouched_by("--init", expect=1)

    def test_a_changed_signature_fails_until_accepted(self):
        before = self.stored()["findings"]
        self.codec(parse='if (text === "") return { type: "nothing" };', serialize=DROPS_BANG)
        done = self.assert_untouched_by("--lower", expect=1)
        self.assertEqual((done.summary["changed"], done.summary["new"], done.summary["fixed"]), (1, 0, 0))
        self.assertEqual(done.findings[0]["change"], "changed")
        self.check("--accept-changed")
        self.assertEqual(self.listed(), ["!"])
        self.assertNotEqual(self.stored()["findings"], before)
        self.check()

    def test_signatures_are_independent_of_classes(self):
        self.assert_untouched_by("--shrink-steps=0", expect=0)

    def test_newer_versions_are_refused_by_name(self):
        stored = self.stored()
        for key in ("version", "signature_version"):
            self.write("known.json", json.dumps({**stored, key: 99}))
            self.assertIn("version 99", self.check(expect=2).stderr)

    def test_a_damaged_file_is_refused_with_the_place(self):
        stored = self.stored()
        self.write("known.json", json.dumps({**stored, "version": 1.0}))
        self.check()
        for damage, message in [
            ({"findings": {"a": [{"identity": "b"}]}}, '$.findings.a[0] must be an object with the key "signature"'),
            ({"findings": {"a": None}}, "$.findings.a must be an array"),
            ({"pins": {**stored["pins"], "cases": 1.5}}, "$.pins.cases must be a whole number"),
        ]:
            self.write("known.json", json.dumps(stored | damage))
            self.assertIn(message, self.check(expect=2).stderr)

    def test_refusing_more_fails_until_repinned_with_a_reason(self):
        self.codec(parse=REFUSES_AMPERSAND, serialize=DROPS_BANG)
        self.assertIn("refused 0 -> 1", self.assert_untouched_by(expect=1).stderr)
        self.assert_untouched_by("--repin= ", expect=2)
        self.check("--repin=a lone ampersand is an error")
        self.assertEqual(self.stored()["pins"]["refused"], 1)
        self.assertEqual(self.stored()["repins"][0]["reason"], "a lone ampersand is an error")
        self.check()

    def test_nothing_is_written_while_the_pins_do_not_match(self):
        self.codec(parse=REFUSES_AMPERSAND)
        self.assert_untouched_by("--lower", expect=1)

    def test_the_bound_and_the_rules_are_pinned(self):
        self.job(top='baseline = "known.json"', inline=2)
        self.assertIn("inline 1 -> 2", self.assert_untouched_by(expect=1).stderr)
        self.job(top='baseline = "known.json"')
        self.write("codec.mjs", PARSE_ONLY)
        self.assertIn("markdown-round-trip no longer runs", self.assert_untouched_by("--lower", expect=1).stderr)

    def test_a_rule_with_no_findings_counts_as_seeded(self):
        self.assertEqual(self.listed("markdown-serialize"), [])
        self.codec(serialize=DROPS_BANG + 'if (text === "#") throw Object.assign(new Error(), { refused: true });')
        self.assert_untouched_by("--init", expect=1)

    def test_a_partial_run_skips_the_baseline_and_writes_nothing(self):
        for flag in ("--inline=2", "--part=round-trip", "--case=!", "--shard=1/1"):
            with self.subTest(flag):
                self.assertIn("baseline was skipped", self.check(flag, expect=1).stderr)
                self.assert_untouched_by(flag, "--lower", expect=2)

    def test_a_flag_that_repeats_the_bound_keeps_the_baseline(self):
        self.check("--inline=1")

    def test_a_run_that_cannot_finish_writes_nothing(self):
        self.codec(parse='if (text === "> &") return new Map([[1, 2]]);')
        self.assert_untouched_by("--lower", expect=2)

    def test_a_file_as_editors_save_it_is_read(self):
        self.file.write_bytes(b"\xef\xbb\xbf" + self.file.read_bytes().replace(b"\n", b"\r\n").rstrip())
        self.check()


class Unseeded(BaselineCase):
    def test_a_missing_or_damaged_file_is_an_error(self):
        self.assertIn("--init makes one", self.check(expect=2).stderr)
        self.write("known.json", "<<<<<<< HEAD\n")
        self.assertRegex(self.assert_untouched_by("--init", expect=2).stderr, r"known\.json: .*line 1")

    def test_a_changed_space_with_the_same_count_moves_a_pin(self):
        space = 'version = 1\ntokens = ["a", "{}"]\nforms = ["{{}}"]\njoiners = ["\\n"]\n'
        self.job(top='baseline = "known.json"', tail='[[parts]]\nkind = "classic"\nspaces = ["mine.toml"]')
        self.write("mine.toml", space.format("#"))
        self.check("--init")
        self.write("mine.toml", "# A comment is no change.\n" + space.format("#"))
        self.check()
        self.write("mine.toml", space.format("b"))
        self.assertRegex(self.assert_untouched_by(expect=1).stderr, r"pins moved: space 1 [^,]*\. Nothing")

    def test_a_listed_file_may_not_lose_more(self):
        self.job(top='baseline = "known.json"', tail='[[parts]]\nkind = "files"\npaths = ["x.md"]')
        self.write("x.md", "a ~ b\n\nlong *text* here\n")
        self.codec(serialize='text = text.replace(/~|\\*/g, "");')
        self.check("--init")
        self.codec(serialize='text = text.replace(/~|\\*|long/g, "");')
        self.assertEqual(self.assert_untouched_by("--shrink-steps=0", expect=1).summary["changed"], 1)
        self.codec(serialize='text = text.replace(/~/g, "");')
        self.check("--lower")
        self.codec(serialize='text = text.replace(/~|\\*/g, "");')
        self.assert_untouched_by(expect=1)

    def test_the_file_is_sorted_with_one_finding_on_a_line(self):
        self.codec(serialize='text = text.replace("!", "");')
        self.check("--init")
        lines = [json.loads(line.rstrip(",")) for line in self.file.read_text().splitlines() if '"identity"' in line]
        self.assertGreater(len(lines), 10)
        self.assertEqual(lines, sorted(self.stored()["findings"]["markdown-round-trip"], key=lambda e: e["identity"]))


class AgainstGit(BaselineCase):
    def commit(self):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "baseline"]):
            subprocess.run(["git", *words], cwd=self.dir, check=True, capture_output=True)

    def test_the_baseline_may_shrink_but_not_grow(self):
        self.check("--init")
        self.commit()
        self.check("--base=HEAD")
        self.file.unlink()
        self.codec(serialize=DROPS_BANG + DROPS_HASH)
        self.check("--init")
        self.assertIn("has grown since HEAD", self.check("--base=HEAD", expect=1).stderr)
        self.codec()
        self.check("--lower", "--base=HEAD")

    def test_a_net_improvement_lands_and_the_reviewer_sees_why(self):
        self.codec(serialize='text = text.replace("!", "");')
        self.check("--init")
        self.commit()
        self.codec(serialize=DROPS_HASH)
        self.check("--accept-new=the escaper was rewritten")
        self.assertEqual(self.listed(), ["#"])
        self.assertRegex(
            self.check("--base=HEAD").stderr, r"accepts 1 new finding, with \d+ fixed.*escaper was rewritten"
        )
        stored = self.stored()
        stored["findings"]["markdown-round-trip"].append(
            {**stored["findings"]["markdown-round-trip"][0], "identity": '"&"'}
        )
        self.write("known.json", json.dumps(stored))
        self.codec(serialize=DROPS_HASH + 'if (text === "&") return "";')
        self.assertIn("has grown since HEAD", self.check("--base=HEAD", expect=1).stderr)

    def test_a_renamed_baseline_is_held_to_the_old_one(self):
        self.check("--init")
        self.commit()
        self.check("--baseline=same.json", "--init", "--base=HEAD")
        self.codec(serialize=DROPS_BANG + DROPS_HASH)
        done = self.check("--baseline=other.json", "--init", "--base=HEAD", expect=1)
        self.assertIn("has grown since known.json at HEAD", done.stderr)
        self.assertIn("a fork", self.check("--baseline=other.json", "--accept-new=a fork", "--base=HEAD").stderr)

    def test_init_seeds_only_new_rules_and_those_may_grow(self):
        self.write("codec.mjs", PARSE_ONLY)
        self.check("--init")
        self.commit()
        self.codec(serialize=DROPS_BANG)
        self.assert_untouched_by("--init", expect=1)
        self.check("--repin=it serializes now", expect=1)
        self.check("--init", "--base=HEAD")
        self.assertEqual(self.listed(), ["!"])

    def test_starting_over_does_not_move_the_pins_unnoticed(self):
        self.check("--init")
        self.commit()
        self.file.unlink()
        self.codec(parse=REFUSES_AMPERSAND)
        self.assertIn("without a --repin reason", self.check("--init", "--base=HEAD", expect=1).stderr)

    def test_a_ref_without_the_file_passes_and_an_unknown_ref_is_an_error(self):
        self.commit()
        self.check("--init", "--base=HEAD")
        self.assertIn("--base=nowhere", self.check("--base=nowhere", expect=2).stderr)


if __name__ == "__main__":
    main()
