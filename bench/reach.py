"""Reach: how many planted faults the default job and a search expose, beside two fuzzers, and for how much CPU.

Arguments name subjects (folders of planted/subjects). With --exposable it first works out anew which of a subject's
faults any source exposes; with --draw it writes docs/reach.svg. All of it takes about half an hour.
"""

import json
import sys

from measure import ROOT, check, report
from planted import contenders
from planted.contenders import Attempt
from planted.picture import draw
from planted.subjects import Subject

SUBJECTS = ("mdast", "prosemirror", "turndown")
SEEDS = (1, 2, 3)
SPECS = [ROOT.parent / "shared/data/markdown" / name for name in ("commonmark-0.31.2.json", "gfm-0.29.json")]


def find_exposable(subject: Subject) -> None:
    """Pools the default job's sources with others that owe nothing to it: the fuzzers', wide's and the specs'."""
    sources = contenders.sources_in(check("standard", "--list", "--part=round-trip").output)
    sources += contenders.sources_in(check("wide", "--size=6", "--list", "--part=round-trip").output)
    sources += [json.dumps(example["markdown"]) for spec in SPECS for example in json.loads(spec.read_text())]
    sources += contenders.fast_check(subject).identities + contenders.jazzer(subject).identities
    exposed = sorted(subject.score(sources, subject.all_faults()))
    (subject.home / "exposable.json").write_text(json.dumps(exposed) + "\n")


def measure(subject: Subject, name: str, attempt: Attempt, share: float | None = None) -> list[float]:
    """Reports an attempt, and gives the CPU-seconds at which it first exposed each fault."""
    faults = subject.exposable()
    times = sorted(attempt.cpu_seconds[position] for position in subject.score(attempt.identities, faults).values())
    label = f"{name}: {len(attempt.identities):,} sources, {attempt.cpu_seconds[-1]:.1f} CPU-s"
    figure = f"{len(times)} of {len(faults)}, {len(times) / len(faults):.1%}"
    if share is None:
        report(label, figure)
    else:
        report(label, figure, f"at least {share:.0%}", len(times) >= share * len(faults))
    return times


def compare(subject: Subject) -> None:
    print(f"-- {subject.name}", flush=True)
    attempts = {
        "standard": (contenders.job(subject, "standard"), 0.9),
        "fast-check": (contenders.fast_check(subject), None),
        "Jazzer.js": (contenders.jazzer(subject), None),
    }
    times = {name: measure(subject, name, attempt, share) for name, (attempt, share) in attempts.items()}
    ends = {name: attempt.cpu_seconds[-1] for name, (attempt, _) in attempts.items()}
    if 0 < len(times["Jazzer.js"]) <= len(times["standard"]):
        ratio = times["standard"][len(times["Jazzer.js"]) - 1] / times["Jazzer.js"][-1]
        report("  standard's CPU to expose as many as Jazzer.js, to its", f"{ratio:.2f}x", "about 0.1x", ratio <= 0.12)
    for seed in SEEDS:
        attempt = contenders.search(subject, seed)
        found = measure(subject, f"search --seed={seed}", attempt, 0.97)
        times.setdefault("search", found)
        ends.setdefault("search", attempt.cpu_seconds[-1])
    speed = (contenders.SEARCHED_CASES / ends["search"]) / (len(attempts["standard"][0].identities) / ends["standard"])
    report("  search's cases a second, to standard's", f"{speed:.2f}x", "at least 0.5x", speed >= 0.5)
    if "--draw" in sys.argv and subject.name == SUBJECTS[0]:
        (ROOT / "docs" / "reach.svg").write_text(draw(times, ends, len(subject.exposable())))


def main() -> None:
    for name in [name for name in SUBJECTS if name in sys.argv] or SUBJECTS:
        subject = Subject(name)
        # mdast's list was made before the default job was, and stays as it is.
        if "--exposable" in sys.argv and name != "mdast":
            find_exposable(subject)
        compare(subject)


if __name__ == "__main__":
    main()
