"""What coordination costs: start-up, the coordinator's share of the CPU, its memory, and 1,000 workers."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BUILD = Path(os.environ.get("MARKPROOF_BUILD", Path(__file__).resolve().parents[1] / "build"))
MARKPROOF = str(BUILD / "markproof")
# 80 million indexes, of which the simulated workers check none.
LARGE = ["--inline=5", "--part=round-trip"]


def median_wall(*args: str) -> float:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        subprocess.run([MARKPROOF, *args], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class Coordinator:
    """A coordinator on loopback, with a secret and a run store, whose own use of the machine is measured."""

    def __init__(self, folder: str, *args: str) -> None:
        self.folder = Path(folder)
        self.secret = self.folder / "secret"
        self.secret.write_text(os.urandom(16).hex())
        flags = ["--bind=tcp://127.0.0.1:0", f"--secret-file={self.secret}", f"--out={folder}", "--shrink-steps=0"]
        log = self.folder / "log"
        with log.open("w") as errors:
            command = [MARKPROOF, "coordinator", "gate", *flags, *args]
            self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while not (said := re.search(r"join at (\S+)\n", log.read_text())):
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.01)
        self.endpoint = said[1]

    def cpu_so_far(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(") ")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def finish(self) -> tuple[float, float, int]:
        """CPU seconds and peak megabytes, reports included, and the number of findings."""
        usage = os.wait4(self.process.pid, 0)[2]
        summary = json.loads((self.folder / "summary.json").read_text())
        assert summary["complete"]
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, summary["findings"]

    def swarm(self, workers: int, per_second: int, failing: int) -> list[float]:
        """The share of the time for which simulated workers were busy: once all have joined, and in all."""
        gate = subprocess.run([MARKPROOF, "check", "gate"], capture_output=True, check=True)
        build = json.loads(gate.stdout)["codec_build"]
        command = [BUILD / "swarm", self.endpoint, self.secret, build, workers, per_second, failing]
        printed = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout
        return list(map(float, printed.split()))


def cpu_share(codec: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Coordinator(folder, "--inline=4", f"--codec={codec}")
        flags = [f"--connect={run.endpoint}", f"--secret-file={run.secret}", f"--codec={codec}"]
        workers = subprocess.Popen([MARKPROOF, "worker", *flags], stderr=subprocess.DEVNULL)
        usage = os.wait4(workers.pid, 0)[2]
        coordinating, checking = run.cpu_so_far(), usage.ru_utime + usage.ru_stime
        in_all, _, findings = run.finish()
    print(
        f"--inline=4 --codec={codec}, {findings:,} findings: the coordinator uses {coordinating:.2f} CPU-s, "
        f"{coordinating / (coordinating + checking):.2%} of the run (target: under 2%); "
        f"{in_all / (in_all + checking):.2%} with the reports"
    )


def many_workers() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Coordinator(folder, *LARGE)
        busy, in_all = run.swarm(workers=1000, per_second=1000, failing=0)
        cpu, peak, _ = run.finish()
    print(
        f"1,000 simulated workers: {busy:.1%} busy once all have joined (target: 95%), "
        f"{in_all:.1%} counting their handshakes; the coordinator uses {cpu:.1f} CPU-s, {peak:.0f} MB"
    )


def many_findings() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Coordinator(folder, *LARGE)
        run.swarm(workers=16, per_second=10**7, failing=10**7)
        cpu, peak, findings = run.finish()
    print(f"{findings:,} failing cases: the coordinator peaks at {peak:.0f} MB (target: under 200), {cpu:.0f} CPU-s")


if __name__ == "__main__":
    print(f"markproof --version: {median_wall('--version') * 1000:.1f} ms (target: 15)")
    print(f"markproof check: {median_wall('check'):.3f} s (target: 0.3)")
    cpu_share("markproof")
    cpu_share("cmark-gfm")
    many_workers()
    many_findings()
