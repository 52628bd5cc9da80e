"""Installs and runs each package as a user would, on Debian 11, 12 and 13, and in a root with nothing else."""

import json
import os
import re
import resource
import statistics
import subprocess
import time
import unittest

from roots import BUILD, DEBIAN, NPM_PACKAGES, PACKAGES, ROOT, Case, debian_root, package, unpack

MOST_SECONDS = 30
MOST_BYTES = 15_000_000
MOST_ADDED_MILLISECONDS = 15
INSTALL_NPM = f"npm install --no-audit --no-fund {NPM_PACKAGES}"
INSTALL_WHEEL = "/tmp/venv/bin/pip install --no-index /tmp/packages/*x86_64.whl"
# A codec that keeps every source, and writes down the environment that it was given.
TELLING_CODEC = r"""
import { readFileSync, writeFileSync } from "node:fs";
writeFileSync("environment", readFileSync("/proc/self/environ"));
export const parse = (source) => source.replace(/\r\n?/g, "\n");
export const serialize = (text) => text;
"""


class Installs(Case):
    def assert_quick_pass(self, label, root, home, script, **options):
        started = time.monotonic()
        done = self.shell(root, home, script, **options)
        seconds = time.monotonic() - started
        summary = json.loads(done.stdout.splitlines()[-1])
        print(f"\n{label}: {seconds:.1f} s for install, init and a check of {summary['cases']:,} cases", flush=True)
        self.assertTrue(summary["passed"] and summary["cases"] > 0, summary)
        self.assertLess(seconds, MOST_SECONDS)

    def test_npm_with_only_node(self):
        for release in DEBIAN:
            with self.subTest(debian=release):
                script = f"{INSTALL_NPM}; npx markproof init; npx markproof check"
                self.assert_quick_pass(
                    f"npm, Debian {release}", debian_root(release), self.new_home(), script, node=True
                )

    def test_pip_with_only_python(self):
        for release in DEBIAN:
            with self.subTest(debian=release):
                root, home = debian_root(release, "python3-venv"), self.new_home()
                self.shell(root, home, "python3 -m venv /tmp/venv")
                script = (
                    f"{INSTALL_WHEEL}; /tmp/venv/bin/markproof init --language=python; /tmp/venv/bin/markproof check"
                )
                self.assert_quick_pass(f"pip, Debian {release}", root, home, script)

                # Only this environment has the package markproof, and it is not activated.
                codec = home / "work/codec.py"
                codec.write_text(f"{codec.read_text()}\nimport markproof\n")
                self.shell(root, home, "python3 codec.py", expect=1)
                self.shell(root, home, "/tmp/venv/bin/markproof check gate --inline=1 --codec=codec.py")

    def test_the_tarball_needs_nothing_else(self):
        root, markproof = self.bare_root()
        home = self.new_home()
        self.assertTrue(json.loads(self.enter(root, home, markproof, "check").stdout)["passed"])
        self.enter(root, home, markproof, "check", "gate", "--codec=cmark-gfm", "--out=run", expect=1)
        self.assertIn("markdown-round-trip", (home / "work/run/report.html").read_text())

    def test_the_tarball_runs_from_any_folder_and_through_a_link(self):
        (self.dir / "link").symlink_to(unpack("x64", self.dir / "a b:c;$LIB é") / "bin/markproof")
        self.call(self.dir / "link", "check", "gate", "--inline=1")

    def test_a_codec_gets_the_users_environment(self):
        root, home = debian_root(13), self.new_home()
        (home / "work/codec.mjs").write_text(TELLING_CODEC)
        self.shell(root, home, INSTALL_NPM, node=True)
        # Debian 13's libraries need a newer glibc than the bundled one, so loading any of them would fail.
        libraries = "/usr/lib/x86_64-linux-gnu"
        given = {"HOME": "/tmp", "PATH": "/opt/bin", "LD_LIBRARY_PATH": f"/opt/lib:{libraries}"}
        given["LD_PRELOAD"] = f"{libraries}/libselinux.so.1"
        command = ["node", "node_modules/.bin/markproof", "check", "gate", "--inline=1", "--codec=codec.mjs"]
        self.enter(root, home, *command, node=True, env=given)
        entries = (home / "work/environment").read_text().split("\0")
        self.assertEqual(dict(entry.split("=", 1) for entry in entries if entry), given)

    def test_no_process_outlives_the_npm_launcher(self):
        root, home = debian_root(12), self.new_home()
        (home / "work/codec.mjs").write_text(TELLING_CODEC + "for (;;) await new Promise((go) => setTimeout(go, 99));")
        self.shell(root, home, INSTALL_NPM, node=True)
        for signal, status in (("TERM", 2), ("KILL", 137)):
            script = f"""
                rm -f environment
                node_modules/.bin/markproof check gate --codec=codec.mjs &
                until [[ -f environment ]]; do sleep 0.1; done
                kill -{signal} $!
                wait $! || echo $?
                for _ in {{1..100}}; do grep -qsx -e markproof -e node /proc/[0-9]*/comm || exit 0; sleep 0.1; done
                exit 1"""
            self.assertEqual(self.shell(root, home, script, node=True).stdout.splitlines()[-1], str(status))

    def test_typescript_finds_the_types(self):
        home = self.new_home()
        self.shell(debian_root(12), home, INSTALL_NPM, node=True)
        (home / "work/adapter.mts").write_text((ROOT / "tests/package/adapter.mts").read_text())
        flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
        self.call(ROOT / "node_modules/.bin/tsc", *flags, "adapter.mts", cwd=home / "work")


class Contents(Case):
    def test_size(self):
        for pattern in ("*-linux-x64.tar.gz", "*-linux-x64-*.tgz", "*x86_64.whl"):
            size = package(pattern).stat().st_size
            print(f"\n{package(pattern).name}: {size / 1e6:.1f} MB", flush=True)
            self.assertLess(size, MOST_BYTES)

    def test_start_up(self):
        programs = [unpack("x64", self.dir) / "bin/markproof", os.environ.get("MARKPROOF_BEFORE", BUILD / "markproof")]

        def cpu_milliseconds(program):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run([program, "--version"], stdout=subprocess.DEVNULL, check=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000

        turns = [[cpu_milliseconds(program) for program in programs] for _ in range(50)]
        portable, before = map(statistics.median, zip(*turns, strict=True))
        print(f"\nstart-up: {portable:.1f} ms of CPU, and {before:.1f} ms for {programs[1]}", flush=True)
        self.assertLess(portable, before + MOST_ADDED_MILLISECONDS)

    def test_every_library_has_its_licence(self):
        tree = unpack("x64", self.dir)
        licences = tree / "share/doc/markproof/licenses"
        rows = re.findall(r"^\| \[.*\]\((.*)\) \|.*\|(.*)\|$", (licences / "README.md").read_text(), re.MULTILINE)
        notices = {name: notice for notice, names in rows for name in re.findall("`(.*?)`", names)}
        for library in {path.name for path in tree.glob("lib/markproof/*.so*")} - {"libmarkproof_startup.so"}:
            self.assertRegex((licences / notices[library]).read_text(), "(?i)copyright")
        for name in ("cmark-gfm.txt", "nlohmann-json3.txt", "common-licenses/LGPL-2.1", "common-licenses/GPL-3"):
            self.assertTrue((licences / name).is_file(), name)

    def test_the_launcher_links_again_from_the_source_that_comes_with_it(self):
        tree = unpack("x64", self.dir)
        source = tree / "share/doc/markproof/licenses/launcher/launcher.cpp"
        self.call("g++", "-std=c++17", "-O2", "-static", source, "-o", tree / "bin/markproof")
        self.call(tree / "bin/markproof", "check", "gate", "--inline=1")

    def test_the_npm_packages_run_nothing_when_installed(self):
        for tarball in PACKAGES.glob("*.tgz"):
            manifest = json.loads(self.call("tar", "-xOf", tarball, "package/package.json").stdout)
            self.assertEqual(manifest.keys() & {"scripts", "dependencies"}, set())


if __name__ == "__main__":
    unittest.main()
