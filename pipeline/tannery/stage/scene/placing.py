"""Where newcomers stand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from tannery.stage.actor import Actor

_ONE_ROW = 8
_SUNK = 0.1  # of an actor's height
_GAP = 0.08  # of an actor's size


def line_up(new: Sequence[Actor], present: Sequence[Actor]) -> None:
    """In rows that leave each face free, to the right of those present."""
    if not new:
        return
    boxes = np.array([actor.box for actor in new])
    width, height, depth = np.ptp(boxes, axis=1).max(axis=0)
    gap = _GAP * max(width, height, depth)
    columns = len(new) if len(new) <= _ONE_ROW else math.ceil(math.sqrt(1.6 * len(new)))
    rows, places = np.divmod(np.arange(len(new)), columns)
    across = (places - (columns - 1) / 2 + rows % 2 / 2) * (width + gap)
    if present:
        across += max(actor.box[1, 0] for actor in present) + gap - (across + boxes[:, 0, 0]).min()
    # A prop that was made about its centre is put on the ground.
    lifts = np.where(boxes[:, 0, 1] < -_SUNK * np.ptp(boxes[:, :, 1], axis=1), -boxes[:, 0, 1], 0)
    for actor, x, lift, row in zip(new, across, lifts, rows, strict=True):
        actor.position = np.array([x, lift, -row * (max(depth, width) + gap)])
