"""Which volumes the player is in."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tannery.tiles.level.model import Volume
from tannery.tiles.play.blocks import EPSILON, in_view, overlaps
from tannery.tiles.play.footing import Footing
from tannery.tiles.play.sight import Rectangle


class Volumes:
    def __init__(self, volumes: Iterable[Volume]) -> None:
        enabled = [volume for volume in volumes if volume.enabled]
        boxes = np.array([(volume.low, volume.high) for volume in enabled], np.float64).reshape(-1, 2, 3)
        self._names = [volume.name for volume in enabled]
        self._views = [in_view(boxes, view) for view in range(4)]

    def entered(self, at: Footing) -> list[str]:
        """Those that it is really in, or that it overlaps in the picture where no trile hides them."""
        if not self._names:
            return []
        body, boxes = at.area(at.half), self._views[at.view]
        rows = np.flatnonzero(overlaps(boxes[..., :2], np.reshape(body, (2, 2)).T))
        return [self._names[row] for row in rows if _is_reached(at, body, *boxes[row].tolist())]


def _is_reached(at: Footing, body: Rectangle, low: list[float], high: list[float]) -> bool:
    if low[2] - at.half < at.depth < high[2] + at.half:
        return True
    if low[2] >= at.sight.cut:
        return False
    shared = body.within(Rectangle(low[0], high[0], low[1], high[1]))
    nearer = (area for area, block in at.sight.patches(shared) if block.front > high[2] + EPSILON)
    return not shared.is_under(nearer)
