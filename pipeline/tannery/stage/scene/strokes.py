"""Lines that are painted on the ground, under everyone's feet."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.geometry.transforms import normalized
from tannery.model import Array

Ink = tuple[float, float, float, float]  # red, green and blue as on a screen, and opacity; from 0 to 1
_MOST_SEGMENTS = 4000


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Array  # (N, 3)
    ink: Ink
    width: float  # metres
    dashed: bool = False

    @staticmethod
    def ring(centre: Array, radius: float, ink: Ink, width: float) -> Stroke:
        angles = np.linspace(0, 2 * np.pi, 33)
        return Stroke(centre + radius * np.c_[np.cos(angles), 0 * angles, np.sin(angles)], ink, width)

    def triangles(self) -> Array:
        """(T, 3, 3) a ribbon of even segments."""
        along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1))]
        places = np.linspace(0, along[-1], min(round(along[-1] / self.width), _MOST_SEGMENTS) + 2)
        points = np.stack([np.interp(places, along, axis) for axis in self.points.T], axis=-1)
        across = normalized(np.cross(np.gradient(points, axis=0), [0, 1, 0])) * self.width / 2
        left, right = points - across, points + across
        quads = np.stack([left[:-1], right[:-1], right[1:], left[:-1], right[1:], left[1:]], axis=1)
        triangles: Array = quads[np.arange(len(quads)) % 8 < (5 if self.dashed else 8)].reshape(-1, 3, 3)
        return triangles
