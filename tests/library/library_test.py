"""Installs the C++ library in a scratch prefix, and builds its users against that alone."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MARKPROOF_BUILD", ROOT / "build"))


def output(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


class InstalledLibrary(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix, cls.built, project = scratch / "prefix", scratch / "built", scratch / "project"
        output("cmake", "--install", BUILD, "--component", "library", "--prefix", cls.prefix)
        shutil.copytree(ROOT / "packaging/example", project)
        shutil.copy(Path(__file__).with_name("documented.cpp"), project)
        with (project / "CMakeLists.txt").open("a") as recipe:
            recipe.write("add_executable(documented documented.cpp)\n")
            recipe.write("target_link_libraries(documented PRIVATE markproof::codec)\n")
        output("cmake", "-S", project, "-B", cls.built, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={cls.prefix}")
        output("cmake", "--build", cls.built)

    def test_the_example_runs(self):
        self.assertEqual(output(self.built / "normalise", stdin="__a__\n"), "**a**\n")

    def test_the_documented_calls_run(self):
        edited = '<p local-id="7">one!</p><p>two</p>'
        self.assertEqual(output(self.built / "documented").splitlines(), ["unchanged", edited, edited, "2 bc"])

    def test_it_holds_the_codecs_and_nothing_that_judges_them(self):
        archives = sorted(path.name for path in self.prefix.rglob("*.a"))
        self.assertEqual(archives, ["libmarkproof_base.a", "libmarkproof_codec.a"])
        headers = self.prefix / "include/markproof"
        self.assertEqual(sorted(path.name for path in headers.iterdir()), ["base", "codec"])
        self.assertEqual([path for path in headers.rglob("*") if path.stem in ("metrics", "edit_check")], [])


if __name__ == "__main__":
    unittest.main()
