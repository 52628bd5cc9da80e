"""Which files a module is made of."""

from __future__ import annotations

import importlib.machinery
import os
import re
import sys
from pathlib import Path
from typing import Any

STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"
SHIM = str(Path(__file__).parent)
IMPORT = re.compile(r"""^\s*(?:from|import)\s+(\w+)|import_module\(\s*f?["'](\w+)""", re.MULTILINE)


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_standard(path: str | None) -> bool:
    """Whether the file is Python's or the shim's. A module that is built into Python has none."""
    if path is None or path.startswith(("<", SHIM + "/")) or path == str(Path(SHIM).with_name("shim.py")):
        return True
    return path.startswith(STANDARD_LIBRARY) and not is_installed(path)


def sources_of(name: str) -> list[str]:
    """The files of a top-level module or package that is the project's own, without importing it."""
    spec = importlib.machinery.PathFinder.find_spec(name)
    if spec is None:
        return []
    folders = [folder for folder in spec.submodule_search_locations or () if not is_installed(folder + "/")]
    files = [str(file) for folder in folders if not is_standard(folder) for file in Path(folder).rglob("*.py")]
    return [file for file in [*files, spec.origin] if file and not is_standard(file)]


class LoadedFiles:
    """Watches the loading of a module."""

    def __init__(self) -> None:
        self.before = set(sys.modules)
        self.read: set[str] = set()
        self.watching = True
        sys.addaudithook(self.on_event)

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        opens_by_name = self.watching and event == "open" and isinstance(arguments[0], (str, os.PathLike))
        if opens_by_name and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
            self.read.add(os.path.abspath(arguments[0]))

    def finish(self) -> list[str]:
        """The modules that were imported, the data that they read, and what their functions may import later."""
        self.watching = False
        modules = [getattr(sys.modules[name], "__file__", None) for name in set(sys.modules) - self.before]
        data = [file for file in self.read if not re.search(r"^/(proc|sys|dev)/|/__pycache__/|/\.cache/", file)]
        files = [file for file in {*modules, *data} if file and not is_standard(file) and os.path.isfile(file)]
        named: set[str] = set()
        for file in files:
            if file.endswith(".py") and not is_installed(file):
                names = {one or other for one, other in IMPORT.findall(Path(file).read_text(errors="replace"))}
                files.extend({source for name in names - named for source in sources_of(name)} - set(files))
                named |= names
        return sorted(files)
