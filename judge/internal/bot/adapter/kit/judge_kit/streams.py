"""Trades lines with the judge."""

from __future__ import annotations

import json
import os
from typing import Any, BinaryIO, TextIO

Message = dict[str, Any]


def take_streams() -> tuple[BinaryIO, TextIO]:
    """Keeps the protocol out of the reach of print and input."""
    reader = os.fdopen(os.dup(0), "rb")
    writer = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nothing, end = os.pipe()
    os.close(end)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return reader, writer


READER, WRITER = take_streams()


def to_json(tree: Any) -> str:
    def simple(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else float(value)

    return json.dumps(tree, separators=(",", ":"), default=simple)


def send(message: Message) -> None:
    WRITER.write(to_json(message) + "\n")
    WRITER.flush()


def receive() -> Message:
    line = READER.readline()
    if not line:
        os._exit(0)  # not SystemExit, which the simulator might catch
    message: Message = json.loads(line)
    return message
