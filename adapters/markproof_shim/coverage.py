"""The protocol's `coverage` call, from the standard library's tracing. A point is a file's number and a line."""

from __future__ import annotations

import ast
import dis
import inspect
import os
import re
import sys
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from markproof_shim.files import is_installed, is_standard

ABOUT_MARKDOWN = re.compile(r"markdown|commonmark|mdit|mdformat|mistune|mistletoe|marko|\bgfm\b", re.IGNORECASE)
WILD = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_pattern(glob: str) -> re.Pattern[str]:
    """Matches a file that the glob names, or that is in a folder which it names."""
    pieces = re.findall(r"\*\*/?|.", glob.rstrip("/"))
    return re.compile("".join(WILD.get(piece, re.escape(piece)) for piece in pieces) + "(/|$)")


def installed_name(path: str) -> str:
    return path.rpartition("-packages/")[2]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


class Source:
    """One file of the codec."""

    def __init__(self, path: str, portable_name: str) -> None:
        self.path = path
        self.number = zlib.crc32(portable_name.encode())
        self.since_take: set[int] = set()
        self.ever: set[int] = set()
        add = self.since_take.add

        def on_line(frame: FrameType, _event: str, _argument: object) -> Any:
            add(frame.f_lineno or 0)
            return on_line

        self.on_line = on_line

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(Path(self.path).read_bytes(), self.path)

    @cached_property
    def functions(self) -> list[tuple[int, str, list[int]]]:
        """Each function's first line, its name and the lines of its body; outer functions come first."""
        found = []
        for code in nested_code(compile(self.tree, self.path, "exec", dont_inherit=True)):
            # Not the body of a class, nor a lambda or comprehension, whose lines are the enclosing function's.
            if code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith("<"):
                lines = sorted({line for _, line in dis.findlinestarts(code) if line})
                body = [line for line in lines if line != code.co_firstlineno] or lines
                found.append((code.co_firstlineno, code.co_name, body))
        return found

    def function_at(self, line: int) -> str:
        around = [name for first, name, body in self.functions if first <= line <= body[-1]]
        return around[-1] if around else ""

    def spans(self, lines: set[int]) -> list[int]:
        return [self.number, *(edge for line in sorted(lines) for edge in (line, line + 1))]

    def outline(self, spans: list[int]) -> dict[str, object]:
        ran = {line for at in range(0, len(spans), 2) for line in range(spans[at], spans[at + 1])}
        return {
            "file": self.path,
            "functions": [[first, not ran.isdisjoint(body), name] for first, name, body in self.functions],
            "lines": [[line, line in ran] for _, _, body in self.functions for line in body],
            "branches": [
                line
                for _, _, body in self.functions
                for before, line in zip(body, body[1:])  # noqa: B905 (Python 3.9 has no `strict`)
                if before in ran and line not in ran
            ],
        }


class Coverage:
    def __init__(self, module: Path, globs: list[str], loaded: list[str]) -> None:
        self.folder = module.parent
        self.globs = [glob_pattern(glob) for glob in globs]
        self.every_package = not any(is_installed(it) and ABOUT_MARKDOWN.search(installed_name(it)) for it in loaded)
        self.sources: dict[str, Source | None] = {path: self.watch(path) for path in loaded}
        if not self.watched():
            raise LookupError(f"`sources` matches no file that it loads: {', '.join(globs)}")
        sys.settrace(self.on_call)

    def watch(self, path: str) -> Source | None:
        """By default the codec is the project's own files and the packages that are about Markdown; or else all."""
        if is_standard(path) or not path.endswith(".py") or not os.path.isfile(path):
            return None
        name = installed_name(path) if is_installed(path) else os.path.relpath(path, self.folder)
        if self.globs:
            wanted = any(glob.match(os.path.realpath(path)) for glob in self.globs)
        else:
            wanted = not is_installed(path) or self.every_package or bool(ABOUT_MARKDOWN.search(name))
        return Source(path, name) if wanted else None

    def watched(self) -> list[Source]:
        return [source for source in self.sources.values() if source]

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        path = frame.f_code.co_filename
        if path not in self.sources:
            self.sources[path] = self.watch(path)
        source = self.sources[path]
        return source and source.on_line

    def take(self) -> list[list[int]]:
        taken = [source.spans(source.since_take) for source in self.watched() if source.since_take]
        for source in self.watched():
            source.ever |= source.since_take
            source.since_take.clear()
        return taken

    def answer(self, request: dict[str, Any]) -> object:
        if "take" in request:
            return self.take()
        if "total" in request:
            self.take()
            return [source.spans(source.ever) for source in self.watched()]
        by_number = {source.number: source for source in self.watched()}
        if "places" in request:
            sources = ((by_number.get(number), line) for number, line in request["places"])
            return [[it.path, line, it.function_at(line)] if it else ["", 0, ""] for it, line in sources]
        if "outline" in request:
            reached = {number: spans for number, *spans in request["outline"]}
            return [source.outline(reached.get(number, [])) for number, source in by_number.items()]
        constants = (node for source in self.watched() for node in ast.walk(source.tree))
        values = {node.value for node in constants if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        strings = sorted(value for value in values if len(value) <= 200 and not re.search("[\ud800-\udfff]", value))
        # Any string may be a pattern.
        return {"strings": strings, "patterns": [value for value in strings if re.search(r"\\.|[)\]][*+?]", value)]}
