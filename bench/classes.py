"""Are classes true to their causes, and is the worst on top? Arguments choose parts: planted, field, peers, cost.

The seeds of `planted` were not used while the grouping was designed; DRAWS=N takes only the first N of them.
SAMPLE=N makes `field` run a bug's own cases and every Nth other, in place of the whole default job.
"""

import json
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import field_bugs
from measure import MARKPROOF, ROOT, check, report, run
from planted.subjects import Subject

READY = Path(os.environ.get("MARKPROOF_READY", ROOT / "adapters" / "ready"))
FAULTS_A_DRAW = 10


@dataclass(frozen=True)
class Grouped:
    """A run's findings, and its classes, worst first."""

    findings: list[dict[str, Any]]
    classes: list[dict[str, Any]]


def grouped(*arguments: str, faults: str = "") -> Grouped:
    with tempfile.TemporaryDirectory() as folder:
        run("env", f"FAULTS={faults}", MARKPROOF, "check", *arguments, f"--out={folder}")
        findings, classes = (
            [json.loads(line) for line in Path(folder, name).read_text().split("\n")[:-1]]
            for name in ("findings.jsonl", "classes.jsonl")
        )
    return Grouped(findings, [one for one in classes if one["placed"]])


def score_draw(subject: Subject, seed: int) -> Counter[str]:
    """A class's cause is the one that most of its findings have. The plain codec's own bugs are left out."""
    faults = ",".join(map(str, random.Random(seed).sample(subject.exposable(), FAULTS_A_DRAW)))
    found = grouped("wide", "--size=6", "--part=round-trip", f"--codec={subject.planted / 'codec.mjs'}", faults=faults)
    # The faults are in the serializer, which this rule does not call.
    findings = [one for one in found.findings if one["rule"] != "markdown-line-endings"]
    sources = sorted({one["source"] for one in findings})
    (subject.planted / "failing.json").write_text(json.dumps(sources))
    truth = run("env", "-C", subject.planted, "node", "causes.mjs", "failing.json", faults, allowed=(0,)).summary
    causes = dict(zip(sources, truth["causes"], strict=True))

    votes: dict[str, Counter[int | None]] = defaultdict(Counter)
    for one in findings:
        votes[one["class"]].update(causes[one["source"]] or [None])
    leader = {name: count.most_common(1)[0][0] for name, count in votes.items() if name != "unplaced"}
    planted = [(one["class"], causes[one["source"]]) for one in findings if causes[one["source"]]]
    # Where another fault breaks every case that a fault breaks, nothing could tell the two apart.
    visible = {own[0] for _, own in planted if len(own) == 1}
    score = Counter(
        findings=len(planted),
        with_cause=sum(leader.get(name) in own for name, own in planted),
        causes=len(visible),
        masked=len({cause for _, own in planted for cause in own} - visible),
        leading=len(visible & set(leader.values())),
        classes=sum(cause is not None for cause in leader.values()),
    )
    for one in found.classes:
        site = truth["planted"].get(str(leader.get(one["class"])))
        if site and site["kind"] in ("true", "false"):
            score["forced"] += 1
            score["blamed"] += any(
                at["file"].endswith(site["file"]) and at["function"] == site["name"] for at in one["places"]
            )
    return score


def planted_faults() -> None:
    subject = Subject("mdast")
    shutil.copy(Path(__file__).with_suffix("") / "causes.mjs", subject.planted)
    total: Counter[str] = Counter()
    for seed in range(1, int(os.environ.get("DRAWS", "20")) + 1):
        score = score_draw(subject, seed)
        print(f"draw {seed}: {dict(score)}", flush=True)
        total.update(score)
    each = total["classes"] / total["causes"]
    report(
        f"classes a cause ({total['causes']} causes, {total['masked']} more masked)",
        f"{each:.2f}",
        "at most 1.3",
        each <= 1.3,
    )
    for name, part, whole, target in [
        ("findings in a class of their cause", "with_cause", "findings", 0.97),
        ("causes that lead a class", "leading", "causes", 0.95),
        ("classes of a forced condition that name its function", "blamed", "forced", 0.8),
    ]:
        share = total[part] / total[whole]
        report(name, f"{share:.1%} of {total[whole]:,}", f"at least {target:.0%}", share >= target)


def has_own_class(bug: field_bugs.Bug) -> bool | None:
    """Whether a class has a finding of the bug, and mostly ones that its fix removes. None if it is not found."""
    buggy, fixed = field_bugs.install(bug, bug.buggy), field_bugs.install(bug, bug.fixed)
    listing = check("standard", "--list", "--part=round-trip", f"--codec={buggy}")
    probed = re.search(r"--dialect=(\S+)", listing.errors)
    dialect = probed[1].split(",") if probed else ["all"]
    step = int(os.environ.get("SAMPLE", "1"))
    cases = [
        one for at, one in enumerate(listing.output.split("\n")[:-1]) if at % step == 0 or re.search(bug.cases, one)
    ]
    with tempfile.TemporaryDirectory() as folder:
        found = grouped(str(field_bugs.job_of(Path(folder), dialect, cases)), f"--codec={buggy}")
    own = [one for one in found.findings if re.search(bug.cases, one["identity"])]
    members = {one["class"]: [other for other in found.findings if other["class"] == one["class"]] for one in own}
    asked = sorted({one["identity"] for findings in members.values() for one in findings})
    left = set(field_bugs.findings(fixed, dialect, asked)) if asked else set()

    def is_fixed(finding: dict[str, Any]) -> bool:
        return (finding["rule"], finding["identity"]) not in left

    names = {one["class"] for one in own if is_fixed(one)}
    if not names:
        return None
    return any(2 * sum(map(is_fixed, members[name])) > len(members[name]) for name in names - {"unplaced"})


def real_bugs() -> None:
    answers = []
    for bug in (field_bugs.Bug(**bug) for bug in field_bugs.TABLE["bugs"]):
        answers.append(has_own_class(bug))
        word = {None: "not found", True: "own class", False: "BURIED"}[answers[-1]]
        print(f"{word}: {bug.package} {bug.buggy}: {bug.fault}", flush=True)
    own, found = answers.count(True), len(answers) - answers.count(None)
    report("real bugs with a class of their own", f"{own} of {found}", "at least 90%", own >= 0.9 * found)


def plain_turndown(folder: Path) -> str:
    """The flag for turndown as it comes. The ready adapter mends its strikethrough."""
    (folder / "node_modules").symlink_to(READY / "node_modules")
    return f"--codec={shutil.copy(Path(__file__).with_suffix('') / 'turndown.mjs', folder)}"


def peers() -> None:
    with tempfile.TemporaryDirectory() as folder:
        turndown = grouped("wide", "--size=6", plain_turndown(Path(folder))).classes
    report("turndown: classes at wide --size=6", str(len(turndown)), "at most 55", len(turndown) <= 55)
    for name, pattern in [("lost strikethrough", r"^~~a~~$"), ("a pipe that destroys a table", r"^\|.*\\\|")]:
        rank = next((one["rank"] for one in turndown if re.search(pattern, one["source"], re.DOTALL)), None)
        report(f"turndown: rank of {name}", str(rank), "at most 5", rank is not None and rank <= 5)
    prosemirror = grouped("wide", "--size=6", f"--codec={READY / 'prosemirror.mjs'}").classes
    report(
        "prosemirror-markdown: classes at wide --size=6", str(len(prosemirror)), "at most 50", len(prosemirror) <= 50
    )
    comments = sum("end list" in one.get("saved", "") for one in grouped("gate", "--codec=cmark-gfm").classes)
    report("cmark-gfm: classes of <!-- end list -->", str(comments), "1", comments == 1)


def cost() -> None:
    codec = f"--codec={READY / 'turndown.mjs'}"
    bare, whole = check("standard", codec, "--shrink-steps=0"), check("standard", codec)
    report(
        "turndown, default job: findings, and those unplaced",
        f"{whole.summary['findings']:,}; {whole.summary['unplaced']:,}",
    )
    report("grouping adds, in CPU time", f"{whole.cpu_seconds / bare.cpu_seconds - 1:.0%} of {bare.cpu_seconds:.1f} s")
    added = whole.wall_seconds / bare.wall_seconds - 1
    report("grouping adds, in wall time", f"{added:.0%} of {bare.wall_seconds:.1f} s", "at most 25%", added <= 0.25)


if __name__ == "__main__":
    PARTS = {"planted": planted_faults, "field": real_bugs, "peers": peers, "cost": cost}
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
