"""The outlines of a level's start, volumes, art objects and decals."""

from __future__ import annotations

import numpy as np
from qtpy.QtGui import QColor

from tannery.geometry.transforms import transform_points
from tannery.model import Array
from tannery.stage.tiles.editing.sketching import Sketch, corners_of
from tannery.tiles.draft import Draft
from tannery.tiles.editing import Thing, name_of
from tannery.tiles.level.model import ArtObject, Decal, Start, Volume
from tannery.tiles.level.placing import art_matrix, decal_matrix
from tannery.tiles.views import view_axes

COLORS: dict[type, QColor] = {
    Start: QColor("#8cf08c"),
    Volume: QColor("#f59cf0"),
    ArtObject: QColor("#ffd866"),
    Decal: QColor("#ffd866"),
}
_FIGURE = np.array([[-0.3, 0, -0.3], [0.3, 1.7, 0.3]])
_PLANE = np.array([[-0.5, -0.5, 0], [0.5, 0.5, 0]])


def outline(thing: Thing, draft: Draft) -> Array:
    """(8, 3) corners, in cells."""
    if isinstance(thing, Start):
        return corners_of(_FIGURE + thing.position)
    if isinstance(thing, Volume):
        return corners_of(np.array([thing.low, thing.high], np.float64))
    size = draft.level.cell_size
    if isinstance(thing, Decal):
        return transform_points(decal_matrix(thing, size), corners_of(_PLANE)) / size
    return transform_points(art_matrix(thing, size), corners_of(draft.kit[thing.asset].box)) / size


def box_of(thing: Thing, draft: Draft) -> Array:
    corners = outline(thing, draft)
    return np.array([corners.min(0), corners.max(0)])


def mark(sketch: Sketch, thing: Thing, draft: Draft, *, bold: bool = False) -> None:
    color, corners = COLORS[type(thing)], outline(thing, draft)
    sketch.box(corners, color, bold=bold, dashed=isinstance(thing, Volume) and not thing.enabled)
    if isinstance(thing, Start):
        # An arrow on the ground, towards the camera of its view.
        right, _, back = view_axes(thing.view)
        tip = thing.position + back * 0.9
        tails = [thing.position, tip - 0.25 * (back + right), tip - 0.25 * (back - right)]
        sketch.lines(np.array([[tail, tip] for tail in tails]), color)
    top = corners.mean(0)
    top[1] = corners[:, 1].max()
    sketch.name(top, name_of(thing), color)
