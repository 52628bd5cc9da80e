"""The corpus gate on many pages, its quick mode, and the storage job.

The storage job takes several minutes. Arguments choose parts: [quick] [pages] [storage]
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from measure import MARKPROOF, ROOT, check, report, run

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
    peaks = []
    for count in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            size = write_pages(Path(folder), count)
            done = run(MARKPROOF, "corpus", folder, "--only=R1,R3", "--jobs=2", f"--out={folder}/run", allowed=(0,))
        peaks.append(done.peak_mb)
    name = f"R1 and R3 on {done.summary['pages']:,} pages, {size:.0f} MB"
    report(name, f"{done.cpu_seconds:.1f} CPU-s", "20", done.cpu_seconds <= 20)
    report("  largest process, on 1,000 and on 10,000", f"{peaks[0]:.0f} and {peaks[1]:.0f} MB", "no growth")


def quick() -> None:
    done = run(MARKPROOF, "corpus", "--quick", allowed=(0,))
    report(f"--quick on {done.summary['cases']} fixtures", f"{done.wall_seconds:.2f} s", "1", done.wall_seconds <= 1)


def storage() -> None:
    done = check("storage")
    count, findings = done.summary["storage_pages"], done.summary["findings"]
    report("the storage job", f"{count:,} pages", "1,000,000", count >= 1_000_000)
    report(f"  with {done.summary['edits_tried']:,} edits", f"{done.cpu_seconds:.0f} CPU-s")
    report("  findings", f"{findings:,}", "0", findings == 0)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quick", "pages", "storage"]:
        {"quick": quick, "pages": pages, "storage": storage}[part]()
