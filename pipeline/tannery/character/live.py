"""New positions and normals for every step of a dragged slider.

Shapes and maps are linear, so each is worked out once, as a morph target is, for all meshes in one array.
A bone pose's positions are skinned again when it changes, and its normals are blended between a few stops.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tannery.character.deformation.applying import moved_mesh
from tannery.character.figure import Figure
from tannery.character.following import Follower
from tannery.character.live_poses import PosedRows
from tannery.gamex.render_vertices import split_vertices
from tannery.geometry.normals import corner_normals
from tannery.geometry.topology import corner_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Mesh, Piece, Skeleton
from tannery.wolfskin.sliders import BonePose, Effect

_DEGREES_BETWEEN_STOPS = 15


@dataclass(frozen=True, eq=False)
class LivePart:
    slot: str
    follower: Follower
    hidden: Mapping[Mesh, Array]
    tucks: Mapping[Mesh, Array]


class LiveMesh:
    """The faces of a piece that show, over R vertices as a GPU takes them. No slider changes these."""

    def __init__(self, part: LivePart, piece: Piece, mesh: Mesh, start: int) -> None:
        self.slot, self.piece, self.mesh = part.slot, piece, mesh
        normals = corner_normals(mesh)
        split = split_vertices(mesh, [normals, *mesh.uv_sets.values()])
        triangles, faces = split.of_corner[triangulate(mesh)], corner_faces(mesh.face_sizes - 2)
        shows = ~part.hidden[mesh][faces] if mesh in part.hidden else np.ones(len(faces), bool)
        shown, numbers = np.unique(triangles[shows], return_inverse=True)
        self.vertices: Array = split.vertices[shown]  # (R,) of `mesh`, for skin weights
        self.corners: Array = split.corners[shown]  # (R,) of `mesh`, for UVs
        self.triangles: Array = numbers.reshape(-1, 3)  # (T, 3)
        self.faces: Array = faces[shows]  # (T,) of `mesh`, for materials
        self.rows = slice(start, start + len(shown))  # its place in a Frame
        positions = mesh.positions + part.tucks.get(mesh, np.float32(0))
        self.rest: Array = np.c_[positions[self.vertices], normals[self.corners]].T

    def change(self, offsets: Array) -> Array:
        """(6, R) what offsets (V, 3) add to `rest`. At weight 1 the normals are a build's."""
        normals = corner_normals(moved_mesh(self.mesh, offsets))[self.corners]
        change: Array = np.r_[offsets[self.vertices].T, normals.T - self.rest[3:]]
        return change


@dataclass(frozen=True, eq=False)
class Frame:
    """All meshes, each in its own space at its `rows`."""

    positions: Array  # (N, 3) float32
    normals: Array  # (N, 3) of unit length
    _figure: Figure
    _weights: dict[Effect, float]

    @cached_property
    def skeleton(self) -> Skeleton | None:
        """Shaped. Skinned meshes fit it at rest, and attachments hang from it."""
        return self._figure.shaped_skeleton(self._figure.setting(self._weights))


class Live:
    def __init__(self, figure: Figure, parts: Sequence[LivePart], level: int) -> None:
        self._figure = figure
        self._by_follower: list[tuple[Follower, list[LiveMesh]]] = []
        self.meshes: list[LiveMesh] = []
        count = 0
        for part in parts:
            own: list[LiveMesh] = []
            for piece in part.follower.asset.pieces:
                shown = piece.levels()[min(level, len(piece.lods))]
                if (mesh := shown.final_mesh) and len(mesh.face_sizes):
                    own.append(LiveMesh(part, shown, mesh, count))
                    count = own[-1].rows.stop
            self._by_follower.append((part.follower, own))
            self.meshes += own
        # Coordinates are rows, which numpy goes through several times as fast.
        self._rest = np.zeros((6, count), np.float32)
        for live in self.meshes:
            self._rest[:, live.rows] = live.rest
        self._changes: dict[tuple[Effect, float], Array] = {}
        self._posed: tuple[dict[BonePose, float], Array] | None = None
        self._posed_joints: set[int] = set()
        self._posed_rows: list[tuple[slice, PosedRows]] = []
        self._last: dict[Effect, float] = {}
        self._held: dict[Effect, float] = {}
        self._base: Array = self._rest

    def preload(self) -> None:
        """Fits every part to every effect now, so that no slider's first step has to."""
        for slider in self._figure.sliders.values():
            for modifier in slider.modifiers:
                self._change(modifier.effect)

    def at(self, values: Mapping[str, float]) -> Frame:
        """A slider that `values` leaves out has the DNA's value."""
        weights = self._figure.weights(values)
        if weights != self._last:
            # What did not change in this step is probably not being dragged, and is summed only once.
            held = {effect: weight for effect, weight in weights.items() if self._last.get(effect) == weight}
            if held != self._held:
                self._base, self._held = self._summed(self._rest, held), held
            self._last = weights
        dragged = {effect: weight for effect, weight in weights.items() if effect not in self._held}
        total = self._summed(self._base, dragged)
        if poses := {effect: weight for effect, weight in weights.items() if isinstance(effect, BonePose)}:
            total[:3] += self._pose(poses)
        normals = total[3:]
        lengths = np.einsum("in,in->n", normals, normals)
        lengths += np.float32(1e-30)
        normals /= np.sqrt(lengths, out=lengths)
        return Frame(total[:3].T, normals.T, self._figure, weights)

    def _summed(self, start: Array, weights: Mapping[Effect, float]) -> Array:
        """A new array, without the bone poses' positions."""
        total = start
        for effect, weight in weights.items():
            if isinstance(effect, BonePose):
                total = start.copy() if total is start else total
                for stop, share in _stops(effect, weight):
                    total[3:] += self._change(effect, stop) * np.float32(share)
            else:
                term = self._change(effect) * np.float32(weight)
                total = np.add(term, total, out=term)
        return start.copy() if total is start else total

    def _change(self, effect: Effect, weight: float = 1.0) -> Array:
        """Of a bone pose, only the normals'."""
        if (key := (effect, weight)) not in self._changes:
            change = self._worked_out({effect: weight})
            self._changes[key] = change[3:].copy() if isinstance(effect, BonePose) else change
        return self._changes[key]

    def _pose(self, poses: dict[BonePose, float]) -> Array:
        if not self._posed or self._posed[0] != poses:
            setting = self._figure.setting(dict[Effect, float](poses.items()))
            assert setting.matrices is not None
            offsets = self._posed[1] if self._posed else np.zeros_like(self._rest[:3])
            changes = (setting.matrices - np.eye(4))[:, :3].transpose(1, 0, 2).copy()
            for rows, posed in self._rows_for(set(map(self._figure.poser.joint, poses))):
                posed.write(offsets[:, rows], changes, setting.joint_offsets)
            self._posed = poses, offsets
        return self._posed[1]

    def _rows_for(self, joints: set[int]) -> list[tuple[slice, PosedRows]]:
        if joints != self._posed_joints:
            skeleton, leaders = self._figure.skeleton, self._figure.poser.leaders(joints)
            assert skeleton
            self._posed_joints = joints
            self._posed_rows = [
                (live.rows, PosedRows(placed, live.vertices, skeleton, leaders))
                for follower, meshes in self._by_follower
                for live in meshes
                for placed in follower.placed
                if placed.mesh is live.mesh and placed.joints
            ]
        return self._posed_rows

    def _worked_out(self, weights: Mapping[Effect, float]) -> Array:
        setting, change = self._figure.setting(weights), np.zeros_like(self._rest)
        for follower, meshes in self._by_follower:
            offsets = self._figure.offsets(follower, setting)
            for live in meshes:
                if offsets[live.mesh].any():
                    change[:, live.rows] = live.change(offsets[live.mesh])
        return change


def _stops(pose: BonePose, weight: float) -> list[tuple[float, float]]:
    """The weights on either side, each with its share. Not 0, where nothing changes."""
    count = math.ceil(math.hypot(*pose.turn) / _DEGREES_BETWEEN_STOPS) or 1
    below, share = divmod(weight * count, 1)
    return [(stop / count, own) for stop, own in ((below, 1 - share), (below + 1, share)) if stop and own]
