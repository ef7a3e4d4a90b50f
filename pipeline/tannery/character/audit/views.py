"""One posed surface as one camera sees it, on a grid of pixels that all surfaces share."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.character.audit.surfaces import Surface
from tannery.geometry.raster import rasterise
from tannery.model import Array

# Lengths in the audit are in pixels, and a pixel is this many metres on a character of human size.
PIXEL = 0.004
_HUMAN_SIZE = 1.75
_MAX_SIDE = 2048


@dataclass(frozen=True)
class View:
    name: str
    turn: float  # degrees from the front, toward the character's left
    height: float  # degrees over the horizon

    @property
    def axes(self) -> Array:
        """(3, 3) rightward, downward and toward the eye."""
        turn, height = np.radians([self.turn, self.height])
        eye = np.array([np.sin(turn) * np.cos(height), np.sin(height), np.cos(turn) * np.cos(height)])
        right = np.array([np.cos(turn), 0, -np.sin(turn)])
        return np.array([right, np.cross(right, eye), eye], np.float32)


VIEWS = (
    View("the front", 0, 5),
    View("the front left", 60, 5),
    View("the back left", 120, 5),
    View("the back", 180, 5),
    View("the back right", 240, 5),
    View("the front right", 300, 5),
    View("above, in front", 20, 55),
    View("above, behind", 200, 55),
)


def pixel_for(size: float) -> float:
    """In steps of two, so that people of any height share one grid, and a mouse or a giant has its own."""
    return float(PIXEL * 2.0 ** np.round(np.log2(max(size, 1e-3) / _HUMAN_SIZE)))


@dataclass(frozen=True, eq=False)
class Sight:
    """The nearest face of one surface at each pixel of a box."""

    corner: Array  # (2,) the box's first row and column
    triangles: Array  # (H, W) or -1
    depths: Array  # (H, W) in pixels, growing toward the eye; -inf where there is nothing
    normals: Array  # (T, 3) along the view's axes
    surface: Surface

    def at(self, pixels: Array) -> tuple[Array, Array]:
        """The triangles and depths at (N, 2) rows and columns of the grid."""
        local = pixels - self.corner
        inside = ((local >= 0) & (local < self.depths.shape)).all(axis=1)
        rows, columns = (local * inside[:, None]).T
        return (
            np.where(inside, self.triangles[rows, columns], -1),
            np.where(inside, self.depths[rows, columns], -np.inf),
        )

    def within(self, low: Array, high: Array) -> tuple[Array, Array]:
        (top, left), (bottom, right) = low - self.corner, high - self.corner
        return self.triangles[top:bottom, left:right], self.depths[top:bottom, left:right]


def sight_of(surface: Surface, posed: tuple[Array, Array], view: View, pixel: float) -> Sight:
    axes = view.axes
    points = np.nan_to_num(posed[0] @ axes.T / pixel)
    # A stray vertex far away must not decide where the box is.
    middle = np.median(points[:: len(points) // 64 + 1, :2], axis=0)
    near = points[:, :2].clip(middle - _MAX_SIDE / 2, middle + _MAX_SIDE / 2)
    low = np.floor(near.min(axis=0)) - 1
    width, height = (np.ceil(near.max(axis=0)) + 1 - low).astype(int)
    points[:, :2] -= low
    corners = points[surface.triangles]
    seen, weights = rasterise(corners, (height, width), surface.is_solid if surface.masks else None)
    seen = seen.astype(np.int32)
    covered = np.nonzero(seen >= 0)
    depths = np.full(seen.shape, -np.inf, np.float32)
    depths[covered] = np.einsum("nk,nk->n", weights[covered], corners[seen[covered], :, 2])
    return Sight(low[::-1].astype(np.int64), seen, depths, posed[1] @ axes.T, surface)
