"""Boxes, in cells, as one of the four views has them."""

from __future__ import annotations

import numpy as np

from tannery.geometry.transforms import transform_points
from tannery.model import Array
from tannery.tiles.kit import Kit
from tannery.tiles.level.colliding import Colliders
from tannery.tiles.level.model import Level
from tannery.tiles.level.placing import art_matrix
from tannery.tiles.views import view_axes

EPSILON = 1e-6


def veils(colliders: Colliders, level: Level, kit: Kit) -> Array:
    """(N, 2, 3) around what is drawn and does not collide."""
    boxes = [colliders.bounds[colliders.collisions == "immaterial"]]
    for art in level.art:
        corners = np.stack(np.meshgrid(*kit[art.asset].box.T), axis=-1).reshape(-1, 3)
        corners = transform_points(art_matrix(art, level.cell_size), corners) / level.cell_size
        boxes.append(np.array([[corners.min(0), corners.max(0)]]))
    return np.concatenate(boxes)


def in_view(boxes: Array, view: int) -> Array:
    """Boxes (..., 2, 3) along the view's right, up and towards the camera."""
    return np.sort(boxes @ view_axes(view).T, axis=-2)


def overlaps(boxes: Array, box: Array) -> Array:
    """(N,) flags for boxes (N, 2, n) that share more than a side with a box (2, n)."""
    flags: Array = ((boxes[:, 0] < box[1] - EPSILON) & (boxes[:, 1] > box[0] + EPSILON)).all(axis=1)
    return flags
