"""`markproof check` on the built-in codec, beside a plain cmark-gfm loop and a walk that shares nothing."""

from measure import BUILD, Run, check, report, run

BASELINES = BUILD / "check_baselines"


def rate(done: Run) -> float:
    return float(done.summary["cases"]) / done.cpu_seconds


def round_trips() -> Run:
    plain = run(BASELINES, "plain-loop", "4")
    one, two = (check("--inline=4", "--part=round-trip", f"--jobs={jobs}") for jobs in (1, 2))
    plain_rate = plain.summary["cases"] / plain.summary["loop_seconds"]
    report("plain cmark-gfm loop, --inline=4 sources", f"{plain_rate:,.0f} cases/CPU-s")
    report("check --inline=4 --part=round-trip", f"{rate(two):,.0f} cases/CPU-s")
    ratio = rate(two) / plain_rate
    report("  against the plain loop", f"{ratio:.2f}x", "2x", ratio >= 2)
    speedup = one.wall_seconds / two.wall_seconds
    report("  two workers against one, wall clock", f"{speedup:.2f}x", "1.8x", speedup >= 1.8)
    return two


def streams() -> Run:
    alone = run(BASELINES, "walk-alone", "3")
    shared = check("--blocks=3", "--part=stream")
    for name, done in (("a walk of each source alone", alone), ("check --blocks=3 --part=stream", shared)):
        report(name, f"{done.summary['codec_calls']:,} calls", f"{done.cpu_seconds:.1f} CPU-s")
    share = shared.summary["codec_calls"] / alone.summary["codec_calls"]
    report("  share of the calls", f"{share:.0%}", "at most 40%", share <= 0.4)
    return shared


def main() -> None:
    runs = [round_trips(), streams(), check("--inline=7", "--part=round-trip", "--shard=50000/100000")]
    peak = max(done.peak_mb for done in runs)
    report("largest process, a shard of --inline=7 included", f"{peak:.0f} MB", "under 100 MB", peak < 100)


if __name__ == "__main__":
    main()
