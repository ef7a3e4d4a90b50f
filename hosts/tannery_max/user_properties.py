"""A node's User Defined Properties: lines of `key = value`, where a value is JSON or else plain text."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

import pymxs
from pymxs import runtime as rt

from tannery.model import Json
from tannery_max import journal

# Max's Channel Info keeps the names of map channels here.
_CHANNEL = re.compile(r"MapChannel:(-?\d+)")
_LINE = re.compile(r'\s*("(?:[^"\\]|\\.)*"|[^=]*?)\s*(?:=\s*(.*?)\s*)?')


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=_refuse)
    except ValueError:
        return text


def _text(value: Any) -> str:
    is_plain = isinstance(value, str) and value.isprintable() and value and _value(value) == value.strip()
    return value if is_plain else json.dumps(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r'[^="\s]+', key) and key.isprintable() else json.dumps(key)


def _entries(node: pymxs.Node) -> Json:
    """A word on a line of its own is a flag."""
    lines = (_LINE.fullmatch(line) for line in rt.getUserPropBuffer(node).splitlines() if line.strip())
    return {
        str(_value(line[1])) if line[1].startswith('"') else line[1]: line[2] is None or _value(line[2])
        for line in lines
        if line
    }


def as_text(entries: Json) -> str:
    return "".join(f"{_key(key)} = {_text(value)}\r\n" for key, value in entries.items())


def _write(node: pymxs.Node, entries: Json) -> None:
    if entries != _entries(node):
        before = rt.getUserPropBuffer(node)
        journal.on_failure(lambda: rt.setUserPropBuffer(node, before) if rt.isValidNode(node) else None)
        rt.setUserPropBuffer(node, as_text(entries))


def read(node: pymxs.Node) -> Json:
    return {key: value for key, value in _entries(node).items() if not _CHANNEL.fullmatch(key)}


def write(node: pymxs.Node, properties: Json) -> None:
    _write(
        node, properties | {key: value for key, value in _entries(node).items() if _CHANNEL.fullmatch(key)}
    )


def channel_names(node: pymxs.Node) -> dict[int, str]:
    matches = ((_CHANNEL.fullmatch(key), value) for key, value in _entries(node).items())
    return {int(match[1]): str(value) for match, value in matches if match and value != "-none-"}


def name_channels(node: pymxs.Node, names: Mapping[int, str]) -> None:
    _write(node, read(node) | {f"MapChannel:{channel}": name for channel, name in names.items()})
