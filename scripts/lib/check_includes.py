"""Holds the sources to the layout that docs/architecture.md describes. Prints each breach, and exits 1 if any."""

import graphlib
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A layer may include itself and those before it.
LAYERS = ["base", "codec", "jobs", "results", "schema", "worker", "coordinator", "cli"]
MOST_SOURCES_IN_A_FOLDER = 22
# Headers that only one folder may include.
RESERVED = {
    "codec/markdown/cmark": re.compile(r"cmark-gfm/"),
    "base/platform": re.compile(r"linux/|sys/(prctl|epoll|eventfd|signalfd|syscall|sysinfo)\.h|(link|sched|malloc)\.h"),
}
INCLUDE = re.compile(r'^#include ([<"])([^>"]+)[>"]', re.MULTILINE)


def breaches(sources: dict[Path, str]) -> Iterator[str]:
    uses: dict[Path, dict[Path, str]] = defaultdict(dict)  # for each folder, the others that it includes, and where
    for source, text in sources.items():
        for bracket, name in INCLUDE.findall(text):
            header = Path(name)
            if bracket == "<":
                for home, pattern in RESERVED.items():
                    if pattern.match(name) and not source.is_relative_to(home):
                        yield f"{source}: only {home} may include <{name}>"
            elif header.parts[0] not in LAYERS[: LAYERS.index(source.parts[0]) + 1]:
                yield f"{source}: {source.parts[0]} may not include {name}"
            elif header.parent != source.parent:
                uses[source.parent].setdefault(header.parent, f"{source} includes {name}")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        yield "includes run in a circle: " + "; ".join(uses[user][used] for used, user in pairwise(cycle))
    for folder, count in Counter(source.parent for source in sources if source.suffix == ".cpp").items():
        if count > MOST_SOURCES_IN_A_FOLDER:
            yield f"{folder} holds {count} sources; split it"


if __name__ == "__main__":
    paths = sorted(path for layer in LAYERS for path in (ROOT / layer).rglob("*.[ch]pp"))
    found = list(breaches({path.relative_to(ROOT): path.read_text() for path in paths}))
    sys.exit("\n".join(found) or None)
