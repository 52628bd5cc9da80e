"""Real Markdown to measure on: the documentation of whatever is installed here."""

import gzip
import hashlib
import sys
from pathlib import Path

from measure import ROOT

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
