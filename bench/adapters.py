"""External codecs beside a plain Node loop, and the memory of a report on ten million findings.

It takes several minutes. Arguments choose parts and the bound:
[nothing] [prosemirror] [tiptap] [remark] [findings] [--inline=N]
"""

import sys
import tempfile
from pathlib import Path

from measure import ROOT, check, report, run

HERE = ROOT / "bench/adapters"
READY = ROOT / "adapters/ready"
SHRINKING: dict[str, list[str]] = {"without shrinking, like the loop": ["--shrink-steps=0"], "with shrinking": []}


def nothing(bound: str) -> None:
    done = check("gate", bound, "--jobs=2", f"--codec={HERE / 'nothing.mjs'}")
    rate = done.summary["cases"] / done.cpu_seconds
    report(f"a codec that does nothing, {bound}", f"{rate:,.0f} cases/CPU-s", "100,000", rate >= 100_000)


def beside_plain_loop(name: str, bound: str) -> None:
    if not (READY / "node_modules").is_dir():
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", READY, allowed=(0,))
    module = READY / f"{name}.mjs"
    with tempfile.TemporaryDirectory() as folder:
        cases = Path(folder) / "cases"
        cases.write_text(check("gate", bound, "--part=round-trip", "--list").output)
        loop = run("node", HERE / "plain_loop.mjs", module, cases, allowed=(0,))
    report(f"{name} {bound}, plain loop", f"{loop.cpu_seconds:.1f} CPU-s, {loop.wall_seconds:.1f} s")
    for way, flags in SHRINKING.items():
        ours = check("gate", bound, "--jobs=2", f"--codec={module}", *flags)
        if int(loop.output) != ours.summary["findings"]:
            sys.exit(f"the loop found {int(loop.output)} findings, and markproof {ours.summary['findings']}")
        cpu, speed = ours.cpu_seconds / loop.cpu_seconds, loop.wall_seconds / ours.wall_seconds
        report(f"  markproof, {way}", f"{ours.cpu_seconds:.1f} CPU-s, {ours.wall_seconds:.1f} s")
        report("    CPU against the loop", f"{cpu:.2f}x", "at most 1x", cpu <= 1)
        report("    speed against the loop, on 2 cores", f"{speed:.2f}x", "1.8x", speed >= 1.8)


def many_findings() -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder) / "job.toml"
        job.write_text("version = 1\n[bound]\ninline = 4\nblocks = 4\n[rules]\nmarkdown-meaning = true\n")
        done = check(str(job), "--jobs=2", f"--codec={HERE / 'failing.mjs'}", f"--out={folder}/out")
    name = f"largest process, with {done.summary['findings']:,} findings"
    report(name, f"{done.peak_mb:.0f} MB", "200 MB", done.peak_mb < 200)


def main(arguments: list[str]) -> None:
    bound = next((word for word in arguments if word.startswith("--")), "--inline=3")
    for part in [word for word in arguments if word != bound] or [
        "nothing",
        "prosemirror",
        "tiptap",
        "remark",
        "findings",
    ]:
        if part == "nothing":
            nothing(bound)
        elif part == "findings":
            many_findings()
        else:
            beside_plain_loop(part, bound)


if __name__ == "__main__":
    main(sys.argv[1:])
