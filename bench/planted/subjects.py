"""The serializers in which faults are planted: installing them, and scoring lists of sources against them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from measure import ROOT, run

HERE = Path(__file__).parent
WORK = Path(os.environ.get("MARKPROOF_RELEASES", ROOT / ".tools" / "releases")) / "reach"
TOOLS = ["acorn@8.19.2", "acorn-walk@8.3.5", "magic-string@1.5.4", "fast-check@4.3.0", "@jazzer.js/core@4.0.0"]


def npm_install(folder: Path, packages: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text('{"type": "module"}\n')
    command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", *packages]
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)


class Subject:
    """Two copies of one codec: `plain` is run and timed, and `planted` has the faults."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.home = HERE / "subjects" / name
        self.plain, self.planted = WORK / name / "plain", WORK / name / "planted"
        self.codec = self.plain / "codec.mjs"
        self.fuzzed_cases: int = json.loads((self.home / "subject.json").read_text())["fuzzed_cases"]
        if not (WORK / "node_modules").exists():
            npm_install(WORK, TOOLS)
        fresh = not (self.planted / "sites.json").exists()
        if fresh:
            shutil.rmtree(WORK / name, ignore_errors=True)
            npm_install(self.plain, json.loads((self.home / "subject.json").read_text())["packages"])
            shutil.copytree(self.plain, self.planted)
            (self.plain / "sites.json").write_text("[]")
        for script in (*HERE.glob("*.mjs"), self.home / "codec.mjs", self.home / "subject.json"):
            shutil.copy(script, self.plain)
            shutil.copy(script, self.planted)
        if fresh:
            subprocess.run(["node", "plant.mjs"], cwd=self.planted, check=True)

    def all_faults(self) -> list[int]:
        return list(range(len(json.loads((self.planted / "sites.json").read_text()))))

    def exposable(self) -> list[int]:
        """The faults that some source is known to expose. The others may change nothing that matters."""
        faults: list[int] = json.loads((self.home / "exposable.json").read_text())
        return faults

    def score(self, identities: list[str], faults: list[int]) -> dict[int, int]:
        """For each of the faults that is exposed, the position of the first case that does so."""
        (self.planted / "sources").write_text("\n".join(identities))
        (self.planted / "faults.json").write_text(json.dumps(faults))
        scored = run("env", "-C", self.planted, "node", "score.mjs", "sources", "faults.json", allowed=(0,))
        return {int(fault): position for fault, position in json.loads(scored.output).items()}
