"""A clone builds and passes its tests on a fresh Debian 13, and its newer cmark-gfm changes no finding on remark."""

import os
import shlex
import shutil
import subprocess
import unittest

from roots import BUILD, ROOT, Case, debian_root, unpack

REMARK = ROOT / "adapters/ready/remark.mjs"


class Debian13(Case):
    def as_root(self, root, script):
        """Shows its output as it comes, since this takes minutes. Compiles are cached between runs."""
        binds = {
            "/dev": "dev",
            f"{BUILD}-portable/ccache-13": "ccache",
            REMARK.with_name("node_modules"): "node_modules",
        }
        steps = [["mount", "-t", "proc", "proc", root / "proc"]]
        for outside, inside in binds.items():
            steps += [["mkdir", "-p", outside, root / inside], ["mount", "--rbind", outside, root / inside]]
        # CMAKE_BUILD_TYPE and CXXFLAGS can ask for a quicker, unoptimised build.
        kept = [f"{name}={os.environ[name]}" for name in ("JOBS", "CMAKE_BUILD_TYPE", "CXXFLAGS") if name in os.environ]
        fresh = ["HOME=/root", "PATH=/usr/sbin:/usr/bin", "CCACHE_DIR=/ccache", "MARKPROOF_WERROR=ON"]
        steps.append(["exec", "chroot", root, "env", "-i", *fresh, *kept, "bash", "-euxc", script])
        line = " && ".join(shlex.join(map(str, step)) for step in steps)
        return subprocess.run(["unshare", "--mount", "--pid", "--fork", "sh", "-c", line], check=False).returncode

    def test_a_clone(self):
        root = self.dir / "root"
        self.call("cp", "-a", debian_root(13), root)
        self.call("git", "clone", "--bare", "--single-branch", f"file://{ROOT}", root / "origin.git")
        clone = (
            "apt-get update -qq; apt-get install -y -qq --no-install-recommends git; git clone file:///origin.git /src"
        )
        self.assertEqual(self.as_root(root, f"{clone}; /src/dev run"), 0)
        with self.subTest("./dev test"):
            self.assertEqual(self.as_root(root, "/src/dev test"), 0)

        # Both run in this root, with one Node.js, so that only the builds differ.
        shutil.move(unpack("x64", self.dir), root / "built-on-12")
        for release, program in ((12, "/built-on-12/bin/markproof"), (13, "/src/build/markproof")):
            check = f"{program} check standard --codec=/src/{REMARK.relative_to(ROOT)} --out=/run-{release}"
            self.assertEqual(self.as_root(root, f"{check} >/dev/null 2>&1"), 1)
        old, new = ((root / f"run-{release}/findings.jsonl").read_text().splitlines() for release in (12, 13))
        print(f"\nremark: {len(old):,} findings with Debian 12's libraries, {len(new):,} with Debian 13's", flush=True)
        self.assertEqual(sorted(set(old) - set(new)), sorted(set(new) - set(old)))


if __name__ == "__main__":
    unittest.main()
