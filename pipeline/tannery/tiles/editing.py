"""Edits of a level. Each gives a new level, or the same object if nothing changes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count, product
from typing import TypeVar

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.tiles.level.model import ArtObject, Cell, Decal, Level, Placed, Start, Trile, Volume
from tannery.tiles.scripts.editing import with_references_renamed
from tannery.tiles.scripts.parameters import Subject
from tannery.tiles.views import view_axes
from tannery.tiles.voxels import Vector

Named = ArtObject | Decal | Volume
Thing = Named | Start
T = TypeVar("T", bound=Thing)
N = TypeVar("N", bound=Named)

MOST_AT_ONCE = 100_000  # cells of one rectangle
NOUNS: dict[type, str] = {ArtObject: "art object", Decal: "decal", Volume: "volume", Start: "start"}
_SUBJECTS: dict[type, Subject] = {ArtObject: Subject.ART, Volume: Subject.VOLUME}


def vector(values: Iterable[float]) -> Vector:
    """Rounded, so that sums of steps stay short in the file."""
    x, y, z = (round(float(value), 6) + 0.0 for value in values)
    return x, y, z


def cell_of(place: Iterable[float]) -> Cell:
    x, y, z = np.floor(np.add(list(place), (0.5, 0, 0.5))).astype(int).tolist()
    return x, y, z


def line(start: Cell, end: Cell) -> list[Cell]:
    steps = int(np.abs(np.subtract(end, start)).max()) + 1
    return [(x, y, z) for x, y, z in np.rint(np.linspace(start, end, steps)).astype(int).tolist()]


def block(corner: Cell, opposite: Cell) -> list[Cell]:
    xs, ys, zs = (range(min(ends), max(ends) + 1) for ends in zip(corner, opposite, strict=True))
    if len(xs) * len(ys) * len(zs) > MOST_AT_ONCE:
        raise TanneryError(f"the rectangle has over {MOST_AT_ONCE:,} cells", fix="Drag a smaller one.")
    return list(product(xs, ys, zs))


def joining(level: Level, cell: Cell, view: int) -> Cell:
    """The cell that looks the same in a view, at the depth of a trile that is seen next to it."""
    axes = view_axes(view)
    away = (level.grid.cells - cell) @ axes.T
    for side in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        if len(depths := away[(away[:, :2] == side).all(1), 2]):
            return cell_of(cell + axes[2] * depths.max())
    return cell


def with_triles(level: Level, triles: Mapping[Cell, Placed]) -> Level:
    changed = {cell: placed for cell, placed in triles.items() if level.triles.get(cell) != placed}
    return replace(level, triles={**level.triles, **changed}) if changed else level


def without_triles(level: Level, cells: Iterable[Cell]) -> Level:
    if not (there := {cell for cell in cells if cell in level.triles}):
        return level
    triles = dict(level.triles)
    for cell in there:
        del triles[cell]
    return replace(level, triles=triles)


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """Also in any letter case, since a name may become that of a file."""
    folded = {name.casefold() for name in taken}
    if wanted.casefold() not in folded:
        return wanted
    stem = re.sub(r" [0-9]+$", "", wanted)
    return next(name for number in count(2) if (name := f"{stem} {number}").casefold() not in folded)


def require_name(name: str, taken: Iterable[str], noun: str) -> None:
    if not name.strip() or not name.isprintable():
        raise TanneryError(f"the {noun} needs a name on one line", fix="Type one.")
    if name in taken:
        raise TanneryError(f"another {noun} is named '{name}'", fix="Choose another name.")


def with_kind(level: Level, name: str, trile: Trile) -> Level:
    """Adds a trile to the kit, or changes it for all that are placed."""
    return level if level.kit.get(name) == trile else replace(level, kit={**level.kit, name: trile})


def with_kind_found(level: Level, wanted: str, trile: Trile) -> tuple[Level, str]:
    """The name under which the kit has that asset, or an invisible trile that collides so. It may be new."""
    for name, own in level.kit.items():
        if own.asset == trile.asset and (own.asset or own.collision == trile.collision):
            return level, name
    name = free_name(wanted, level.kit)
    return with_kind(level, name, trile), name


def without_kind(level: Level, name: str) -> Level:
    """All of it that are placed go too."""
    kit = {own: trile for own, trile in level.kit.items() if own != name}
    triles = {cell: placed for cell, placed in level.triles.items() if placed.trile != name}
    return replace(level, kit=kit, triles=triles)


def with_kind_renamed(level: Level, old: str, new: str) -> Level:
    if new == old:
        return level
    require_name(new, level.kit, "trile")
    kit = {new if name == old else name: trile for name, trile in level.kit.items()}
    triles = {
        cell: placed._replace(trile=new) if placed.trile == old else placed
        for cell, placed in level.triles.items()
    }
    return with_references_renamed(replace(level, kit=kit, triles=triles), Subject.TRILE, old, new)


def with_level_added(level: Level, other: Level, at: Cell | None) -> Level:
    """Its kit, and its triles moved by `at` unless that is None. Cells that are taken keep their triles."""
    names = {}
    for name, trile in other.kit.items():
        level, names[name] = with_kind_found(level, name, trile)
    if at is None:
        return level
    moved = {
        (x + at[0], y + at[1], z + at[2]): placed._replace(trile=names[placed.trile])
        for (x, y, z), placed in other.triles.items()
    }
    return with_triles(level, {cell: each for cell, each in moved.items() if cell not in level.triles})


def things(level: Level) -> list[Thing]:
    return [level.start, *level.art, *level.decals, *level.volumes]


def name_of(thing: Thing) -> str:
    return "Start" if isinstance(thing, Start) else thing.name


def found(level: Level, kind: type, name: str) -> Thing | None:
    return next((each for each in things(level) if type(each) is kind and name_of(each) == name), None)


def with_added(level: Level, thing: N) -> tuple[Level, N]:
    """Also gives the thing as it is there, under a name of its own."""
    thing = replace(thing, name=free_name(thing.name, _names(level, type(thing))))
    return _of_things(level, [*things(level), thing]), thing


def with_changed(level: Level, old: Thing, new: Thing) -> Level:
    """Scripts follow a new name."""
    if new == old:
        return level
    if (name := name_of(new)) != name_of(old):
        require_name(name, _names(level, type(old)), NOUNS[type(old)])
        if subject := _SUBJECTS.get(type(old)):
            level = with_references_renamed(level, subject, name_of(old), name)
    if isinstance(new, Volume) and not np.less(new.low, new.high).all():
        raise TanneryError(f"the volume '{name}' would be flat", fix="Give it a size on each axis.")
    return _of_things(level, [new if each == old else each for each in things(level)])


def without(level: Level, thing: Named) -> Level:
    return _of_things(level, [each for each in things(level) if each != thing])


def place_of(thing: Thing) -> Array:
    return np.array(thing.low if isinstance(thing, Volume) else thing.position, np.float64)


def moved(thing: T, by: Array) -> T:
    if isinstance(thing, Volume):
        return replace(thing, low=vector(thing.low + by), high=vector(thing.high + by))
    return replace(thing, position=vector(place_of(thing) + by))


def turned(thing: Thing, turns: int) -> Thing:
    if isinstance(thing, Start):
        return replace(thing, view=(thing.view + turns) % 4)
    if not isinstance(thing, Volume):
        return replace(thing, turn=(thing.turn + 90 * turns) % 360)
    size = np.subtract(thing.high, thing.low)
    return replace(thing, high=vector(thing.low + size[:: -1 if turns % 2 else 1]))


def set_down(thing: T, point: Array, normal: Array) -> T:
    """It stands on that point of a surface. A decal lies flat on it."""
    if isinstance(thing, Decal):
        turn = np.degrees(np.arctan2(normal[0], normal[2])) if abs(normal[1]) < 0.999 else thing.turn
        tilt = -np.degrees(np.arcsin(np.clip(normal[1], -1, 1)))
        turn, tilt, _ = vector((round(turn, 3) % 360, round(tilt, 3), 0))
        return replace(thing, position=vector(point), turn=turn, tilt=tilt)
    foot = place_of(thing)
    if isinstance(thing, Volume):
        foot = foot + np.subtract(thing.high, thing.low) * (0.5, 0, 0.5)
    return moved(thing, point - foot)


def stretched(volume: Volume, side: int, by: float, least: float) -> Volume:
    """One of its SIDES goes along its axis, but no nearer to the opposite one than `least`."""
    low, high, axis = list(volume.low), list(volume.high), side // 2
    least = min(least, high[axis] - low[axis])
    if side % 2:
        low[axis] = min(low[axis] + by, high[axis] - least)
    else:
        high[axis] = max(high[axis] + by, low[axis] + least)
    return replace(volume, low=vector(low), high=vector(high))


def _names(level: Level, kind: type) -> list[str]:
    return [name_of(each) for each in things(level) if type(each) is kind]


def _of_things(level: Level, every: list[Thing]) -> Level:
    return replace(
        level,
        start=next(each for each in every if isinstance(each, Start)),
        art=tuple(each for each in every if isinstance(each, ArtObject)),
        decals=tuple(each for each in every if isinstance(each, Decal)),
        volumes=tuple(each for each in every if isinstance(each, Volume)),
    )
