"""The storage job: its spaces reach the faults that converters are known for, and the built-in codec passes."""

import json
from pathlib import Path

from harness import SHARED_DATA, Case, main, needs_shared_data

# For each reported fault, by the start of its input: a case that holds its construct.
REACHED = {
    "- a\n    a": "- a\n    a",
    "---": "---",
    "<details>": "<details>\n<summary>a</summary>\n\na\n\n</details>",
    '<ac:structured-macro ac:name="toc"/>': '<ac:structured-macro ac:name="toc"/><p local-id="p1">a</p>',
    "<p><ac:link><ri:user": '<p local-id="p1"><ac:link><ri:user ri:account-id="u1"/></ac:link></p>',
    '<ac:structured-macro ac:name="x"><ac:parameter': '<ac:structured-macro ac:name="x">'
    '<ac:parameter ac:name="p">a</ac:parameter><ac:parameter ac:name="q">2</ac:parameter></ac:structured-macro>',
    "<ac:image>": '<ac:image><ri:attachment ri:filename="a.png"/></ac:image>',
    "<table><tr><td rowspan": '<table><tr><td rowspan="2">a</td><td>b</td></tr><tr><td>c</td></tr></table>',
    '<ac:structured-macro ac:name="x"><ac:rich': '<ac:structured-macro ac:name="x" ac:schema-version="1" '
    'ac:macro-id="m1"><ac:rich-text-body><ac:structured-macro ac:name="toc"/></ac:rich-text-body>'
    "</ac:structured-macro>",
}


class StorageJob(Case):
    def test_the_built_in_codec_passes_in_both_modes(self):
        self.write("job.toml", 'version = 1\n[[parts]]\nkind = "storage"\n[[parts]]\nkind = "publish"\n')
        summary = json.loads(self.markproof("check", "job.toml", "--size=5").stdout)
        self.assertEqual(summary["rules_not_run"], {})
        self.assertGreater(summary["storage_pages"], 1000)
        self.assertGreater(summary["published"], 100)
        self.assertEqual(summary["edits_tried"], summary["edits"])

    def test_cases_are_distinct_and_reach_the_known_faults(self):
        cases = [
            json.loads(line)
            for line in self.markproof("check", "storage", "--size=5", "--list").stdout.split("\n")[:-1]
        ]
        self.assertEqual(len(cases), len(set(cases)))
        self.assertEqual(set(REACHED.values()) - set(cases), set())

    @needs_shared_data
    def test_every_reported_fault_has_such_a_case(self):
        faults = json.loads((SHARED_DATA / "field-faults.json").read_text())
        inputs = [one["input"] for one in faults if one["kind"] == "confluence"]
        self.assertEqual([text for text in inputs if not text.startswith(tuple(REACHED))], [])
        self.assertEqual(len(inputs), len(REACHED))

    def test_a_converter_that_knows_only_paragraphs_fails(self):
        codec = Path(__file__).with_name("toy_converter.py")
        done = self.markproof("check", "storage", "--size=3", f"--codec={codec}", "--shrink-steps=50", expect=1)
        failed = {(one["rule"], one["source"]) for one in map(json.loads, done.stdout.splitlines()[1:])}
        self.assertIn(("r3-preserving", '<ac:structured-macro ac:name="toc"/>'), failed)
        self.assertIn(("r4-publish", "---"), failed)
        self.assertNotIn('<p local-id="p1">a</p>', {source for _, source in failed})


if __name__ == "__main__":
    main()
