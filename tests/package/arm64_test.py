"""The arm64 tarball, under qemu-user, must give the findings of the x86-64 one byte for byte."""

import json
import shlex
import unittest

from roots import Case, unpack

# The launcher starts a second arm64 program, so the kernel has to know of qemu. From Linux 6.7 a user namespace can
# have its own binfmt_misc, which leaves the machine's as it is.
REGISTER = "mount -t binfmt_misc none {0} && cat /usr/lib/binfmt.d/qemu-aarch64.conf >{0}/register"
# `char` is unsigned on arm64 and signed on x86-64, so bytes past ASCII matter most.
FILES = {
    "accents.md": "# é\\\nü *ß*“x” [https://ü.example]\n\n- 日本語\\\n  😀\n*\n",
    "spaces.md": "a\u00a0*\u2003b*\u3000 [https://a.b] `\u00a0`\n",
}
LOSSY_CODEC = """
export const parse = (source) => ({ text: source });
export const serialize = ({ text }) => text.replace(/[*é😀]/u, "");
"""


class Arm64(Case):
    def setUp(self):
        super().setUp()
        self.programs = {cpu: unpack(cpu, self.dir) / "bin/markproof" for cpu in ("x64", "arm64")}
        for name, text in {**FILES, "codec.mjs": LOSSY_CODEC}.items():
            (self.dir / name).write_text(text)

    def markproof(self, cpu, *arguments, expect):
        script = f'{REGISTER.format(shlex.quote(str(self.new_folder())))} && exec "$@"'
        namespace = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        return self.call(*namespace, self.programs[cpu], *arguments, expect=expect)

    def test_it_is_an_arm64_program(self):
        self.assertIn("AArch64", self.call("readelf", "-h", self.programs["arm64"]).stdout)

    def test_the_findings_are_the_same(self):
        for status, *arguments in (
            (0, "gate"),
            (0, "storage", "--size=4"),
            (1, "gate", "--codec=cmark-gfm"),
            (1, "wide", "--size=5", "--codec=cmark-gfm"),
            (1, "standard", "--codec=cmark-gfm", "--shard=1/20"),
            (1, "gate", "--codec=cmark-gfm", "--files", *FILES),
            (1, "gate", "--codec=codec.mjs", "--files", *FILES),
        ):
            with self.subTest(arguments):
                results = []
                for cpu in self.programs:
                    out = self.new_folder()
                    self.markproof(cpu, "check", *arguments, f"--out={out}", expect=status)
                    cases = json.loads((out / "summary.json").read_text())["cases"]
                    results.append((cases, (out / "findings.jsonl").read_bytes()))
                self.assertEqual(*results)
                findings = len(results[0][1].splitlines())
                print(f"\ncheck {' '.join(arguments)}: {cases:,} cases, {findings:,} findings on both", flush=True)


if __name__ == "__main__":
    unittest.main()
