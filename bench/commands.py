"""Every subcommand, on a small input and a large one."""

import shutil
import tempfile
from pathlib import Path

from measure import MARKPROOF, check, report, run
from samples import SHARED_PAGES, failing_job, real_documents


def timed(name: str, *arguments: str | Path) -> None:
    """The quickest of three runs, or one run if it is long."""
    runs = [run(MARKPROOF, *arguments)]
    runs += [run(MARKPROOF, *arguments) for _ in range(2 if runs[0].wall_seconds < 1 else 0)]
    best = min(runs, key=lambda done: done.wall_seconds)
    report(name, f"{best.wall_seconds:.3f} s, {best.cpu_seconds:.3f} CPU-s")


def documents(folder: Path) -> None:
    texts = real_documents()
    many = folder / "documents"
    many.mkdir()
    for number, text in enumerate(texts):
        (many / f"{number}.md").write_bytes(text)
    one = sorted(many.iterdir(), key=lambda path: path.stat().st_size)[len(texts) // 2]
    inputs = {f"one file of {one.stat().st_size / 1000:.0f} KB": one}
    inputs[f"{len(texts)} files, {sum(map(len, texts)) / 1e6:.0f} MB"] = many
    for name, path in inputs.items():
        timed(f"check --files, {name}", "check", "--files", path)
        timed(
            f"convert, {name}", "convert", "--from=markdown", "--to=markdown", path, f"--out={folder}/{path.name}.out"
        )
        timed(f"corpus --quick, {name}", "corpus", "--quick", path)


def pages() -> None:
    timed("corpus, the project's fixtures", "corpus")
    if SHARED_PAGES.is_dir():
        timed("corpus, querypie's Cloud pages", "corpus", SHARED_PAGES / "querypie")


def stored_runs(folder: Path) -> None:
    for name, job in {"108 findings": ["--codec=cmark-gfm"], "333,333 findings": [str(failing_job(folder, 5))]}.items():
        whole, first, second = (folder / name / part for part in ("whole", "first", "second"))
        timed(f"check --out, {name}", "check", *job, f"--out={whole}")
        check(*job, "--shard=1/2", f"--out={first}")
        check(*job, "--shard=2/2", f"--out={second}")
        timed(f"report, {name}", "report", whole)
        timed(f"diff, {name}", "diff", first, whole)
        timed(f"merge, {name}", "merge", first, second, f"--out={folder / name}/merged")
        timed(f"rerun, {name}", "rerun", whole)


def history(folder: Path) -> None:
    runs = folder / "runs"
    run(MARKPROOF, "corpus", f"--out={runs}/0")
    timed("history, one run", "history", runs)
    for number in range(1, 365):
        shutil.copytree(runs / "0", runs / str(number))
    timed("history, 365 runs", "history", runs)


def main() -> None:
    timed("--version", "--version")
    timed("check", "check")
    timed("coordinator --jobs=2", "coordinator", "--jobs=2", "--bind=tcp://127.0.0.1:0", "--linger=0")
    timed("check --list, the gate", "check", "gate", "--list")
    timed("check --list --inline=4", "check", "--list", "--inline=4")
    timed("check nightly --estimate", "check", "nightly", "--estimate")
    pages()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (documents, stored_runs, history):
            part(Path(scratch))


if __name__ == "__main__":
    main()
