"""What a TOML parser does not tell: the line of each key, and the comments around it."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from functools import lru_cache

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Address = tuple[str | int, ...]  # the keys and indices that lead to a value
END: Address = ()  # holds the comments after the last key

_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_WORD = rf"[ \t]*(?:[\w-]+|{_STRING})[ \t]*"
_KEY = rf"{_WORD}(?:\.{_WORD})*"
_COMMENT = r"(?P<comment>#[^\n]*)"
_STATEMENT = re.compile(rf"\s*(?:{_COMMENT}|(?P<opening>\[\[?)(?P<table>{_KEY})\]\]?|(?P<key>{_KEY})=)")
_VALUE_PART = re.compile(
    "|".join(
        [
            _COMMENT,
            r'\{(?:[^\n#{}"\']|"[^"\\\n]*"(?!"))*\}',  # a plain table on one line, whole, for speed
            r'"{3}(?:[^\\]|\\[\s\S])*?"{3,5}',
            r"'{3}[\s\S]*?'{3,5}",
            _STRING,
            r"""[^\s#"'\[\]{},]+|[^ \t]""",
        ]
    )
)
_PLAIN_KEY = re.compile(r'([\w-]+)|"([^"\\]*)"')


@dataclass
class Spot:
    line: int
    above: list[str] = field(default_factory=list)
    beside: str = ""


class Outline:
    """Of valid TOML with \\n for line ends. It has the headings, the keys, and the items of their arrays."""

    def __init__(self, text: str) -> None:
        self.spots: dict[Address, Spot] = {}
        self._text, self._line, self._counted = text, 1, 0
        self._lines: dict[Address, int] = {}
        self._waiting: list[str] = []
        self._last, self._last_line = Spot(0), 0
        self._lengths: dict[Address, int] = {}
        table: Address = ()
        at = 0
        while found := _STATEMENT.match(text, at):
            at = found.end()
            if found["comment"]:
                self._comment(found)
            elif found["table"]:
                table = self._table(_keys(found["table"]), is_item=found["opening"] == "[[")
                self._mark(table, at)
            else:
                address = (*table, *_keys(found["key"]))
                self._mark(address, at)
                at = self._value(address, at)
        self._mark(END, len(text))

    def line(self, address: Address) -> int | None:
        """Of that value, or of the first one in it, or of the nearest one that holds it."""
        while address and address not in self._lines:
            address = address[:-1]
        return self._lines.get(address)

    def _table(self, keys: tuple[str, ...], is_item: bool) -> Address:
        address: Address = ()
        for depth, key in enumerate(keys, 1):
            address += (key,)
            if is_item and depth == len(keys):
                self._lengths[address] = self._lengths.get(address, 0) + 1
            if address in self._lengths:
                address += (self._lengths[address] - 1,)
        return address

    def _value(self, address: Address, start: int) -> int:
        """Returns where it ends."""
        open_brackets, items, expects_item = "", 0, False
        for found in _VALUE_PART.finditer(self._text, start):
            part = found[0]
            if found["comment"]:
                self._comment(found)
            elif part == "\n":
                if not open_brackets:
                    return found.end()
            else:
                if expects_item and part != "]":
                    self._mark((*address, items), found.start())
                    items += 1
                if part in "[{":
                    open_brackets += part
                elif part in "]}":
                    open_brackets = open_brackets[:-1]
                expects_item = open_brackets == "[" and part in "[,"
                self._last_line = self._line_at(found.end())
        return len(self._text)

    def _mark(self, address: Address, at: int) -> None:
        spot = self.spots[address] = Spot(self._line_at(at), self._waiting)
        self._waiting = []
        while address and address not in self._lines:
            self._lines[address], address = spot.line, address[:-1]
        # A comment at the end of a line is about the first thing on it.
        if spot.line != self._last.line:
            self._last = spot
        self._last_line = spot.line

    def _comment(self, found: re.Match[str]) -> None:
        comment = found["comment"].rstrip()
        if self._line_at(found.end()) != self._last_line:
            self._waiting.append(comment)
        else:
            self._last.beside = f"{self._last.beside}  {comment}".lstrip()

    def _line_at(self, at: int) -> int:
        self._line += self._text.count("\n", self._counted, at)
        self._counted = at
        return self._line


@lru_cache(maxsize=256)
def _keys(dotted: str) -> tuple[str, ...]:
    if plain := _PLAIN_KEY.fullmatch(dotted.strip()):
        return (plain[1] or plain[2],)
    keys, value = [], tomllib.loads(f"{dotted} = 0")
    while isinstance(value, dict):
        [(key, value)] = value.items()
        keys.append(key)
    return tuple(keys)
