"""markproof corpus on a space as Confluence exports it in XML."""

import json
import zipfile

from harness import Case, main

CODE = '<ac:structured-macro ac:name="code"><ac:plain-text-body><![CDATA[a[b[1]] </object>]]></ac:plain-text-body>'
CODE += "</ac:structured-macro>"
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<hibernate-generic datetime="2026-01-02 03:04:05">\n'


def text(name, value):
    return f'<property name="{name}"><![CDATA[{value.replace("]]", "]] ")}]]></property>\n'


def link(name, kind, number):
    return f'<property name="{name}" class="{kind}" package="p"><id name="id">{number}</id></property>\n'


def entity(kind, number, *properties):
    return f'<object class="{kind}" package="p">\n<id name="id">{number}</id>\n{"".join(properties)}</object>\n'


def page(number, title, body, *more, kind="Page", status="current", body_type=2):
    """The body comes first, as it may in an export."""
    content = [text("body", body), link("content", kind, number), f'<property name="bodyType">{body_type}</property>']
    element = f'<element class="BodyContent" package="p"><id name="id">{number}0</id></element>'
    bodies = f'<collection name="bodyContents" class="java.util.Collection">{element}</collection>'
    own = [text("title", title), bodies, text("contentStatus", status), link("space", "Space", 1), *more]
    return entity("BodyContent", f"{number}0", *content) + entity(kind, number, *own)


def export(*entities):
    return HEAD + "".join(entities) + entity("Space", 1, text("key", "OPS")) + "</hibernate-generic>\n"


SPACE = export(
    page(12, "On call: 24/7", CODE, link("parent", "Page", 11)),
    page(11, "Home", "<p>zwölf</p>\r\n"),
    page(13, "Home", "<p>old", link("originalVersion", "Page", 11)),
    page(14, "Draft", "<p>draft", status="draft"),
    page(15, "Trash", "<p>deleted", status="deleted"),
    page(16, "News", "<p>blog", kind="BlogPost"),
    page(17, "../../up", "<p>up</p>", link("parent", "Page", 12)),
    page(18, "HOME", "<p>twin</p>"),
    page(19, "Circle", "", link("parent", "Page", 19)),
    page(20, "Remark", "<p>comment", kind="Comment"),
)
PAGES = {
    "Circle": "",
    "HOME (18)": "<p>twin</p>",
    "Home": "<p>zwölf</p>\r\n",
    "Home/On call_ 24_7": CODE,
    "Home/On call_ 24_7/_._.._up": "<p>up</p>",
}


class SpaceExport(Case):
    def zipped(self, name, files):
        with zipfile.ZipFile(self.dir / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for inner, content in files.items():
                archive.writestr(inner, content)

    def test_current_pages_are_found_under_their_titles(self):
        self.zipped("ops.zip", {"exportDescriptor.properties": "spaceKey=OPS", "entities.xml": SPACE})
        self.write("unpacked/entities.xml", "\ufeff" + SPACE)
        for given, name in [("ops.zip", "ops.zip"), ("unpacked", "unpacked/entities.xml")]:
            done = self.markproof("corpus", given, "--list")
            self.assertEqual(done.stdout.splitlines(), [f"{name}/{path}.xhtml" for path in PAGES])
            self.assertIn("5 current pages; left out: 1 blog post, 1 deleted page, 1 draft, 1 old version", done.stderr)

    def test_the_codec_gets_each_pages_bytes_whether_or_not_they_travel(self):
        self.zipped("ops.zip", {"OPS/entities.xml": SPACE})
        self.write(
            "c.py",
            f"def storage_to_markdown(s):\n    assert s in {list(PAGES.values())!r}, s\n    return 'a'\n"
            "def markdown_to_storage(m, base): return base\n",
        )
        for carry in (0, 4):
            self.write(
                "job.toml", f'version = 1\n[[parts]]\nkind = "corpus"\npaths = ["ops.zip"]\ncarry_mib = {carry}\n'
            )
            done = self.markproof("corpus", "--job=job.toml", "--codec=c.py", "--only=r3-preserving", "--jobs=1")
            self.assertEqual(json.loads(done.stdout)["pages"], 5)

    def test_a_page_that_cannot_be_read_is_a_finding(self):
        self.write("e.xml", export(page(1, "Wiki", "h1. a", body_type=0), page(2, "Bad", "<p>"), page(3, "Good", "a")))
        _, *findings = map(json.loads, self.markproof("corpus", "e.xml", expect=1).stdout.splitlines())
        self.assertEqual([one["identity"] for one in findings], ["e.xml/Bad.xhtml", "e.xml/Wiki.xhtml"])
        self.assertIn("wiki markup", findings[1]["detail"])

    def test_a_damaged_export_is_refused_with_the_cause(self):
        self.zipped("html.zip", {"index.html": ""})
        self.zipped("whole.zip", {"entities.xml": SPACE})
        self.write("cut.zip", (self.dir / "whole.zip").read_bytes()[:-30])
        self.write("cut.xml", SPACE[: SPACE.index("Draft")])
        self.write("tags.xml", SPACE.replace("</collection>", "</c>"))
        self.write("none.xml", export(page(1, "Draft", "", status="draft")))
        self.write("entities.xml", "")
        for name, words in [
            ("entities.xml", "cut short, at line 1"),
            ("html.zip", "has no entities.xml"),
            ("cut.zip", "cannot read the space export cut.zip"),
            ("cut.xml", "cut short, at line"),
            ("tags.xml", "line 11 of entities.xml"),
            ("none.xml", "0 current pages; left out: 1 draft"),
        ]:
            self.assertIn(words, self.markproof("corpus", name, expect=2).stderr)


if __name__ == "__main__":
    main()
