"""What the wide job costs for each byte of Markdown source, beside the classic space."""

import json
import tempfile
from pathlib import Path

from measure import check, report

NEW_RULES = "[rules]\nmarkdown-meaning = true\nmarkdown-stream-whole = true\nmarkdown-stream-reparse = true\n"


def cost(name: str, *arguments: str) -> float:
    """CPU nanoseconds for each source byte."""
    identities = check(*arguments, "--list").output.split("\n")[:-1]
    size = sum(len(json.loads(identity).encode()) for identity in identities)
    nanoseconds = check(*arguments).cpu_seconds / size * 1e9
    report(name, f"{nanoseconds:,.0f} ns/byte", f"{size / len(identities):.1f} bytes/case")
    return nanoseconds


def compare(name: str, wide: float, classic: float) -> None:
    report(f"  {name}", f"{wide / classic:.2f}x", "at most 2x", wide <= 2 * classic)


def main() -> None:
    # Generated documents are left out: their JSON is long, which would flatter the figure.
    with tempfile.TemporaryDirectory() as folder:
        wide, classic = (Path(folder, f"{kind}.toml") for kind in ("wide", "classic"))
        for job in (wide, classic):
            job.write_text(f'version = 1\n{NEW_RULES}[[parts]]\nkind = "{job.stem}"\n')
        both = cost("wide, both halves", str(wide))
        compare("against the gate's rules", both, cost("classic --inline=3 --blocks=3", "--inline=3", "--blocks=3"))
        trips = ("--inline=4", "--part=round-trip")
        half = cost("wide, round trips", str(wide), trips[1])
        compare("against the gate's rules", half, cost("classic --inline=4, round trips", *trips))
        compare("against the same rules", half, cost("the same under wide's rules", str(classic), *trips))


if __name__ == "__main__":
    main()
