"""What to measure on: the Markdown of whatever is installed here, real pages, and runs with many findings."""

import gzip
import hashlib
import json
import sys
from pathlib import Path

from measure import ROOT

SHARED_PAGES = ROOT.parent / "shared/data/confluence"
FOLDERS = (Path("/usr/share/doc"), Path("/usr/lib/node_modules"), ROOT / "adapters", ROOT / "docs")


def real_documents() -> list[bytes]:
    """Each distinct UTF-8 Markdown file, in an order that does not depend on its name or size."""
    found = set()
    for folder in FOLDERS:
        for path in (*folder.rglob("*.md"), *folder.rglob("*.md.gz")):
            if path.is_file():
                content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
                if content.decode(errors="ignore").encode() == content:
                    found.add(content)
    if not found:
        sys.exit("no Markdown files are installed")
    return sorted(found, key=lambda content: hashlib.sha256(content).digest())


def joined(documents: list[bytes], size: int) -> bytes:
    """Whole lines of the documents, end to end and repeated if need be, up to a size."""
    text = b"\n\n".join(documents) + b"\n\n"
    text = (text * (size // len(text) + 1))[:size]
    return text[: text.rindex(b"\n") + 1]


def failing_job(folder: Path, digits: int) -> Path:
    """A job on which cmark-gfm fails every case. Each further digit makes ten times as many."""
    space, job = folder / "failing-space.toml", folder / f"failing-{digits}.toml"
    forms = [f"{start}\\\n{{}}" for start in ("", "> ", "- ")]
    space.write_text(f"version = 1\ntokens = {json.dumps(list('0123456789'))}\nforms = {json.dumps(forms)}\n")
    parts = f'[[parts]]\nkind = "classic"\nspaces = ["{space.name}"]\n'
    job.write_text(f'version = 1\n[bound]\ninline = {digits}\nblocks = 1\n[codec]\nname = "cmark-gfm"\n{parts}')
    return job
