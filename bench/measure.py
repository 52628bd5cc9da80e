"""What the benchmarks share: running a program, measuring it, and printing a figure beside its target."""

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
BUILD = Path(os.environ.get("MARKPROOF_BUILD", ROOT / "build"))
MARKPROOF = BUILD / "markproof"


@dataclass(frozen=True)
class Run:
    """A finished command. CPU time covers every process that it waited for; memory is the largest one's peak."""

    output: str
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float
    errors: str

    @property
    def summary(self) -> dict[str, Any]:
        """The JSON on the first line of its output."""
        first: dict[str, Any] = json.loads(self.output.partition("\n")[0])
        return first


def run(*command: str | Path, allowed: tuple[int, ...] = (0, 1)) -> Run:
    """Runs a command to its end. Any exit code but those allowed ends the benchmark."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed:
            errors.seek(0)
            sys.exit(f"{command} exited with {process.returncode}:\n{errors.read().decode(errors='replace')}")
        output.seek(0)
        errors.seek(0)
        return Run(
            output.read().decode(),
            usage.ru_utime + usage.ru_stime,
            wall_seconds,
            usage.ru_maxrss / 1024,
            errors.read().decode(errors="replace"),
        )


def check(*arguments: str) -> Run:
    """Runs `markproof check`."""
    return run(MARKPROOF, "check", *arguments)


def report(name: str, figure: str, target: str = "", met: bool | None = None) -> None:
    """Prints one line: a figure and, if it has one, its target."""
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{name:<58} {figure:>22}  {target:<14} {verdict}".rstrip(), flush=True)
