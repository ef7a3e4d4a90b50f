"""What one trile takes up of its cell, and what it hides, in each of its four turns."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from tannery.model import Array
from tannery.tiles.kit import Art
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.views import TURNS, turned

_SQUARES = 16  # along a side of an outline
_SLACK = 1e-6  # cells


@dataclass(frozen=True, eq=False)
class Cover:
    """Each array has a row for each turn. Sides are bits, and an outline is 16 by 16 bits seen from +Z."""

    box: Array  # (4, 2, 3) in cells
    outline: Array  # (4, 4) uint64: wherever it may show
    screen: Array  # (4, 4) uint64: where it lets nothing through
    walls: Array  # (4,) the sides that are wholly opaque
    panes: Array  # (4,) the sides that are wholly see-through

    @property
    def fits(self) -> bool:
        low, high = self.box[0] - WHOLE_CELL
        return bool(low.min() >= -_SLACK and high.max() <= _SLACK)


_NO_OUTLINE, _NO_SIDES = np.zeros((4, 4), np.uint64), np.zeros(4, np.uint8)
INVISIBLE = Cover(np.tile(WHOLE_CELL, (4, 1, 1)), ~_NO_OUTLINE, _NO_OUTLINE, _NO_SIDES, _NO_SIDES + 63)
_KNOWN: WeakKeyDictionary[Art, dict[float, Cover]] = WeakKeyDictionary()


def cover_of(art: Art, cell_size: float) -> Cover:
    known = _KNOWN.setdefault(art, {})
    if cell_size not in known:
        known[cell_size] = _measure(art, cell_size)
    return known[cell_size]


def _measure(art: Art, cell_size: float) -> Cover:
    box = np.sort(art.box / cell_size @ TURNS.transpose(0, 2, 1), axis=1)
    opaque = art.filling(cell_size)
    if opaque is None or not art.voxels:
        return Cover(box, ~_NO_OUTLINE, _NO_OUTLINE, _NO_SIDES, _NO_SIDES)
    filled = art.voxels.cells > 0
    clear = filled & ~art.voxels.opaque
    return Cover(
        box,
        np.array([_bits(_coarse(turned(filled, turns).any(2))) for turns in range(4)]),
        np.array([_bits(~_coarse(~turned(opaque, turns).any(2))) for turns in range(4)]),
        np.array([_whole_sides(turned(opaque, turns)) for turns in range(4)], np.uint8),
        np.array([_whole_sides(turned(clear, turns)) for turns in range(4)], np.uint8),
    )


def _coarse(flags: Array) -> Array:
    """The squares of an outline that any of the (n, n) flags reaches into."""
    side = len(flags)
    squares, trixels = np.ogrid[:_SQUARES, :side]
    overlaps = (trixels * _SQUARES < (squares + 1) * side) & (squares * side < (trixels + 1) * _SQUARES)
    coarse: Array = overlaps @ flags @ overlaps.T
    return coarse


def _bits(flags: Array) -> Array:
    return np.packbits(flags.reshape(-1)).view(np.uint64)


def _whole_sides(flags: Array) -> int:
    layers = (flags.take(end, axis) for axis in range(3) for end in (-1, 0))
    return sum(1 << side for side, layer in enumerate(layers) if layer.all())
