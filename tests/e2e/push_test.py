"""markproof convert as a docs team uses it: records, merges, and the pushes that must not go wrong."""

import re
import shutil

from harness import ROOT, Case, main
from space_export_test import export, link, page

PUSHES = ROOT / "tests/confluence/pushes"
PUSH = ("convert", "--from=markdown", "--to=storage")
EXPORT = ("convert", "--from=storage", "--to=markdown")
PAGE = '<p local-id="a">The pump runs at night.</p><p local-id="b">Check the filter weekly.</p>'


class Pushing(Case):
    def read(self, name):
        return (self.dir / name).read_bytes().decode()

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def export(self, storage, name="base.xhtml"):
        self.markproof(*EXPORT, self.write(name, storage), "--out=page.md", "--force")
        return self.read("page.md")

    def push(self, *flags, base="base.xhtml", expect=0):
        return self.markproof(*PUSH, "page.md", f"--base={base}", *flags, expect=expect)


class KnownCases(Pushing):
    """Each folder of tests/confluence/pushes, whose expected.txt says what must happen."""

    def case(self, name, *flags, expect=0):
        shutil.copytree(next(PUSHES.glob(f"{name}-*")), self.dir, dirs_exist_ok=True)
        return self.push(*flags, expect=expect)

    def test_01_a_stale_base_is_merged_or_refused(self):
        self.assertIn('removes the paragraph "Never open valve two."', self.case("01").stderr)
        self.assertEqual(self.case("01", "--ancestor=exported-from.xhtml").stdout, self.read("base.xhtml"))
        self.export(self.read("exported-from.xhtml"), "exported-from.xhtml")
        self.assertIn("--ancestor", self.push(expect=2).stderr)

    def test_refusals(self):
        for name, message in (
            ("02", "shares next to nothing"),
            ("03a", 'line 1: ":::callout-warning Mind the gap." looks like'),
            ("03b", "line 1: "),
            ("03c", 'line 1: "{{confluence:anchor_='),
            ("03d", 'line 1: "{{confluence:status'),
            ("03e", "line 1: "),
            ("03f", 'line 1: ":::callout-info" is never closed'),
            ("04", "a formatter seems to have changed a macro's parameter jqlQuery"),
            ("11", "line 3: this is a marker of a conflict"),
            ("12", "would delete the whole page"),
            ("14", 'line 1: the address "confluence-page:X;spacekey=A" has the unknown key "spacekey"'),
        ):
            with self.subTest(name):
                done = self.case(name, expect=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_force_overrides_a_doubt_but_not_damage(self):
        for name in ("02", "04", "11", "12"):
            self.assertNotEqual(self.case(name, "--force").stdout, self.read("base.xhtml"))
        self.case("03d", "--force", expect=2)

    def test_05_cells_follow_their_columns(self):
        for name, colours in (("05a", ["", "red"]), ("05b", ["", "", "green", "red"]), ("05c", ["", "red", "green"])):
            pushed = self.case(name).stdout
            self.assertEqual(re.findall(r'<td(?:[^>]*colour="(\w+)")?', pushed), colours, name)
        self.assertIn('"red"><p><ac:inline-comment-marker ac:ref="c1">', self.case("05b").stdout)

    def test_06_equal_blocks_follow_their_sections(self):
        pushed = self.case("06").stdout
        self.assertEqual(pushed, "<h2>Production" + "".join(reversed(self.read("base.xhtml").split("<h2>Production"))))

    def test_07_a_strike_is_shown_and_not_inherited(self):
        self.assertEqual(self.case("07").stdout, "<p>Always back up first.</p>")
        self.assertIn("~~Use port 21.~~", self.export(self.read("base.xhtml")))

    def test_08_alignment_goes_where_cloud_keeps_it(self):
        self.assertEqual(self.case("08").stdout, self.read("base.xhtml").replace("center", "right"))
        self.assertIn(":-:", self.export(self.read("base.xhtml")))

    def test_09_colon_words(self):
        self.assertEqual(self.case("09").stdout, '<p>Use the :ref: role. <ac:emoticon ac:name="warning" /></p>')

    def test_10_relative_targets(self):
        done = self.case("10")
        self.assertEqual(re.findall(r'unresolved: "(.*?)"', done.stderr), ["setup.md", "#title"])
        self.assertEqual(
            re.findall(r'<ac:image[^>]*><ri:attachment ri:filename="(.*?)"', done.stdout), ["d.png", "logo.png"]
        )
        self.assertIn('<p style="text-align: center;"><ac:image>', done.stdout)
        self.write("setup.md", "# Setting up\n\n## First steps")
        self.edit("page.md", "(#title)", "(#title) [s](setup.md#first-steps)\n\n# Title\n\n")
        done = self.push()
        self.assertNotIn("unresolved", done.stderr)
        for part in (
            '<ac:link><ri:page ri:content-title="Setting up" />',
            'ac:anchor="Title"',
            'ac:anchor="First steps"',
        ):
            self.assertIn(part, done.stdout)

    def test_13_a_renamed_heading_breaks_its_links(self):
        message = 'link-broken: the link to "Old name" has lost its target'
        self.assertIn("page.md:1: " + message, self.case("13").stderr)
        self.assertIn("[see](#old-name)", self.export(self.read("base.xhtml")))
        self.edit("page.md", "## Old name", "## New name")
        self.assertIn(message, self.push().stderr)

    def test_15_the_judge_accepts_an_edit_of_a_parameter(self):
        self.markproof("corpus", PUSHES / "15-edit-judge", "--jobs=1", "--only=R4")


class Records(Pushing):
    def test_a_first_version_record_keeps_its_meaning(self):
        self.assertEqual(self.export(PAGE).splitlines()[0], "<!-- markproof:1 from=HZZJQPNWQMTZJGPW -->")

    def test_what_markdown_does_not_show_may_change_meanwhile(self):
        self.export(PAGE)
        marked = '<ac:inline-comment-marker ac:ref="r">pump</ac:inline-comment-marker>'
        self.edit("base.xhtml", "pump", marked)
        self.edit("page.md", "weekly", "daily")
        done = self.push()
        self.assertEqual(done.stdout, PAGE.replace("pump", marked).replace("weekly", "daily"))
        self.assertEqual(done.stderr, "page.md: changes 1 block, adds 0, moves 0, removes 0\n")

    def test_one_push_follows_another(self):
        self.export(PAGE)
        for old, new in (("weekly", "daily"), ("daily", "hourly"), ("hourly", "yearly")):
            self.edit("page.md", old, new)
            self.assertEqual(self.push().stdout, self.push().stdout)
            self.write("base.xhtml", self.push().stdout)
        self.assertEqual(self.read("base.xhtml"), PAGE.replace("weekly", "yearly"))
        self.write("base.xhtml", PAGE)
        self.push(expect=2)

    def test_a_forced_push_leaves_the_next_one_guarded(self):
        self.export(PAGE)
        self.edit("base.xhtml", "night", "noon")
        self.assertEqual(self.push("--force").stdout, PAGE)
        self.push(expect=2)

    def test_the_record_is_found_wherever_it_is_saved(self):
        exported = self.export(PAGE)
        self.edit("base.xhtml", "night", "noon")
        for saved in ("\ufeff" + exported.replace("\n", "\r\n"), "---\na: b\n---\n" + exported, "new\n" + exported):
            self.write("page.md", saved)
            self.assertIn("has been edited since", self.push(expect=2).stderr)

    def test_a_damaged_record_is_an_error(self):
        exported = self.export(PAGE)
        for old, new in (
            (":1", ":2"),
            ("from=", "from=x"),
            (" -->", " a=b -->"),
            (" -->", " --> x"),
            ("Check", exported),
        ):
            self.write("page.md", exported.replace(old, new))
            self.assertRegex(self.push(expect=2).stderr, r"line \d: the record")


class HiddenParts(Pushing):
    def test_a_macro_that_becomes_inline_keeps_its_id(self):
        body = "<ac:rich-text-body><p>b</p></ac:rich-text-body>"
        macro = f'<ac:structured-macro ac:name="x" ac:macro-id="m">{body}</ac:structured-macro>'
        for item in (f"a{macro}", f"{macro}a"):
            before = f"<ul><li>{item}</li></ul>"
            after = before.replace("<p>b</p>", "")
            self.export(after)
            self.write("base.xhtml", before)
            self.assertEqual(self.push("--force").stdout, after)


class Guide(Pushing):
    def test_the_worked_example_is_what_happens(self):
        guide = (ROOT / "docs/confluence.md").read_text()
        before, exported, edited, after = re.findall(r"```(?:xml|markdown)\n(.*?)```", guide, re.DOTALL)
        self.assertEqual(self.export(before), exported)
        self.write("page.md", edited)
        done = self.push()
        self.assertEqual(done.stdout, after)
        self.assertIn(f"`{done.stderr.strip()}`", guide)


class Merging(Pushing):
    def setUp(self):
        super().setUp()
        self.export(PAGE, "old.xhtml")

    def test_both_edits_survive_and_so_does_the_next(self):
        self.write("page.md", "---\ntags: x\n---\n" + self.read("page.md").replace("night", "__noon__"))
        self.write("base.xhtml", PAGE.replace("weekly", "daily") + '<p local-id="c">Theirs.</p>')
        merged = self.push("--ancestor=old.xhtml").stdout
        self.assertEqual(merged, self.read("base.xhtml").replace("night", "<strong>noon</strong>"))
        self.assertRegex(self.read("page.md"), r"(?s)^---\ntags: x\n---\n.*__noon__.*daily.*Theirs")
        self.assertEqual(self.push("--ancestor=old.xhtml").stdout, merged)
        self.write("base.xhtml", merged)
        self.edit("page.md", "pump", "fan")
        self.assertEqual(self.push().stdout, merged.replace("pump", "fan"))

    def test_a_conflict_shows_both_versions_and_writes_nothing(self):
        self.edit("page.md", "weekly", "monthly")
        mine = self.read("page.md")
        self.write("base.xhtml", PAGE.replace("weekly", "daily"))
        done = self.push("--ancestor=old.xhtml", "--out=new.xhtml", expect=1)
        self.assertRegex(
            done.stderr, r"yours:\n +Check the filter monthly.\n +theirs, in base.xhtml:\n +Check the filter daily."
        )
        self.assertEqual((self.read("page.md"), (self.dir / "new.xhtml").exists()), (mine, False))

    def test_the_ancestor_must_be_the_exported_page(self):
        self.write("base.xhtml", PAGE.replace("weekly", "daily"))
        self.assertIn("neither", self.push("--ancestor=base.xhtml", expect=2).stderr)


class Folders(Pushing):
    LINKS = '<p><ac:link><ri:page ri:content-title="On call" /></ac:link> '
    LINKS += '<ac:image><ri:attachment ri:filename="a b.png" /></ac:image></p>'

    def setUp(self):
        super().setUp()
        self.write("pages/home/Start.xhtml", self.LINKS)
        self.write("pages/On call.xhtml", PAGE)
        self.markproof(*EXPORT, "pages", "--out=docs")

    def push_all(self, *flags, expect=0):
        return self.markproof(*PUSH, "docs", "--base=pages", "--out=new", *flags, expect=expect)

    def test_pages_and_attachments_get_relative_paths(self):
        self.assertIn("[<span>On call</span>](../On%20call.md) ![](Start/a%20b.png)", self.read("docs/home/Start.md"))
        self.assertIn("0 differ", self.push_all().stderr)

    def test_a_renamed_file_finds_its_page(self):
        (self.dir / "docs/On call.md").rename(self.dir / "docs/home/duty.md")
        self.edit("docs/home/duty.md", "weekly", "daily")
        self.edit("docs/home/Start.md", "../On%20call.md", "duty.md")
        self.push_all()
        self.assertEqual(self.read("new/On call.xhtml"), PAGE.replace("weekly", "daily"))
        self.assertEqual(self.read("new/home/Start.xhtml"), self.LINKS)
        self.assertFalse((self.dir / "new/home/duty.xhtml").exists())

    def test_a_renamed_page_is_found_by_its_fingerprint(self):
        (self.dir / "pages/On call.xhtml").rename(self.dir / "pages/Duty.xhtml")
        self.push_all()
        self.assertEqual(self.read("new/Duty.xhtml"), PAGE)

    def test_a_copy_and_a_file_whose_page_is_gone_are_refused(self):
        shutil.copy(self.dir / "docs/On call.md", self.dir / "docs/Copy.md")
        (self.dir / "pages/home/Start.xhtml").unlink()
        done = self.push_all(expect=2)
        self.assertRegex(
            done.stderr, r"(?s)Copy.md: its record names the page.*Start.md: the page that it was exported from is not"
        )
        self.assertEqual([path.name for path in (self.dir / "new").iterdir()], ["On call.xhtml"])

    def test_a_folder_is_merged(self):
        shutil.copytree(self.dir / "pages", self.dir / "old")
        self.edit("pages/On call.xhtml", "night", "noon")
        self.edit("docs/On call.md", "weekly", "daily")
        self.push_all(expect=2)
        self.push_all("--ancestor=old")
        self.assertEqual(self.read("new/On call.xhtml"), PAGE.replace("night", "noon").replace("weekly", "daily"))

    def test_a_space_export_is_a_folder_of_pages(self):
        links = self.LINKS.replace("On call", "On call: 24/7")
        self.write(
            "entities.xml", export(page(1, "Home", links), page(2, "On call: 24/7", PAGE, link("parent", "Page", 1)))
        )
        self.markproof(*EXPORT, "entities.xml", "--out=space")
        self.assertIn("](Home/On%20call_%2024_7.md)", self.read("space/Home.md"))
        self.edit("space/Home/On call_ 24_7.md", "weekly", "daily")
        self.markproof(*PUSH, "space", "--base=entities.xml", "--out=new")
        self.assertEqual(self.read("new/Home.xhtml"), links)
        self.assertEqual(self.read("new/Home/On call_ 24_7.xhtml"), PAGE.replace("weekly", "daily"))


if __name__ == "__main__":
    main()
