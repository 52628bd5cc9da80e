"""Ten times the input costs at most twelve times the time and memory.

Arguments choose parts: [markdown] [storage] [runs]
"""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUILD, MARKPROOF, check, report, run
from samples import SHARED_PAGES, failing_job, joined, real_documents

Command = list[str | Path]
MEGABYTE = 1_000_000
BENCH = BUILD / "codec_bench"


def cost(command: Command) -> tuple[float, float]:
    """The least CPU seconds and peak megabytes of five runs. `time` leaves out this process's memory."""
    costs = []
    for _ in range(5):
        with tempfile.NamedTemporaryFile() as note:
            done = run("/usr/bin/time", "-q", "-f", "%M", "-o", note.name, *command)
            costs.append((float(done.output) if command[0] == BENCH else done.cpu_seconds, int(note.read()) / 1024))
    return min(costs)


def tenfold(name: str, prepare: Callable[[int], dict[str, Command]]) -> None:
    """`prepare` makes the input at a multiple of the smaller size, and gives the commands to time on it."""
    small, large = ({step: cost(command) for step, command in prepare(times).items()} for times in (1, 10))
    for step, (seconds, megabytes) in large.items():
        time, memory = seconds / small[step][0], megabytes / small[step][1]
        figure = f"{time:4.1f}x time, {memory:4.1f}x memory, to {seconds:.2f} s and {megabytes:.0f} MB"
        report(f"{name}: {step}", figure, "12x", max(time, memory) <= 12)


def markdown(folder: Path) -> None:
    real = joined(real_documents(), MEGABYTE) + b"\n"
    shapes: dict[str, Callable[[int], bytes]] = {
        "real Markdown": lambda times: real * times,
        "one list": lambda times: b"- a *b*\n" * 20_000 * times,
        "one table": lambda times: b"a|b\n-|-\n" + b"c|*d*\n" * 20_000 * times,
        "definitions": lambda times: b"".join(b"[a%d]\n\n[a%d]: b\n\n" % (n, n) for n in range(10_000 * times)),
        "one paragraph": lambda times: b"a *b* [c](d) `e`\n" * 10_000 * times,
    }
    path = folder / "input.md"
    for name, make in shapes.items():

        def prepare(times: int, name: str = name, make: Callable[[int], bytes] = make) -> dict[str, Command]:
            path.write_bytes(make(times))
            steps: dict[str, Command] = {"parse": [BENCH, "read", path], "write": [BENCH, "write", path]}
            if name != "one paragraph":
                steps["stream"] = [BENCH, "stream-unseen", path]
            return steps | {"convert": [MARKPROOF, "convert", "--from=markdown", "--to=markdown", path]}

        tenfold(name, prepare)


def numbered(before: str, unit: str, after: str) -> Callable[[int], str]:
    count = MEGABYTE // len(unit.format(99999))
    return lambda times: before + "".join(unit.format(100_000 + n) for n in range(count * times)) + after


def storage(folder: Path) -> None:
    marker = '<ac:inline-comment-marker ac:ref="{0}">w{0}</ac:inline-comment-marker> and <b>more</b> '
    shapes = {
        "paragraphs": numbered("", '<p local-id="{0}">the word w{0} stands here</p>', ""),
        "one list": numbered("<ul>", '<li local-id="{0}"><p>the word w{0}</p></li>', "</ul>"),
        "one table": numbered("<table><tbody>", "<tr><td><p>w{0}</p></td><td><p>yes</p></td></tr>", "</tbody></table>"),
        "one paragraph": numbered("<p>", marker, "</p>"),
    }
    if SHARED_PAGES.is_dir():
        cloud = "".join(path.read_text() for path in sorted((SHARED_PAGES / "querypie").glob("*.xhtml")))
        shapes["Cloud pages"] = lambda times: cloud * max(1, round(MEGABYTE / len(cloud.encode()))) * times
    else:
        print("skipped Cloud pages: ../shared/data is not there")
    base, edited = folder / "base.xhtml", folder / "edited.md"
    for name, make in shapes.items():

        def prepare(times: int, make: Callable[[int], str] = make) -> dict[str, Command]:
            base.write_text(make(times))
            export: Command = [MARKPROOF, "convert", "--from=storage", "--to=markdown", base]
            # Every tenth numbered word changes, and the ending of most Korean sentences.
            edited.write_text(re.sub(r"w(\d*7)\b", r"x\1", run(*export).output).replace("니다", "니까"))
            push: Command = [MARKPROOF, "convert", "--from=markdown", "--to=storage", f"--base={base}", edited]
            return {"export": export, "push with reattach": push, "metrics": [BENCH, "metrics", base]}

        tenfold(f"storage, {name}", prepare)


def runs(folder: Path) -> None:
    def prepare(times: int) -> dict[str, Command]:
        job = str(failing_job(folder, 4 if times == 1 else 5))
        whole, first, second = (folder / f"{name}-{times}" for name in ("whole", "first", "second"))
        check(job, f"--out={whole}")
        check(job, "--shard=1/2", f"--out={first}")
        check(job, "--shard=2/2", f"--out={second}")
        return {
            "report": [MARKPROOF, "report", whole],
            "diff": [MARKPROOF, "diff", first, whole],
            "merge": [MARKPROOF, "merge", first, second, f"--out={folder}/merged-{times}"],
            "rerun": [MARKPROOF, "rerun", whole],
        }

    tenfold("33,000 findings", prepare)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or ["markdown", "storage", "runs"]:
            {"markdown": markdown, "storage": storage, "runs": runs}[part](Path(scratch))
