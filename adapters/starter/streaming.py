"""Your streaming renderer, as markproof sees it. This placeholder reads no Markdown, so it fails.

Replace both bodies with calls to your own. A parser that is fed chunks has open_stream() in their place, which returns
an object with push(chunk) and end(). Imports resolve from this file's folder, and each function may be async.
"""

import html


def render(source: str) -> str:
    """A finished text in, HTML out."""
    return f"<p>{html.escape(source)}</p>"


def preview(text: str) -> str:
    """All the text that has arrived so far in, the HTML that is shown for it out."""
    return render(text)
