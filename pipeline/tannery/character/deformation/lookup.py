"""The lookup UV set: for each vertex of a garment, the place on the skin that it follows."""

from __future__ import annotations

import numpy as np

from tannery.character.deformation.layout import MAX_TILES, located
from tannery.character.deformation.markings import stored_lookup
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.surface import Placed
from tannery.geometry.closest import Closest
from tannery.model import Array

_SAME_UV = 2e-5  # hosts round
_SAME_PLACE = 1e-3  # metres; a place on a seam has two UVs


def transferred_lookup(skin: SkinSurface, placed: Placed) -> Array:
    """(C, 2), the same at all corners of a vertex."""
    layouts = skin.layouts()
    places = skin.part(list(layouts)).nearest(placed.points)
    uvs: Array = _uvs_at(places, np.concatenate(list(layouts.values())))[placed.mesh.corner_vertices]
    return uvs


def corrections(skin: SkinSurface, placed: Placed) -> tuple[Array, Closest] | None:
    """The vertices whose stored lookup is not the automatic one, and their places on the whole skin.

    The distances are from the automatic places.
    """
    stored = stored_lookup(placed.mesh)
    if stored is None or not len(stored):
        return None
    layouts, vertices = skin.layouts(), placed.mesh.corner_vertices
    surface, uvs = skin.part(list(layouts)), np.concatenate(list(layouts.values()))
    automatic = surface.nearest(placed.points)
    changes = np.abs(stored - _uvs_at(automatic, uvs)[vertices]).max(axis=1)
    changes[~(np.abs(stored) <= MAX_TILES).all(axis=1)] = 0
    # Where a vertex's corners disagree, the one that was moved furthest speaks for it.
    order = np.argsort(-changes, kind="stable")[: (changes > _SAME_UV).sum()]
    if not len(order):
        return None
    changed, firsts = np.unique(vertices[order], return_index=True)
    wanted = stored[order[firsts]]
    before = (surface.carrier(automatic) @ surface.points)[changed]
    best = Closest(
        np.zeros(len(changed), np.intp), np.zeros((len(changed), 3)), np.full(len(changed), np.inf)
    )
    costs = best.distances.copy()
    # Skins may each fill the same UV square, and then the nearer one is meant.
    for mesh, own in layouts.items():
        found = located(wanted, own)
        found = Closest(skin.triangles[mesh][found.triangles], found.weights, found.distances)
        moves = np.linalg.norm(skin.surface.carrier(found) @ skin.surface.points - before, axis=1)
        cost = found.distances + _SAME_UV * moves
        better = cost < costs
        costs[better], best.distances[better] = cost[better], moves[better]
        best.triangles[better], best.weights[better] = found.triangles[better], found.weights[better]
    moved = best.distances > _SAME_PLACE
    return changed[moved], Closest(best.triangles[moved], best.weights[moved], best.distances[moved])


def _uvs_at(places: Closest, uvs: Array) -> Array:
    found: Array = np.einsum("nk,nkd->nd", places.weights, uvs[places.triangles])
    return found
