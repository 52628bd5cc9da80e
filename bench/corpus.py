"""The corpus gate on many pages, its quick mode, and the storage job.

Arguments choose parts: python3 bench/corpus.py [quick] [pages] [storage]
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from adapters import MARKPROOF, ROOT, measure

PAGE_BYTES = 10_000


def write_pages(folder: Path, count: int) -> float:
    """Makes each page of fixtures drawn at random, with ids and words of its own. Gives their size in MB."""
    rng = random.Random(1)
    sources = [*sorted((ROOT / "corpus/storage").rglob("*.xhtml")), *sorted((ROOT / "corpus/pages").glob("*.xhtml"))]
    pieces = [text for text in map(Path.read_text, sources) if "<ac:layout>" not in text]
    total = 0
    for number in range(count):
        page = ""
        while len(page) < PAGE_BYTES:
            piece = rng.choice(pieces)
            page += piece if len(page) + len(piece) < PAGE_BYTES * 1.1 else ""
        page = re.sub(
            r'(local-id|macro-id|ac:ref)="\w{8}', lambda found: f'{found[1]}="{rng.getrandbits(32):08x}', page
        )
        page = re.sub(r"(?<=<ac:task-id>)\d+|(?<=\w)(?=</p>)", lambda _: str(rng.getrandbits(24)), page)
        total += (folder / f"{number}.xhtml").write_bytes(page.encode())
    return total / 1e6


def pages() -> None:
    for count in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            size = write_pages(Path(folder), count)
            run = measure(MARKPROOF, "corpus", folder, "--only=R1,R3", "--jobs=2", f"--out={folder}/run")
        print(
            f"R1 and R3 on {run.output['pages']:,} pages ({size:.0f} MB): {run.output['findings']} findings, "
            f"{run.cpu:.1f} CPU-s (target 20 for 10,000), largest process {run.peak_mb:.0f} MB (target: no growth)"
        )


def quick() -> None:
    run = measure(MARKPROOF, "corpus", "--quick")
    print(f"--quick on {run.output['cases']} fixtures: {run.cpu:.2f} CPU-s, {run.wall:.2f} s (target 1)")


def storage() -> None:
    run = measure(MARKPROOF, "check", "storage")
    print(
        f"storage: {run.output['storage_pages']:,} pages (target 1,000,000), {run.output['edits_tried']:,} edits, "
        f"{run.output['findings']} findings, {run.cpu:.0f} CPU-s"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quick", "pages", "storage"]:
        {"quick": quick, "pages": pages, "storage": storage}[part]()
