"""Follows the manual word for word, from an empty folder with the npm packages installed. It uses the npm registry."""

import os
import re
import shutil
import subprocess
import unittest

from roots import PACKAGES, ROOT, Case, package

README = (ROOT / "README.md").read_text()
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def steps(page):
    """Each `sh` block, with what the page says from there to the next such block or heading."""
    blocks = [block for block in BLOCK.finditer(page) if block[1] == "sh"]
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        after = page[block.end() : following.start() if following else None]
        yield block[2], re.split(r"\n\n#+ ", after)[0]


class Manual(Case):
    def setUp(self):
        super().setUp()
        self.env = {**os.environ, "PATH": f"{self.dir}/node_modules/.bin:{os.environ['PATH']}"}
        self.call("npm", "install", "--offline", package("markproof-[0-9]*.tgz"), package("*-linux-x64-*.tgz"))

    def follow(self, commands, said):
        """The block exits 0 unless the page says that it exits 1, and prints the lines of the page's `text` blocks."""
        expect = 1 if re.search(r"exits\s+1", said.strip().split("\n\n")[0]) else 0
        done = self.call(
            "bash", "-euo", "pipefail", "-c", commands, env=self.env, expect=expect, stdin=subprocess.DEVNULL
        )
        shown = [line.strip() for kind, text in BLOCK.findall(said) if kind == "text" for line in text.splitlines()]
        for line in filter(None, shown):
            self.assertRegex(done.stdout + done.stderr, ".*".join(map(re.escape, line.split("..."))))

    def test_the_tutorial(self):
        tutorial = list(steps((ROOT / "docs/check-your-codec.md").read_text()))
        self.assertGreater(len(tutorial), 2)
        for commands, said in tutorial:
            with self.subTest(commands):
                self.follow(commands, said)

    def test_the_readmes_blocks(self):
        """They start in a checkout. Its ./dev verbs are not run from here, since this is one of them."""
        for name, target in (("build/packages", PACKAGES), ("docs", ROOT / "docs"), ("adapters", ROOT / "adapters")):
            (self.dir / name).parent.mkdir(exist_ok=True)
            (self.dir / name).symlink_to(target)
        for commands, said in steps(README):
            with self.subTest(commands):
                for verb in re.findall(r"^\./dev ([\w-]+)", commands, re.MULTILINE):
                    self.assertTrue((ROOT / f"scripts/{verb}.sh").is_file(), verb)
                if rest := re.sub(r"^\./dev .*\n", "", commands, flags=re.MULTILINE):
                    self.follow(rest, said)

    def test_the_commands_in_the_readmes_text_reach_a_verdict(self):
        given = self.new_folder()
        shutil.copytree(ROOT / "docs", given / "docs")
        shutil.copytree(ROOT / "corpus/pages", given / "export", ignore=shutil.ignore_patterns("*.md"))
        shutil.copy(ROOT / "corpus/pages/runbook.xhtml", given / "page.xhtml")
        export = ["markproof", "convert", "--from=storage", "--to=markdown", "page.xhtml", "--out=page.md"]
        self.call(*export, cwd=given, env=self.env)
        commands = re.findall(r"`(?:npx |build/)?(markproof [a-z][^`]*)`", BLOCK.sub("", README))
        self.assertTrue(commands)
        for command in commands:
            with self.subTest(command):
                folder = shutil.copytree(given, self.new_folder(), dirs_exist_ok=True)
                if "codec.mjs" in command:
                    shutil.copy(ROOT / "adapters/starter/codec.mjs", folder)
                self.call("bash", "-c", f"{' '.join(command.split())} || (($? == 1))", cwd=folder, env=self.env)


if __name__ == "__main__":
    unittest.main()
