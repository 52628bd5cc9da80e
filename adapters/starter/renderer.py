"""Your renderer, as markproof sees it. This placeholder reads no Markdown, so it fails.

Replace its body with a call to your own. Imports resolve from this file's folder, and the function may be async.
"""

import html


def render(source: str) -> str:
    """A finished text in, HTML out."""
    return f"<p>{html.escape(source)}</p>"
