"""Prints the files to give clang-tidy, largest first: tidy_units.py BUILD_DIR [FOLDER...] <SOURCES

Exits 1 if one of the sources, which are named one to a line, is in none of the build's compiles.
"""

import json
import re
import sys
from pathlib import Path


def sources_in(unit: Path) -> set[Path]:
    """A unity file includes its sources. Any other file stands for itself."""
    included = re.findall(r'^#include "(.*\.cpp)"', unit.read_text(), re.MULTILINE)
    return {Path(source).resolve() for source in included or [unit]}


def main(build: str, *folders: str) -> None:
    commands = json.loads(Path(build, "compile_commands.json").read_text())
    units = {row["file"]: sources_in(Path(row["file"])) for row in commands}
    wanted = {
        source
        for source in (Path(line).resolve() for line in sys.stdin.read().splitlines())
        if source.exists() and any(source.is_relative_to(Path(folder).resolve()) for folder in folders or ["."])
    }
    if not wanted:
        sys.exit(f"lint: there is no C++ source in {' '.join(folders)}")
    if unseen := wanted.difference(*units.values()):
        sys.exit("lint: no target compiles " + ", ".join(sorted(map(str, unseen))))
    chosen = [unit for unit, sources in units.items() if sources & wanted]
    print(*sorted(chosen, key=lambda unit: -sum(source.stat().st_size for source in units[unit])), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
