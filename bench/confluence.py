"""The Confluence round trip, how its cost grows with a page, and convert beside cmark-gfm.

Arguments choose parts: python3 bench/confluence.py [pages] [scaling] [shapes] [markdown]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("MARKPROOF_BUILD", ROOT / "build"))
DATA = ROOT.parent / "shared/data/confluence"
MEGABYTE = 1_000_000


def cpu_seconds(*command: object, output: Path) -> float:
    """The least of three runs."""
    times: list[float] = []
    for _ in range(3):
        with output.open("wb") as sink:
            process = subprocess.Popen([str(word) for word in command], stdout=sink, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"failed: {command}")
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def convert(source: Path, formats: tuple[str, str], output: Path, *flags: str) -> float:
    words = ["convert", f"--from={formats[0]}", f"--to={formats[1]}", *flags, source]
    return cpu_seconds(BUILD / "markproof", *words, output=output)


def repeated(text: str, size: int) -> str:
    return text * max(1, round(size / len(text.encode())))


def pages(_: Path) -> None:
    for folder, target in (("mdd", " (target 5 ms; mdd itself 137 ms)"), ("querypie", "")):
        run = subprocess.run([BUILD / "confluence_bench", "50", DATA / folder], capture_output=True, check=True)
        count = len(list((DATA / folder).rglob("*.xhtml")))
        print(f"R3 with reattach over the {count} {folder} pages: {float(run.stdout):.2f} ms{target}")


def costs(page: str, edits: dict[str, Callable[[str], str]], scratch: Path) -> dict[str, float]:
    """Of the export, and of a push after each edit."""
    base, exported, edited = scratch / "base.xhtml", scratch / "page.md", scratch / "edited.md"
    base.write_text(page, encoding="utf-8")
    seconds = {"export": convert(base, ("storage", "markdown"), exported)}
    for name, edit in edits.items():
        edited.write_text(edit(exported.read_text(encoding="utf-8")), encoding="utf-8")
        seconds[name] = convert(edited, ("markdown", "storage"), scratch / "out.xhtml", f"--base={base}")
    return seconds


def tenfold(name: str, make: Callable[[int], str], edits: dict[str, Callable[[str], str]], scratch: Path) -> None:
    small, large = (costs(make(size), edits, scratch) for size in (MEGABYTE, 10 * MEGABYTE))
    for step, seconds in large.items():
        ratio = seconds / small[step]
        print(f"{name}, {step}: 1 MB {small[step]:.3f} s, 10 MB {seconds:.3f} s, {ratio:.1f} times (target 12)")


def scaling(scratch: Path) -> None:
    cloud = "".join(path.read_text(encoding="utf-8") for path in sorted((DATA / "querypie").glob("*.xhtml")))
    edits: dict[str, Callable[[str], str]] = {
        "push unedited": lambda text: text,
        "push with a few edits": lambda text: "New.\n\n" + text.replace("QueryPie", "Changed", 3) + "\nEnd.\n",
        "push with most blocks edited": lambda text: text.replace("니다", "니까"),
    }
    tenfold("Cloud pages", lambda size: repeated(cloud, size), edits, scratch)


def shapes(scratch: Path) -> None:
    """Pages that are one thing many times over, with each tenth word changed."""

    def numbered(before: str, unit: str, after: str) -> Callable[[int], str]:
        return lambda size: before + "".join(unit.format(n) for n in range(size // len(unit.format(99999)))) + after

    marker = '<ac:inline-comment-marker ac:ref="{0}">w{0}</ac:inline-comment-marker> and <b>more</b> '
    made = {
        "paragraphs": numbered("", '<p local-id="{0}">the word w{0} stands here</p>', ""),
        "one list": numbered("<ul>", '<li local-id="{0}"><p>the word w{0}</p></li>', "</ul>"),
        "one table": numbered("<table><tbody>", "<tr><td><p>w{0}</p></td><td><p>yes</p></td></tr>", "</tbody></table>"),
        "one paragraph": numbered("<p>", marker, "</p>"),
    }
    for name, make in made.items():
        tenfold(name, make, {"push edited": lambda text: re.sub(r"w(\d*7)\b", r"x\1", text)}, scratch)


def markdown(scratch: Path) -> None:
    files = sorted((DATA / "mdd").rglob("*.md"))
    bodies = (path.read_text(encoding="utf-8").split("\n---\n", 1)[-1] for path in files)
    source, output = scratch / "large.md", scratch / "out.md"
    source.write_text(repeated("\n".join(bodies), 10 * MEGABYTE), encoding="utf-8")
    peer = "cmark-gfm is not installed"
    if shutil.which("cmark-gfm"):
        extensions = ("-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist")
        peer = f"cmark-gfm {cpu_seconds('cmark-gfm', *extensions, '-t', 'commonmark', source, output=output):.3f} s"
    for mode in ("normalising", "preserving"):
        seconds = convert(source, ("markdown", "markdown"), output, f"--mode={mode}")
        print(f"convert of 10 MB of Markdown, {mode}: {seconds:.3f} s (target: {peer})")


def main() -> None:
    if not DATA.is_dir():
        print("skipped: ../shared/data is not there")
        return
    parts = {"pages": pages, "scaling": scaling, "shapes": shapes, "markdown": markdown}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
