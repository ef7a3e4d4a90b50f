"""The skin of all slots as one net of points, at which cloth is looked for."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.character.covering.levels import Level, levels_at
from tannery.character.covering.rig import Rig
from tannery.geometry.topology import edge_keys, edges_of_keys
from tannery.geometry.transforms import normalized
from tannery.model import Array, Asset

# Every length in this package is in metres on a person of this height, and scales with the character.
_HEIGHT = 1.7
_SPACING = 0.04
_WELD = 2e-5
_MOST_STEPS = 12


@dataclass(frozen=True, eq=False)
class Sheet:
    """One mesh's share of the net. A triangle has a sample at each corner, and more if it is large."""

    owner: int  # among the skins
    level: Level
    vertex_probes: Array  # (V,)
    probes: Array  # (S,)
    triangles: Array  # (S,)
    weights: Array  # (S, 3) barycentric

    def faces_with_all(self, flags: Array) -> Array:
        """(F,) those whose samples are all among `flags` (S,)."""
        faces, count = self.level.faces[self.triangles], len(self.level.placed.mesh.face_sizes)
        whole: Array = np.bincount(faces[~flags], minlength=count) == 0
        return whole & (np.bincount(faces, minlength=count) > 0)


class Probes:
    """P points. Vertices in one place are one probe, so that nothing parts at a UV seam or between slots."""

    def __init__(self, skins: Sequence[Asset], lod: int) -> None:
        levels = [(owner, level) for owner, skin in enumerate(skins) for level in levels_at(skin, lod)]
        self.rig = Rig(skins)
        self.scale = _size(skins, self.rig) / _HEIGHT
        self.sheets: list[Sheet] = []
        points, tables = [np.zeros((0, 3))], [np.zeros((0, len(self.rig.kinship)), np.float32)]
        links, samples = [], []
        for _, level in levels:
            first, table = sum(map(len, points)), level.weights(self.rig.joints)
            numbers, triangles, weights, pairs = _samples(level, _SPACING * self.scale)
            added = numbers >= len(level.points)
            around, shares = level.triangles[triangles[added]], weights[added]
            points += [level.points, np.einsum("sk,skd->sd", shares, level.points[around])]
            tables += [table, np.einsum("sk,skj->sj", shares.astype(np.float32), table[around])]
            links.append(first + numbers[pairs])
            samples.append((first + np.arange(len(level.points)), first + numbers, triangles, weights))
        kept, welded = _welded(np.concatenate(points), _WELD * self.scale)
        self.points: Array = np.concatenate(points)[kept]
        # Rays are cast in single precision, which needs small numbers wherever the character stands.
        self.middle: Array = self.points.sum(axis=0) / max(len(kept), 1)
        self.weights: Array = np.concatenate(tables)[kept]
        self.joint: Array = self.weights.argmax(axis=1)  # the one that each follows most
        pairs = welded[np.concatenate([np.zeros((0, 2), np.intp), *links])]
        self.links: Array = edges_of_keys(np.unique(edge_keys(pairs)))
        self.link_lengths: Array = np.linalg.norm(np.subtract(*self.points[self.links.T]), axis=1)
        for (owner, level), (vertices, numbers, triangles, weights) in zip(levels, samples, strict=True):
            self.sheets.append(Sheet(owner, level, welded[vertices], welded[numbers], triangles, weights))
        by_sheet = (sheet.vertex_probes[sheet.level.triangles] for sheet in self.sheets)
        self.triangles: Array = np.concatenate([np.zeros((0, 3), np.intp), *by_sheet])
        shares = self._area_vectors()
        self.normals, self.areas = normalized(shares), np.linalg.norm(shares, axis=1)

    def __len__(self) -> int:
        return len(self.points)

    def distances_to(self, flags: Array, among: Array, limit: float) -> Array:
        """(P,) from each probe of `among` to the nearest of `flags`, up to `limit`; zero for the others."""
        from scipy.spatial import KDTree

        found = np.zeros(len(self))
        tree = KDTree(self.points[flags], balanced_tree=False, compact_nodes=False)
        found[among] = np.minimum(tree.query(self.points[among], distance_upper_bound=limit)[0], limit)
        return found

    def _area_vectors(self) -> Array:
        sums = np.zeros_like(self.points)
        for sheet in self.sheets:
            a, b, c = sheet.level.points[sheet.level.triangles.T]
            normals = (np.cross(b - a, c - a) / (2 * np.bincount(sheet.triangles))[:, None])[sheet.triangles]
            sums += np.stack([np.bincount(sheet.probes, axis, len(self)) for axis in normals.T], axis=1)
        return sums


def _size(skins: Sequence[Asset], rig: Rig) -> float:
    """With the joints, since the skin may be only a head. The same for every LOD."""
    points = np.concatenate([rig.pivots, *(level.points for skin in skins for level in levels_at(skin, 0))])
    return (float(np.ptp(points, axis=0).max()) if len(points) else 0.0) or _HEIGHT


def _samples(level: Level, spacing: float) -> tuple[Array, Array, Array, Array]:
    """Their points (vertices, or new ones after those), triangles and weights; and (L, 2) neighbours."""
    vertices = level.triangles
    corners = level.points[vertices]
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    steps = np.ceil(longest / spacing).clip(1, _MOST_STEPS).astype(int)
    triangles, weights, pairs = [np.zeros(0, np.intp)], [np.zeros((0, 3))], [np.zeros((0, 2), np.intp)]
    for count in np.unique(steps).tolist():
        members, (lattice, links) = np.flatnonzero(steps == count), _lattice(count)
        firsts = sum(map(len, triangles)) + np.arange(len(members)) * len(lattice)
        pairs.append((firsts[:, None, None] + links).reshape(-1, 2))
        triangles.append(np.repeat(members, len(lattice)))
        weights.append(np.tile(lattice, (len(members), 1)))
    owners, shares = np.concatenate(triangles), np.concatenate(weights)
    is_new = shares.max(axis=1) < 1
    numbers = np.where(
        is_new, len(level.points) + np.cumsum(is_new) - 1, vertices[owners, shares.argmax(axis=1)]
    )
    return numbers, owners, shares, np.concatenate(pairs)


@functools.cache
def _lattice(steps: int) -> tuple[Array, Array]:
    """(n, 3) weights of evenly spaced points on a triangle, and (L, 2) those that are neighbours."""
    counts = np.array([(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)])
    return counts / steps, np.argwhere(np.triu(np.abs(counts[:, None] - counts).sum(axis=2) == 2))


def _welded(points: Array, tolerance: float) -> tuple[Array, Array]:
    """One point of each place, and (N,) the place of each."""
    from scipy.spatial import KDTree

    pairs = KDTree(points, balanced_tree=False).query_pairs(tolerance, output_type="ndarray")
    _, kept, places = np.unique(patches(len(points), pairs), return_index=True, return_inverse=True)
    return kept, places


def patches(count: int, links: Array) -> Array:
    """(count,) one number for all the points that `links` (L, 2) join."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    graph = coo_matrix((np.ones(len(links), bool), (links[:, 0], links[:, 1])), (count, count))
    labels: Array = connected_components(graph, directed=False)[1]
    return labels
