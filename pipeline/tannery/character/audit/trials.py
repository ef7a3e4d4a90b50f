"""Tries a remedy on an outfit before it is suggested."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.character.audit.measuring import Measure, Stage, Work, measure
from tannery.character.audit.outfits import Fitter, Outfit, Slots
from tannery.character.audit.poses import REST
from tannery.character.audit.views import VIEWS
from tannery.wolfskin import Faces, SolvedMesh
from tannery.wolfskin.solution import LostSubpart

_BEHIND = 28  # pixels: the outer part, if it is this close behind, takes the place of what is removed
_SAME_SHEET = 3
_BARE_SHARE = 0.05  # of the cut's area may be bared in exchange for it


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
    neutral = fitter.surfaces(replace(solution, sliders={}), hiding=False)[inner.slot]
    if len(neutral.triangles) != len(outfit.worn[inner.slot].surface.triangles):
        return None
    vertices = np.unique(neutral.triangles[worst.triangles])
    heights, joints = neutral.points[vertices, 1], np.unique(neutral.joints[vertices, 0])
    names = [neutral.skeleton.joints[joint] for joint in joints if neutral.skeleton and joints[0] >= 0]
    faces = Faces(
        joints=tuple("".join("?" if letter in " ,[" else letter for letter in name) for name in names),
        above=round(float(heights.min()) - outfit.pixel, 3),
        below=round(float(heights.max()) + outfit.pixel, 3),
    )
    tried = changed(fitter, outfit, replace(inner, hidden=(*inner.hidden, LostSubpart("", faces))))
    if inner.slot not in tried.worn or _bares(outfit, tried, slots, max(limit, _BARE_SHARE * worst.area)):
        return None
    return faces if area_left(tried, slots, worst) <= limit else None


def _bares(before: Outfit, after: Outfit, slots: Slots, limit: float) -> bool:
    """Whether some view at rest loses sight of the inner part where the outer one is not right behind."""
    stage, (inner, outer) = Stage(REST, Work()), slots
    for view in VIEWS:
        stage.look_from(view)
        sight = stage.sight(before.worn[inner].surface, before.pixel)
        pixels = np.argwhere(sight.triangles >= 0) + sight.corner
        was = stage.depths(before, inner, pixels)
        lost = stage.depths(after, inner, pixels) < was - _SAME_SHEET
        faces, depths = (cover := stage.sight(before.worn[outer].surface, before.pixel)).at(pixels)
        lost &= (depths < was) & ((depths < was - _BEHIND) | (cover.normals[faces, 2] < 0))
        for slot in before.worn.keys() - set(slots):
            if lost.any():
                lost &= stage.depths(before, slot, pixels) <= was
        if before.area_of(int(lost.sum())) > limit:
            return True
    return False
