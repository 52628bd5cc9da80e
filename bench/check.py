"""`markproof check` on the built-in codec, beside a plain cmark-gfm loop and a walk that shares nothing."""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from statistics import harmonic_mean, median

from measure import BUILD, MARKPROOF, Run, check, report, run

ROUNDS = 3
ROUND_TRIPS = ("--inline=4", "--part=round-trip")


def rate(done: Run) -> float:
    return float(done.summary["cases"]) / done.cpu_seconds


def beside_plain_loop() -> None:
    """Both sides share one core at the same time, so that a drift in the machine's speed meets both alike."""
    pinned = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))
    ours: list[Run] = []
    with tempfile.NamedTemporaryFile() as cases, ThreadPoolExecutor() as pool:
        # Not through this process, whose peak memory each later child would report as its own.
        subprocess.run([MARKPROOF, "check", *ROUND_TRIPS, "--list"], stdout=cases, check=True)
        loops = pool.submit(lambda: [run(*pinned, BUILD / "plain_loop", cases.name) for _ in range(ROUNDS)])
        while not loops.done():
            ours.append(run(*pinned, MARKPROOF, "check", *ROUND_TRIPS, "--jobs=1"))
        plains = loops.result()
    plain_rate = harmonic_mean(plain.summary["cases"] / plain.summary["loop_seconds"] for plain in plains)
    our_rate = harmonic_mean(map(rate, ours))
    report("plain cmark-gfm loop, --inline=4 sources", f"{plain_rate:,.0f} cases/CPU-s")
    report("check --inline=4 --part=round-trip", f"{our_rate:,.0f} cases/CPU-s")
    report("  against the plain loop", f"{our_rate / plain_rate:.2f}x", "3x", our_rate >= 3 * plain_rate)


def two_workers() -> Run:
    rounds = [(check(*ROUND_TRIPS, "--jobs=1"), check(*ROUND_TRIPS, "--jobs=2")) for _ in range(ROUNDS)]
    speedup = median(one.wall_seconds / two.wall_seconds for one, two in rounds)
    report("  two workers against one, wall clock", f"{speedup:.2f}x", "1.8x", speedup >= 1.8)
    return rounds[0][1]


def streams() -> Run:
    alone = run(BUILD / "walk_alone", "3")
    shared = check("--blocks=3", "--part=stream")
    for name, done in (("a walk of each source alone", alone), ("check --blocks=3 --part=stream", shared)):
        report(name, f"{done.summary['codec_calls']:,} calls", f"{done.cpu_seconds:.1f} CPU-s")
    share = shared.summary["codec_calls"] / alone.summary["codec_calls"]
    report("  share of the calls", f"{share:.0%}", "at most 40%", share <= 0.4)
    return shared


def main() -> None:
    beside_plain_loop()
    runs = [two_workers(), streams(), check("--inline=7", "--part=round-trip", "--shard=50000/100000")]
    peak = max(done.peak_mb for done in runs)
    report("largest process, a shard of --inline=7 included", f"{peak:.0f} MB", "under 100 MB", peak < 100)


if __name__ == "__main__":
    main()
