"""What is hidden by triles any distance in front of it, for a camera that is level and orthographic."""

from __future__ import annotations

import numpy as np

from tannery.model import Array

_STRIPS = 32  # across a cube, during a turn
_APART = 1.5  # cells of depth, from which two cubes do not touch


def behind_in_rows(places: Array, outlines: Array, screens: Array) -> Array:
    """Whether the screens in front of each trile cover its outline. `places` are right, up and back."""
    order = np.lexsort((-places[:, 2], places[:, 1], places[:, 0]))
    goes_on = np.zeros(len(order), bool)
    goes_on[1:] = (np.diff(places[order, :2], axis=0) == 0).all(1)
    ranks = np.arange(len(order))
    ranks -= np.maximum.accumulate(np.where(goes_on, 0, ranks))
    before = np.roll(screens[order], 1, axis=0) * goes_on[:, None]
    # Each round doubles how far forward a trile has looked.
    step = 1
    while len(rows := np.flatnonzero(ranks > step)):
        before[rows] |= before[rows - step]
        step *= 2
    hidden = np.empty(len(order), bool)
    hidden[order] = ~(outlines[order] & ~before).any(1)
    return hidden


def behind_in_turn(cells: Array, is_solid: Array, axes: Array) -> Array:
    """Whether solid cubes of its layer stand in front of each cell, to both hands and with no gap."""
    if not is_solid.any():
        return np.zeros(len(cells), bool)
    # All cubes look equally wide, so it is enough to know in which narrow strip each has its middle.
    strips = np.floor(cells @ axes[0] * _STRIPS / abs(axes[0]).sum()).astype(np.int64)
    found, at = np.unique((cells[:, 1] << 40) + strips, return_inverse=True)
    at = np.cumsum(np.diff(found, prepend=found[0] - _STRIPS).clip(max=_STRIPS))[at]
    nearness = (cells @ axes[2]).astype(np.float32)
    nearest = np.full(at.max() + _STRIPS, -np.inf, np.float32)
    np.maximum.at(nearest, at[is_solid], nearness[is_solid])
    # The next strip is not yet to one hand: rounding can put a cube there that is exactly in line.
    steps = np.arange(2, _STRIPS - 3)[:, None]
    left, right = (np.maximum.accumulate(nearest[at + hand * steps]) for hand in (-1, 1))
    in_line = nearest[at + np.arange(-1, 2)[:, None]].max(0)
    pairs, threes = np.minimum(left, right[::-1]).max(0), np.min([left[-1], in_line, right[-1]], axis=0)
    hidden: Array = np.maximum(pairs, threes) > nearness + _APART
    return hidden
