"""External codecs beside a plain Node loop, and the memory of a report on millions of findings.

Arguments choose parts and the bound: python3 bench/adapters.py [nothing] [tiptap] [remark] [findings] [--inline=N]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MARKPROOF = Path(os.environ.get("MARKPROOF_BUILD", ROOT / "build")) / "markproof"
HERE = ROOT / "bench/adapters"
READY = ROOT / "adapters/ready"


@dataclass
class Measured:
    output: Any  # the first line, as JSON
    cpu: float  # of every process
    wall: float
    peak_mb: float  # of the largest process


def measure(*command: object) -> Measured:
    with tempfile.TemporaryFile() as output:
        started = time.monotonic()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"failed: {command}")
        output.seek(0)
        return Measured(json.loads(output.readline()), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def nothing() -> None:
    run = measure(MARKPROOF, "check", "--inline=3", "--blocks=4", "--jobs=2", f"--codec={HERE / 'nothing.mjs'}")
    print(f"a codec that does nothing: {run.output['cases'] / run.cpu:,.0f} cases per CPU-s (target 100,000)")


def beside_plain_loop(name: str, bound: str) -> None:
    if not (READY / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=READY, check=True)
    module = READY / f"{name}.mjs"
    with tempfile.NamedTemporaryFile() as cases:
        subprocess.run([MARKPROOF, "check", bound, "--part=round-trip", "--list"], stdout=cases, check=True)
        loop = measure("node", HERE / "plain_loop.mjs", module, cases.name)
    run = measure(MARKPROOF, "check", bound, "--jobs=2", f"--codec={module}")
    print(f"{name} {bound}, plain loop: {loop.cpu:.1f} CPU-s, {loop.wall:.1f} s, {loop.output:,} findings")
    print(f"{name} {bound}, markproof:  {run.cpu:.1f} CPU-s, {run.wall:.1f} s, {run.output['findings']:,} findings")
    print(f"  {run.cpu / loop.cpu:.2f}x the CPU (target: at most 1), {loop.wall / run.wall:.2f}x as fast (target 1.8)")


def many_findings() -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder) / "job.toml"
        job.write_text("version = 1\n[bound]\ninline = 4\nblocks = 4\n[rules]\nmarkdown-meaning = true\n")
        run = measure(MARKPROOF, "check", job, "--jobs=2", f"--codec={HERE / 'failing.mjs'}", f"--out={folder}/out")
    print(f"{run.output['findings']:,} findings: {run.cpu:.0f} CPU-s, largest process {run.peak_mb:.0f} MB (target 200)")


def main(arguments: list[str]) -> None:
    bound = next((word for word in arguments if word.startswith("--")), "--inline=3")
    for part in [word for word in arguments if word != bound] or ["nothing", "tiptap", "remark", "findings"]:
        if part == "nothing":
            nothing()
        elif part == "findings":
            many_findings()
        else:
            beside_plain_loop(part, bound)


if __name__ == "__main__":
    main(sys.argv[1:])
