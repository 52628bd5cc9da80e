"""`check --coverage`: what the cases did not reach, in both languages."""

import base64
import json
import re

from harness import main
from toy_codec import ToyCase

JAVASCRIPT = """export function lines(text) {
  const quoted = () => text;
  function nested() {
    return "never";
  }
  if (text === "no such case") {
    return nested();
  }
  if (text === "> a") text = quoted();
  return text.split(/\\r\\n?|\\n/);
}
export function unused() {
  return 1;
}
"""
PYTHON = """def lines(text):
    def quoted(): return text
    def nested():
        return "never"

    if text == "no such case":
        return nested()

    if text == "> a": text = quoted()
    return text.splitlines()

def unused():
    return 1
"""


class Coverage(ToyCase):
    def records(self, *flags):
        """Each file's lcov lines, and what was printed."""
        done = self.check("--coverage", "--out=run", *flags)
        records = (self.dir / "run/coverage.lcov").read_text().split("end_of_record\n")[:-1]
        return {re.match("SF:(.*)", record)[1]: set(record.splitlines()) for record in records}, done.stderr

    def test_functions_branches_and_lines_that_no_case_reaches(self):
        self.write("lib.mjs", JAVASCRIPT)
        self.write("codec.mjs", 'export { lines as parse } from "./lib.mjs";')
        self.write("lib.py", PYTHON)
        self.write("codec.py", "from lib import lines as parse")
        for extension in ("mjs", "py"):
            with self.subTest(extension):
                records, shown = self.records(f"--codec=codec.{extension}")
                functions = {"FNDA:1,lines", "FNDA:1,quoted", "FNDA:0,nested", "FNDA:0,unused", "FNF:4"}
                lines = {"DA:4,0", "DA:6,1", "DA:7,0", "DA:10,1", "DA:13,0", "BRDA:7,0,1,0"}
                self.assertEqual((functions | lines) - records[f"lib.{extension}"], set())
                self.assertIn("functions not reached: nested (line 3), unused (line 12)", shown)
                self.assertIn("branches not taken, by line: 7\n", shown)

    def test_a_source_map_leads_to_the_source(self):
        # Line n of the script is line 10 + n of the source.
        mappings = ";".join(["AAUA"] + ["AACA"] * 13)
        source_map = json.dumps({"version": 3, "sources": ["../src/lib.ts"], "names": [], "mappings": mappings})
        address = "data:application/json;base64," + base64.b64encode(source_map.encode()).decode()
        self.write("dist/lib.mjs", f"{JAVASCRIPT}//# sourceMappingURL={address}\n")
        self.write("codec.mjs", 'export { lines as parse } from "./dist/lib.mjs";')
        self.job(tail='sources = ["src/**/*.ts"]')
        records, _ = self.records()
        self.assertEqual(list(records), ["src/lib.ts"])
        self.assertIn("FN:22,unused", records["src/lib.ts"])

    def test_by_default_only_packages_about_markdown_count(self):
        for name, description in [("reader", "Reads Markdown"), ("pad", "Pads strings")]:
            self.write(f"node_modules/{name}/package.json", json.dumps({"name": name, "description": description}))
            self.write(f"node_modules/{name}/index.js", "exports.lines = (text) => text.split(/\\r\\n?|\\n/);")
        self.write("codec.mjs", 'import "pad"; export { lines as parse } from "reader";')
        self.assertEqual(set(self.records()[0]), {"codec.mjs", "node_modules/reader/index.js"})
        self.job(tail='sources = ["nothing"]')
        self.assertIn("matches no file", self.check("--coverage", expect=2).stderr)
        self.assertIn("needs a JavaScript", self.check("--coverage", "--codec=markproof", expect=2).stderr)


if __name__ == "__main__":
    main()
