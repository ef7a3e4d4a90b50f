"""The bubble of interest around a camera."""

from __future__ import annotations

import math
from collections.abc import Sequence

RADIUS = 80.0  # metres
# Whatever is inside stays so until it is this much further, so that nothing flickers on the edge.
HYSTERESIS = 10.0

Viewpoint = Sequence[float]  # x, y and z


def distance(camera: Viewpoint | None, spot: tuple[float, float]) -> float:
    """Along the ground. To a peer without a camera everything is near."""
    return 0.0 if camera is None else math.hypot(spot[0] - camera[0], spot[1] - camera[-1])


def holds(camera: Viewpoint | None, spot: tuple[float, float], held: bool) -> bool:
    return distance(camera, spot) <= RADIUS + HYSTERESIS * held
