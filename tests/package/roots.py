"""Clean roots to try the packages in. `./dev test-package` makes the packages, and runs the tests beside this file."""

import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["MARKPROOF_BUILD"])
PACKAGES = BUILD / "packages"
NODE = ROOT / ".tools/package"
DEBIAN = {11: "bullseye", 12: "bookworm", 13: "trixie"}
NOBODY = 65534
# The two npm packages, as a shell word in a root.
NPM_PACKAGES = "/tmp/packages/markproof-{[0-9]*,linux-x64-*}.tgz"


def package(pattern):
    [found] = PACKAGES.glob(pattern)
    return found


def unpack(cpu, folder):
    """Returns the folder that the tarball holds."""
    tarball = package(f"*-linux-{cpu}.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(folder)
    return folder / tarball.name.removesuffix(".tar.gz")


def debian_root(release, *packages):
    """The smallest Debian, with the packages. It is kept for the next run, and entered read-only."""
    root = Path(f"{BUILD}-portable/roots", "+".join([str(release), *packages]))
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        unfinished = root.with_name("unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        flags = ["--quiet", "--variant=minbase", *(f"--include={name}" for name in packages)]
        subprocess.run(["mmdebstrap", *flags, DEBIAN[release], unfinished, os.environ["DEBIAN_MIRROR"]], check=True)
        unfinished.rename(root)
    return root


class Case(unittest.TestCase):
    def setUp(self):
        self.dir = self.new_folder()

    def new_folder(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        return folder

    def call(self, *command, expect=0, **options):
        done = subprocess.run(command, capture_output=True, text=True, check=False, **{"cwd": self.dir, **options})
        self.assertEqual(done.returncode, expect, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return done

    def new_home(self):
        """What a root sees as /tmp: the only place that its user can write to."""
        home = self.new_folder()
        shutil.copytree(PACKAGES, home / "packages", ignore=shutil.ignore_patterns("*.deb", "*.tar"))
        (home / "work").mkdir()
        for folder in (home, home / "work"):
            os.chown(folder, NOBODY, NOBODY)
        return home

    def enter(self, root, home, *command, node=False, network=False, binds=(), env=None, expect=0):
        """Runs a command in the root's /tmp/work, as a user who is not root, and by default with no network."""
        steps = [
            ["mount", "--bind", "-o", "ro", root, root],
            ["mount", "-t", "proc", "proc", root / "proc"],
            ["mount", "--rbind", "/dev", root / "dev"],
            ["mount", "--bind", home, root / "tmp"],
            *(["mount", "--bind", "-o", "ro", outside, f"{root}{inside}"] for outside, inside in binds),
            *([["mount", "--bind", "-o", "ro", NODE, root / "opt"]] if node else []),
        ]
        variables = {"HOME": "/tmp", "PATH": "/opt/bin:/usr/bin:/bin", **(env or {})}
        # The variables are set last, by `env` in the root if it has one, so that they reach no program of this machine.
        setting = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
        change = [shutil.which("unshare"), f"--root={root}", "--wd=/tmp/work", f"-S{NOBODY}", f"-G{NOBODY}"]
        last = [*change, *setting] if (root / "usr/bin/env").exists() else [*setting, *change]
        script = " && ".join(shlex.join(map(str, step)) for step in [*steps, ["exec", *last, *command]])
        namespaces = ["--mount", "--pid", "--fork", "--kill-child", *([] if network else ["--net"])]
        return self.call("unshare", *namespaces, "sh", "-c", script, expect=expect)

    def shell(self, root, home, script, **options):
        return self.enter(root, home, "bash", "-euo", "pipefail", "-c", script, **options)

    def bare_root(self):
        """A root with the tarball, /proc, /dev and /tmp, and the path of markproof in it."""
        root = self.new_folder()
        for name in ("proc", "dev", "tmp"):
            (root / name).mkdir()
        return root, f"/{unpack('x64', root).name}/bin/markproof"
