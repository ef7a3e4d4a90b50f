"""Where newcomers stand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tannery.model import Array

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
    for actor, x, box, row in zip(new, across, boxes, rows, strict=True):
        actor.position = np.array([x, lift(box), -row * (max(depth, width) + gap)])


def lift(box: Array) -> float:
    """What puts a prop on the ground that was made about its centre."""
    low, high = box[:, 1].tolist()
    return float(-low if low < -_SUNK * (high - low) else 0)
