"""A level as the text of its file. The same level always gives the same text."""

from __future__ import annotations

import datetime
import itertools
import json
import numbers
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.level_files import VERSION
from tannery.tiles.level.model import Clause, Level, Placed, Script
from tannery.tiles.level.outline import END, Address, Spot
from tannery.tiles.level.remarks import Remarks, clause_labels
from tannery.tiles.level.runs import run_holding, runs, spans_of
from tannery.tiles.level.sections import CLAUSE_KEYS, clauses_of
from tannery.tiles.views import VIEW_NAMES

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_INDENT = "    "
# Left out of the file, unless a comment is about them.
_USUAL = {"turn": 0, "tilt": 0, "scale": 1, "double_sided": False, "enabled": True, "once": False}


class _Line(NamedTuple):
    address: Address | None
    text: str


def level_text(level: Level, path: Path, remarks: Remarks | None = None) -> str:
    """`path` is where the file will be. `remarks` are those of the file that the level was read from."""
    remarks = remarks or Remarks()
    lines = list(_Writer(level, path, remarks).lines())
    comments = _placed_comments(level, remarks, lines)
    rows: list[str] = []
    for address, text in [*lines, _Line(END, "")]:
        spots = comments.pop(address, ()) if address is not None else ()
        if rows and (text.startswith("[") or (address == END and spots)):
            rows.append("")
        if spots:
            *moved, own = spots
            beside = own.beside if text else ""
            above = [comment for spot in moved for comment in (*spot.above, spot.beside)]
            above += [*own.above, "" if text else own.beside]
            rows += [_INDENT * text.startswith(_INDENT) + comment for comment in above if comment]
            text = f"{text}  {beside}" if beside else text
        if text:
            rows.append(text)
    return remarks.newline.join(rows) + remarks.newline


def _placed_comments(level: Level, remarks: Remarks, lines: list[_Line]) -> dict[Address, list[Spot]]:
    """By line. Those whose own line is gone go to the nearest that held it, or else to the file's end."""
    written = {line.address for line in lines} if remarks.comments else set()
    placed: dict[Address, list[Spot]] = {}
    for address, spot in remarks.comments.items():
        if address[:1] == ("triles",) and len(address) > 1:
            x, y, z = spans_of(str(address[1])) or ((), (), ())
            cell = next((cell for cell in itertools.product(x, y, z) if cell in level.triles), None)
            address = ("triles", run_holding(cell, level.triles)) if cell else ("triles",)
        while address and address not in written:
            address = address[:-1]
        placed.setdefault(address, []).append(spot)
    return placed


class _Writer:
    def __init__(self, level: Level, path: Path, remarks: Remarks) -> None:
        self._level, self._path, self._remarks = level, path, remarks
        self._relative = cache(lambda file: paths.relative(file, path.parent))

    def lines(self) -> Iterator[_Line]:
        level, start = self._level, self._level.start
        unknown = self._remarks.unknown.get((), {})
        tables = {key: value for key, value in unknown.items() if isinstance(value, dict)}
        yield from self._pairs((), {"version": VERSION, "cell_size": level.cell_size})
        yield from self._pairs((), {}, {key: value for key, value in unknown.items() if key not in tables})
        for key, table in tables.items():
            yield _Line((key,), f"[{_key(key)}]")
            yield from self._pairs((key,), {}, table)
        view = VIEW_NAMES[start.view % 4]
        yield from self._table(("start",), {"position": start.position, "view": view, "hour": start.hour})
        yield from self._kit()
        for art in level.art:
            yield from self._table(("art", art.name), vars(art))
        for decal in level.decals:
            yield from self._table(("decal", decal.name), vars(decal))
        for volume in level.volumes:
            yield from self._table(("volume", volume.name), vars(volume))
        for script in level.scripts:
            yield from self._script(script)
        yield _Line(("triles",), "[triles]")
        text_of = cache(_placed)
        for key, placed in runs(level.triles):
            yield _Line(("triles", key), f'"{key}" = {text_of(placed)}')

    def _kit(self) -> Iterator[_Line]:
        yield _Line(("kit",), "[kit]")
        for name, trile in self._level.kit.items():
            values: dict[str, Any] = {"asset": self._relative(trile.asset)} if trile.asset else {}
            values |= {"invisible": True} if not trile.asset else {}
            values |= {"collision": trile.collision} | ({"see_through": True} if trile.see_through else {})
            values |= self._remarks.unknown.get(("kit", name), {})
            yield _Line(("kit", name), f"{_key(name)} = {_value(values)}")

    def _table(self, address: Address, values: Mapping[str, Any]) -> Iterator[_Line]:
        yield _Line(address, f"[{address[0]}]" if len(address) == 1 else f"[[{address[0]}]]")
        yield from self._pairs(address, values, self._remarks.unknown.get(address, {}))

    def _pairs(
        self, address: Address, values: Mapping[str, Any], unknown: Mapping[str, Any] | None = None
    ) -> Iterator[_Line]:
        for key, value in values.items():
            if key not in _USUAL or value != _USUAL[key] or (*address, key) in self._remarks.comments:
                plain = self._relative(value) if isinstance(value, Path) else _whole(value)
                yield _Line((*address, key), f"{key} = {_value(plain)}")
        for key, value in (unknown or {}).items():
            yield _Line((*address, key), f"{_key(key)} = {_value(value)}")

    def _script(self, script: Script) -> Iterator[_Line]:
        address = ("script", script.name)
        yield from self._table(address, {"name": script.name, "once": script.once, "enabled": script.enabled})
        for key, clauses in clauses_of(script).items():
            if clauses:
                yield _Line((*address, key), f"{key} = [")
                for label, clause in zip(clause_labels(clauses), clauses, strict=True):
                    yield _Line(
                        (*address, key, *label), f"{_INDENT}{self._clause(clause, CLAUSE_KEYS[key])},"
                    )
                yield _Line(None, "]")

    def _clause(self, clause: Clause, kind: str) -> str:
        if kind in clause.arguments:
            cause = f"the {kind} '{clause.name}' has a parameter named '{kind}', which a level cannot hold"
            raise TanneryError(cause, self._path, fix="Rename the parameter.")
        return _value({kind: clause.name} | dict(sorted(clause.arguments.items())))


def _placed(placed: Placed) -> str:
    values: dict[str, Any] = {"turns": placed.turns % 4} if placed.turns % 4 else {}
    values |= {"offset": _whole(placed.offset)} if any(placed.offset) else {}
    return _value({"trile": placed.trile} | values if values else placed.trile)


def _whole(value: Any) -> Any:
    """Whole numbers without their ".0"."""
    if isinstance(value, tuple | list | np.ndarray):
        return [_whole(each) for each in value]
    return int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else value


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        return text.encode(errors="replace").decode()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, numbers.Integral) else repr(float(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_value(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return f"[{', '.join(map(_value, value))}]"
