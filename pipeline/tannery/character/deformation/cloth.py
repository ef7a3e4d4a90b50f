"""How one mesh of a garment follows the skin."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from tannery.character.deformation.bitmap import Cage
from tannery.character.deformation.change import Change
from tannery.character.deformation.clearance import Clearance
from tannery.character.deformation.legs import Legs
from tannery.character.deformation.lookup import corrections
from tannery.character.deformation.markings import RIGID, ROBE, painted
from tannery.character.deformation.nearest import WELD
from tannery.character.deformation.rigid import rigid_offsets, trinkets
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.stretch import limited
from tannery.character.deformation.surface import Placed, Sparse, Surface, islands, welded
from tannery.geometry.topology import corner_edges
from tannery.model import Array
from tannery.wolfskin.solution import Fitting

_LOOSENESS = 1.5  # cloth evens out the skin's movement over this many times its distance from it
_ROBE_REACH = 0.05  # of the body's size, and a robe over this much more
_STILL = 1e-5  # metres
_MARGIN, _ROBE_MARGIN = 0.002, 0.008  # metres over the skin that cloth keeps, if it had them
_MOST_LEVELLING = 0.006  # of the body's size
# Of the body's size. A stored lookup that is nearer to the automatic one may just be from before an edit.
_CORRECTION = 0.012
_GRIP = 0.005  # of the body's size: a rigid part is held where it is within about this of its nearest


class Cloth:
    def __init__(self, skin: SkinSurface, legs: Legs, placed: Placed, source: Placed, how: Fitting) -> None:
        """`source` bears the lookup: the mesh itself, or what the host's modifiers make it from."""
        self._skin, self._size = skin.surface, skin.surface.size
        self._surface, (self._points,) = welded([placed])
        # Without the diagonals, which lean one way and would twist a hem.
        self._edges = self._points[corner_edges(placed.mesh)]
        points = self._surface.points
        places = self._skin.nearest(points)
        self._heights = self._skin.heights(points, places)[0]
        self._by_hand = np.zeros(len(points), bool)
        # Skin that has lost its hidden faces has to move just as the whole skin does.
        self._is_skin = bool((places.distances <= WELD).mean() > 0.5)
        how = "skin" if self._is_skin and how == "auto" else how
        if found := corrections(skin, source):
            vertices, chosen = found
            entries = np.full(len(source.points), -1)
            entries[vertices] = np.arange(len(vertices))
            if source.mesh is not placed.mesh:
                entries = entries[KDTree(source.points).query(placed.points)[1]]
            own, entries = self._points[entries >= 0], entries[entries >= 0]
            places.triangles[own], places.weights[own] = chosen.triangles[entries], chosen.weights[entries]
            self._by_hand[own] = chosen.distances[entries] > _CORRECTION * self._size
        self._carrier = self._skin.carrier(places)
        self._cage_carriers: dict[bytes, Sparse] = {}
        self.robe = self._robe_blend(legs, self._painted(placed, ROBE), how)
        self._is_on_cage = not legs.exist and how in ("auto", "robe")
        self._floor, self._soles = legs.floor, legs.soles(self._surface) * ~self._by_hand * (how == "auto")
        self._stiffness, self._parts = self._rigid_parts(self._painted(placed, RIGID), how)
        self._is_one_block = bool((self._stiffness == 1).all() and not self._parts.any())

    def offsets(self, change: Change) -> Array:
        """(V, 3) in the world."""
        offsets: Array = self._carrier @ change.offsets
        if change.cage and self.robe.any():
            offsets += self.robe[:, None] * (self._cage_carrier(change.cage) @ change.cage_offsets - offsets)
        if self._is_skin:
            return np.asarray(self._stiffened(offsets)[self._points])
        if offsets.any():
            offsets = self._stiffened(self._held(self._levelled(self._evened(offsets), change), change))
            offsets[np.abs(offsets).max(axis=1) < _STILL] = 0
        result: Array = self._cleared(offsets, change)[self._points]
        return result

    def _held(self, offsets: Array, change: Change) -> Array:
        """To the stretch of the robe map's cage, or of a body with no legs, which is its own cage."""
        hanging, limit = self.robe > 0, change.cage_stretch
        if self._is_on_cage and not change.cage:
            hanging, limit = np.ones_like(hanging), change.skin_stretch
        if limit <= 1:
            return offsets
        edges = self._surface.edges
        edges = edges[(hanging & ~self._by_hand)[edges].all(axis=1)]
        return limited(self._surface.points, edges, offsets, limit)

    def _cleared(self, offsets: Array, change: Change) -> Array:
        if self._is_one_block:
            return offsets
        points, clearance = self._surface.points, self._clearance
        low, high = change.region
        near = offsets.any(axis=1) | ((points > low - _ROBE_MARGIN) & (points < high + _ROBE_MARGIN)).all(
            axis=1
        )
        near &= self._heights - clearance.heights <= np.linalg.norm(offsets, axis=1) + change.reach
        rows = np.flatnonzero(near & ~np.isin(clearance.parts, clearance.parts[self._by_hand]))
        return clearance.kept(offsets, rows, change.moved) if len(rows) else offsets

    @cached_property
    def _clearance(self) -> Clearance:
        parts, solid = np.arange(len(self._heights)), self._stiffness == 1
        parts[solid] = len(parts) + self._parts[solid[self._stiffness > 0]]

        def spread(pushes: Array) -> Array:
            shared = self._smoother.solve(pushes)
            shared[np.abs(shared).max(axis=1) < _STILL] = 0
            return np.where(solid[:, None], pushes, shared)

        margins = _MARGIN + (_ROBE_MARGIN - _MARGIN) * self.robe
        return Clearance(self._surface.points, np.minimum(self._heights, margins), parts, spread)

    def _painted(self, placed: Placed, marking: str) -> Array | None:
        if (values := painted(placed.mesh, marking)) is None:
            return None
        own = np.zeros(len(self._surface.points))
        np.maximum.at(own, self._points, values)
        return own

    def _robe_blend(self, legs: Legs, paint: Array | None, how: Fitting) -> Array:
        if how in ("skin", "rigid"):
            return np.zeros(len(self._by_hand))
        if paint is not None:
            return paint
        blend = legs.robe_blend(self._surface)
        # Asked for, it holds also for a robe that is slit up to the hips.
        blend = legs.below_waist(self._surface) if how == "robe" and not blend.any() else blend
        result: Array = blend * ~self._by_hand
        return result

    def _rigid_parts(self, paint: Array | None, how: Fitting) -> tuple[Array, Array]:
        """(P,) how rigid each point is, and a number for the part of each that is at all."""
        count, edges = len(self._by_hand), self._surface.edges
        if how == "rigid":
            return np.ones(count), np.zeros(count, np.intp)
        if paint is None:
            paint = trinkets(self._surface, self._size) * float(how != "skin")
        labels = islands(count, edges[(paint[edges] > 0).all(axis=1)])
        return paint, np.unique(labels[paint > 0], return_inverse=True)[1]

    def _cage_carrier(self, cage: Cage) -> Sparse:
        key = cage.surface.points.tobytes() + cage.surface.triangles.tobytes()
        if key not in self._cage_carriers:
            self._cage_carriers[key] = cage.surface.carrier(cage.surface.nearest(self._surface.points))
        return self._cage_carriers[key]

    def _evened(self, offsets: Array) -> Array:
        """Neighbours may follow different limbs, and would tear apart."""
        if self._is_one_block:
            return offsets
        evened: Array = self._smoother.solve(offsets)
        # Once alone would also shrink what is meant to grow.
        evened += self._smoother.solve(offsets - evened)
        return evened

    @cached_property
    def _smoother(self) -> Sparse:
        points, count = self._surface.points, len(self._by_hand)
        edges = np.r_[self._edges, _stitches(self._surface, self._carrier @ self._skin.normals)]
        links = sparse.coo_matrix((np.ones(len(edges)), tuple(edges.T)), (count, count)).tocsr()
        links = (links + links.T).tocoo()
        lengths = np.linalg.norm(points[links.row] - points[links.col], axis=1) + 1e-3 * self._size
        reach = (_LOOSENESS * self._heights.clip(0) + _ROBE_REACH * self._size * self.robe) * ~self._by_hand
        pulls = (reach[links.row] / lengths) ** 2 * 4 / np.bincount(links.row, minlength=count)[links.row]
        system = sparse.diags(1 + np.bincount(links.row, pulls, count))
        system = system - sparse.coo_matrix((pulls, (links.row, links.col)), (count, count))
        return splu(system.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def _levelled(self, offsets: Array, change: Change) -> Array:
        """Soles stay flat on the floor, unless the shape really lifts the foot."""
        if self._soles.any():
            rise, most = change.moved.points[:, 1].min() - self._floor, _MOST_LEVELLING * self._size
            offsets[:, 1] += self._soles * (rise - offsets[:, 1]).clip(-most, most)
        return offsets

    def _stiffened(self, offsets: Array) -> Array:
        if len(own := np.flatnonzero(self._stiffness)):
            gaps = self._heights[own].clip(0)
            nearest = np.full(self._parts.max() + 1, np.inf)
            np.minimum.at(nearest, self._parts, gaps)
            grip = (1 + (gaps - nearest[self._parts]) / (_GRIP * self._size)) ** -4.0
            grip = np.where(self._by_hand[own], 1e6, grip) * (self._surface.areas[own] + 1e-12)
            rigid = rigid_offsets(self._surface.points[own], offsets[own], self._parts, grip)
            offsets[own] += self._stiffness[own, None] * (rigid - offsets[own])
        return offsets


def _stitches(surface: Surface, outward: Array) -> Array:
    """(N, 2) near points of different loose pieces, so that hair cards and linings move as one."""
    labels = islands(len(surface.points), surface.edges)
    if not labels.any():
        return np.zeros((0, 2), np.intp)
    near = KDTree(surface.points).query(surface.points, min(4, len(labels)))[1]
    # Not where the skin under them faces each other, as under two boots.
    alike = np.einsum("nki,ni->nk", outward[near], outward) > 0
    rows, columns = np.nonzero((labels[near] != labels[:, None]) & alike)
    return np.stack([rows, near[rows, columns]], axis=1)
