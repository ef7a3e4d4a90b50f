"""Tries a remedy on an outfit before it is suggested."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tannery.character.audit.measuring import Measure, Stage, Work, measure
from tannery.character.audit.outfits import Fitter, Outfit, Slots
from tannery.character.audit.poses import REST
from tannery.character.audit.views import VIEWS
from tannery.model import Array
from tannery.wolfskin import Faces, SolvedMesh
from tannery.wolfskin.solution import LostSubpart

_BEHIND = 28  # pixels: the outer part, if it is this close behind, takes the place of what is removed
_FACING = 0.6  # an outline has nothing behind it, and is judged from another side
_MILLIMETRE = 0.001


def changed(fitter: Fitter, outfit: Outfit, *meshes: SolvedMesh) -> Outfit:
    solution = outfit.solution
    return fitter.outfit(replace(solution, meshes=solution.meshes | {mesh.slot: mesh for mesh in meshes}))


def area_left(outfit: Outfit, slots: Slots, worst: Measure) -> float:
    """At rest and in the worst pose, whichever of the two parts is the inner one now."""
    pairs = tuple(pair for pair in outfit.pairs if set(pair) == set(slots))
    (found,) = measure([replace(outfit, pairs=pairs)], list(dict.fromkeys([REST, worst.pose])), Work())
    return max((own.area for own in found.values()), default=0.0)


def faces_to_pair(fitter: Fitter, outfit: Outfit, slots: Slots, worst: Measure, limit: float) -> Faces | None:
    """The band of the inner part that holds the cut, if losing it ends the cut and opens no gap."""
    solution, inner = outfit.solution, outfit.solution.meshes[slots[0]]
    # Pairing goes by heights on the neutral body.
    neutral = fitter.surfaces(replace(solution, sliders={}), hiding=inner.skin)[inner.slot]
    if len(neutral.triangles) != len(outfit.worn[inner.slot].triangles):
        return None
    heights, joints = neutral.points[neutral.triangles, 1], neutral.joints[neutral.triangles, 0]
    used = np.unique(joints[worst.triangles])
    needed = _needed(outfit, slots) * np.isin(joints, used).all(axis=1)
    needed[:, worst.triangles] = 0
    # From the middle of the cut down and up, as far as it goes but short of what has to stay.
    middle, cut = np.median(heights[worst.triangles]), heights[worst.triangles]
    is_low = heights.mean(axis=1) < middle
    above = max(cut.min() - outfit.pixel, _stop(heights.min(axis=1), needed * is_low, limit))
    below = min(cut.max() + outfit.pixel, -_stop(-heights.max(axis=1), needed * ~is_low, limit))
    names = [neutral.skeleton.joints[joint] for joint in used if neutral.skeleton and used[0] >= 0]
    faces = Faces(
        joints=tuple(re.sub(r"[\s,\[]", "?", name) for name in names),
        above=round(float(above), 3),
        below=round(float(below), 3),
    )
    if above >= below:
        return None
    tried = changed(fitter, outfit, replace(inner, hidden=(*inner.hidden, LostSubpart("", faces))))
    return faces if inner.slot in tried.worn and area_left(tried, slots, worst) <= limit else None


def _stop(heights: Array, needed: Array, limit: float) -> float:
    """Going down, the height just before the triangles passed add up to over `limit` in some view."""
    order = np.argsort(-heights)
    over = np.flatnonzero(needed[:, order].cumsum(axis=1).max(axis=0) > limit / 2)
    return float(heights[order[over[0]]]) + _MILLIMETRE if len(over) else -np.inf


def _needed(outfit: Outfit, slots: Slots) -> Array:
    """(views, T) the area of each inner triangle that is seen at rest with no outer part right behind it."""
    stage, rows = Stage(REST, Work()), []
    for view in VIEWS:
        stage.look_from(view)
        inner, outer = (stage.sight(outfit.worn[slot], outfit.pixel) for slot in slots)
        pixels = np.argwhere(inner.triangles >= 0) + inner.corner
        (own, _), depths = inner.at(pixels), stage.depths(outfit, slots[0], pixels)
        behind, outer_depths = outer.at(pixels)
        needed = (outer_depths < depths - _BEHIND) | (outer.normals[behind, 2] < 0)
        needed &= np.isfinite(depths) & (np.abs(inner.normals[own, 2]) > _FACING)
        for slot in outfit.worn:
            needed &= stage.depths(outfit, slot, pixels) <= depths
        rows.append(np.bincount(own[needed], minlength=len(inner.normals)) * outfit.area_of(1))
    return np.array(rows)
