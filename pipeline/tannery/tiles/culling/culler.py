"""Chooses a level's triles for one camera after another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.model import Array
from tannery.tiles.culling.cover import INVISIBLE, Cover, cover_of
from tannery.tiles.culling.peeling import behind_in_rows, behind_in_turn
from tannery.tiles.culling.sight import Sight
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level, Trile
from tannery.tiles.views import TURNS, view_axes
from tannery.tiles.voxels import SIDES

_UPRIGHT_SIDES = 0b110011
_KEY = np.array([1 << 42, 1 << 21, 1], np.int64)
# By turn, and by a set of the cell's sides: the same set as sides of the trile before it was turned.
_TURNED_SIDES = (SIDES @ TURNS.transpose(0, 2, 1) @ SIDES.T).argmax(2)
_OWN_SIDES = ((np.arange(64)[:, None] >> _TURNED_SIDES[:, None] & 1) << np.arange(6)).sum(2)


class Culler:
    """Arrays have a row for each of the level's grid. A set of sides has a bit for each of `SIDES`.

    A trile that is offset, or larger than its cell, hides nothing and is left out only by the frustum.
    """

    def __init__(self, level: Level, kit: Kit) -> None:
        self._grid = grid = level.grid
        covers = [_cover(trile, kit, level.cell_size) for trile in level.kit.values()] or [INVISIBLE]
        self._outlines = np.array([cover.outline for cover in covers])
        self._screens = np.array([cover.screen for cover in covers])
        own, in_place = (grid.kinds, grid.turns), ~grid.offsets.any(1)
        self._boxes = np.array([cover.box for cover in covers])[own] + (grid.cells + grid.offsets)[:, None]
        self._is_snug = in_place & np.array([cover.fits for cover in covers])[grid.kinds]
        self._walls = np.array([cover.walls for cover in covers])[own] * in_place
        panes = np.array([cover.panes for cover in covers])[own] * in_place
        is_there = in_place & np.array([cover is not INVISIBLE for cover in covers])[grid.kinds]
        self._touched, self._covered, self._joined = np.zeros((3, len(in_place)), np.uint8)
        keys = grid.cells @ _KEY
        for side, step in enumerate(SIDES @ _KEY):
            other = np.searchsorted(keys, keys + step).clip(max=len(keys) - 1)
            bit = ((keys[other] == keys + step) & in_place).astype(np.uint8) << side
            self._touched |= bit * is_there[other]
            self._covered |= bit * (self._walls[other] >> (side ^ 1) & 1)
            self._joined |= panes & bit * (panes[other] >> (side ^ 1) & 1) * (grid.kinds[other] == grid.kinds)

    def visible(self, sight: Sight) -> Array:
        """(N,) flags. An invisible trile has one if it would show as a see-through cube."""
        grid = self._grid
        flags = sight.holds(self._boxes)
        rows = np.flatnonzero(flags & self._is_snug)
        facing = sight.facing(grid.cells[rows])
        is_open = ((facing & ~self._covered[rows]) != 0) | self._is_cut(sight, rows)
        flags[rows] = is_open
        if (view := sight.view) is not None:
            # Those that a neighbour hides add nothing to what it covers.
            rows = rows[is_open]
            own = grid.kinds[rows], (grid.turns[rows] - view) % 4
            places = grid.cells[rows] @ view_axes(view).T
            flags[rows] = ~behind_in_rows(places, self._outlines[own], self._screens[own])
        elif sight.is_level:
            rows = rows[is_open]
            is_solid = self._walls[rows] & _UPRIGHT_SIDES == _UPRIGHT_SIDES
            flags[rows] = ~behind_in_turn(grid.cells[rows], is_solid, sight.axes)
        return flags

    def sides(self, sight: Sight, rows: Array) -> Array:
        """(3, n) each trile's own sides that meet: any neighbour; a wall; more of the same glass."""
        covered = self._covered[rows] * ~self._is_cut(sight, rows)
        sides: Array = _OWN_SIDES[self._grid.turns[rows], [self._touched[rows], covered, self._joined[rows]]]
        return sides

    def _is_cut(self, sight: Sight, rows: Array) -> Array:
        """Whether the camera is so close that it may be looking out from inside a neighbour."""
        if sight.near is None:
            return np.zeros(len(rows), bool)
        reach = sight.near * np.linalg.norm([*sight.spread, 1]) + 2
        away = self._grid.cells[rows] - sight.eye + (0, 0.5, 0)
        flags: Array = np.einsum("ij,ij->i", away, away) < reach**2
        return flags


def _cover(trile: Trile, kit: Kit, cell_size: float) -> Cover:
    if not trile.asset:
        return INVISIBLE
    cover = cover_of(kit[trile.asset], cell_size)
    return replace(cover, screen=INVISIBLE.screen, walls=INVISIBLE.walls) if trile.see_through else cover
