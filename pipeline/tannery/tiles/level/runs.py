"""The keys of a level's [triles]: a cell, "3 0 -1", or a box of cells, "0..7 0 -1..2"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tannery.tiles.level.model import Cell, Placed

_SPAN = r"([-+]?[0-9]{1,9})(?: *\.\. *([-+]?[0-9]{1,9}))?"
_KEY = re.compile(rf"\s*{_SPAN}[\s,]+{_SPAN}[\s,]+{_SPAN}\s*")


def spans_of(key: str) -> list[range] | None:
    """Along x, y and z, with both ends. None if it is no such key."""
    if not (found := _KEY.fullmatch(key)):
        return None
    ends = found.groups()
    return [_span(int(ends[at]), int(ends[at + 1] or ends[at])) for at in (0, 2, 4)]


def runs(triles: Mapping[Cell, Placed]) -> Iterator[tuple[str, Placed]]:
    """Equal neighbours along x share a key. Floors go from the bottom up, each from the back."""
    for y, z, x in sorted((y, z, x) for x, y, z in triles):
        placed, last = triles[x, y, z], x
        if triles.get((x - 1, y, z)) != placed:
            while triles.get((last + 1, y, z)) == placed:
                last += 1
            yield (f"{x} {y} {z}" if last == x else f"{x}..{last} {y} {z}"), placed


def run_holding(cell: Cell, triles: Mapping[Cell, Placed]) -> str:
    """The key that `runs` gives it."""
    first, y, z = cell
    last = first
    while triles.get((first - 1, y, z)) == triles[cell]:
        first -= 1
    while triles.get((last + 1, y, z)) == triles[cell]:
        last += 1
    return f"{first} {y} {z}" if last == first else f"{first}..{last} {y} {z}"


def _span(one: int, other: int) -> range:
    return range(one, other + 1) if one <= other else range(other, one + 1)
