"""Cuts a large model into triles, of which those that are equal up to a turn are one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.tiles.level.model import Cell, Start
from tannery.tiles.views import turned
from tannery.tiles.vox.objects import Block, bounds

MAX_SIDE = 64
MAX_TRILES = 5_000  # different ones
MAX_CELLS = 100_000
MAX_TRIXELS = 1 << 29  # full or empty, in all cells


@dataclass(frozen=True, eq=False)
class Slices:
    triles: dict[Cell, Array]  # (side, side, side) each, by the first cell that has it
    placed: dict[Cell, tuple[Cell, int]]  # the trile in each cell, and its turns
    corner: Array  # (3,) where cell (0, 0, 0) starts in the world, in voxels


def sliced(blocks: Sequence[Block], palette: Array, side: int) -> Slices:
    """Later blocks cover earlier ones. Rows of the palette that have one colour count as one."""
    anchor = _anchor(blocks, side)
    limit = min(MAX_CELLS, MAX_TRIXELS // side**3)
    filled: dict[Cell, Array] = {}
    for block in blocks:
        for cell, cube in _cubes(block, anchor, side):
            filled[cell] = np.where(cube, cube, filled[cell]) if cell in filled else cube
            if len(filled) > limit:
                cause = f"it fills more cells of {side} trixels than the limit of {limit:,}"
                raise TanneryError(cause, fix="Choose a larger side, or slice a part of it.")
    # Counted from the boxes, so that a new trile in an empty part of one renames no other.
    first = (bounds(blocks)[0] - anchor) // side
    first[1] = min(y for _, y, _ in filled)
    x0, y0, z0 = first.tolist()
    same_color = _first_rows(palette)
    slices = Slices({}, {}, anchor + first * side)
    known: dict[bytes, tuple[Cell, int]] = {}
    for x, y, z in sorted(filled):
        cell, cube = (x - x0, y - y0, z - z0), same_color[filled.pop((x, y, z))]
        if (key := cube.tobytes()) not in known:
            if len(slices.triles) == MAX_TRILES:
                cause = f"it has more different triles than the limit of {MAX_TRILES:,}"
                raise TanneryError(cause, fix="Choose a larger side, or mesh it as one asset.")
            slices.triles[cell] = cube
            for turns in range(4):
                known.setdefault(turned(cube, turns).tobytes(), (cell, turns))
        slices.placed[cell] = known[key]
    return slices


def start_on(slices: Slices) -> Start:
    """Near the middle, on the skyline of the front view: there the player stands, and is in sight."""
    side = len(next(iter(slices.triles.values())))
    columns: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in slices.placed:
        columns[cell[0]].append(cell)

    @cache
    def summit(across: int) -> tuple[int, int]:
        """The height and depth of the top voxel at that X, in voxels; the nearest, of several."""
        best = (0, 0)
        for x, y, z in sorted(columns.get(across // side, ()), key=lambda cell: -cell[1]):
            if (y + 1) * side < best[0]:
                break
            first, turns = slices.placed[x, y, z]
            for up, deep in np.argwhere(turned(slices.triles[first], turns)[across % side])[-1:].tolist():
                best = max(best, (y * side + up + 1, z * side + deep))
        return best

    middle = (min(columns) + max(columns) + 1) * side / 2
    column = min(columns, key=lambda x: abs((x + 0.5) * side - middle))
    reach, across = range(column * side, (column + 1) * side), None
    while (best := max(reach, key=lambda x: (summit(x)[0], -abs(x + 0.5 - middle)))) != across:
        across, reach = best, range(best - side // 3, best + side // 3 + 1)
    up, deep = summit(best)
    return Start(((best + 0.5) / side - 0.5, up / side, (deep + 0.5) / side - 0.5))


def _anchor(blocks: Sequence[Block], side: int) -> Array:
    """A corner of the grid: that which most of the scene's boxes are on, so that tiles are not cut."""
    votes: Counter[tuple[int, ...]] = Counter()
    for block in blocks:
        # Where MagicaVoxel counts a box's voxels from.
        corner = (block.low[0], block.low[1], block.high[2])
        votes[tuple(int(value) % side for value in corner)] += block.cells.size
    return np.array(votes.most_common(1)[0][0])


def _cubes(block: Block, anchor: Array, side: int) -> Iterator[tuple[Cell, Array]]:
    """Those that are not empty."""
    first, before = np.divmod(block.low - anchor, side)
    padded = np.pad(block.cells, np.c_[before, (anchor - block.high) % side])
    across, up, deep = (length // side for length in padded.shape)
    cubes = padded.reshape(across, side, up, side, deep, side).transpose(0, 2, 4, 1, 3, 5)
    for at in np.argwhere(cubes.any(axis=(3, 4, 5)))[: MAX_CELLS + 1]:
        yield tuple((first + at).tolist()), cubes[tuple(at)].copy()


def _first_rows(palette: Array) -> Array:
    """(256,) for each row, the first one of the same colour."""
    first: dict[bytes, int] = {}
    return np.array([0, *(first.setdefault(palette[row].tobytes(), row) for row in range(1, 256))], np.uint8)
