"""The tables of a level file, which give checked values or an error on the value's own line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from tannery.errors import TanneryError, closest, suggest
from tannery.project import paths
from tannery.project.level_files import VERSION
from tannery.project.toml_file import TomlFile
from tannery.tiles.level.model import MAX_DEPTH, MAX_ENTRIES, MAX_PLACE
from tannery.tiles.level.outline import Address, Outline
from tannery.tiles.voxels import Vector

T = TypeVar("T", bound=str)

# The parser takes quadratic time over a key of very many parts.
_ENDLESS_KEY = re.compile(r"^[^.\n=#]*(?:\.[^.\n=,]+){200}", re.MULTILINE)
_BARE_CELL = re.compile(r"\s*[-+]?[0-9][-+0-9.]*[ ,]+[-+0-9][-+0-9., ]*=")


class Source:
    def __init__(self, path: Path, text: str) -> None:
        if _ENDLESS_KEY.search(text):
            raise TanneryError("the values are nested too deeply", path, fix="Flatten them.")
        try:
            toml = TomlFile(path, VERSION, text=text)
        except TanneryError as error:
            if isinstance(error.place, int) and _BARE_CELL.match(
                re.split(r"\r\n?|\n", text)[error.place - 1]
            ):
                fix = 'Write it as "3 0 -1" = "grass".'
                raise TanneryError("the cell is not in quotes", path, error.place, fix) from None
            raise
        self.path, self.text = path, toml.text
        self.top = Entry(self, (), toml.document)
        self._resolved: dict[str, Path] = {}

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.text)

    def error(self, address: Address, cause: str, fix: str | None) -> TanneryError:
        return TanneryError(cause, self.path, self.outline.line(address), fix)

    def resolve(self, written: str) -> Path:
        if written not in self._resolved:
            self._resolved[written] = paths.resolve(written, self.path.parent)
        return self._resolved[written]


class Entry:
    """One table. The keys that nobody has asked for are its unknown ones."""

    def __init__(self, source: Source, address: Address, values: object) -> None:
        if not isinstance(values, dict):
            if len(address) == 1 and isinstance(values, list):
                fix = f"Write its heading as [{address[0]}], with single brackets."
                raise source.error(address, f"'{address[0]}' is a list", fix)
            fix = "Write its keys under a heading, or as { key = value }."
            raise source.error(address, f"{shown(values)} is not a table", fix)
        self.source, self.address = source, address
        self.values: dict[str, Any] = values
        self.known: list[str] = []

    def error(self, key: str, cause: str, fix: str) -> TanneryError:
        return self.source.error((*self.address, key), cause, fix)

    def get(self, key: str, default: object = None) -> Any:
        """Without a default, the key has to be there."""
        self.known.append(key)
        if default is None and key not in self.values:
            raise self.missing(key, "Add it.")
        return self.values.get(key, default)

    def missing(self, key: str, fix: str) -> TanneryError:
        typo = closest(key, (other for other in self.values if other not in self.known))
        return self.error(typo or key, f"'{key}' is missing", f"Is '{typo}' meant to be it?" if typo else fix)

    def unknown(self) -> dict[str, Any]:
        unknown = {key: value for key, value in self.values.items() if key not in self.known}
        for key, value in unknown.items():
            if _is_deeper(value, MAX_DEPTH):
                raise self.error(key, f"'{key}' is nested more than {MAX_DEPTH} deep", "Flatten it.")
        return unknown

    def table(self, key: str) -> Entry:
        return Entry(self.source, (*self.address, key), self.get(key, {}))

    def items(self, key: str) -> list[tuple[Address, Any]]:
        """A single value stands for a list of one."""
        values = self.get(key, [])
        if not isinstance(values, list):
            return [((*self.address, key), values)]
        if len(values) > MAX_ENTRIES:
            cause = f"there are {len(values):,} of '{key}', over the limit of {MAX_ENTRIES:,}"
            raise self.error(key, cause, "Split the level.")
        return [((*self.address, key, index), value) for index, value in enumerate(values)]

    def text(self, key: str) -> str:
        value = self.get(key)
        if not isinstance(value, str) or not value.strip():
            raise self._wrong(key, "Write some text in quotes.")
        return value

    def path(self, key: str) -> Path:
        if not (written := self.text(key)).isprintable() and min(written) < " ":
            raise self._wrong(key, "Use forward slashes, or put the path in 'single quotes'.")
        return self.source.resolve(written)

    def flag(self, key: str, default: bool) -> bool:
        if not isinstance(value := self.get(key, default), bool):
            raise self._wrong(key, "Write true or false, without quotes.")
        return value

    def choice(self, key: str, default: T, choices: Sequence[T]) -> T:
        word = str(self.get(key, default)).lower()
        for choice in choices:
            if choice == word:
                return choice
        raise self._wrong(key, suggest(word[:100], choices))

    def number(self, key: str, default: float, least: float = -MAX_PLACE, most: float = MAX_PLACE) -> float:
        if not _is_within(value := self.get(key, default), least, most):
            raise self._wrong(key, f"Write a number from {least:,g} to {most:,g}, without quotes.")
        return float(value)

    def numbers(
        self, key: str, count: int, default: Sequence[float] | None, least: float, most: float
    ) -> list[float]:
        values = self.get(key, default)
        is_whole = isinstance(values, list | tuple) and len(values) == count
        if not is_whole or not all(_is_within(value, least, most) for value in values):
            example = [1] * count if least > 0 else [0] * count
            raise self._wrong(key, f"Write {count} numbers from {least:,g} to {most:,g}, such as {example}.")
        return [float(value) for value in values]

    def vector(self, key: str, default: Vector | None = (0.0, 0.0, 0.0), most: float = MAX_PLACE) -> Vector:
        x, y, z = self.numbers(key, 3, default, -most, most)
        return x, y, z

    def _wrong(self, key: str, fix: str) -> TanneryError:
        return self.error(key, f"'{key}' cannot be {shown(self.values[key])}", fix)


def shown(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    text = repr(value) if isinstance(value, str | list) else str(value).lower()
    return text if len(text) <= 60 else f"{text[:57]}..."


def _is_within(value: Any, least: float, most: float) -> bool:
    return type(value) in (int, float) and bool(least <= value <= most)


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not depth or any(_is_deeper(each, depth - 1) for each in inner)
