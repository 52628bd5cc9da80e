"""Asks dpkg which package a file came from, on this machine or in the sysroot of another architecture."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Source:
    """A Debian source package."""

    name: str
    version: str
    copyright: Path


def query(root: Path, *arguments: str) -> list[str]:
    # Exit 1 means that one of the files has no package.
    done = subprocess.run(
        ["dpkg-query", f"--admindir={root}/var/lib/dpkg", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode > 1:
        raise SystemExit(f"package: dpkg-query failed: {done.stderr}")
    return done.stdout.splitlines()


def source_of_package(root: Path, package: str) -> Source:
    fields = "${Package} ${source:Package} ${source:Version}\n"
    binary, name, version = query(root, "--show", f"--showformat={fields}", package)[0].split()
    return Source(name, version, root / "usr/share/doc" / binary / "copyright")


def sources_of_files(root: Path, files: Iterable[Path]) -> dict[Path, Source]:
    """The source package of each of the files that dpkg knows. They lie under `root`, with links resolved."""
    spellings = {}
    for file in files:
        name = f"/{file.relative_to(root)}"
        spellings[name] = spellings[name.removeprefix("/usr")] = file  # /lib is a link to /usr/lib
    owners = {}
    for line in query(root, "--search", *spellings):
        packages, _, name = line.partition(": ")
        if name in spellings and not packages.startswith("diversion "):
            owners[spellings[name]] = packages.split(", ")[0]
    sources = {package: source_of_package(root, package) for package in set(owners.values())}
    return {file: sources[package] for file, package in owners.items()}
