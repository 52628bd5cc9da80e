"""Plain programs, TypeScript, `init`, and the offsets of edits."""

import json
import shlex
import subprocess
import sys
import tomllib

from harness import ROOT, main
from toy_codec import ToyCase

FEW = ["check", "gate", "--inline=1", "--blocks=1", "--jobs=1", "--shrink-steps=0"]


def findings(done):
    return [json.loads(line) for line in done.stdout.splitlines()[1:]]


class PlainPrograms(ToyCase):
    def test_cat_is_a_sound_formatter_with_or_without_a_shell(self):
        for command in ("cat", "cat /dev/stdin | cat"):
            summary = json.loads(self.markproof(*FEW, f"--format-command={command}").stdout)
            self.assertIn("markdown-format-meaning", summary["rules"])

    def test_a_loss_and_a_failure_are_findings(self):
        self.assertIn(
            "> a", [one["source"] for one in findings(self.markproof(*FEW, "--format-command=tr -d '>'", expect=1))]
        )
        done = self.markproof(*FEW, "--render-command=echo no licence >&2; exit 3", "--case=> a", expect=1)
        self.assertIn("status 3: no licence", findings(done)[0]["detail"])
        self.assertIn("not found", self.markproof(*FEW, "--format-command=no-such-program", expect=2).stderr)

    def test_a_plain_program_as_the_codec_command_gets_a_hint(self):
        self.assertIn("--format-command", self.markproof(*FEW, "--codec-command=cat", expect=2).stderr)

    def test_a_jobs_command_runs_in_its_folder(self):
        self.write("project/tidy.sh", "cat")
        self.write("project/job.toml", 'version = 1\n[codec]\nformat_command = "sh tidy.sh"\n')
        self.markproof("check", "project/job.toml", "--jobs=1", "--inline=1", "--case=> a")


class Modules(ToyCase):
    def test_typescript_loads_or_says_what_to_install(self):
        self.write("codec.ts", "export const format = (source: string): string => source;")
        loads = subprocess.run(["node", "-e", "process.exit(process.features.typescript ? 0 : 1)"]).returncode == 0
        done = self.markproof(*FEW, "--codec=codec.ts", expect=0 if loads else 2)
        self.assertIn("Passed" if loads else "npm install --save-dev tsx", done.stderr)

    def test_an_edits_offsets_are_in_the_languages_own_units(self):
        self.write("codec.mjs", "export const reparse = (source, { from, to }) => ({ document: [source, from, to] });")
        self.write(
            "codec.py", "def reparse(source, previous, from_, to, text): return {'document': [source, from_, to]}"
        )
        request = {"call": "reparse", "inputs": [{"source": "é🌲ab", "edits": [{"from": 6, "to": 7, "text": "ü"}]}]}
        for program, extension, start in [(["node"], "mjs", 3), ([sys.executable, "-B"], "py", 2)]:
            command = [*program, ROOT / f"adapters/shim.{extension}", f"codec.{extension}"]
            done = subprocess.run(
                command, cwd=self.dir, input=json.dumps(request) + "\n", capture_output=True, text=True
            )
            self.assertEqual(json.loads(done.stdout.splitlines()[1]), {"document": ["é🌲üb", start, start + 1]})


class Init(ToyCase):
    def test_each_starter_runs_in_both_languages(self):
        for language in ("javascript", "python"):
            for kind, verdict in {"editor": 0, "formatter": 0, "renderer": 1, "streaming": 1, "incremental": 0}.items():
                with self.subTest(language=language, kind=kind):
                    self.markproof("init", kind + language, f"--kind={kind}", f"--language={language}")
                    job = self.dir / (kind + language) / "markproof.toml"
                    job.write_text(job.read_text().replace('kind = "standard"', 'kind = "classic"'))
                    self.markproof("check", job, *FEW[2:], "--case=> a", expect=verdict)

    def test_a_codec_that_exists_is_named_in_the_job_with_its_dialect(self):
        self.write("tools/mine.mjs", "export const format = (source) => source;")
        self.markproof("init", "ci", "--codec=tools/mine.mjs")
        job = tomllib.loads((self.dir / "ci/markproof.toml").read_text())
        self.assertEqual((job["codec"], job["parts"]), ({"name": "../tools/mine.mjs"}, [{"kind": "standard"}]))
        self.assertTrue(job["dialect"])
        command = "sed " + shlex.quote('s/"\\t//')
        self.markproof("init", f"--format-command={command}")
        self.assertEqual(tomllib.loads((self.dir / "markproof.toml").read_text())["codec"], {"format_command": command})
        self.assertIn("exists already", self.markproof("init", expect=2).stderr)


if __name__ == "__main__":
    main()
