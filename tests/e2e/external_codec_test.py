"""Codecs in other processes, well and badly behaved."""

import json
import shlex

from harness import ROOT, main
from toy_codec import ToyCase

PYTHON_CODEC = """
import os, sys
from beside import normalise
print("loading")

class Refusal(Exception):
    refused = True

async def parse(source):
    print({"document": 1}, flush=True)
    if source == "!": raise ValueError(object())
    if source == "#": os._exit(3)
    if source == "&": raise Refusal("no")
    if source == "$": hog = [bytearray(1 << 24) for _ in range(1000)]
    return {"text": normalise(source)}

def serialize(document):
    return "" if document["text"] == "|" else document["text"]
"""

# Each keeps finished lines; the fault is that a continuation loses a finished line "a".
STREAMS = {
    "slices.mjs": """
export function parseSlice(source, { previous }) {
  const kept = (previous?.document.slice(0, -1) ?? []).map((line) => (line === "a" && FAULTY ? "" : line));
  const document = [...kept, ...source.slice(previous?.segmentEnds.at(-1) ?? 0).split("\\n")];
  return { document, segmentEnds: [...source.matchAll(/\\n/g)].map((match) => match.index + 1) };
}""",
    "stream.mjs": """
export async function openStream() {
  let text = "";
  const push = (chunk) => [(text = (text === "a\\n" && chunk && FAULTY ? "" : text) + chunk)];
  return { push, end: () => [text] };
}""",
    "slices.py": """
def parse_slice(source, previous, partial):
    kept = ["" if line == "a" and FAULTY else line for line in previous["document"][:-1]] if previous else []
    start = previous["segment_ends"][-1] if kept else 0
    ends = [at + 1 for at, c in enumerate(source) if c == "\\n"]
    return {"document": kept + source[start:].split("\\n"), "segment_ends": ends}
""",
    "stream.py": """
class Stream:
    text = ""
    def push(self, chunk):
        self.text = ("" if self.text == "a\\n" and chunk and FAULTY else self.text) + chunk
        return [self.text]
    def end(self):
        return [self.text]
open_stream = Stream
""",
}


class Misbehaving(ToyCase):
    def test_a_throw_an_exit_and_a_loop_are_exactly_three_findings(self):
        self.codec()
        clean = self.check().summary
        self.job(deadline=1)
        self.codec(
            parse="""if (source === "# !") throw new RangeError("bang");
            if (source === "> $") process.exit(7);
            if (source === "- &") for (;;);"""
        )
        done = self.check(expect=1)
        self.assertEqual({finding["rule"] for finding in done.findings}, {"markdown-throws"})
        details = {finding["source"]: finding["detail"] for finding in done.findings}
        self.assertEqual((len(done.findings), set(details)), (3, {"# !", "> $", "- &"}))
        self.assertIn("RangeError: bang", details["# !"])
        self.assertIn("status 7", details["> $"])
        self.assertIn("deadline", details["- &"])
        self.assertEqual((done.summary["complete"], done.summary["cases"]), (True, clean["cases"]))

    def test_runaway_memory_and_a_promise_that_never_settles(self):
        self.codec(
            parse="""if (source === "!") for (const hog = []; ; ) hog.push(new Array(1e6).fill(0.5));
            if (source === "#") return new Promise(() => {});"""
        )
        details = {
            finding["source"]: finding["detail"] for finding in self.check("--shrink-steps=0", expect=1).findings
        }
        self.assertEqual(set(details), {"!", "#"})
        self.assertIn("out of memory", details["!"])
        self.assertIn("never settled", details["#"])

    def test_console_output_does_no_harm(self):
        noise = """console.log('{"document":1}'); console.error("x".repeat(999)); process.stdout.write("{");"""
        self.codec(rest=noise, parse=noise)
        self.check()
        self.check("--codec-command=node " + shlex.quote(str(ROOT / "adapters/shim.mjs")) + " codec.mjs")

    def test_a_module_that_cannot_load_is_exit_2_with_its_error(self):
        for name, text, expected in [
            ("codec.mjs", 'import "no-such-package";', "no-such-package"),
            ("codec.mjs", "\nexport function parse( {", "codec.mjs:2"),
            ("codec.mjs", 'throw new Error("needs a licence key");', "needs a licence key"),
            ("codec.mjs", "export const parser = () => 1;", "exports none of parse"),
            ("codec.py", "import no_such_package", "no_such_package"),
        ]:
            with self.subTest(text):
                self.write(name, text)
                self.assertIn(expected, self.check(f"--codec={name}", expect=2).stderr)
        self.assertIn("absent.mjs", self.check("--codec=absent.mjs", expect=2).stderr)
        self.assertIn("not found", self.check("--codec-command=no-such-program", expect=2).stderr)

    def test_random_ids_are_named_with_the_setting_that_fixes_them(self):
        self.codec(
            parse="return { nodes: [{ id: `${Math.random()}`, text }] };", serialize="return document.nodes[0].text;"
        )
        self.assertRegex(self.check(expect=2).stderr, r"nodes.*0.*id(.|\n)*id_keys")
        self.job(tail='[equality]\nid_keys = ["id"]')
        self.assertGreater(self.check().summary["hidden_by_equality"], 0)

    def test_an_empty_pass_is_called_out(self):
        self.codec(parse='if (text.startsWith(">")) text = "";')
        self.assertRegex(" ".join(self.check().summary["notes"]), "empty")

    def test_faults_hold_no_absolute_path(self):
        self.codec(parse='if (source === "!") throw new Error(`in ${process.cwd()}/parser.js`);')
        self.assertIn("in parser.js", self.check(expect=1).findings[0]["detail"])


class Interfaces(ToyCase):
    def test_a_python_module(self):
        self.write("lib/codec.py", PYTHON_CODEC)
        self.write("lib/beside.py", 'def normalise(text): return text.replace("\\r\\n", "\\n").replace("\\r", "\\n")')
        done = self.check("--codec=lib/codec.py", "--shrink-steps=0", expect=1)
        details = {finding["source"]: finding["detail"] for finding in done.findings}
        self.assertEqual((set(details), done.summary["refused"]), ({"!", "#", "$", "|"}, 1))
        self.assertIn("ValueError: <object object>", details["!"])
        self.assertIn("out of memory", details["$"])

    def test_imports_resolve_from_the_module_and_commonjs_works(self):
        self.write("app/node_modules/mine/index.js", "exports.read = (text) => [text.replace(/\\r\\n?/g, '\\n')];")
        self.write("app/codec.cjs", "module.exports = { parse: require('mine').read, serialize: ([text]) => text };")
        self.assertIn("markdown-round-trip", self.check("--codec=app/codec.cjs").summary["rules"])

    def test_the_summary_names_the_rules_that_did_not_run(self):
        self.codec()
        self.assertIn("markdown-stream", self.check().summary["rules_not_run"])

    def test_both_streaming_styles_in_both_languages(self):
        for name, text in STREAMS.items():
            with self.subTest(name):
                self.write(name, text.replace("FAULTY", "0"))
                clean = self.check(f"--codec={name}", "--part=stream").summary
                self.assertGreater(clean["streamed"], 20)
                self.assertEqual("exhaustive" in " ".join(clean["notes"]), name.startswith("stream"))
                self.write(name, text.replace("FAULTY", "1"))
                findings = self.check(f"--codec={name}", "--part=stream", "--shrink-steps=0", expect=1).findings
                self.assertIn(("markdown-stream", "a\n==="), [(one["rule"], one["source"]) for one in findings])

    def test_a_fractional_end_or_a_missing_checkpoint_is_exit_2(self):
        for result, expected in [("{ document: [source], segmentEnds: [0.5] }", "0.5"), ("undefined", "checkpoint")]:
            self.write("codec.mjs", f"export const parseSlice = (source) => ({result});")
            self.assertIn(expected, self.check(expect=2).stderr)

    def test_the_build_follows_the_module_its_lock_file_and_its_version(self):
        def build(release="1"):
            return self.check("--case=> !", env={"RELEASE": release}).summary["codec_build"]

        self.codec(rest="export const version = process.env.RELEASE;")
        builds = [build(), build("2")]
        self.assertEqual(build(), builds[0])
        self.write("package-lock.json", "{}")
        builds.append(build())
        self.codec(rest="export const version = process.env.RELEASE; ")
        self.assertEqual(len({*builds, build()}), 4)

    def test_every_line_fits_the_protocol_schema(self):
        shim = shlex.quote(str(ROOT / "adapters/shim.mjs"))
        for name in ("slices.mjs", "stream.mjs"):
            self.codec(rest=STREAMS[name].replace("FAULTY", "0"))
            self.check(f"--codec-command=tee -a sent | node {shim} codec.mjs | tee -a received", "--case=1. a")
        lines = {line for name in ("sent", "received") for line in (self.dir / name).read_text().splitlines()}
        messages = [json.loads(line) for line in lines]
        self.assertEqual(
            {one.get("call") for one in messages}, {None, "parse", "serialize", "parseSlice", "openStream"}
        )
        self.assert_schema("protocol", *messages)


if __name__ == "__main__":
    main()
