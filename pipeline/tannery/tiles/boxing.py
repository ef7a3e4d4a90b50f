"""Voxels as the few boxes that they collide as."""

from __future__ import annotations

import numpy as np

from tannery.model import Array

MOST_BOXES = 128
_DENT = 1 / 8  # of the longest side: what is carved no deeper into a top is ornament
_FINEST = 64  # lumps along a side


def boxes_of(filled: Array) -> Array:
    """(B, 2, 3) corners for (X, Y, Z) flags, of which some are set. Past the limit, voxels go in lumps."""
    low, high = _bounds(filled)
    inner = filled[_slices(low, high)]
    top = inner[:, -1 - int(_DENT * max(filled.shape)) :]
    if inner.any(0).all() and inner.any(2).all() and top.any(1).all():
        return np.array([[low, high]])
    lump = -(-max(inner.shape) // _FINEST)
    while len(boxes := _columns(_lumped(inner, lump)) * lump) > MOST_BOXES:
        lump *= 2
    if lump > 1:
        boxes = np.array([box[0] + _bounds(inner[_slices(*box)]) for box in boxes])
    placed: Array = boxes + low
    return placed


def _bounds(filled: Array) -> Array:
    spans = [np.flatnonzero(filled.any(others)) for others in ((1, 2), (0, 2), (0, 1))]
    return np.array([[span[0] for span in spans], [span[-1] + 1 for span in spans]])


def _slices(low: Array, high: Array) -> tuple[slice, ...]:
    return tuple(map(slice, low, high))


def _lumped(filled: Array, lump: int) -> Array:
    for axis in range(3 if lump > 1 else 0):
        filled = np.logical_or.reduceat(filled, np.arange(0, filled.shape[axis], lump), axis)
    return filled


def _columns(filled: Array) -> Array:
    """Upright runs, joined where they are alike. So a box's top is never inside the shape."""
    ends = np.argwhere(np.diff(filled.transpose(0, 2, 1), prepend=False, append=False))
    boxes = ends[:, [0, 2, 1]].reshape(-1, 2, 3)
    boxes[:, 1] += (1, 0, 1)
    return _joined(_joined(boxes, 0), 2)


def _joined(boxes: Array, axis: int) -> Array:
    sections = np.delete(boxes, axis, 2).reshape(-1, 4)
    order = np.lexsort((boxes[:, 0, axis], *sections.T))
    boxes, sections = boxes[order], sections[order]
    is_break = (sections[1:] != sections[:-1]).any(1) | (boxes[1:, 0, axis] != boxes[:-1, 1, axis])
    return np.stack([boxes[np.r_[True, is_break], 0], boxes[np.r_[is_break, True], 1]], 1)
