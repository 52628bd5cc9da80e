"""Hostile input ends soon under a memory cap, and ten times the input costs at most twelve times as much."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUILD, MARKPROOF, Run, report, run
from samples import joined, real_documents

REPEATS = 50_000
ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
HOSTILE_MARKDOWN = {
    "![[]()": "![[]()" * REPEATS,
    "_www.": "_www." * REPEATS,
    "unclosed CDATA": "a" + "<![CDATA[" * REPEATS,
    "unclosed <?": "a" + "<?" * REPEATS,
    "deep quote, lazy lines": "> " * REPEATS + "a\n" * REPEATS,
    "quote at the limit, lazy lines": "> " * 390 + "a\n" * REPEATS,
    "nested [^1]:": "[^1]:" * REPEATS,
    "mismatched table rows": "a|b\n-|-|-\n" * REPEATS,
    "wide table, short rows": "|a" * REPEATS + "\n" + "|-" * REPEATS + "\n" + "a\n" * REPEATS,
    "100,000 nested quotes": ">" * 100_000,
    "100,000 nested <div>": "<div>\n" * 100_000 + "</div>\n" * 100_000,
    "100,000 nested <u>": "a" + "<u>" * 100_000 + "</u>" * 100_000,
    "nested brackets": "[" * REPEATS + "a" + "]" * REPEATS,
    "unpaired delimiters": "*a_ ~b `` $ " * REPEATS,
    "closing parentheses after a URL": "https://a.b" + ")" * REPEATS,
    "links among delimiters": "*a [](b) " * REPEATS,
    "addresses": "a@b.cd " * REPEATS + "@" * REPEATS,
}
HOSTILE_STORAGE = {
    "100,000 nested elements": "<div>" * 100_000 + "</div>" * 100_000,
    "entity bomb": f'<!DOCTYPE p [<!ENTITY e0 "a">{ENTITIES}]><p>&e9;</p>',
}


def convert(source: str, target: str, path: Path) -> Run:
    """Under a cap of 1 GB of address space. A signal ends the benchmark."""
    command = [MARKPROOF, "convert", f"--from={source}", f"--to={target}", path]
    return run("prlimit", f"--as={1 << 30}", "--cpu=20", *map(str, command), allowed=(0, 2))


def hostile(path: Path) -> None:
    for source, inputs in (("markdown", HOSTILE_MARKDOWN), ("storage", HOSTILE_STORAGE)):
        for name, text in inputs.items():
            path.write_text(text)
            done = convert(source, "markdown", path)
            outcome = "converted" if done.output else "refused"
            report(f"{source}: {name}", f"{outcome}, {done.cpu_seconds:.2f} s", "2 s", done.cpu_seconds <= 2)


def with_peak(*command: str | Path) -> tuple[Run, float]:
    """A child's own peak memory. Read from here, it would start at this process's."""
    with tempfile.NamedTemporaryFile() as note:
        done = run("/usr/bin/time", "-f", "%M", "-o", note.name, *command, allowed=(0,))
        return done, int(note.read()) / 1024


def scaling(name: str, make: Callable[[int], bytes], measure: Callable[[], tuple[float, float]], path: Path) -> None:
    """`make` takes a multiple of the smaller size; `measure` gives CPU seconds and peak MB."""
    costs = []
    for times in (1, 10):
        path.write_bytes(make(times))
        costs.append(min(measure() for _ in range(3)))
    time, memory = (large / small for small, large in zip(*costs, strict=True))
    report(f"ten times the input: {name}", f"{time:.1f}x time, {memory:.1f}x MB", "12x", max(time, memory) <= 12)


def main() -> None:
    real = joined(real_documents(), 1_000_000) + b"\n"
    shapes: dict[str, Callable[[int], bytes]] = {
        "real Markdown": lambda times: real * times,
        "one paragraph": lambda times: b"a *b* [c](d) `e`\n" * 10_000 * times,
        "one list": lambda times: b"- a *b*\n" * 10_000 * times,
        "one table": lambda times: b"a|b\n-|-\n" + b"c|*d*\n" * 10_000 * times,
        "definitions": lambda times: b"".join(b"[a%d]\n\n[a%d]: b\n\n" % (n, n) for n in range(5_000 * times)),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"

        def converted() -> tuple[float, float]:
            done, peak = with_peak(MARKPROOF, "convert", "--from=markdown", "--to=markdown", path)
            return done.cpu_seconds, peak

        def streamed() -> tuple[float, float]:
            done, peak = with_peak(BUILD / "codec_bench", "stream", path)
            return float(done.output), peak

        hostile(path)
        for name, make in shapes.items():
            scaling(f"convert {name}", make, converted, path)
        blocks = b"# a\n\nb *c* [d](e)\nf\n\n- g\n- h\n\n"
        scaling("stream", lambda times: blocks * 5_000 * times, streamed, path)
        scaling("stream definitions", shapes["definitions"], streamed, path)


if __name__ == "__main__":
    main()
