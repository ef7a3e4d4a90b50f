"""Finds each chart a cell of the atlas, as large as there is room for."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

# With cells on a grid of twice the padding, no two mix down to the mipmap whose texels are that large.
PADDING = 8
GRID = 2 * PADDING
# Charts shrink by steps, so that a small change of shape leaves the atlas as it was.
_STEPS_TO_HALVE = 16
_LAST_STEP = 40 * _STEPS_TO_HALVE

Pair = tuple[float, float]


@dataclass(frozen=True)
class Chart:
    """A box of one surface's UV space."""

    low: Pair
    high: Pair
    detail: Pair  # texels to a unit of U and V that would lose nothing
    density: float  # the texels to a metre that this gives; 0 for a swatch, which never shrinks


@dataclass(frozen=True)
class Cell:
    """In the atlas's texels, a point lies at `uv * scale + shift`."""

    left: int
    top: int
    width: int
    height: int
    scale: Pair
    shift: Pair


@dataclass(frozen=True)
class Packing:
    width: int
    height: int
    cells: tuple[Cell, ...]


def pack(charts: Sequence[Chart], limit: int) -> Packing | None:
    """The smallest atlas that loses next to nothing, or else one of `limit`, if they can shrink to fit."""
    for width, height in _sizes(limit):
        # One step down, or its padding would push a whole texture into four times the room.
        for step in (0, 1):
            if packing := _packed(charts, (step, step), width, height):
                return packing
    across = _least_step(lambda step: _packed(charts, (step, step), limit, limit), _LAST_STEP)
    # What room is left goes to detail in one direction.
    down = _least_step(lambda step: _packed(charts, (across, step), limit, limit), across)
    return _packed(charts, (across, down), limit, limit)


def _least_step(attempt: Callable[[int], Packing | None], last: int) -> int:
    return bisect.bisect_left(range(last), True, key=lambda step: attempt(step) is not None)


def _sizes(limit: int) -> Iterator[tuple[int, int]]:
    side = 2 * GRID
    while side < limit:
        yield from ((side, side), (2 * side, side), (side, 2 * side))
        side *= 2
    yield limit, limit


def _packed(charts: Sequence[Chart], steps: tuple[int, int], width: int, height: int) -> Packing | None:
    densest = max(chart.density for chart in charts)
    scales, firsts, sizes = [], [], []
    for chart in charts:
        # The densest shrink first, but only half way to an even density: a face is detailed on purpose.
        spared = round(math.log2(densest / chart.density) * 2) / 4 if chart.density else math.inf
        across, down = (2 ** min(spared - step / _STEPS_TO_HALVE, 0) for step in steps)
        scale = (chart.detail[0] * across, chart.detail[1] * down)
        # From a whole texel, so that a chart which keeps its size is an exact copy.
        first = [math.floor(chart.low[axis] * scale[axis] + 1e-3) for axis in (0, 1)]
        spans = [max(chart.high[axis] * scale[axis] - first[axis] - 1e-3, 1) for axis in (0, 1)]
        scales.append(scale)
        firsts.append(first)
        sizes.append([math.ceil((span + 2 * PADDING) / GRID) * GRID for span in spans])
    if sum(across * down for across, down in sizes) > width * height:
        return None
    if not (places := _places(sizes, width, height)):
        return None
    cells = (
        Cell(left, top, size[0], size[1], scale, (left + PADDING - first[0], top + PADDING - first[1]))
        for (left, top), size, scale, first in zip(places, sizes, scales, firsts, strict=True)
    )
    return Packing(width, height, tuple(cells))


def _places(sizes: Sequence[Sequence[int]], width: int, height: int) -> list[tuple[int, int]] | None:
    """Largest first, each into the tightest free rectangle, which is then cut in two."""
    free, places = [(0, 0, width, height)], [(0, 0)] * len(sizes)
    for index in sorted(range(len(sizes)), key=lambda index: (-max(sizes[index]), -min(sizes[index]))):
        across, down = sizes[index]
        rooms = [room for room in free if room[2] >= across and room[3] >= down]
        if not rooms:
            return None
        left, top, wide, high = room = min(rooms, key=lambda room: room[2] * room[3])
        free.remove(room)
        places[index] = left, top
        if (wide - across) * high > wide * (high - down):
            rests = (left + across, top, wide - across, high), (left, top + down, across, high - down)
        else:
            rests = (left + across, top, wide - across, down), (left, top + down, wide, high - down)
        free += [rest for rest in rests if rest[2] and rest[3]]
    return places
