"""Does the default job find real bugs? Each one in field_bugs/bugs.json was reported in public and has been fixed.

A bug counts as found if a case of its kind fails on the buggy release, and passes that rule on the fixed one. Its
`cases` pattern, which is model-written, says which identities are of its kind. A finding depends on its case and the
codec alone, so only those cases of the default job are run. Arguments select bugs by their package.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, check, report

HERE = Path(__file__).with_suffix("")
RELEASES = Path(os.environ.get("MARKPROOF_RELEASES", ROOT / ".tools" / "releases"))
TABLE = json.loads((HERE / "bugs.json").read_text())
WANTED = 21


@dataclass(frozen=True)
class Bug:
    url: str
    package: str
    buggy: str
    fixed: str
    adapter: str
    fault: str
    cases: str


def install(bug: Bug, version: str) -> Path:
    """Installs a release once, and gives the path of an adapter for it."""
    folder = RELEASES / f"{bug.package.lstrip('@').replace('/', '-')}-{version}"
    if not (folder / "installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text('{"type": "module"}\n')
        beside = [name.format(version=version) for name in TABLE["beside"][bug.package]]
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--legacy-peer-deps"]
        command = ["npm", "install", *options, f"{bug.package}@{version}", *beside]
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    for adapter in (*(ROOT / "adapters" / "ready").glob("*.mjs"), *HERE.glob("*.mjs")):
        shutil.copy(adapter, folder)
    return folder / f"{bug.adapter}.mjs"


def toml_list(texts: list[str]) -> str:
    return json.dumps(texts, ensure_ascii=False).replace("\x7f", "\\u007f")


def job_of(folder: Path, dialect: list[str], identities: list[str]) -> Path:
    """Writes a job of just these cases, under the default job's rules."""
    sources = [json.loads(identity) for identity in identities if identity.startswith('"')]
    documents = [identity for identity in identities if not identity.startswith('"')]
    cases = f"version = 1\nround-trip = {toml_list(sources)}\ndocument = {toml_list(documents)}\n"
    (folder / "cases.toml").write_text(cases)
    job = f"version = 1\ndialect = {toml_list(dialect)}\nrules.markdown-meaning = true\n"
    (folder / "job.toml").write_text(job + '[[parts]]\nkind = "cases"\npath = "cases.toml"\n')
    return folder / "job.toml"


def findings(codec: Path, dialect: list[str], identities: list[str]) -> list[tuple[str, str]]:
    """The rule and identity of each finding on these cases."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        job = job_of(folder, dialect, identities)
        check(str(job), f"--codec={codec}", "--jobs=1", "--shrink-steps=0", f"--out={folder / 'run'}")
        lines = (folder / "run" / "findings.jsonl").read_text().split("\n")[:-1]
    return [(finding["rule"], finding["identity"]) for finding in map(json.loads, lines)]


def witness(bug: Bug) -> tuple[str, str] | None:
    """The finding of this bug with the shortest case, if the default job has one."""
    buggy, fixed = install(bug, bug.buggy), install(bug, bug.fixed)
    listing = check("standard", "--list", "--part=round-trip", f"--codec={buggy}")
    probed = re.search(r"--dialect=(\S+)", listing.errors)
    dialect = probed[1].split(",") if probed else ["all"]
    cases = [identity for identity in listing.output.split("\n") if re.search(bug.cases, identity)]
    if not cases:
        return None
    gone = set(findings(buggy, dialect, cases)) - set(findings(fixed, dialect, cases))
    return min(gone, key=lambda finding: (len(finding[1]), finding)) if gone else None


def main() -> None:
    bugs = [Bug(**bug) for bug in TABLE["bugs"] if len(sys.argv) == 1 or bug["package"] in sys.argv]
    found = 0
    for bug in bugs:
        finding = witness(bug)
        found += finding is not None
        print(
            f"{bug.package} {bug.buggy}: {bug.fault}\n    {' on '.join(finding) if finding else 'NOT FOUND'}",
            flush=True,
        )
    whole = len(bugs) == len(TABLE["bugs"])
    report("bugs that the default job finds", f"{found} of {len(bugs)}", f"at least {WANTED}" if whole else "")


if __name__ == "__main__":
    main()
