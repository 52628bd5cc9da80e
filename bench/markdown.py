"""The Markdown codec: `convert` beside other converters, the library's calls, streaming and start-up."""

import statistics
import tempfile
from pathlib import Path

from measure import BUILD, MARKPROOF, report, run
from samples import joined, real_documents

CMARK = ["cmark-gfm", "-t", "commonmark"]
for extension in ("table", "strikethrough", "autolink", "tasklist", "footnotes"):
    CMARK += ["-e", extension]
CONVERT: list[str | Path] = [MARKPROOF, "convert", "--from=markdown"]


def best_cpu(*command: str | Path, runs: int = 5) -> float:
    return min(run(*command, allowed=(0,)).cpu_seconds for _ in range(runs))


def library(call: str, path: Path, runs: int = 3) -> float:
    return min(float(run(BUILD / "codec_bench", call, path, allowed=(0,)).output) for _ in range(runs))


def convert(documents: list[bytes], path: Path) -> None:
    path.write_bytes(joined(documents, 10_000_000))
    ours = best_cpu(*CONVERT, "--to=markdown", path)
    plain = best_cpu("cmark-gfm", "-t", "commonmark", path)
    report("convert 10 MB, Markdown to Markdown, with its read-back", f"{ours:.3f} s")
    report("  cmark-gfm -t commonmark", f"{plain:.3f} s, {plain / ours:.2f}x", "1x", plain >= ours)
    extended = best_cpu(*CMARK, path)
    report(
        "  the same with the GFM extensions",
        f"{extended:.3f} s, {extended / ours:.2f}x",
        "2.5x",
        extended >= 2.5 * ours,
    )
    report("  md4c, reading only and building no tree", f"{library('md4c', path):.3f} s")
    for target in ("json", "storage"):
        done = run(*CONVERT, f"--to={target}", path, allowed=(0, 1, 2))
        report(f"convert 10 MB, Markdown to {target}", f"{done.cpu_seconds:.3f} s" if done.output else "refused")
    for call in ("read", "write", "read-json", "write-json"):
        report(f"library, 10 MB: {call}", f"{10 / library(call, path):.0f} MB/s")
    path.write_bytes(joined(documents, 100_000_000))
    peak = run(*CONVERT, "--to=markdown", path, f"--out={path.with_name('large.md')}").peak_mb
    report("convert 100 MB, peak memory", f"{peak:.0f} MB", "1,000 MB", peak <= 1000)
    path.write_bytes(joined(documents, 200_000))
    ours = best_cpu(*CONVERT, "--to=markdown", path)
    pandoc = best_cpu("pandoc", "-f", "gfm", "-t", "gfm", path, runs=1)
    report("convert 200 KB", f"{ours * 1000:.0f} ms")
    report("  pandoc -f gfm -t gfm", f"{pandoc * 1000:.0f} ms, {pandoc / ours:.0f}x")


def stream(documents: list[bytes], path: Path) -> None:
    """The gain depends on a document's longest block, so it is measured on several."""
    large = [document for document in documents if len(document) >= 100_000][:9] or [b"".join(documents)]
    gains = []
    for document in large:
        path.write_bytes(joined([document], 100_000))
        gains.append(library("stream-fresh", path, runs=1) / library("stream", path))
    median = statistics.median(gains)
    report("stream 100 KB in 16-byte chunks, against fresh parses", f"median {median:.0f}x", "50x", median >= 50)
    report("  each document", " ".join(f"{gain:.0f}x" for gain in sorted(gains)))


def stream_one_block(path: Path) -> None:
    for name, start, part, target in (
        ("code block", "```c\n", "  if (count > limit) {\n    return too_many(count);\n  }\n", 20),
        ("paragraph", "", "Some **bold** text, `code` and [a link](b) that goes on for a while. ", None),
        ("item", "- Steps:\n\n", "  Run *this*, and read what it prints.\n\n  ```\n  make all\n  ```\n\n", None),
    ):
        path.write_text(start + part * (100_000 // len(part)))
        parses = library("stream", path) / library("read", path)
        aim, met = (f"at most {target}", parses <= target) if target else ("", None)
        report(f"stream one {name} of 100 KB in 16-byte chunks", f"{parses:.0f} whole parses", aim, met)


def start_up(path: Path) -> None:
    path.write_text("a\n")
    wall = statistics.median(run(*CONVERT, "--to=json", path).wall_seconds for _ in range(21))
    report("start-up: convert one word, wall clock", f"{wall * 1000:.1f} ms", "15 ms", wall <= 0.015)


def main() -> None:
    documents = real_documents()
    report("real Markdown files found", f"{len(documents)}, {sum(map(len, documents)) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sample.md"
        start_up(path)
        convert(documents, path)
        stream(documents, path)
        stream_one_block(path)


if __name__ == "__main__":
    main()
