"""markproof corpus: each gate passes on sound input and fails on a planted fault."""

import json
import shutil
from pathlib import Path

from harness import ROOT, SHARED_DATA, Case, main, needs_shared_data

TOY = f"--codec={Path(__file__).with_name('toy_converter.py')}"
# Its visible text is 20 characters, in 2 blocks with 2 ids.
PAGE = '<p local-id="a">abcdefghij</p><p local-id="b">klmnopqrs</p>'
RAW = "<p>a</p>\n<x-chart>b</x-chart>"

# Shows each code body as one word, and takes it back from the base.
CODE_FROM_BASE = """
import re
def storage_to_markdown(page): return re.sub("<pre>.*?</pre>", "<pre>code</pre>", page)
def markdown_to_storage(text, base):
    bodies = re.findall("<pre>.*?</pre>", base or "")
    return re.sub("<pre>code</pre>", lambda found: bodies.pop(0) if bodies else found[0], text)
"""
# Shows the page's words, but pushes the copy that it hid beside them.
STASH = """
import re
def storage_to_markdown(page): return re.sub("<[^>]*>", "\\n", page) + f"<!-- {page.encode().hex()} -->"
def markdown_to_storage(text, base): return bytes.fromhex(text.split()[-2]).decode()
"""


class CorpusCase(Case):
    def corpus(self, *args, **options):
        """Gives the summary and the findings."""
        summary, *findings = map(json.loads, self.markproof("corpus", *args, **options).stdout.splitlines())
        return summary, findings

    def failing(self, *args, **options):
        """Gives the rule and identity of each finding."""
        return [(one["rule"], one["identity"]) for one in self.corpus(*args, expect=1, **options)[1]]

    def read_json(self, name):
        return json.loads((self.dir / name).read_text())


class OwnCorpus(CorpusCase):
    def test_passes_every_gate_with_full_coverage(self):
        summary, _ = self.corpus("--coverage", "--all-edits", "--out=run")
        files = [path for path in (ROOT / "corpus").rglob("*") if path.suffix in (".md", ".xhtml")]
        self.assertEqual(summary["cases"], len(files))
        self.assertEqual(list(summary["rules_not_run"]), ["corpus-benchmark"])
        self.assertEqual(summary["edits_tried"], summary["edits"])
        self.assertGreater(summary["m3"]["total"], 300)
        coverage = self.read_json("run/ir-coverage.json")
        self.assertEqual((coverage["passed"], coverage["missing"]), (True, []))
        self.assertEqual((self.dir / "run/ir-roundtrip.html").read_text().count("<tr><td>corpus/"), len(files))

    def test_a_removed_fixture_fails_coverage(self):
        shutil.copytree(ROOT / "corpus", self.dir / "c")
        (self.dir / "c/markdown/blocks/math.md").unlink()
        (self.dir / "c/markdown/lists/plus.md").unlink()
        (self.dir / "c/storage/links/blog-post.xhtml").unlink()
        missing = ["kinds.mathBlock", "markdown.plus-list", "storage.blog-link"]
        found = self.failing("c", "--quick", "--coverage", "--out=run")
        self.assertEqual(found, [("corpus-coverage", f"(corpus) {item}") for item in missing])
        self.assertEqual(self.read_json("run/ir-coverage.json")["missing"], missing)
        self.corpus("--quick", "--coverage", "--out=whole")
        differences = map(json.loads, self.markproof("diff", "whole", "run", expect=1).stdout.splitlines()[1:])
        self.assertEqual([(one["rule"], one["identity"]) for one in differences], found)
        self.assertIn("only a whole run can check", self.markproof("rerun", "run", expect=2).stderr)

    def test_quick_runs_r2_only_also_on_pages(self):
        summary, _ = self.corpus("--quick", ROOT / "corpus/pages/runbook.xhtml")
        self.assertEqual(set(summary["rules"]), {"corpus-read", "corpus-throws", "r2-preserving", "r2-normalising"})
        self.assertEqual((summary["cases"], summary["codec_calls"]), (1, 5))

    @needs_shared_data
    def test_pages_from_elsewhere(self):
        self.write("job.toml", 'version = 1\n[[parts]]\nkind = "corpus"\nedits = 5\n')
        summary, _ = self.corpus("--job=job.toml", SHARED_DATA / "confluence")
        self.assertEqual((summary["pages"], summary["markdown_files"]), (149, 81))


class PlantedFaults(CorpusCase):
    def setUp(self):
        super().setUp()
        self.write("c/page.xhtml", PAGE)

    def toy(self, fault, *args, spelling="", expect=1):
        return self.corpus(
            "c", TOY, "--shrink-steps=0", "--jobs=1", *args, env={"FAULT": fault, "SPELLING": spelling}, expect=expect
        )

    def test_a_sound_converter_passes(self):
        summary, _ = self.toy("", expect=0)
        self.assertGreater(summary["edits_tried"], 8)
        self.assertIn("r1-preserving", summary["rules_not_run"])

    def test_metrics_match_values_worked_out_on_paper(self):
        for fault, scores, signature in [
            ("lose-text", [(2, 20), (0, 2), (0, 2), (0, 2)], "low M1"),
            ("lose-block", [(10, 20), (1, 2), (1, 2), (0, 1)], "low M1 M2 M3"),
            ("move-id", [(0, 20), (0, 2), (2, 2), (0, 2)], "low M3"),
            ("add-block", [(0, 20), (1, 2), (0, 2), (1, 3)], "low M2 M4"),
        ]:
            with self.subTest(fault):
                summary, findings = self.toy(fault, "--only=r3-preserving,r3-normalising")
                self.assertEqual([(summary[m]["lost"], summary[m]["total"]) for m in ("m1", "m2", "m3", "m4")], scores)
                self.assertEqual(
                    [(one["rule"], one["signature"]) for one in findings[:2]],
                    [("r3-normalising", signature), ("r3-preserving", "other bytes")],
                )
                over_corpus = [one["signature"].split()[1] for one in findings[2:]]
                self.assertEqual(over_corpus, signature.split()[1:])

    def test_the_corpus_floor_is_above_a_pages_own(self):
        self.write("c/page.xhtml", f"<p>{'x' * 97}hij</p>")
        _, findings = self.toy("lose-text", "--only=r3-normalising")
        self.assertEqual(
            [one["detail"] for one in findings], ["over the corpus, M1 text is 0.9800 (2 lost of 100), below 0.995"]
        )

    def test_r4_sees_what_r3_cannot_in_any_spelling(self):
        for spelling in ("", "K-L-M"):
            self.assertGreater(self.toy("", "--only=r4-preserving", spelling=spelling, expect=0)[0]["edits_tried"], 8)
            for fault in ("ignore-edits", "by-position", "double-id"):
                with self.subTest(fault=fault, spelling=spelling):
                    _, findings = self.toy(fault, "--only=R3,r4-preserving", spelling=spelling)
                    self.assertEqual([one["rule"] for one in findings], ["r4-preserving"])

    def test_copying_from_the_base_does_not_pass_r3(self):
        self.write("c/page.xhtml", "<p>a</p><pre>make all</pre>")
        self.write(
            "base.py", "def storage_to_markdown(s): return 'a'\ndef markdown_to_storage(m, base): return base or ''\n"
        )
        self.write("code.py", CODE_FROM_BASE)
        for codec in ("base.py", "code.py"):
            self.assertEqual(self.failing("c", f"--codec={codec}", "--only=R3"), [("r3-no-base", "c/page.xhtml")])
            self.assertEqual(self.failing("c", f"--codec={codec}", "--only=r4-preserving")[0][0], "r4-preserving")

    def test_a_copy_of_the_page_in_the_markdown_does_not_pass_r4(self):
        self.write("stash.py", STASH)
        _, findings = self.corpus("c", "--codec=stash.py", "--only=R3,r4-preserving", expect=1)
        self.assertEqual([one["signature"] for one in findings], ["change: the edit is lost"])

    def test_a_new_page_must_be_well_formed_and_whole(self):
        for fault, signature in [("html", "is not well-formed"), ("lose-text", "says something else")]:
            _, findings = self.toy(fault, "--only=r4-publish")
            self.assertEqual([one["signature"] for one in findings], [f"the new page {signature}"])

    def test_a_throw_is_a_finding_for_its_page(self):
        self.write("c/other.xhtml", "<p>a</p>")
        summary, findings = self.toy("throw")
        self.assertEqual([(one["rule"], one["identity"]) for one in findings], [("corpus-throws", "c/page.xhtml")])
        self.assertEqual(summary["cases"], 2)

    def test_r2_sees_damage_in_the_first_cycle(self):
        self.write("m/a.md", "a*b\n")
        self.write(
            "lossy.py", "def parse(s): return {'text': s}\ndef serialize(d): return d['text'].replace('*', '')\n"
        )
        self.assertEqual(self.failing("m", "--codec=lossy.py"), [("r2-normalising", "m/a.md")])

    def test_two_converters_are_compared_by_diff(self):
        self.corpus("c", "--out=own")
        self.toy("lose-text", "--out=toy")
        self.assertIn("c/page.xhtml", self.markproof("diff", "own", "toy", expect=1).stdout)

    def test_a_diff_page_shows_text_as_text_and_goes_when_mended(self):
        self.write("c/<script>.xhtml", "<p><script>alert(1)</script>hij</p>")
        self.toy("lose-text", "--only=R3", "--out=run")
        diffs = sorted((self.dir / "run/ir-diffs").iterdir())
        self.assertEqual([path.name for path in diffs], ["c___script_.xhtml.html", "c__page.xhtml.html"])
        self.assertIn('<td class="gone">&lt;p&gt;&lt;script&gt;alert(1)&lt;/script&gt;hij', diffs[0].read_text())
        for page in (self.dir / "run").rglob("*.html"):
            self.assertNotIn("<script", page.read_text())
        self.assertIn("markproof corpus --job=corpus c --only=R3", (self.dir / "run/report.html").read_text())
        mine = self.write("run/ir-diffs/notes.html", "mine")
        self.corpus("c", "--out=run")
        self.assertEqual(list((self.dir / "run/ir-diffs").iterdir()), [mine])


class Folders(CorpusCase):
    def test_unreadable_files_are_findings_and_the_rest_is_checked(self):
        self.write("c/deep/er/GOOD.XHTML", "\ufeff<p>a</p>\r\n")
        self.write("c/_snapshots/1/storage.xhtml", PAGE)
        self.write("c/_snapshots/1/export_view.html", "<br>")
        self.write("c/bad.xhtml", "<p>a</p>\n<p>b")
        self.write("c/latin.md", b"caf\xe9")
        summary, findings = self.corpus("c", "--out=run", expect=1)
        self.assertEqual(
            [(one["rule"], one["identity"]) for one in findings],
            [("corpus-read", f"c/{name}") for name in ("bad.xhtml", "latin.md")],
        )
        self.assertIn("line 2", findings[0]["detail"])
        self.assertEqual(summary["cases"], 4)

    def test_a_linked_folder_is_checked_and_a_dead_link_is_named(self):
        self.write("real/bad.xhtml", "<p>")
        self.write("c/a.md", "a\n")
        (self.dir / "c/linked").symlink_to("../real")
        self.assertEqual(self.failing("c"), [("corpus-read", "c/linked/bad.xhtml")])
        (self.dir / "c/gone.xhtml").symlink_to("nowhere")
        self.assertIn("gone.xhtml", self.markproof("corpus", "c", expect=2).stderr)

    def test_xml_pages_are_checked_and_other_archives_are_named(self):
        self.write("c/README.md", "# Export\n")
        self.write("c/page.xml", "<p>unclosed")
        self.write("c/photos.zip", "")
        self.assertEqual(self.failing("c"), [("corpus-read", "c/page.xml")])
        self.assertIn("c/photos.zip is no space export", self.markproof("corpus", "c", "--list").stderr)

    def test_bad_usage(self):
        self.write("empty/notes.txt", "a")
        for args, words in [
            (["empty"], "holds no page"),
            (["missing"], "no such file"),
            (["--only=R5"], "--only"),
            (["--job=gate"], "no part of kind"),
            (["--codec=cmark-gfm", "--only=R3"], "no rule can run"),
        ]:
            self.assertIn(words, self.markproof("corpus", *args, expect=2).stderr)

    def test_a_fallback_fails_only_in_a_folder_with_marks(self):
        self.write("c/raw.xhtml", RAW)
        self.write("c/raw.md", "<form>\n")
        self.assertEqual(self.corpus("c")[0]["fallback_events"], 2)
        self.write("c/raw.md", "\ufeff---\r\ntest_corpus:\r\n  fallback: true\r\n---\r\n<form>\r\n")
        self.assertEqual(self.failing("c"), [("corpus-fallback", "c/raw.xhtml")])
        self.write("c/raw.yaml", "# fallback: true\nno-fallback: true\n")
        self.assertIn("line 2: <x-chart>", self.corpus("c", expect=1)[1][0]["detail"])
        self.write("c/raw.yaml", "fallback: true")
        self.write("export/raw.xhtml", RAW)
        self.corpus("c", "export")

    def test_the_benchmark_is_held_to_the_jobs_ceilings(self):
        self.write("c/page.xhtml", PAGE)
        job = 'version = 1\n[[parts]]\nkind = "corpus"\npaths = ["c"]\ntotal_ms = {0}\nmedian_ms = {0}\np95_ms = {0}\n'
        self.write("job.toml", job.format(1e6))
        self.corpus("--job=job.toml", "--bench", "--out=run")
        figures = self.read_json("run/ir-benchmarks.json")
        self.assertEqual((figures["passed"], figures["fixtures"][0]["bytes"]), (True, len(PAGE)))
        self.assertGreater(figures["json_ratio"], 1)
        self.write("job.toml", job.format(1e-6))
        self.assertEqual(
            self.failing("--job=job.toml", "--bench"),
            [("corpus-benchmark", f"(corpus) {name}_ms") for name in ("total", "median", "p95")],
        )

    def test_a_baseline_holds_findings_of_pages_and_of_the_corpus(self):
        self.write("c/bad.xhtml", "<p>")
        self.corpus("c", "--coverage", "--baseline=known.jsonl", "--init")
        self.assertGreater(self.corpus("c", "--coverage", "--baseline=known.jsonl")[0]["findings"], 100)

    def test_shards_of_files_on_disk_merge_to_the_whole_run(self):
        shutil.copytree(ROOT / "corpus/storage/text", self.dir / "c")
        self.write(
            "job.toml",
            "version = 1\n[rules]\ncorpus-coverage = true\n"
            '[[parts]]\nkind = "corpus"\npaths = ["c"]\ncarry_mib = 0\nedits = 2\n',
        )
        self.markproof("check", "job.toml", "--out=whole", expect=1)
        for shard in (1, 2):
            summary, _ = self.corpus("--job=job.toml", f"--shard={shard}/2", f"--out=s{shard}")
            self.assertIn("corpus-coverage", summary["rules_not_run"])
        for shard in (1, 2):
            self.markproof("check", "job.toml", f"--shard={shard}/2", f"--out=s{shard}")
        self.markproof("merge", "s1", "s2", "--out=merged", expect=1)
        for name in ("findings.jsonl", "ir-coverage.json", "ir-roundtrip.html"):
            self.assertEqual((self.dir / "merged" / name).read_text(), (self.dir / "whole" / name).read_text())
        self.assertNotIn(b"Measure first", (self.dir / "whole/run.db").read_bytes())

    def test_a_file_that_changed_on_disk_is_not_checked_in_its_place(self):
        self.write("c/bad.xhtml", "<p>")
        self.write("job.toml", 'version = 1\n[[parts]]\nkind = "corpus"\npaths = ["c"]\ncarry_mib = 0\n')
        self.corpus("--job=job.toml", "--out=run", expect=1)
        self.write("c/bad.xhtml", "<p/>")
        self.assertIn("has changed since the run began", self.markproof("rerun", "run", expect=2).stderr)


if __name__ == "__main__":
    main()
