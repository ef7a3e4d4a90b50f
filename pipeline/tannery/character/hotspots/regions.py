"""Hotspots as data. A character faces +Z with its left at +X, and both of its sides share a region."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from tannery.errors import TanneryError
from tannery.wolfskin import Problem

MAX_ID = 255

Level = Literal["top", "macro", "micro"]
LEVELS: tuple[Level, ...] = get_args(Level)
CHANNELS = dict(zip(LEVELS, ("red", "green", "blue"), strict=True))
Cursor = Literal["move", "horizontal", "vertical", "scale", "rotate"]
CURSORS: tuple[Cursor, ...] = get_args(Cursor)


@dataclass(frozen=True)
class Term:
    slider: str
    sign: int = 1  # -1 if the slider falls as the axis rises
    line: int = field(default=0, compare=False)


Axis = tuple[Term, ...]


@dataclass(frozen=True)
class Wedge:
    """For a camera between two angles: 0 is in front, 90 on either side and 180 behind."""

    start: float = 0.0
    end: float = 180.0
    x: Axis = ()  # rises outward, or in a profile forward
    y: Axis = ()  # rises upward
    round: bool = False  # X is reversed on skin that faces the other way, as inside a thigh
    cursor: Cursor | None = None
    highlight: Path | None = None
    line: int = field(default=0, compare=False)

    @property
    def is_profile(self) -> bool:
        return self.start > 0 and self.end < 180 and 45 < (self.start + self.end) / 2 < 135

    @property
    def shown_cursor(self) -> Cursor:
        return self.cursor or ("move" if self.x and self.y else "horizontal" if self.x else "vertical")


@dataclass(frozen=True)
class Region:
    name: str
    level: Level
    id: int
    wedges: tuple[Wedge, ...]
    size: float | None = None  # metres of drag for a slider's whole effect; else by the region's area
    line: int = field(default=0, compare=False)

    @property
    def terms(self) -> list[Term]:
        return [term for wedge in self.wedges for term in (*wedge.x, *wedge.y)]

    def wedge_at(self, angle: float) -> Wedge | None:
        folded = abs((angle + 180) % 360 - 180)
        return next((wedge for wedge in self.wedges if wedge.start <= folded <= wedge.end), None)


@dataclass(frozen=True)
class SkinMap:
    mesh: Path
    map: Path
    piece: str = ""  # all of the file's, if empty
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class HotspotFile:
    path: Path
    config: Path
    skins: tuple[SkinMap, ...]
    regions: tuple[Region, ...]
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    blocker: TanneryError | None = field(default=None, compare=False)
