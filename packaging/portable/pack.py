"""Makes the portable packages. `./dev package` builds what they hold, and then calls this.

pack.py OUT VERSION platform NAME BUILD ROOT TRIPLET CURL    the tarball, npm package and wheel of one platform
pack.py OUT VERSION launcher NAME...                         the npm package `markproof`, for those platforms
"""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tree import Build, lay_out

PACKAGING = Path(__file__).resolve().parents[1]
PROJECT = PACKAGING.parent
MANIFEST = json.loads((PACKAGING / "npm/package.json").read_text())
LICENCES = "share/doc/markproof/licenses/README.md"


def write_tarball(path: Path, folder: Path, top: str) -> None:
    """The same files give the same bytes, whoever packs them and whenever."""

    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        entry.mtime = int(os.environ["SOURCE_DATE_EPOCH"])
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        return entry

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=True) as tar:  # npm would drop links
        tar.add(folder, top, filter=anonymous)
    path.write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def write_npm_package(out: Path, folder: Path, manifest: dict[str, object]) -> None:
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    name = str(manifest["name"]).removeprefix("@").replace("/", "-")  # as `npm pack` names it
    write_tarball(out / f"{name}-{manifest['version']}.tgz", folder, "package")


def platform_manifest(version: str, cpu: str) -> dict[str, object]:
    return {
        "name": f"@markproof/linux-{cpu}",
        "version": version,
        "description": f"The markproof program for Linux on {cpu}. The package markproof runs it.",
        "license": f"SEE LICENSE IN {LICENCES}",
        "os": ["linux"],
        "cpu": [cpu],
        "preferUnplugged": True,  # or Yarn would leave it in a zip file, where it cannot run
    }


def write_wheel(out: Path, version: str, tree: Path, machine: str, folder: Path) -> None:
    shutil.copytree(PACKAGING / "wheel/markproof", folder / "markproof", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(tree, folder / "markproof/portable")
    about = folder / f"markproof-{version}.dist-info"
    about.mkdir()
    shutil.copyfile(PROJECT / "LICENSE", about / "LICENSE")
    (about / "entry_points.txt").write_text("[console_scripts]\nmarkproof = markproof.__main__:main\n")
    (about / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: markproof\nVersion: {version}\nSummary: {MANIFEST['description']}\n"
        f"License: MIT; markproof/portable/{LICENCES} has the terms of the bundled libraries\n"
        f"Requires-Python: >=3.9\nDescription-Content-Type: text/markdown\n\n{(PROJECT / 'README.md').read_text()}"
    )
    # It uses no libc of the host, so it fits both families.
    tags = [f"Tag: py3-none-{family}_{machine}\n" for family in ("manylinux_2_17", "manylinux2014", "musllinux_1_1")]
    (about / "WHEEL").write_text("Wheel-Version: 1.0\nGenerator: markproof\nRoot-Is-Purelib: false\n" + "".join(tags))
    subprocess.run([sys.executable, "-m", "wheel", "pack", folder, "-d", out], stdout=subprocess.DEVNULL, check=True)


def pack_platform(out: Path, version: str, cpu: str, build: Build, scratch: Path) -> None:
    tree = scratch / "tree"
    lay_out(build, tree)
    name = f"markproof-{version}-linux-{cpu}"
    write_tarball(out / f"{name}.tar.gz", tree, name)
    write_wheel(out, version, tree, build.triplet.split("-")[0], scratch / "wheel")
    write_npm_package(out, tree, platform_manifest(version, cpu))


def pack_launcher(out: Path, version: str, cpus: list[str], scratch: Path) -> None:
    """It depends only on the platforms packed with it: npm would look for any other in the registry."""
    shutil.copytree(PACKAGING / "npm", scratch, dirs_exist_ok=True)
    for name in ("LICENSE", "README.md"):
        shutil.copyfile(PROJECT / name, scratch / name)
    platforms = {f"@markproof/linux-{cpu}": version for cpu in cpus}
    write_npm_package(out, scratch, {**MANIFEST, "version": version, "optionalDependencies": platforms})


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case [out, version, "platform", cpu, folder, root, triplet, curl]:
                build = Build(Path(folder).resolve(), Path(root).resolve(), triplet, Path(curl).resolve())
                pack_platform(Path(out), version, cpu, build, Path(scratch))
            case [out, version, "launcher", *cpus]:
                pack_launcher(Path(out), version, cpus, Path(scratch))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
