"""markproof convert: formats, modes, bases, folders, bad input and limits."""

import json

from harness import Case, main

PAGE = (
    '<h1 local-id="h">Title</h1>\n'
    "<p local-id='p'>a&nbsp;<b>b</b> and "
    '<ac:inline-comment-marker ac:ref="r">c</ac:inline-comment-marker></p>'
)
EXPORT = "# Title\n\na\u00a0**b** and c\n"


class Converting(Case):
    def convert(self, source, formats, *flags, expect=0):
        start, end = formats.split()
        return self.markproof("convert", f"--from={start}", f"--to={end}", *flags, "-", stdin=source, expect=expect)

    def push(self, markdown, *flags):
        return self.convert(markdown, "markdown storage", *flags).stdout


class Formats(Converting):
    def test_export_and_unchanged_push(self):
        self.assertEqual(self.convert(PAGE, "storage markdown").stdout, EXPORT)
        base = self.write("page.xhtml", PAGE)
        for saved in (EXPORT, "\ufeff" + EXPORT.replace("\n", "\r\n"), EXPORT.strip(), EXPORT.replace(" and", "\nand")):
            done = self.convert(saved, "markdown storage", f"--base={base}")
            self.assertEqual((done.stdout, done.stderr), (PAGE, "standard input: unchanged\n"))

    def test_an_edit_that_removes_an_anchor_is_told(self):
        done = self.convert(EXPORT.replace(" and c", ""), "markdown storage", "--base", self.write("p.xhtml", PAGE))
        self.assertEqual(done.stdout, PAGE.split(" and")[0] + "</p>")
        self.assertIn('comment-removed: the edit removes the anchor of the inline comment r, on "c"', done.stderr)
        self.assertNotIn("unchanged", done.stderr)

    def test_modes_of_storage(self):
        saved = '\ufeff<?xml version="1.0"?>\r\n' + PAGE.replace("\n", "\r\n")
        self.assertEqual(self.convert(saved, "storage storage", "--mode=preserving").stdout, saved)
        self.assertEqual(self.convert(saved, "storage markdown").stdout, EXPORT)
        canonical = PAGE.replace("\n", "").replace("'", '"').replace("&nbsp;", "\u00a0").replace("b>", "strong>")
        self.assertEqual(self.convert(saved, "storage storage").stdout, canonical)

    def test_modes_of_markdown(self):
        source = "Title\n===\n* __a__"
        self.assertEqual(self.convert(source, "markdown markdown").stdout, "# Title\n\n- **a**\n")
        self.assertEqual(self.convert(source, "markdown markdown", "--mode=preserving").stdout, source)

    def test_through_json(self):
        for source, name in ((PAGE, "storage"), ("Title\n===\n* __a__", "markdown")):
            document = self.convert(source, f"{name} json", "--mode=preserving").stdout
            self.assertEqual(json.loads(document)["children"][0]["type"], "heading")
            self.assertEqual(self.convert(document, f"json {name}", "--mode=preserving").stdout, source)

    def test_a_result_that_does_not_read_back_is_not_written(self):
        document = self.convert("<p>a</p>", "storage json", "--mode=preserving").stdout
        out = self.write("out.xhtml", "old")
        forged = document.replace('"<p>"', '"<p>b"')
        done = self.convert(forged, "json storage", "--mode=preserving", f"--out={out}", expect=1)
        self.assertRegex(done.stderr, r"nothing is written.*children\[0\]")
        self.assertEqual((done.stdout, out.read_text()), ("", "old"))

    def test_an_emoji_that_touches_a_word_is_a_macro(self):
        emoji = '<ac:emoticon ac:name="blue-star" ac:emoji-shortname=":+1:" />'
        macro = '{{confluence:emoticon name="blue-star" emoji-shortname=":+1:"}}'
        self.assertEqual(self.convert(f"<p>{emoji} a{emoji}</p>", "storage markdown").stdout, f":+1: a{macro}\n")

    def test_unknown_content_is_kept_with_an_event(self):
        done = self.convert('<p>a</p>\n<odd local-id="1">b</odd>', "storage markdown")
        self.assertEqual(done.stdout, "a\n\n```confluence-xml\n<odd>b</odd>\n```\n")
        self.assertEqual(done.stderr, "standard input:2: raw-block: <odd> is kept as raw XML\n")


class Pushing(Converting):
    def test_each_lowering_raises_an_event_with_its_line(self):
        source = "---\nt: x\n---\n\n[a][b] c[^n]\n\n$x$\n\n[b]: /u\n\n[^n]: note\n"
        done = self.convert(source, "markdown storage")
        events = [line.split(": ")[:2] for line in done.stderr.replace("standard input:", "").splitlines()]
        self.assertEqual(events, [["1", "front-matter"], ["7", "math"], ["9", "definition"], ["11", "footnote"]])
        for part in ('<a href="/u">a</a>', "<code>x</code>", 'ac:anchor="footnote-n"', "<sup>n</sup> note"):
            self.assertIn(part, done.stdout)

    def test_html_becomes_xhtml(self):
        self.assertEqual(
            self.push("<UL class=x><li>a<br><li>b & c</UL>\n\nList<String> x"),
            '<ul class="x"><li><p>a<br /></p></li><li><p>b &amp; c</p></li></ul><p>List&lt;String&gt; x</p>',
        )

    def test_details_become_an_expand_macro(self):
        pushed = self.push("<details>\n<summary>a</summary>\n\nb\n\n</details>")
        exported = self.convert(pushed, "storage markdown").stdout
        self.assertEqual(exported, ':::confluence-macro {name="expand" title="a"}\nb\n\n:::\n')

    def test_the_spellings_of_mdd_are_read(self):
        for theirs, ours in (
            ("[t](confluence-page:K/My+Page#s)", "[t](confluence-page:My%20Page;anchor=s;space-key=K)"),
            ("[t](confluence-page:P;version-at-save=3)", "[t](confluence-page:P)"),
            ("[t](confluence-anchor:s;anchor=s)", "[t](confluence-anchor:s)"),
            (
                '![A](confluence-attachment:a.png;alt=A;width=40 "width=40")',
                "![A](confluence-attachment:a.png;width=40)",
            ),
            ("![](confluence-image-url:https%3A//example.com/a.png)", "![](https://example.com/a.png)"),
            ("a {{confluence-raw:PHN1cD4yPC9zdXA+}}", "a <sup>2</sup>"),
            ('a `<ac:emoticon ac:name="tick"/>`{=confluence}', 'a {{confluence:emoticon name="tick"}}'),
            ("> [!TIP]\n> x", ":::callout-tip\nx\n\n:::"),
            ("```confluence-xml\n<table><tr><th>a</th></tr></table>\n```", "| a |\n| --- |"),
            (':::confluence-macro {name="noformat"}\na\nb\n:::', "```noformat\na\nb\n```"),
        ):
            self.assertEqual(self.convert(self.push(theirs), "storage markdown").stdout, ours + "\n")


class Folders(Case):
    def test_export_edit_and_push(self):
        for name in ("a.v1.xhtml", "deep/b.XHTML"):
            self.write(f"pages/{name}", PAGE)
        self.markproof("convert", "--from=storage", "--to=markdown", "pages", "--out=md")
        self.write("md/a.v1.md", (self.dir / "md/a.v1.md").read_text().replace("Title", "Other"))
        self.write("md/new.md", "n")
        done = self.markproof("convert", "--from=markdown", "--to=storage", "md", "--base=pages", "--out=next")
        self.assertEqual((self.dir / "next/a.v1.xhtml").read_text(), PAGE.replace("Title", "Other"))
        self.assertEqual((self.dir / "next/deep/b.xhtml").read_text(), PAGE)
        self.assertEqual(
            [line for line in done.stderr.splitlines() if "unchanged" in line], ["md/deep/b.md: unchanged"]
        )
        self.assertIn("md/new.md: no base page", done.stderr)

    def test_a_bad_file_does_not_stop_the_others(self):
        self.write("pages/a.xhtml", "<p>")
        self.write("pages/b.xhtml", "<p>b</p>")
        done = self.markproof("convert", "--from=storage", "--to=markdown", "pages", "--out=md", expect=2)
        self.assertIn("pages/a.xhtml: line 1", done.stderr)
        self.assertEqual([path.name for path in (self.dir / "md").iterdir()], ["b.md"])

    def test_bad_usage(self):
        self.write("md/a.md", "a")
        self.write("md/a.markdown", "b")
        for flags, cause in (
            (["--to=json", "md"], "--out=DIR"),
            (["--to=json", "md", "--out=o"], "would both be written"),
            (["--to=json", "md/a.md", "--base=x"], "--base needs --to=storage"),
            (["--to=storage", "md/a.md", "--base=x"], "cannot read x"),
            (
                ["--to=storage", "md/a.md", "--base", self.write("bad.xhtml", "<p")],
                "bad.xhtml: in the base page, line 1",
            ),
        ):
            self.assertIn(cause, self.markproof("convert", "--from=markdown", *flags, expect=2).stderr)


class BadInput(Converting):
    def test_ill_formed_xml_is_refused_with_its_place(self):
        for source, column, cause in (
            (b"<p>a</b>", 7, "</b> does not close"),
            (b"<p>a", 5, "not closed"),
            (b"<p a=1/>", 6, "ill-formed"),
            (b'<p a="1" a="2"/>', 10, "given twice"),
            (b"<p>a & b</p>", 6, "&amp;"),
            (b"<p>&nope;</p>", 4, "unknown entity"),
            (b'<p a="<"/>', 7, "&lt;"),
            (b"<p>]]></p>", 4, "]]>"),
            (b"<!-- a -- b -->", 8, "-- inside"),
            (b"<p>\x01</p>", 4, "U+0001"),
            (b"<p/>\x00<p/>", 5, "U+0000"),
            (b"<p>\xff</p>", 4, "UTF-8"),
            (b"<p>&#xD800;</p>", 4, "not a character"),
            (b"a<", 2, ""),
            (b'<?xml version="1.0"?>', 1, "declaration"),
        ):
            done = self.convert(b"<hr/>\n" + source, "storage markdown", expect=2)
            self.assertIn(f"line 2, column {column}: ", done.stderr, source)
            self.assertIn(cause, done.stderr)

    def test_no_entity_is_ever_declared_or_loaded(self):
        secret = self.write("secret.txt", "hush")
        bomb = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(20))
        for declarations in (f'<!ENTITY e20 SYSTEM "file://{secret}">', f'<!ENTITY e0 "x">{bomb}'):
            done = self.convert(f"<!DOCTYPE p [{declarations}]><p>&e20;</p>", "storage markdown", expect=2)
            self.assertIn("line 1, column 1: a DOCTYPE", done.stderr)

    def test_nesting_has_a_limit(self):
        for tag in ("div", "blockquote", "strong"):
            deep = f"<{tag}>" * 100_000 + "a" + f"</{tag}>" * 100_000
            self.assertIn("limit of 390", self.convert(deep, "storage markdown", expect=2).stderr)
            page = f"<{tag}>" * 150 + "a" + f"</{tag}>" * 150
            base = self.write("deep.xhtml", page)
            self.assertEqual(self.push(self.convert(page, "storage markdown").stdout, f"--base={base}"), page)

    def test_markdown_that_storage_cannot_hold(self):
        for source, message in (
            ("a\n\nb\nc\x07", "line 4, column 2: storage cannot hold the character U+0007"),
            (">" * 392 + " a", "limit of 390"),
            ("a\n\nb&#1;", "line 3: storage cannot hold the character U+0001"),
            ("a\n\n```confluence-xml\n<p>\n```", "line 3: in the confluence-xml block"),
        ):
            self.assertIn(message, self.convert(source, "markdown storage", expect=2).stderr)


if __name__ == "__main__":
    main()
