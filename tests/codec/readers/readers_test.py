"""What markproof writes means the same to other parsers. `./dev test-readers` installs them and runs this."""

import json
import re
import subprocess
import unicodedata
from pathlib import Path

from harness import SHARED_DATA, Case, main, needs_shared_data

READERS = ("commonmark.js", "markdown-it", "micromark")
# What only the dialect reads, as it shows in a document's JSON.
DIALECT = re.compile(
    r'"type":"(frontMatter|table|strikethrough|math|mathBlock|emoji|macro|container|footnoteDefinition)"'
    r'|"name":"callout"|"checked":'
)


def render(reader, sources):
    command = ["node", Path(__file__).with_name("render.mjs"), reader]
    pages = json.loads(
        subprocess.run(command, input=json.dumps(sources), capture_output=True, check=True, text=True).stdout
    )
    return [re.sub(r"<br ?/?>\n?", "<br>", page).replace("<!-- -->@", "@") for page in pages]


class Readers(Case):
    def convert(self, inputs, source, target):
        extensions = {"markdown": "md", "json": "json"}
        for index, text in enumerate(inputs):
            self.write(f"{source}-in/{index}.{extensions[source]}", text)
        self.markproof("convert", f"--from={source}", f"--to={target}", f"{source}-in", f"--out={target}-out")
        folder = self.dir / f"{target}-out"
        return [(folder / f"{index}.{extensions[target]}").read_bytes().decode() for index in range(len(inputs))]

    def differing(self, sources):
        """The CommonMark sources that commonmark.js reads in another way once they are converted."""
        documents = self.convert(sources, "markdown", "json")
        written = self.convert(documents, "json", "markdown")
        # A bare URL is the dialect's too, and may be written between angle brackets.
        plain = [
            i
            for i, text in enumerate(sources)
            if not DIALECT.search(documents[i]) and not is_linked(text, documents[i])
        ]
        self.assertGreater(len(plain), len(sources) * 0.6)
        before, after = (render("commonmark.js", [texts[i] for i in plain]) for texts in (sources, written))
        return [sources[i] for i, was, now in zip(plain, before, after, strict=True) if was != now]

    @needs_shared_data
    def test_the_examples_of_the_spec(self):
        examples = json.loads((SHARED_DATA / "markdown/commonmark-0.31.2.json").read_text())
        numbers = {example["markdown"]: example["example"] for example in examples}
        self.assertEqual(len(examples), 652)
        # Here the codec reads as GFM does: an entity with eight digits is U+FFFD, and a symbol is no punctuation.
        self.assertEqual([numbers[source] for source in self.differing(list(numbers))], [28, 354])

    def test_the_wide_space(self):
        listed = map(json.loads, self.markproof("check", "wide", "--size=6", "--list").stdout.split("\n")[:-1])
        # convert refuses a file that holds NUL.
        sources = list(dict.fromkeys(case for case in listed if isinstance(case, str) and "\0" not in case))
        self.assertGreater(len(sources), 20_000)
        # Parsers in JavaScript take U+2028 for whitespace, which the spec does not; we write such a mark as a tag.
        differing = [source for source in self.differing(sources) if not re.search("[*_]\u2028[*_]", source)]
        # commonmark.js trims wide spaces off a paragraph, against the spec, but keeps the entities written for them.
        trimmed = [source for source in differing if re.search(r"[^\S \t\n\r]|\ufeff", source)]
        written = self.convert(trimmed, "markdown", "markdown")
        shown = ([page.strip("\n") for page in render("micromark", texts)] for texts in (trimmed, written))
        self.assertEqual(*shown)
        # The rest is the dialect: beside `*` and `_`, GFM looks through tildes, and `<br/>` is a break.
        rest = [source for source in differing if source not in trimmed and not re.search("~[*_]|[*_]~", source)]
        # And commonmark.js sees only half of a symbol past U+FFFF, so it misses marks that the spec has.
        self.assertEqual(rest, ["_a_🌲", "__a__🌲", "🌲_a_", "🌲__a__", "![<br/>](b)"])

    def test_a_mark_keeps_its_meaning_beside_any_character(self):
        """Every symbol, punctuation mark and space, and a sample of the rest, on each side of each end."""
        characters = [
            chr(code)
            for code in range(1, 0x20000)
            if (kind := unicodedata.category(chr(code))[0]) != "C" and (kind in "PSZ" or code % 97 == 0)
        ] + ["\ufeff"]
        paragraphs = [
            [
                ("strong", f"a{c}"),
                ("text", "b a"),
                ("emphasis", f"{c}b"),
                ("text", f" {c}"),
                ("strong", "(a)"),
                ("text", f"{c} a"),
            ]
            for c in characters
        ]
        document = {"version": 1, "type": "document", "children": [paragraph(parts) for parts in paragraphs]}
        [written] = self.convert([json.dumps(document)], "json", "markdown")
        for reader in READERS:
            pages = render(reader, written.split("\n\n"))
            marks = [re.findall(r"</?(?:em|strong)>", page) for page in pages]
            expected = ["<strong>", "</strong>", "<em>", "</em>", "<strong>", "</strong>"]
            self.assertEqual([c for c, found in zip(characters, marks, strict=True) if found != expected], [], reader)

    def test_all_readers_agree_on_what_is_written_for_known_traps(self):
        traps = {
            "**5 €**net": "<strong>5 €</strong>net",
            "**~~x~~**y": "</strong>y",
            "a <!-- TODO --force --> b": "a <!-- TODO --force --> b",
            "<!doctype html>": "<!doctype html>",
            "<textarea>\n\n_a_\n</textarea>": "\n\n_a_\n",
            "[fig](<u\x01v>)": 'href="u%01v"',
            "a&#11;b": "a\vb",
            "&nbsp;a&nbsp;": "\u00a0a\u00a0",
        }
        written = self.convert(list(traps), "markdown", "markdown")
        for reader in READERS:
            for expected, page in zip(traps.values(), render(reader, written), strict=True):
                self.assertIn(expected, page, reader)


def is_linked(source, document):
    return '"type":"link"' in document and re.search(r"(?<![<(])(https?://|www\.)|\\\+@|(?<!<)\b\w+@\w", source)


def paragraph(parts):
    inlines = [{"type": "text", "text": text} for _, text in parts]
    children = [
        inline if kind == "text" else {"type": kind, "children": [inline]}
        for (kind, _), inline in zip(parts, inlines, strict=True)
    ]
    return {"type": "paragraph", "children": children}


if __name__ == "__main__":
    main()
