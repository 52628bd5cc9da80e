"""pandoc's GFM reader and writer. Documents are pandoc's JSON. It needs pandoc 2.17 or later on PATH."""

import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# A heading's generated identifier is no part of what the user wrote.
DIALECT = "gfm-gfm_auto_identifiers"

version = subprocess.run(["pandoc", "--version"], capture_output=True, text=True, check=True).stdout.splitlines()[0]
# A pandoc that is stuck on some input reads nothing, so only a signal ends it when this process is killed.
DIES_WITH_US = ["setpriv", "--pdeathsig=KILL"]
server = subprocess.Popen(
    [*DIES_WITH_US, "pandoc", "--from=gfm", "--lua-filter", Path(__file__).with_suffix(".lua"), "/dev/null"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
)


def convert(text: str, reader: str, writer: str) -> str:
    assert server.stdin and server.stdout
    data = text.encode()
    server.stdin.write(f"{reader} {writer} {len(data)}\n".encode() + data)
    server.stdin.flush()
    header = server.stdout.readline()
    if not header:
        raise SystemExit("pandoc has died")
    status, length = header.split()
    result = server.stdout.read(int(length)).decode()
    if status != b"ok":
        raise ValueError(result)
    return result


def parse(source: str) -> Any:
    # The pandoc program ends its input with a newline, and its reader relies on that.
    return json.loads(convert(source if source.endswith("\n") else source + "\n", DIALECT, "json"))


def serialize(document: Json) -> str:
    return convert(json.dumps(document), "json", DIALECT)


class RefusedError(Exception):
    refused = True


NO_ATTRIBUTES: list[Any] = ["", [], []]
EMPTY = parse("")


def element(kind: str, *content: Any) -> list[Json]:
    return [{"t": kind, "c": content[0] if len(content) == 1 else list(content)} if content else {"t": kind}]


def words(text: str) -> list[Json]:
    if "  " in text:
        raise RefusedError("pandoc has no runs of spaces")
    gaps = {" ": "Space", "\n": "SoftBreak"}
    parts = filter(None, re.split("([ \n])", text))
    return [{"t": gaps[part]} if part in gaps else {"t": "Str", "c": part} for part in parts]


def list_block(attributes: Json, items: list[Any]) -> list[Json]:
    if "loose" not in attributes:
        items = [[{**block, "t": "Plain"} if block["t"] == "Para" else block for block in item] for item in items]
    if "start" not in attributes:
        return element("BulletList", items)
    return element("OrderedList", [int(attributes["start"]), {"t": "Decimal"}, {"t": "Period"}], items)


def target(attributes: Json) -> list[str]:
    return [attributes.get("url", ""), attributes.get("title", "")]


# Each takes a node's text, attributes and converted children.
BUILDERS: dict[str, Callable[[str, Json, list[Any]], list[Any]]] = {
    "document": lambda _t, _a, children: [{**EMPTY, "blocks": children}],
    "paragraph": lambda _t, _a, children: element("Para", children),
    "heading": lambda _t, attributes, children: element("Header", int(attributes["level"]), NO_ATTRIBUTES, children),
    "thematicBreak": lambda _t, _a, _c: element("HorizontalRule"),
    "quote": lambda _t, _a, children: element("BlockQuote", children),
    "list": lambda _t, attributes, items: list_block(attributes, items),
    "item": lambda _t, _a, children: [children],
    "codeBlock": lambda text, attributes, _c: element(
        "CodeBlock", ["", attributes.get("info", "").split()[:1], []], text
    ),
    "text": lambda text, _a, _c: words(text),
    "emphasis": lambda _t, _a, children: element("Emph", children),
    "strong": lambda _t, _a, children: element("Strong", children),
    "strikethrough": lambda _t, _a, children: element("Strikeout", children),
    "code": lambda text, _a, _c: element("Code", NO_ATTRIBUTES, text),
    "break": lambda _t, _a, _c: element("LineBreak"),
    "link": lambda _t, attributes, children: element("Link", NO_ATTRIBUTES, children, target(attributes)),
    "image": lambda _t, attributes, children: element("Image", NO_ATTRIBUTES, children, target(attributes)),
}


def build(node: Json) -> list[Any]:
    attributes = node.get("attributes", {})
    if node["type"] not in BUILDERS or "checked" in attributes:
        raise RefusedError(f"this adapter does not build such a {node['type']}")
    children = [part for child in node.get("children", []) for part in build(child)]
    return BUILDERS[node["type"]](node.get("text", ""), attributes, children)


def from_document(document: Json) -> Any:
    return build(document)[0]
