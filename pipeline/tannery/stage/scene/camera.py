"""A camera that orbits a target and stays upright."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from tannery.model import Array

_STEEPEST = 89.0
_NEAREST, _FARTHEST = 1e-3, 1e6
_FILL = 0.88  # of the picture, when framing
_PARALLEL_START = 1e5  # metres behind an orthographic camera, which also sees what is behind it


@dataclass(eq=False)
class Camera:
    size: tuple[int, int]
    target: Array = field(default_factory=lambda: np.zeros(3))
    distance: float = 5.0
    azimuth: float = 0.0  # degrees; at 0 it is on +Z, and at 90 on +X
    elevation: float = 10.0
    fov: float = 30.0  # degrees from top to bottom
    is_orthographic: bool = False  # everything is then as large as it would be at the target

    @property
    def axes(self) -> Array:
        """(3, 3) rows: right, up and back."""
        around, up = math.radians(self.azimuth), math.radians(self.elevation)
        sin, cos, rise, run = math.sin(around), math.cos(around), math.sin(up), math.cos(up)
        return np.array([[cos, 0, -sin], [-sin * rise, run, -cos * rise], [sin * run, rise, cos * run]])

    @property
    def position(self) -> Array:
        position: Array = self.target + self.axes[2] * self.distance
        return position

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return self.size[1] / 2 / math.tan(math.radians(self.fov) / 2)

    @property
    def near(self) -> float:
        """In perspective, nothing nearer than this is drawn."""
        return self.distance / 50

    def distance_to(self, point: Array) -> float:
        """The one that decides how large a thing there looks."""
        return self.distance if self.is_orthographic else float(np.linalg.norm(self.position - point))

    def orbit(self, azimuth: float, elevation: float) -> None:
        self.azimuth = (self.azimuth + azimuth + 180) % 360 - 180
        self.elevation = min(max(self.elevation + elevation, -_STEEPEST), _STEEPEST)

    def pan(self, right: float, down: float) -> None:
        self.target = (
            self.target + np.array([-right, down, 0]) @ self.axes * self.distance / self.focal_length
        )

    def zoom(self, factor: float) -> None:
        self.distance = min(max(self.distance / factor, _NEAREST), _FARTHEST)

    def frame(self, boxes: Array) -> None:
        """As close as shows all boxes (n, 2, 3), from the same direction."""
        picks = np.indices((2, 2, 2)).reshape(3, -1).T
        seen = boxes[:, picks, np.arange(3)].reshape(-1, 3) @ self.axes.T
        slopes = np.array(self.size) / 2 / self.focal_length * _FILL
        # Where the four sides of the view touch the corners; each pair meets at one depth.
        depth = (seen[:, 2].min() + seen[:, 2].max()) / 2
        if self.is_orthographic:
            seen[:, 2] = depth
        high, low = (seen[:, :2] + seen[:, 2:] * slopes).max(0), (seen[:, :2] - seen[:, 2:] * slopes).min(0)
        self.target = np.append((high + low) / 2, depth) @ self.axes
        self.distance = min(max(float(((high - low) / 2 / slopes).max() - depth), _NEAREST), _FARTHEST)

    def ray(self, x: float, y: float) -> tuple[Array, Array]:
        """The start and the unit direction through a pixel."""
        way = np.array([x - self.size[0] / 2, self.size[1] / 2 - y, -self.focal_length]) @ self.axes
        if self.is_orthographic:
            back = self.axes[2]
            return self.position + way * self.distance / self.focal_length + back * _PARALLEL_START, -back
        return self.position, way / np.linalg.norm(way)

    def project(self, points: Array) -> Array:
        seen = (points - self.position) @ self.axes.T
        depths = self.distance if self.is_orthographic else np.maximum(-seen[..., 2:], 1e-9)
        flat = seen[..., :2] / depths * self.focal_length
        pixels: Array = np.array(self.size) / 2 + flat * [1, -1]
        return pixels
