"""The triles that nobody can see, from any side.

Light starts in every empty cell, so the walls of a closed room stay. It crosses a cell's side unless the
trile on either hand has a whole layer of opaque trixels there.
"""

from __future__ import annotations

import itertools

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from tannery.model import Array
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level
from tannery.tiles.level.placing import WHOLE_CELL, trile_boxes
from tannery.tiles.views import turned
from tannery.tiles.voxels import SIDES

_SLACK = 1e-5  # cells
_WIDEST = 3  # cells; a trile that reaches further is kept
_FEWEST_TO_ENCLOSE = 7
_OPPOSITE = np.arange(6) ^ 1


def enclosed(level: Level, kit: Kit) -> Array:
    """(N,) flags for the rows of the level's grid. An invisible trile counts as an empty cell."""
    grid = level.grid
    flags = np.zeros(len(grid.cells), bool)
    rows = np.flatnonzero(np.array([bool(trile.asset) for trile in level.kit.values()], bool)[grid.kinds])
    if len(rows) < _FEWEST_TO_ENCLOSE:
        return flags
    shapes = grid.kinds[rows], grid.turns[rows]
    walls, boxes = _walls(level, kit)[shapes], trile_boxes(level, kit)[shapes] - WHOLE_CELL[0]
    cells, offsets = grid.cells[rows], grid.offsets[rows]
    flags[rows] = _hidden(cells, walls & ~offsets.any(1)[:, None], boxes + offsets[:, None])

    # Triles with the same offset hide each other as those with none do.
    moved = np.flatnonzero(offsets.any(1))
    if len(moved) >= _FEWEST_TO_ENCLOSE:
        _, groups, sizes = np.unique(offsets[moved], axis=0, return_inverse=True, return_counts=True)
        for own in np.split(moved[np.argsort(groups.ravel(), kind="stable")], np.cumsum(sizes)[:-1]):
            if len(own) >= _FEWEST_TO_ENCLOSE:
                flags[rows[own]] |= _hidden(cells[own], walls[own], boxes[own])
    return flags


def _walls(level: Level, kit: Kit) -> Array:
    """(K, 4, 6) by trile, turn and side: whether it has a whole layer of opaque trixels there."""
    walls = np.zeros((len(level.kit), 4, 6), bool)
    for kind, trile in enumerate(level.kit.values()):
        opaque = kit[trile.asset].filling(level.cell_size) if trile.asset and not trile.see_through else None
        if opaque is not None:
            for turns in range(4):
                cells = turned(opaque, turns)
                layers = (cells[-1], cells[0], cells[:, -1], cells[:, 0], cells[..., -1], cells[..., 0])
                walls[kind, turns] = [layer.all() for layer in layers]
    return walls


def _hidden(cells: Array, walls: Array, boxes: Array) -> Array:
    """Whether all the cells that each box reaches into are dark. `cells` are sorted, and boxes are
    from their lowest corners."""
    keys = _keys(cells)
    # The last item answers for an empty cell.
    is_dark = np.append(~_seen(np.stack([_find(keys, cells + side) for side in SIDES], 1), walls), False)
    low = np.floor(boxes[:, 0] + _SLACK).astype(np.int64)
    high = np.floor(boxes[:, 1] - _SLACK).astype(np.int64)
    # A flat thing on a cell's side is in the cells on both hands.
    low, spans = np.minimum(low, high), abs(high - low)
    hidden: Array = (spans < _WIDEST).all(1)
    for step in itertools.product(range(_WIDEST), repeat=3):
        rows = np.flatnonzero(hidden & (spans >= step).all(1))
        hidden[rows] = is_dark[_find(keys, cells[rows] + low[rows] + step)]
    return hidden


def _seen(neighbours: Array, walls: Array) -> Array:
    """Whether light reaches any side of each cell. `neighbours` are (N, 6) rows, or -1."""
    is_empty = neighbours < 0
    lets_out = ~walls[neighbours, _OPPOSITE]
    rows, sides = np.nonzero(~walls & (is_empty | lets_out))
    air = len(walls)
    others = np.where(is_empty[rows, sides], air, neighbours[rows, sides])
    passages = coo_matrix((np.ones(len(rows), bool), (rows, others)), shape=(air + 1, air + 1))
    spaces = connected_components(passages, directed=False)[1]
    seen: Array = (is_empty | (lets_out & (spaces[neighbours] == spaces[air]))).any(1)
    return seen


def _keys(cells: Array) -> Array:
    keys: Array = cells @ np.array([1 << 42, 1 << 21, 1], np.int64)
    return keys


def _find(keys: Array, cells: Array) -> Array:
    wanted = _keys(cells)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[rows] == wanted, rows, -1)
