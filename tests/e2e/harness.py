"""What every end-to-end test needs: the built program, a scratch folder and the shared data."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MARKPROOF_BUILD", ROOT / "build"))
MARKPROOF = BUILD / "markproof"
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared_data = unittest.skipUnless(SHARED_DATA.is_dir(), "../shared/data is not there")


class Case(unittest.TestCase):
    """A test that runs markproof in an empty folder of its own."""

    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def markproof(self, *args, expect=0, stdin="", env=None):
        """Runs the program and asserts its exit code. Line endings pass through untouched."""
        done = subprocess.run(
            [MARKPROOF, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.dir,
            env={**os.environ, **(env or {})},
            timeout=500,
            check=False,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, expect, f"{args}\n{done.stdout[:2000]}\n{done.stderr[-2000:]}")
        return done


def main():
    """Runs the calling file's tests. Exit code 77 has CTest show the file as skipped, if any of them was."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or result.testsRun + len(result.skipped) == 0:
        sys.exit(1)
    sys.exit(77 if result.skipped else 0)
