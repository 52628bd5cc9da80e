"""Serves a Python module to markproof as a codec: python3 shim.py MODULE [IN_FD OUT_FD]

docs/adapters.md describes the module's functions and the protocol.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from markproof_shim.files import LoadedFiles, is_standard

PROTOCOL = 1
# Replies wait this long at most, so that markproof can tell a long batch from a hang.
FLUSH_SECONDS = 0.05

Reply = dict[str, Any]
encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class ContractError(Exception):
    """A mistake in the module itself, which ends the run, unlike a fault on one input."""


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)


def is_own_function(value: object) -> bool:
    """Whether it can be called, and is not something like json.dumps that the module imported for its own use."""
    home = sys.modules.get(getattr(value, "__module__", None) or "")
    return callable(value) and not (home and is_standard(getattr(home, "__file__", None)))


def field(result: object, name: str) -> Any:
    return result.get(name) if isinstance(result, dict) else getattr(result, name, None)


def text_reply(text: object) -> Reply:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, but got {type(text).__name__}")
    return {"text": text}


def document_reply(document: object) -> Reply:
    # A function that forgets to return would otherwise pass on every source.
    if document is None:
        raise TypeError("expected a JSON document, but got None")
    return {"document": document}


def fault_reply(error: Exception) -> Reply:
    if isinstance(error, ContractError):
        return {"error": str(error)}
    # An object's address differs from run to run, and a finding must not.
    message = re.sub(" at 0x[0-9a-f]+", "", str(error))
    if getattr(error, "refused", False) is True:
        return {"refused": message}
    return {"threw": f"{type(error).__name__}: {message}"}


class Server:
    """Answers each input of the protocol's calls from the module's functions."""

    def __init__(self, codec: ModuleType) -> None:
        self.codec = codec
        self.kept: dict[int, object] = {}
        self.stream: Any = None
        self.loop: Any = None
        preview_reply = text_reply if callable(getattr(codec, "render", None)) else document_reply
        to_text = ["serialize", "format", "render", "toHtml"]
        to_text += ["storageToMarkdown", "rewriteStorage", "normaliseStorage", "rewriteMarkdown"]
        self.calls: dict[str, Callable[[Any], Reply]] = {
            **{name: self.direct(name, document_reply) for name in ("parse", "fromDocument")},
            **{name: self.direct(name, text_reply) for name in to_text},
            **{name: self.push(name, "base") for name in ("markdownToStorage", "markdownToNormalisedStorage")},
            "mergeStorage": self.push("mergeStorage", "base", "ancestor"),
            "preview": self.direct("preview", preview_reply),
            "parseSlice": self.parse_slice,
            "openStream": self.step_stream,
            "reparse": self.reparse,
        }

    def hello(self) -> Reply:
        calls = [name for name in self.calls if callable(getattr(self.codec, snake_case(name), None))]
        others = [
            name
            for name, value in vars(self.codec).items()
            if name not in map(snake_case, calls) and not name.startswith("_") and is_own_function(value)
        ]
        version = getattr(self.codec, "version", "")
        version = version() if callable(version) else version
        return {"protocol": PROTOCOL, "calls": calls, "version": str(version), "others": others}

    def wait(self, value: Any) -> Any:
        if type(value) in (str, dict, list) or not isinstance(value, Awaitable):
            return value
        if self.loop is None:
            import asyncio  # slow to import, and few modules need it

            self.loop = asyncio.new_event_loop()
        return self.loop.run_until_complete(value)

    def direct(self, name: str, reply: Callable[[object], Reply]) -> Callable[[Any], Reply]:
        function: Any = getattr(self.codec, snake_case(name), None)
        return lambda value: reply(self.wait(function(value)))

    def push(self, name: str, *pages: str) -> Callable[[Any], Reply]:
        function: Any = getattr(self.codec, snake_case(name), None)
        return lambda request: text_reply(self.wait(function(request["markdown"], *map(request.get, pages))))

    def parse_slice(self, request: Reply) -> Reply:
        if "previous" in request and request["previous"] not in self.kept:
            raise ContractError("a call that had succeeded failed when it was made again after a restart")
        previous = self.kept[request["previous"]] if "previous" in request else None
        result = self.wait(self.codec.parse_slice(request["source"], previous=previous, partial=request["partial"]))
        if field(result, "document") is None:
            raise ContractError("no checkpoint came back: return a dict with `document` and `segment_ends`")
        self.kept[request["keep"]] = result
        return {
            "document": field(result, "document"),
            "segmentEnds": field(result, "segment_ends"),
            "stateKey": field(result, "state_key"),
            "parsedBytes": field(result, "parsed_bytes"),
        }

    def reparse(self, request: Reply) -> Reply:
        """Parses the source, then makes each edit. The protocol's offsets count bytes, and the module's characters."""
        source, result = "", None
        for edit in [{"from": 0, "to": 0, "text": request["source"]}, *request["edits"]]:
            start, end = (len(source.encode()[: edit[key]].decode()) for key in ("from", "to"))
            source = source[:start] + edit["text"] + source[end:]
            arguments = {"previous": result, "from_": start, "to": end, "text": edit["text"]}
            result = self.wait(self.codec.reparse(source, **arguments))
            if field(result, "document") is None:
                raise ContractError("return a dict with `document`")
        return {"document": field(result, "document")}

    def step_stream(self, step: Reply) -> Reply:
        if step.get("open"):
            self.stream = self.wait(self.codec.open_stream())
            if not hasattr(self.stream, "push"):
                raise ContractError("the stream has no push(chunk) method")
        if self.stream is None:  # an earlier step failed
            return {}
        if "push" not in step:
            return document_reply(self.wait(self.stream.end())) if hasattr(self.stream, "end") else {}
        document = self.wait(self.stream.push(step["push"]))
        if step.get("quiet"):
            return {}
        ends = self.wait(self.stream.segment_ends()) if hasattr(self.stream, "segment_ends") else None
        return {**document_reply(document), "segmentEnds": ends}

    def serve(self, request: Reply, output: BinaryIO) -> None:
        for handle in request.get("release", ()):
            self.kept.pop(handle, None)
        answer = self.calls[request["call"]]
        pause = 0 if request.get("flush") else FLUSH_SECONDS
        due = time.monotonic() + pause
        for item in request["inputs"]:
            try:
                reply = encode(answer(item))
            except MemoryError:
                # Earlier inputs may have used the memory up, which a fresh process will show.
                os.write(2, b"out of memory\n")
                os._exit(1)
            except Exception as error:
                self.stream = None
                reply = encode(fault_reply(error))
            output.write(reply.encode() + b"\n")
            if time.monotonic() >= due:
                output.flush()
                due = time.monotonic() + pause
        output.flush()


def load(path: Path) -> ModuleType:
    """Imports the file, with its own folder first on the path."""
    sys.path[0] = str(path.parent)
    loader = importlib.machinery.SourceFileLoader("markproof_codec", str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(loader.name, loader, origin=str(path)))
    module.__file__ = str(path)
    sys.modules[loader.name] = module
    loader.exec_module(module)
    return module


def start(path: Path) -> tuple[Server, Reply]:
    loaded = LoadedFiles()
    server = Server(load(path))
    hello = {**server.hello(), "files": loaded.finish()}
    globs = os.environ.get("MARKPROOF_COVERAGE")
    if globs is not None:
        from markproof_shim.coverage import Coverage

        coverage = Coverage(path, [glob for glob in globs.split("\n") if glob], hello["files"])
        server.calls["coverage"] = lambda request: {"document": coverage.answer(request)}
        hello["calls"].append("coverage")
    return server, hello


def describe_load_error(error: Exception) -> str:
    """The traceback from the module's first frame on."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename.startswith((__file__, "<frozen")):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace)).strip()


def main(module: str, input_fd: str = "0", output_fd: str = "1") -> int:
    with open(os.dup(int(input_fd)), "rb") as requests, open(os.dup(int(output_fd)), "wb", 1 << 16) as output:
        # From here on, whatever the module prints is console output.
        os.dup2(2, int(output_fd))
        try:
            server, hello = start(Path(module).resolve())
        except Exception as error:
            output.write(encode({"error": describe_load_error(error)}).encode() + b"\n")
            return 2
        output.write(encode(hello).encode() + b"\n")
        output.flush()
        for line in requests:
            server.serve(json.loads(line), output)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
