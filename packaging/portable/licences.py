"""Writes the folder that says what the portable build bundles, and under which terms."""

import re
import shutil
from collections import defaultdict
from pathlib import Path

from dpkg import Source

HERE = Path(__file__).resolve().parent
COMMON_LICENCES = Path("/usr/share/common-licenses")


def write_licences(folder: Path, shipped: dict[str, Source], compiled_in: set[Source]) -> None:
    """`shipped` gives the source of each bundled file. `compiled_in` are those whose headers or archives were used."""
    uses: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, source in sorted(shipped.items()):
        uses[source.name, source.version].append(f"`{name}`")
    folder.mkdir(parents=True)
    for source in sorted({*shipped.values(), *compiled_in}):
        uses.setdefault((source.name, source.version), ["compiled in"])
        copy_notice(source, folder)

    rows = [
        f"| [{name}]({name}.txt) | {version} | {', '.join(what)} |\n" for (name, version), what in sorted(uses.items())
    ]
    (folder / "README.md").write_text((HERE / "licences.md").read_text() + "".join(rows))
    (folder / "sources.list").write_text("".join(sorted({f"{s.name}={s.version}\n" for s in shipped.values()})))
    # The LGPL asks that a user can link the static launcher again, with another glibc.
    (folder / "launcher").mkdir()
    for name in ("launcher.cpp", "loader_variables.hpp"):
        shutil.copyfile(HERE / name, folder / "launcher" / name)


def copy_notice(source: Source, folder: Path) -> None:
    """Debian's notices point to the full text of the common licences, so those are copied too."""
    notice = source.copyright.read_bytes()
    (folder / f"{source.name}.txt").write_bytes(notice)
    (folder / "common-licenses").mkdir(exist_ok=True)
    names = {name.decode().rstrip(".") for name in re.findall(rb"common-licenses/([\w.-]+)", notice)}
    if names & {"LGPL", "LGPL-3"}:
        names.add("GPL-3")  # which that licence includes by reference
    for name in names:
        if (COMMON_LICENCES / name).is_file():
            shutil.copyfile(COMMON_LICENCES / name, folder / "common-licenses" / name)
