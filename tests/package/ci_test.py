"""The GitHub Action's step, the CI template's command and the pre-commit hook, run here. GitHub itself is not used."""

import functools
import os
import re
import shutil
import threading
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from roots import PACKAGES, ROOT, Case, package

# It loses the word "lost".
CODEC = r"""
export const parse = (source) => source.replace(/\r\n?/g, "\n");
export const serialize = (text) => text.replace("lost", "");
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Project(Case):
    def git(self, *arguments, **options):
        return self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments, **options)

    def install(self):
        self.call("npm", "install", "--offline", package("markproof-[0-9]*.tgz"), package("*-linux-x64-*.tgz"))


class Action(Project):
    def setUp(self):
        super().setUp()
        self.runner, served = self.new_folder(), self.new_folder()
        self.tarball = package("*-linux-x64.tar.gz")
        self.release = served / f"v{self.tarball.name.split('-')[1]}"
        shutil.copytree(PACKAGES, self.release, ignore=shutil.ignore_patterns("*.deb", "*.tar", "*.tgz", "*.whl"))
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=served)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        self.releases = f"http://127.0.0.1:{server.server_port}"

    def step(self, expect=0, **inputs):
        """Runs the step with just the variables that action.yml gives it."""
        given = {"job": "gate", "arguments": "--inline=1\n", **inputs}
        wired = re.findall(r"(INPUT_\w+): \$\{\{ inputs\.(\w+) }}", (ROOT / "action.yml").read_text())
        env = {variable: str(given.get(name, "")) for variable, name in wired}
        env |= {"PATH": os.environ["PATH"], "RELEASES": self.releases, "RUNNER_TEMP": self.runner}
        env["GITHUB_OUTPUT"] = self.runner / "output"
        return self.call(ROOT / "packaging/action.sh", env=env, expect=expect).stdout

    def test_a_tarball_by_path_or_url(self):
        for tarball in (self.tarball, f"{self.releases}/{self.release.name}/{self.tarball.name}"):
            self.assertRegex(self.step(tarball=tarball), '"passed": ?true')

    def test_its_own_release_is_checked_against_the_sums(self):
        self.assertRegex(self.step(), '"passed": ?true')
        with (self.release / self.tarball.name).open("ab") as tarball:
            tarball.write(b"\0")
        self.assertIn("does not match", self.step(expect=2))
        shutil.rmtree(self.release)
        self.assertIn("cannot download release", self.step(expect=2))

    def test_the_projects_own_copy_comes_first_and_findings_leave_a_report(self):
        shutil.rmtree(self.release)
        self.install()
        self.step(expect=1, arguments="--codec=cmark-gfm\n--inline=1")
        folder = (self.runner / "output").read_text().strip().removeprefix("folder=")
        self.assertTrue(os.path.isfile(f"{folder}/report.html"))


class Workflows(Project):
    def test_they_pass_actionlint(self):
        self.call("actionlint", ROOT / "packaging/github-workflow.yml", *ROOT.glob(".github/workflows/*"), cwd=ROOT)

    def test_the_templates_commands(self):
        self.install()
        self.call("npx", "--no", "--", "markproof", "init")
        job = self.dir / "markproof.toml"
        job.write_text(job.read_text().replace("# baseline =", "baseline ="))
        self.call("npx", "--no", "--", "markproof", "check", "--init")
        self.git("init")
        self.git("add", "markproof-baseline.json")
        self.git("commit", "-m", "Add the baseline")
        for command in re.findall(r"run: (.*)", (ROOT / "packaging/github-workflow.yml").read_text()):
            self.call("bash", "-c", command, env={**os.environ, "BASE": "HEAD", "npm_config_offline": "true"})
        self.assertTrue((self.dir / "markproof-out/report.html").is_file())


class PreCommit(Project):
    def test_the_hook_checks_the_staged_markdown_with_the_projects_codec(self):
        hooks = self.new_folder()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        for step in (["init"], ["add", "."], ["commit", "-m", "Add the hook"]):
            self.git(*step, cwd=hooks)
        self.install()
        self.call("npx", "--no", "--", "markproof", "init")
        (self.dir / "codec.mjs").write_text(CODEC)
        self.git("init")
        env = {**os.environ, "PRE_COMMIT_HOME": self.new_folder()}
        for name, text, status in (("a b.md", "kept\n", 0), ("c.txt", "lost\n", 0), ("d.md", "it is lost\n", 1)):
            (self.dir / name).write_text(text)
            self.git("add", name)
            shown = self.call("pre-commit", "try-repo", hooks, env=env, expect=status).stdout
            self.assertRegex(shown, "(?s)Failed.*d.md" if status else "Passed")


if __name__ == "__main__":
    unittest.main()
