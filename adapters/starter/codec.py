"""Your codec, as markproof sees it. Every function is optional and may be async; the rules that run follow from them.

Replace these two bodies with calls to your own parser and serializer. Imports resolve from this file's folder.
A streaming parser adds open_stream(), which returns an object with push(chunk) and, if it has one, end().
"""

import re


def parse(source: str) -> list[dict[str, str]]:
    """Markdown in, a JSON document out. To refuse a source, raise an exception with `refused = True`."""
    paragraphs = (text.strip() for text in re.split(r"\n{2,}", source))
    return [{"type": "paragraph", "text": text} for text in paragraphs if text]


def serialize(document: list[dict[str, str]]) -> str:
    """A document from `parse` in, Markdown out."""
    return "\n\n".join(paragraph["text"] for paragraph in document)
