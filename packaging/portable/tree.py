"""Lays out the portable build: the ordinary program, with every library that it loads and their licences.

    bin/markproof        the launcher (launcher.cpp)
    libexec/markproof    glibc's loader; the process takes its name, and finds ../share from it
    lib/markproof/       the program and the libraries
    share/               as in any other install

Nothing here names a library. They are read from the program, so one that is linked tomorrow is bundled too.
"""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from dpkg import Source, source_of_package, sources_of_files
from licences import write_licences

HOST = Path("/")


@dataclass(frozen=True)
class Build:
    folder: Path  # where CMake built the program
    root: Path  # where the libraries of its architecture are installed
    triplet: str  # such as x86_64-linux-gnu
    curl: Path  # what build_curl in scripts/lib/portable.sh made


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def lay_out(build: Build, tree: Path) -> None:
    for component in ("program", "portable"):
        output("cmake", "--install", build.folder, "--component", component, "--strip", "--prefix", tree)
    private = tree / "lib/markproof"
    (tree / "bin/markproof").rename(private / "program")
    (private / "markproof_launcher").rename(tree / "bin/markproof")

    libraries = needed_libraries(list(private.iterdir()), [build.curl, build.root / "usr/lib" / build.triplet])
    for name, file in libraries.items():
        shutil.copyfile(file, private / name)
    (tree / "libexec").mkdir()
    [loader] = private.glob("ld-linux*")
    loader.rename(tree / "libexec/markproof").chmod(0o755)
    # Mozilla's list, and not /etc/ssl's, to which this machine's owner may have added.
    authorities = sorted(Path("/usr/share/ca-certificates/mozilla").glob("*.crt"))
    (tree / "share/markproof/ca-certificates.crt").write_bytes(b"\n".join(map(Path.read_bytes, authorities)))

    shipped = sources_of_libraries(build, libraries)
    shipped["ca-certificates.crt"] = source_of_package(HOST, "ca-certificates")
    docs = tree / "share/doc/markproof"
    for notice in docs.glob("copyright.*"):  # the few that the .deb needs
        notice.unlink()
    write_licences(docs / "licenses", shipped, set(sources_of_files(build.root, compiled_in(build)).values()))


def needed_libraries(files: list[Path], folders: list[Path]) -> dict[str, Path]:
    """All that the loader would load for the files, by the names that it asks for."""
    found: dict[str, Path] = {}
    while files:
        user = files.pop()
        for name in re.findall(r"\(NEEDED\).*\[(.*)\]", output("readelf", "--dynamic", user)):
            if name in found:
                continue
            places = [folder / name for folder in folders if (folder / name).exists()]
            if not places:
                raise SystemExit(f"package: {user} needs {name}, which is not in {folders[-1]}")
            found[name] = places[0].resolve()
            files.append(found[name])
    return found


def sources_of_libraries(build: Build, libraries: dict[str, Path]) -> dict[str, Source]:
    curl = (build.curl / "libcurl.so.4").resolve()
    sources = sources_of_files(build.root, set(libraries.values()) - {curl})
    sources[curl] = Source("curl", (build.curl / "version").read_text().strip(), build.curl / "copyright")
    if unknown := [str(file) for file in libraries.values() if file not in sources]:
        raise SystemExit(f"package: no Debian package holds {', '.join(unknown)}, so the licence is not known")
    return {name: sources[file] for name, file in libraries.items()}


def compiled_in(build: Build) -> set[Path]:
    """The headers and static archives that went into the program, as Ninja recorded them."""
    ninja = ("ninja", "-C", str(build.folder), "-t")
    inputs = output(*ninja, "inputs", "markproof_cli").splitlines()
    recorded = output(*ninja, "deps", *(name for name in inputs if name.endswith(".o")))
    names = {line.strip() for line in recorded.splitlines() if line.startswith(" ")}
    names.update(name for name in inputs if name.endswith(".a"))
    files = {(build.folder / name).resolve() for name in names}
    return {file for file in files if file.is_relative_to(build.root / "usr")}
