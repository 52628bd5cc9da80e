"""Your incremental parser, as markproof sees it. This placeholder reuses nothing, so it passes.

Replace its body with a call to your own. Imports resolve from this file's folder, and the function may be async.
"""


def reparse(source: str, previous: object, from_: int, to: int, text: str) -> dict[str, object]:
    """Returns `document`, and whatever else the next call needs.

    `previous` is an earlier return value, or None for a fresh parse. `source` is that call's source, with the
    characters from `from_` up to `to` replaced by `text`.
    """
    return {"document": source.splitlines()}
