"""markproof convert: formats, modes, bases, folders, bad input and limits."""

import json
import os
import re
import subprocess

from harness import MARKPROOF, ROOT, Case, main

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

    def export(self, page):
        """The Markdown without its record."""
        return re.sub(r"^<!-- markproof:1 from=\w{16} -->\n\n?", "", self.convert(page, "storage markdown").stdout)


class Formats(Converting):
    def test_export_and_unchanged_push(self):
        self.assertEqual(self.export(PAGE), EXPORT)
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
        self.assertEqual(self.export(saved), EXPORT)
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

    def test_an_export_may_be_pushed_by_way_of_json(self):
        page = ROOT / "corpus/pages/runbook.xhtml"
        document = self.convert(self.convert(page.read_text(), "storage markdown").stdout, "markdown json").stdout
        self.assertIn(": unchanged", self.convert(document, "json storage", f"--base={page}").stderr)

    def test_a_result_that_does_not_read_back_is_not_written(self):
        document = self.convert("<p>a</p>", "storage json", "--mode=preserving").stdout
        out = self.write("out.xhtml", "old")
        forged = document.replace('"<p>"', '"<p>b"')
        done = self.convert(forged, "json storage", "--mode=preserving", f"--out={out}", expect=1)
        self.assertRegex(done.stderr, r"nothing is written.*children\[0\]")
        self.assertEqual((done.stdout, out.read_text()), ("", "old"))

    def test_unknown_content_is_kept_with_an_event(self):
        done = self.convert('<p>a</p>\n<odd local-id="1">b</odd>', "storage markdown")
        self.assertTrue(done.stdout.endswith("\n\na\n\n```confluence-xml\n<odd>b</odd>\n```\n"))
        self.assertEqual(done.stderr, "standard input:2: raw-block: <odd> is kept as raw XML\n")


class Pushing(Converting):
    def test_each_lowering_raises_an_event_with_its_line(self):
        source = "---\nt: x\n---\n\n[a][b] c[^n]\n\n$x$\n\n[b]: /u\n\n[^n]: note\n"
        done = self.convert(source, "markdown storage")
        events = [line.split(": ")[:2] for line in done.stderr.replace("standard input:", "").splitlines()]
        self.assertEqual(events, [["1", "front-matter"], ["7", "math"], ["9", "definition"], ["11", "footnote"]])
        for part in ('<a href="/u">a</a>', "<code>x</code>", 'ac:anchor="footnote-n"', "<sup>n</sup> note"):
            self.assertIn(part, done.stdout)

    def test_harmless_events_are_counted(self):
        done = self.convert("".join(f"[{n}]: https://e.org/{n}\n" for n in range(40)), "markdown storage")
        self.assertRegex(done.stderr, r"^standard input:1: definition: .* \(and 39 more of this kind\)\n$")

    def test_html_becomes_xhtml(self):
        self.assertEqual(
            self.push("<UL class=x><li>a<br><li>b & c</UL>\n\nList<String> x"),
            '<ul class="x"><li><p>a<br /></p></li><li><p>b &amp; c</p></li></ul><p>List&lt;String&gt; x</p>',
        )

    def test_details_become_an_expand_macro(self):
        pushed = self.push("<details>\n<summary>a</summary>\n\nb\n\n</details>")
        exported = self.export(pushed)
        self.assertEqual(exported, "<details>\n\n<summary>a</summary>\n\nb\n\n</details>\n")

    def test_the_spellings_of_mdd_are_read(self):
        for theirs, ours in (
            ("[t](confluence-page:K/My+Page#s)", "[t](confluence-page:My%20Page;anchor=s;space-key=K)"),
            ("[t](confluence-page:P;version-at-save=3)", "[t](confluence-page:P)"),
            ("[t](confluence-anchor:s;anchor=s)", "[t](confluence-anchor:s)"),
            (
                '![A](confluence-attachment:a.png;alt=A;width=40 "width=40")',
                "![A](a.png#width=40)",
            ),
            ("![](confluence-image-url:https%3A//example.com/a.png)", "![](https://example.com/a.png)"),
            ("a {{confluence-raw:PHN1cD4yPC9zdXA+}}", "a <sup>2</sup>"),
            ('a `<ac:emoticon ac:name="tick"/>`{=confluence}', 'a <span data-confluence="emoticon">✅</span>'),
            ("> [!TIP]\n> x", "> [!TIP]\n>\n> x"),
            (":::callout-note\nx\n\n:::", "> [!WARNING]\n>\n> x"),
            ("```confluence-xml\n<table><tr><th>a</th></tr></table>\n```", "| a |\n| --- |"),
            (':::confluence-macro {name="noformat"}\na\nb\n:::', "```noformat\na\nb\n```"),
        ):
            self.assertEqual(self.export(self.push(theirs)), ours + "\n")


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


class Replacing(Converting):
    def export_to(self, out, *flags, expect=0):
        return self.markproof(
            "convert", "--from=storage", "--to=markdown", "p.xhtml", f"--out={out}", *flags, expect=expect
        )

    def assert_kept(self, name, cause, run):
        before = (self.dir / name).read_bytes()
        self.assertIn(cause, run(expect=2).stderr)
        self.assertEqual((self.dir / name).read_bytes(), before)
        run("--force")
        self.assertNotEqual((self.dir / name).read_bytes(), before)

    def test_the_input_and_a_read_only_file_need_force(self):
        self.write("p.xhtml", PAGE)
        self.write("ro.md", "keep").chmod(0o444)
        (self.dir / "link").symlink_to("p.xhtml")
        self.assert_kept("ro.md", "read-only", lambda *flags, **how: self.export_to("ro.md", *flags, **how))
        self.assert_kept("p.xhtml", "is the input", lambda *flags, **how: self.export_to("link", *flags, **how))

    def test_the_base_needs_force(self):
        self.write("p.xhtml", PAGE)
        push = (EXPORT + "\nd", "markdown storage", "--base=p.xhtml", "--out=./p.xhtml")
        self.assert_kept("p.xhtml", "is the base page", lambda *flags, **how: self.convert(*push, *flags, **how))

    def test_edited_markdown_needs_force(self):
        self.write("p.xhtml", PAGE)
        exported = self.export_to("-").stdout
        for edited in (exported + "\nmine\n", "---\na: b\n---\n" + exported, exported + "\n<!-- todo -->\n", "notes"):
            self.write("p.md", edited)
            self.assert_kept("p.md", "--force", lambda *flags, **how: self.export_to("p.md", *flags, **how))

    def test_markdown_with_nothing_to_lose_is_replaced(self):
        self.write("p.xhtml", PAGE)
        exported = self.export_to("-").stdout
        later = PAGE + "<p>more</p>"
        for old in (exported, "\ufeff" + exported.replace("\n", "\r\n"), exported + "\nmore", EXPORT + "\nmore", ""):
            self.write("p.xhtml", later)
            self.write("p.md", old)
            self.export_to("p.md")
            self.assertEqual((self.dir / "p.md").read_text(), self.export_to("-").stdout)

    def test_a_file_may_be_rewritten_in_its_own_format(self):
        path = self.write("a.md", "* a")
        self.markproof("convert", "--from=markdown", "--to=markdown", "a.md", "--out=a.md")
        self.assertEqual(path.read_text(), "- a\n")

    def test_standard_output_is_streamed_to(self):
        self.write("p.xhtml", PAGE)
        log = self.write("log", "old\n")
        with log.open("a") as appended:
            command = [MARKPROOF, "convert", "--from=storage", "--to=markdown", "p.xhtml", "--out=/dev/stdout"]
            subprocess.run(command, stdout=appended, cwd=self.dir, check=True)
        self.assertEqual(log.read_text(), "old\n" + self.export_to("-").stdout)
        self.assertFalse((self.dir / "-").exists())

    def test_a_folder_passes_over_litter_and_follows_links(self):
        for name in ("p/a.md", "p/node_modules/x/a.md", "p/._a.md", "real/b.md"):
            self.write(name, "* x")
        (self.dir / "p/linked").symlink_to("../real")
        self.markproof("convert", "--from=markdown", "--to=json", "p", "--out=o")
        self.assertEqual(sorted(path.name for path in (self.dir / "o").rglob("*.json")), ["a.json", "b.json"])
        os.mkfifo(self.dir / "p/f.md")
        self.assertIn(
            "f.md", self.markproof("convert", "--from=markdown", "--to=json", "p", "--out=o", expect=2).stderr
        )


class WrittenByTheFirstRelease(Case):
    CASES = json.loads((ROOT / "tests/confluence/written-by-0.1.0.json").read_text())

    def test_exports_push_to_the_same_bytes(self):
        for markdown, result in (("export", "page"), ("edited", "pushed")):
            for name, case in self.CASES.items():
                self.write(f"pages/{name}.xhtml", case["page"])
                self.write(f"md/{name}.md", case[markdown])
            self.markproof("convert", "--from=markdown", "--to=storage", "md", "--base=pages", "--out=o")
            for name, case in self.CASES.items():
                self.assertEqual((self.dir / f"o/{name}.xhtml").read_bytes().decode(), case[result], name)
                self.assertEqual((self.dir / f"md/{name}.md").read_bytes().decode(), case[markdown], name)

    def test_json_with_origins_gives_its_page(self):
        case = self.CASES["unseen-styles"]
        done = self.markproof("convert", "--from=json", "--to=storage", "--mode=preserving", "-", stdin=case["json"])
        self.assertEqual(done.stdout, case["page"])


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

    def test_utf16_is_refused(self):
        for formats in ("markdown markdown", "markdown storage", "storage markdown"):
            self.assertIn("UTF-16", self.convert("# Title\n".encode("utf-16-le"), formats, expect=2).stderr)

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
