"""Hostile input ends soon under a memory cap."""

import tempfile
from pathlib import Path

from measure import MARKPROOF, Run, report, run

REPEATS = 50_000
ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
HOSTILE_MARKDOWN = {
    "![[]()": "![[]()" * REPEATS,
    "_www.": "_www." * REPEATS,
    "unclosed CDATA": "a" + "<![CDATA[" * REPEATS + " >",
    "unclosed <?": "a" + "<?" * REPEATS + " >",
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        hostile(Path(folder) / "input")


if __name__ == "__main__":
    main()
