"""The ways to choose cases that are compared: each runs on a subject, and says which cases it tried and when."""

import json
import os
import shlex
from dataclasses import dataclass
from itertools import accumulate

from measure import MARKPROOF, check, run
from planted.subjects import WORK, Subject

# About what Jazzer.js runs in a minute on mdast, on an idle machine.
SEARCHED_CASES = 130_000


@dataclass(frozen=True)
class Attempt:
    identities: list[str]
    cpu_seconds: list[float]  # by the end of each case


def spread(identities: list[str], cpu_seconds: float, start: float) -> Attempt:
    """Shares a run's CPU among its cases by their length, after what it takes to start."""
    ends = list(accumulate(len(identity) + 16 for identity in identities))
    return Attempt(identities, [start + (cpu_seconds - start) * end / ends[-1] for end in ends])


def sources_in(listing: str) -> list[str]:
    return [line for line in listing.split("\n") if line.startswith('"')]


def start_seconds(subject: Subject) -> float:
    """Probing, choosing the cases and starting a worker."""
    return check("standard", f"--codec={subject.codec}", "--jobs=1", '--case="a *a* b"').cpu_seconds


def job(subject: Subject, *words: str) -> Attempt:
    """A whole run of `markproof check`, under all of the job's rules, without grouping its findings."""
    words = (*words, f"--codec={subject.codec}", "--part=round-trip")
    listed = sources_in(check(*words, "--list").output)
    return spread(listed, check(*words, "--jobs=1", "--shrink-steps=0").cpu_seconds, start_seconds(subject))


def search(subject: Subject, seed: int) -> Attempt:
    words = [f"--codec={subject.codec}", f"--cases={SEARCHED_CASES}", f"--seed={seed}", "--jobs=1", "--shrink-steps=0"]
    listing = subject.plain / "searched"
    ran = run(MARKPROOF, "search", "standard", *words, f"--list-to={listing}")
    return spread(sources_in(listing.read_text()), ran.cpu_seconds, start_seconds(subject))


def recorded(subject: Subject, name: str, *command: str) -> Attempt:
    """Runs a fuzzer on property.mjs, unless an earlier run's record is there."""
    record = subject.plain / f"{name}.sources"
    if not record.exists():
        unfinished = record.with_suffix(".part")
        unfinished.unlink(missing_ok=True)
        run("env", "-C", subject.plain, f"SOURCES={unfinished}", *command, allowed=(0,))
        unfinished.rename(record)
    attempt = Attempt([], [])
    for line in record.read_text().split("\n")[:-1]:
        if line.startswith('"'):
            attempt.identities.append(line)
        else:
            attempt.cpu_seconds.extend([float(line)] * (len(attempt.identities) - len(attempt.cpu_seconds)))
    return attempt


def fast_check(subject: Subject) -> Attempt:
    return recorded(subject, "fast-check", "node", "fast-check.mjs", str(subject.fuzzed_cases))


def jazzer(subject: Subject) -> Attempt:
    """Its binary needs glibc 2.38. On an older system, JAZZER_PREFIX is a command that runs it in a newer root."""
    script = 'console.log(JSON.stringify((await import("./property.mjs")).tokens))'
    tokens = json.loads(run("env", "-C", subject.plain, "node", "--input-type=module", "-e", script).output)
    entries = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in tokens)
    (subject.plain / "dictionary").write_text("".join(f'"{entry}"\n' for entry in entries))
    planted = json.loads((subject.home / "subject.json").read_text())["plant"]
    fuzzer = [*shlex.split(os.environ.get("JAZZER_PREFIX", "")), "node", str(WORK / "node_modules/.bin/jazzer")]
    seen = ["--excludes=nothing", *(f"--includes=node_modules/{path.partition('/')[0]}" for path in planted)]
    options = ["-dict=dictionary", "-max_len=64", "-seed=1", f"-runs={subject.fuzzed_cases}"]
    return recorded(subject, "jazzer", *fuzzer, "property.mjs", "--sync", *seen, "--", *options)
