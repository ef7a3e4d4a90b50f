"""A level from its file."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tannery.errors import TanneryError, suggest
from tannery.project.files import decode_text, digest, read_bytes
from tannery.project.level_files import MAX_BYTES, SUFFIX, VERSION
from tannery.project.notifications import notify
from tannery.tiles.level.entries import Entry, Source, shown
from tannery.tiles.level.model import (
    COLLISIONS,
    MAX_ENTRIES,
    MAX_PLACE,
    MAX_TRILES,
    MIN_SIZE,
    ArtObject,
    Cell,
    Clause,
    Decal,
    Level,
    Placed,
    Script,
    Start,
    Trile,
    Volume,
)
from tannery.tiles.level.outline import Address
from tannery.tiles.level.runs import spans_of
from tannery.tiles.level.sections import CLAUSE_KEYS
from tannery.tiles.views import VIEW_NAMES

Named = TypeVar("Named", ArtObject, Decal, Volume, Script)

_MOST_WARNINGS = 20
_TOP_KEYS = {"cell_size", "start", "kit", "triles", "art", "decal", "volume", "script"}


@dataclass(frozen=True, eq=False)
class LevelFile:
    level: Level
    source: Source
    entries: list[Entry]  # those that may have unknown keys
    digest: str
    newline: str

    def warnings(self) -> list[TanneryError]:
        unknown = ((entry, key) for entry in self.entries for key in entry.unknown())
        return [
            entry.error(key, f"the unknown key '{key}' does nothing", suggest(key, entry.known))
            for entry, key in itertools.islice(unknown, _MOST_WARNINGS)
        ]


def read_level(path: Path) -> Level:
    return read_level_file(path).level


def read_level_file(path: Path, warn: bool = True) -> LevelFile:
    file = parse_level(read_bytes(path, MAX_BYTES), path)
    for warning in file.warnings() if warn else ():
        notify("warning", warning)
    return file


def parse_level(data: bytes, path: Path) -> LevelFile:
    """Paths start from the folder of `path`."""
    if data.startswith((b"glTF", b"VOX ")):
        raise TanneryError("this is a model, not a level", path, fix=f"Name a {SUFFIX} file.")
    text = decode_text(data)
    reader = _Reader(Source(path, text))
    level = reader.level()
    for entry in reader.entries:
        entry.unknown()
    return LevelFile(level, reader.source, reader.entries, digest(data), "\r\n" if "\r\n" in text else "\n")


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.entries = source, [source.top]

    def level(self) -> Level:
        top = self.source.top
        if not top.values:
            raise TanneryError("the file is empty", self.source.path, fix="Restore it, or write version = 1.")
        if (keys := top.values.keys() - {"version"}) and not keys & _TOP_KEYS:
            raise TanneryError("this is not a level", self.source.path, fix=f"Name a {SUFFIX} file.")
        top.get("version", VERSION)
        kit = self._kit(top.table("kit"))
        return Level(
            top.number("cell_size", 1.0, MIN_SIZE, 1000),
            kit,
            _triles(top.table("triles"), kit),
            self._named("art", _art),
            self._named("decal", _decal),
            self._named("volume", _volume),
            self._named("script", _script),
            _start(self._entry(("start",), top.get("start", {}))),
        )

    def _entry(self, address: Address, values: object) -> Entry:
        self.entries.append(Entry(self.source, address, values))
        return self.entries[-1]

    def _kit(self, table: Entry) -> dict[str, Trile]:
        if len(table.values) > MAX_ENTRIES:
            cause = f"the kit has {len(table.values):,} triles, over the limit of {MAX_ENTRIES:,}"
            raise self.source.error(table.address, cause, "Split the level.")
        if "" in table.values:
            raise table.error("", "a trile has no name", "Give it one.")
        return {name: _trile(self._entry(("kit", name), values)) for name, values in table.values.items()}

    def _named(self, section: str, read: Callable[[Entry], Named]) -> tuple[Named, ...]:
        found: dict[str, Named] = {}
        for address, values in self.source.top.items(section):
            entry = self._entry(address, values)
            if (thing := read(entry)).name in found:
                raise entry.error("name", f"another [[{section}]] is named '{thing.name}'", "Rename one.")
            found[thing.name] = thing
        return tuple(found.values())


def _start(entry: Entry) -> Start:
    view = VIEW_NAMES.index(entry.choice("view", VIEW_NAMES[0], VIEW_NAMES))
    return Start(entry.vector("position"), view, entry.number("hour", Start.hour, 0, 24))


def _trile(entry: Entry) -> Trile:
    # Said in so many words, or a misspelt `asset` would make a trile vanish.
    is_invisible = entry.flag("invisible", False)
    if is_invisible and "asset" in entry.values:
        raise entry.error("asset", "an invisible trile has no asset", "Remove 'asset' or 'invisible'.")
    if not is_invisible and "asset" not in entry.values:
        raise entry.missing("asset", "Add it, or write invisible = true.")
    return Trile(
        None if is_invisible else entry.path("asset"),
        entry.choice("collision", Trile.collision, COLLISIONS),
        entry.flag("see_through", False),
    )


def _triles(table: Entry, kit: dict[str, Trile]) -> dict[Cell, Placed]:
    triles: dict[Cell, Placed] = {}
    for key, value in table.values.items():
        if not (spans := spans_of(key)):
            fix = 'Write "x y z" in whole numbers, or a run such as "0..7 0 -1".'
            raise table.error(key, f"{shown(key)} is not a cell", fix)
        x, y, z = spans
        if max(-x[0], -y[0], -z[0], x[-1], y[-1], z[-1]) > MAX_PLACE:
            raise table.error(key, f"'{key}' is over {MAX_PLACE:,} cells from the origin", "Bring it nearer.")
        if (count := len(triles) + len(x) * len(y) * len(z)) > MAX_TRILES:
            cause = f"this brings the level to {count:,} triles, over the limit of {MAX_TRILES:,}"
            raise table.error(key, cause, "Split the level.")
        placed = Placed(value) if isinstance(value, str) else _placed(table.table(key))
        if placed.trile not in kit:
            fix = suggest(placed.trile, kit) if kit else "List it under the heading [kit]."
            raise table.error(key, f"the kit has no trile {shown(placed.trile)}", fix)
        for cell in itertools.product(x, y, z):
            if cell in triles:
                raise _taken(table, key, cell)
            triles[cell] = placed
    return triles


def _placed(entry: Entry) -> Placed:
    trile, turns = entry.text("trile"), entry.get("turns", 0)
    if type(turns) is not int or not 0 <= turns <= 3:
        raise entry.error("turns", f"'turns' cannot be {shown(turns)}", "Write 0, 1, 2 or 3 quarter turns.")
    placed = Placed(trile, turns)
    if "offset" in entry.values:
        placed = Placed(trile, turns, entry.vector("offset", most=1))
    if len(entry.values) > 1 and (unknown := entry.unknown()):
        key = next(iter(unknown))
        raise entry.error(key, f"a placed trile has no '{key}'", suggest(key, ("trile", "turns", "offset")))
    return placed


def _taken(table: Entry, key: str, cell: Cell) -> TanneryError:
    first = next(
        other
        for other in table.values
        if all(at in span for at, span in zip(cell, spans_of(other) or (), strict=True))
    )
    line = table.source.outline.line((*table.address, first))
    cause = f"the cell {' '.join(map(str, cell))} already has a trile, from line {line}"
    return table.error(key, cause, "Keep one of them.")


def _art(entry: Entry) -> ArtObject:
    return ArtObject(
        entry.text("name"),
        entry.path("asset"),
        entry.vector("position"),
        entry.number("turn", 0.0),
        entry.number("scale", 1.0, MIN_SIZE),
    )


def _decal(entry: Entry) -> Decal:
    width, height = entry.numbers("size", 2, Decal.size, MIN_SIZE, MAX_PLACE)
    return Decal(
        entry.text("name"),
        entry.path("image"),
        entry.vector("position"),
        (width, height),
        entry.number("turn", 0.0),
        entry.number("tilt", 0.0),
        entry.flag("double_sided", False),
    )


def _volume(entry: Entry) -> Volume:
    name, low, high = entry.text("name"), entry.vector("low", None), entry.vector("high", None)
    for axis, least, most in zip("xyz", low, high, strict=True):
        if least > most:
            raise entry.error("high", f"the {axis} of 'high' is under that of 'low'", "Swap them.")
    return Volume(name, low, high, entry.flag("enabled", True))


def _script(entry: Entry) -> Script:
    name = entry.text("name")
    triggers, conditions, actions = (
        tuple(_clause(entry.source, address, value, kind) for address, value in entry.items(key))
        for key, kind in CLAUSE_KEYS.items()
    )
    return Script(name, triggers, conditions, actions, entry.flag("once", False), entry.flag("enabled", True))


def _clause(source: Source, address: Address, values: Any, kind: str) -> Clause:
    entry = Entry(source, address, {kind: values} if isinstance(values, str) else values)
    name, arguments = entry.text(kind), entry.unknown()
    for key, value in arguments.items():
        if not (isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))):
            raise entry.error(
                key, f"'{key}' cannot be {shown(value)}", "Write text, a number, true or false."
            )
    return Clause(name, arguments)
