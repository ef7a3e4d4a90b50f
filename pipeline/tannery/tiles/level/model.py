"""What a level file holds. A level never changes: an edit makes a new one.

Places and sizes are in cells. The trile of cell (x, y, z) has the middle of its floor at that point, so
it spans from x - 0.5 to x + 0.5, and from y to y + 1. Times `cell_size`, a place is in metres.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from tannery.model import Array
from tannery.tiles.views import TURNS
from tannery.tiles.voxels import Vector

Cell = tuple[int, int, int]
Value = bool | int | float | str
Collision = Literal["immaterial", "none", "top", "all"]
COLLISIONS: tuple[Collision, ...] = get_args(Collision)
_ORIGIN: Vector = (0.0, 0.0, 0.0)

# What a file may hold.
MAX_TRILES = 500_000
MAX_ENTRIES = 50_000  # of each other kind
MAX_PLACE = 100_000  # cells from the origin
MAX_DEPTH = 16  # of a value under an unknown key
MIN_SIZE = 0.001  # of a cell, a decal or a scale


@dataclass(frozen=True)
class Trile:
    asset: Path | None  # None for an invisible one, which gives an art object its collision
    collision: Collision = "top"
    see_through: bool = False  # even if its shape would hide what is behind it


class Placed(NamedTuple):
    trile: str
    turns: int = 0
    offset: Vector = _ORIGIN  # each under one cell


@dataclass(frozen=True)
class ArtObject:
    name: str
    asset: Path
    position: Vector = _ORIGIN
    turn: float = 0.0  # degrees
    scale: float = 1.0


@dataclass(frozen=True)
class Decal:
    """A picture on a plane that faces +Z before it is tilted about X and then turned."""

    name: str
    image: Path
    position: Vector = _ORIGIN  # of its middle
    size: tuple[float, float] = (1.0, 1.0)
    turn: float = 0.0
    tilt: float = 0.0  # at -90 it lies face up
    double_sided: bool = False


@dataclass(frozen=True)
class Volume:
    name: str
    low: Vector
    high: Vector
    enabled: bool = True


@dataclass(frozen=True)
class Clause:
    """One trigger, condition or action of the registry in `tiles.scripts`."""

    name: str
    arguments: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Script:
    name: str
    triggers: tuple[Clause, ...] = ()  # when: any of them
    conditions: tuple[Clause, ...] = ()  # if: all of them
    actions: tuple[Clause, ...] = ()  # do: in order
    once: bool = False
    enabled: bool = True


@dataclass(frozen=True)
class Start:
    position: Vector = _ORIGIN  # of the feet
    view: int = 0
    hour: float = 12.0


@dataclass(frozen=True, eq=False)
class Grid:
    """A level's triles as arrays, sorted by cell."""

    names: tuple[str, ...]  # of the level's kit, in its order
    cells: Array  # (N, 3)
    kinds: Array  # (N,) indices into names
    turns: Array  # (N,)
    offsets: Array  # (N, 3)

    def matrices(self, cell_size: float) -> Array:
        """(N, 4, 4) in metres."""
        matrices = np.tile(np.eye(4), (len(self.cells), 1, 1))
        matrices[:, :3, :3] = TURNS[self.turns]
        matrices[:, :3, 3] = (self.cells + self.offsets) * cell_size
        return matrices


@dataclass(frozen=True)
class Level:
    """Paths are absolute. Names are unique among their own kind."""

    cell_size: float = 1.0
    kit: Mapping[str, Trile] = field(default_factory=dict)
    triles: Mapping[Cell, Placed] = field(default_factory=dict)
    art: tuple[ArtObject, ...] = ()
    decals: tuple[Decal, ...] = ()
    volumes: tuple[Volume, ...] = ()
    scripts: tuple[Script, ...] = ()
    start: Start = Start()

    @property
    def assets(self) -> list[Path]:
        paths = [trile.asset for trile in self.kit.values()] + [art.asset for art in self.art]
        return [path for path in dict.fromkeys(paths) if path]

    @cached_property
    def grid(self) -> Grid:
        rows = {name: row for row, name in enumerate(self.kit)}
        cells = np.array(list(self.triles), np.int64).reshape(-1, 3)
        order, placed = np.lexsort(cells.T[::-1]), self.triles.values()
        return Grid(
            tuple(self.kit),
            cells[order],
            np.array([rows[each.trile] for each in placed], np.int64)[order],
            np.array([each.turns % 4 for each in placed], np.int64)[order],
            np.array([each.offset for each in placed], np.float64).reshape(-1, 3)[order],
        )
