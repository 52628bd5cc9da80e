"""The CommonMark and GFM examples, with the cmark-gfm program as an outside judge."""

import json
import subprocess

from harness import SHARED_DATA, Case, main, needs_shared_data

JUDGE = ["cmark-gfm", "--unsafe"]
for extension in ("table", "strikethrough", "autolink", "tasklist", "footnotes"):
    JUDGE += ["-e", extension]


def html_of(path):
    return subprocess.run([*JUDGE, path], capture_output=True, check=True).stdout


@needs_shared_data
class SpecExamples(Case):
    def test_the_judge_renders_each_converted_example_as_its_source(self):
        for file in sorted((SHARED_DATA / "markdown").glob("*.json")):
            for example in json.loads(file.read_text()):
                self.write(f"source/{file.stem}-{example['example']}.md", example["markdown"])
        sources = sorted((self.dir / "source").iterdir())
        self.assertEqual(len(sources), 1353)
        # convert reads each result back, so its success is the round trip.
        self.markproof("convert", "--from=markdown", "--to=json", "source", "--out=json")
        self.markproof("convert", "--from=json", "--to=markdown", "json", "--out=written")
        differing = [path.name for path in sources if html_of(path) != html_of(self.dir / "written" / path.name)]
        # The one difference is a spelling: the source has <br>, and markproof writes <br/>.
        self.assertEqual(differing, ["gfm-extensions-12.md"])
        self.assertEqual(
            html_of(self.dir / "source" / differing[0]).replace(b"<br>", b"<br/>"),
            html_of(self.dir / "written" / differing[0]),
        )


if __name__ == "__main__":
    main()
