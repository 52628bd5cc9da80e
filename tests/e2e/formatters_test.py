"""Exports survive prettier and markdownlint, and a plain GFM renderer shows all their text and none of our syntax."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import ROOT, SHARED_DATA, Case, main, needs_shared_data

TOOLS = os.pathsep.join((str(ROOT / "node_modules/.bin"), os.environ["PATH"]))
FORMATTERS = (
    ("prettier", "--no-config", "--log-level=error", "--write", "."),
    ("prettier", "--no-config", "--log-level=error", "--prose-wrap=always", "--write", "."),
    ("markdownlint", "--quiet", "--fix", "."),
)
# Elements whose text is data, and no prose that a formatter may wrap.
DATA = {"parameter", "plain-text-body", "adf-attribute", "task-id", "task-uuid", "task-status", "pre"}


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool, path=TOOLS)]
    return unittest.skipIf(missing, f"not installed: {', '.join(missing)}")


def tree_of(storage):
    def decode(entity):
        return html.escape(html.unescape(entity[0])) if entity[0].startswith("&") else entity[0]

    body = re.sub(r"<!\[CDATA\[.*?\]\]>|&\w+;", decode, re.sub(r"^<\?xml.*?\?>", "", storage), flags=re.DOTALL)
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    prefixes = "".join(f' xmlns:{prefix}="{prefix}"' for prefix in {"ac", "ri", *re.findall(r"<(\w+):", body)})
    return ElementTree.fromstring(f"<page{prefixes}>{body}</page>", parser)


def name_of(element):
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "!"


def facts_of(element):
    """Each element with its attributes, each comment, all data exactly, and all other text but for its spaces."""
    name = name_of(element)
    if name == "adf-fallback":
        return
    yield name, sorted(element.attrib.items())
    if name in DATA or name == "!":
        yield "".join(element.itertext()) if name != "!" else element.text
        return
    yield "".join((element.text or "").split())
    for child in element:
        yield from facts_of(child)
        yield "".join((child.tail or "").split())


def visible_texts(element):
    name = name_of(element)
    is_title = name == "parameter" and element.get("{ac}name") == "title"
    if name in ("!", "adf-fallback") or (name in DATA - {"plain-text-body", "pre"} and not is_title):
        return
    yield element.text or ""
    for child in element:
        yield from visible_texts(child)
        yield child.tail or ""


class Rendered(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.text, self.empty_links, self.link_start = "", 0, None
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        if tag == "a" and "href" in dict(attrs):
            self.link_start = len(self.text)
        if tag == "img":
            self.link_start = None

    def handle_endtag(self, tag):
        if tag == "a":
            self.empty_links += self.link_start == len(self.text)

    def handle_data(self, data):
        self.text += data


class Exports(Case):
    def export(self, folder):
        pages = {
            "-".join(p.relative_to(folder).with_suffix("").parts): p.read_bytes().decode()
            for p in folder.rglob("*.xhtml")
        }
        for listed in folder.glob("*.json"):
            pages |= json.loads(listed.read_text())
        for name, page in pages.items():
            self.write(f"pages/{name}.xhtml", page)
        self.markproof("convert", "--from=storage", "--to=markdown", "pages", "--out=exported")
        return pages

    def check_formatters(self, folder):
        pages = self.export(folder)
        for number, (tool, *flags) in enumerate(FORMATTERS):
            docs = shutil.copytree(self.dir / "exported", self.dir / f"docs{number}")
            # markdownlint exits 1 for what it cannot fix.
            done = subprocess.run([shutil.which(tool, path=TOOLS), *flags], cwd=docs, check=False)
            self.assertLessEqual(done.returncode, 1 if tool == "markdownlint" else 0)
            self.assertTrue(
                any(p.read_bytes() != (docs / p.name).read_bytes() for p in (self.dir / "exported").iterdir())
            )
            self.markproof("convert", "--from=markdown", "--to=storage", docs, "--base=pages", f"--out=pushed{number}")
            for name, page in pages.items():
                with self.subTest(tool=tool, flags=flags, page=name):
                    pushed = (self.dir / f"pushed{number}/{name}.xhtml").read_bytes().decode()
                    if pushed != page:
                        self.assertEqual(list(facts_of(tree_of(pushed))), list(facts_of(tree_of(page))))

    def check_rendering(self, folder):
        for name, page in self.export(folder).items():
            command = ["cmark-gfm", "--unsafe", self.dir / f"exported/{name}.md"]
            for extension in ("table", "strikethrough", "autolink", "tasklist", "tagfilter"):
                command += ["--extension", extension]
            shown = Rendered(subprocess.run(command, capture_output=True, check=True).stdout.decode())
            text, own = "".join(shown.text.split()), ["".join(part.split()) for part in visible_texts(tree_of(page))]
            with self.subTest(page=name):
                self.assertEqual([part for part in own if part not in text], [])
                self.assertEqual(shown.empty_links, 0)
                for syntax in (":::", "{{confluence", "confluence-page:", "data-confluence", "markproof:", "prettier-"):
                    self.assertEqual(text.count(syntax), "".join(own).count(syntax), syntax)

    @needs("prettier", "markdownlint")
    def test_formatters_change_nothing_on_our_pages(self):
        self.check_formatters(ROOT / "corpus")

    @needs_shared_data
    @needs("prettier", "markdownlint")
    def test_formatters_change_nothing_on_real_pages(self):
        self.check_formatters(SHARED_DATA / "confluence")

    @needs("cmark-gfm")
    def test_our_pages_are_shown(self):
        self.check_rendering(ROOT / "corpus")

    @needs_shared_data
    @needs("cmark-gfm")
    def test_real_pages_are_shown(self):
        self.check_rendering(SHARED_DATA / "confluence")


if __name__ == "__main__":
    main()
