"""Where, in one view, an inner part shows through an outer one, as opposed to meeting it by design.

From each pixel at which the inner part is in front, the buried outer surface is followed in eight directions.
If it comes out again, something has broken through it. If it just ends, it is tucked in or rooted there.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.character.audit.surfaces import Surface
from tannery.character.audit.views import Sight
from tannery.model import Array

# In pixels.
_TOUCHING = 0.03  # surfaces this close are one
_CROSSING = 2.5  # two surfaces that change places while this close have crossed
_STEP = 5.0  # a greater change of depth from one pixel to the next is another sheet
_RIM = 6.0  # a surface that curves out of sight this soon may be a thick hem
_REACH = 14.0  # what stands further off than this is in front of the other part, and not through it
_NEIGHBOURS = 38.0  # places further apart at rest were brought together by the clip

_MAX_JOINT_STEPS = 4  # as from a hand to the chest; a hand on a hip is no matter of fit
_GRAZING = 0.45  # a surface that faces the eye less than this curves out of sight, and does not end
_ALIGNED = 0.3  # layers face the same way
_MOSTLY = 0.5
_END, _HEM = 6, 2  # how many ways out it takes to outweigh a buried edge, and what may be a thick hem
_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)])  # in pairs


@dataclass(frozen=True, eq=False)
class Cut:
    pixels: Array  # (N, 2) rows and columns of the grid
    depths: Array  # (N,) of the inner part
    inner: Array  # (N,) its triangles
    outer: Array  # (N,) the triangles that they hide

    def only(self, kept: Array) -> Cut:
        return Cut(self.pixels[kept], self.depths[kept], self.inner[kept], self.outer[kept])


def find_cut(inner: Sight, outer: Sight) -> Cut | None:
    low = np.maximum(inner.corner, outer.corner)
    high = np.minimum(inner.corner + inner.depths.shape, outer.corner + outer.depths.shape)
    if (high <= low).any():
        return None
    # A sight has an empty border, so every pixel that both cover has its eight neighbours in the box.
    (inner_faces, near), (outer_faces, far) = inner.within(low, high), outer.within(low, high)
    width, near, far = near.shape[1], near.ravel(), far.ravel()
    with np.errstate(invalid="ignore"):
        gaps = near - far
    over = np.flatnonzero((gaps > _TOUCHING) & (gaps < np.inf))
    rows, columns = np.divmod(over, width)
    own, hidden = inner_faces[rows, columns], outer_faces[rows, columns]
    facing = outer.normals[hidden, 2]
    is_far_off = gaps[over] * facing >= _REACH
    far_off = np.zeros(len(gaps), bool)
    far_off[over[is_far_off]] = True
    close = (facing > 0) & ~is_far_off
    over, own, hidden, facing = (values[close] for values in (over, own, hidden, facing))
    if not (gaps[over] < _CROSSING).any():
        return None
    can_end = (facing > _GRAZING) | outer.surface.at_edge[hidden]
    crossings, exits, doubts = _follow(over, width, gaps, far, can_end, far_off)
    normals = inner.normals[own] * np.sign(inner.normals[own, 2:])  # a hair card has two fronts
    # Out on both sides along some line, and rarely an end. A lone crossing is a chance of the view.
    faulty = (exits[::2] & exits[1::2]).any(axis=0) & (exits.sum(axis=0) >= doubts.sum(axis=0))
    faulty &= crossings.sum(axis=0) >= 2
    faulty &= np.einsum("nd,nd->n", normals, outer.normals[hidden]) > _ALIGNED
    if not faulty.any():
        return None
    pixels = np.stack(np.divmod(over, width), axis=1)
    return Cut(pixels + low, near[over], own, hidden).only(_with_whole_patches(pixels, faulty))


def _with_whole_patches(pixels: Array, faulty: Array) -> Array:
    """A patch that is mostly a fault is all one, also where it runs out over a hem or turns aside."""
    from scipy.ndimage import label

    places = tuple((pixels - pixels.min(axis=0)).T)
    picture = np.zeros(np.ptp(pixels, axis=0) + 1, bool)
    picture[places] = True
    patches = label(picture)[0][places]
    whole: Array = faulty | (np.bincount(patches, faulty) >= _MOSTLY * np.bincount(patches))[patches]
    return whole


def _follow(
    over: Array, width: int, gaps: Array, far: Array, can_end: Array, far_off: Array
) -> tuple[Array, Array, Array]:
    """(8, N) each: whether the outer part crosses the inner one, or comes out in any way, and the doubts."""
    numbers = np.full(len(gaps), -1)
    numbers[over] = np.arange(len(over))
    beside = (over + (_DIRECTIONS @ (width, 1))[:, None]).clip(0, len(gaps) - 1)
    rise = far[beside] - far[over]
    goes_on = np.abs(rise) < _STEP
    exits = goes_on & (gaps[beside] <= _TOUCHING)
    crossings = exits & (gaps[beside] > -_CROSSING) & (gaps[over] < _CROSSING)
    # Each pixel points at the next of its run, and the pointers leap on until all have reached the last.
    onward = numbers[beside]
    last = np.where(goes_on & (onward >= 0), onward, np.arange(len(over)))
    last = (last + np.arange(len(_DIRECTIONS))[:, None] * len(over)).ravel()
    while not np.array_equal(further := last[last], last):
        last = further
    last = last.reshape(beside.shape)
    final = last % len(over)
    lengths = np.abs(over[final] - over) / np.abs(_DIRECTIONS @ (width, 1)).clip(1)[:, None]
    stops, exits = rise.take(last) <= -_STEP, exits.take(last)
    hems = stops & (lengths < _RIM) & exits[np.arange(len(exits)) ^ 1]
    # What rises on and on out of the outer part is a limb in its socket, and no layer.
    limbs = goes_on & far_off[beside] & (gaps[beside] - gaps[over] < _STEP)
    ends = (stops & can_end[final]) | limbs.take(last)
    return crossings.take(last), exits, np.where(ends, _END, hems * _HEM)


def between_neighbours(cut: Cut, inner: Surface, outer: Surface, steps: Array, pixel: float) -> Cut:
    """Without what the clip does by driving one limb into another, which no garment could prevent."""
    apart = np.linalg.norm(inner.centres[cut.inner] - outer.centres[cut.outer], axis=1)
    slack = _radii(inner, cut.inner) + _radii(outer, cut.outer)
    joints = inner.joints[inner.triangles[cut.inner, 0], 0], outer.joints[outer.triangles[cut.outer, 0], 0]
    return cut.only((apart < _NEIGHBOURS * pixel + slack) & (steps[joints] <= _MAX_JOINT_STEPS))


def _radii(surface: Surface, triangles: Array) -> Array:
    spokes = surface.points[surface.triangles[triangles]] - surface.centres[triangles, None]
    radii: Array = np.linalg.norm(spokes, axis=2).max(axis=1)
    return radii
