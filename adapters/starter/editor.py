"""Your editor's codec, as markproof sees it. This placeholder keeps the lines of a text as they are, so it passes.

Replace both bodies with calls to your own parser and serializer. Imports resolve from this file's folder, and each
function may be async.
"""

import re


def parse(source: str) -> dict[str, list[str]]:
    """Markdown in, a JSON document out. To refuse a source, raise an exception with `refused = True`."""
    return {"lines": re.split(r"\r\n?|\n", source)}


def serialize(document: dict[str, list[str]]) -> str:
    """A document from `parse` in, Markdown out."""
    return "\n".join(document["lines"])
