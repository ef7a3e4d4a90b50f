"""A TOML file whose strings know where they stand, so that one can change and all else stay as typed."""

from __future__ import annotations

import codecs
import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tannery.project.files import decode_text, read_bytes
from tannery.project.toml_file import MAX_BYTES, TomlFile
from tannery.wolfskin.encoding import Encoding, decode
from tannery.wolfskin.xml_tree import LINE_BREAK

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_ONE_LINE = r""""(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*\'"""
_KEY = rf"[ \t]*(?:[\w-]+|{_ONE_LINE})[ \t]*"
_TOKEN = re.compile(
    "|".join(
        [
            rf"(?P<heading>(?<![^\r\n])[ \t]*\[\[?{_KEY}(?:\.{_KEY})*\]\]?(?=[ \t]*(?:[#\r\n]|\Z)))",
            r"(?P<comment>#[^\r\n]*)",
            r'"{3}(?:\\.|[^\\])*?"{3,5}',
            r"'{3}.*?'{3,5}",
            _ONE_LINE,
        ]
    ),
    re.DOTALL,
)
_AFTER_KEY = re.compile(r"[ \t]*[=.]")
_MARK = "\0"


@dataclass(frozen=True)
class Text:
    value: str
    line: int
    start: int
    end: int


class TomlText:
    """`document` is as a parser gives it, with a Text for each string value."""

    def __init__(self, path: Path, version: int, max_bytes: int = MAX_BYTES) -> None:
        data = read_bytes(path, max_bytes)
        TomlFile(path, version, warn=False, text=decode_text(data))
        self._text, self._encoding = decode(data, path)
        self._strings: list[Text] = []
        # The parser says where each string belongs if it is given their numbers in their place.
        numbered = LINE_BREAK.sub("\n", _TOKEN.sub(self._numbered, self._text))
        self.document: dict[str, Any] = self._restored(tomllib.loads(numbered))

    def edited(self, changes: Mapping[Text, str], first_lines: Mapping[str, str]) -> bytes:
        """`first_lines` are new keys with their values, which go above all other keys."""
        parts, end = [], 0
        for old in sorted(changes, key=lambda old: old.start):
            parts += [self._text[end : old.start], _quoted(changes[old], self._text[old.start])]
            end = old.end
        text = "".join(parts) + self._text[end:]
        newline = found[0] if (found := LINE_BREAK.search(text)) else "\n"
        start = found.end() if (found := re.match(r"(\s*(#|version\b)[^\r\n]*(\r\n?|\n))*", text)) else 0
        lines = "".join(f"{key} = {_quoted(value)}{newline}" for key, value in first_lines.items())
        text = text[:start] + lines + text[start:]
        try:
            return self._encoding.mark + text.encode(self._encoding.codec)
        except UnicodeEncodeError:
            return Encoding("utf-8", codecs.BOM_UTF8).encode(text)

    def _numbered(self, found: re.Match[str]) -> str:
        if found.lastgroup or _AFTER_KEY.match(self._text, found.end()):
            return found[0]
        last = self._strings[-1] if self._strings else Text("", 1, 0, 0)
        line = last.line + len(LINE_BREAK.findall(self._text, last.start, found.start()))
        value = tomllib.loads("value = " + LINE_BREAK.sub("\n", found[0]))["value"]
        self._strings.append(Text(value, line, *found.span()))
        return json.dumps(f"{_MARK}{len(self._strings) - 1}")

    def _restored(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._restored(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._restored(inner) for inner in value]
        return self._strings[int(value[1:])] if isinstance(value, str) and value.startswith(_MARK) else value


def _quoted(value: str, quote: str = '"') -> str:
    is_literal = quote == "'" and "'" not in value and value.isprintable()
    return f"'{value}'" if is_literal else json.dumps(value, ensure_ascii=False)
