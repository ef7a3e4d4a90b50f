"""A form in a pose: the matrices and weights that the GPU gets, and the same sums on the CPU."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np

from tannery.geometry.skinning import accumulated
from tannery.geometry.transforms import compose, transform_points
from tannery.model import Array, Mesh
from tannery.stage.scene.costume import Costume, Level
from tannery.stage.scene.form import Form
from tannery.stage.scene.morphs import Target
from tannery.stage.scene.playback import Pose


class Posed:
    """In the actor's own space."""

    def __init__(self, costume: Costume, form: Form, pose: Pose) -> None:
        self.form = form
        self.joints: Array = np.zeros((0, 4, 4))  # (J + 1, 4, 4), ending in the skeleton as a whole
        names: tuple[str, ...] = ()
        if skeleton := form.skeleton:
            local, names = pose.joints, skeleton.joints
            if local is None:
                local = compose(skeleton.translations, skeleton.rotations, skeleton.scales)
            root = skeleton.transform if pose.root is None else pose.root
            self.joints = root @ np.concatenate([accumulated(skeleton.parents, local), np.eye(4)[None]])
        matrices, worlds = [self.joints @ form.unbind], list[Array]()
        self.first: dict[Level, int] = {}  # its joint 0 among `matrices`
        self.shapes: dict[Level, list[tuple[Target, float]]] = {}
        consumed = costume.figure.consumed if costume.figure else frozenset[str]()
        for number, node in enumerate(costume.nodes):
            piece, above = node.piece, np.eye(4)
            if node.parent is not None:
                above = worlds[node.parent]
            elif skeleton and (piece.joint or piece.is_skinned):
                above = self.joints[names.index(piece.joint) if piece.joint in names else -1]
            worlds.append(above @ pose.nodes.get(number, piece.transform))
            for level in node.levels:
                if level.mesh.skin and skeleton:
                    self.first[level] = 0
                else:
                    self.first[level] = len(self.joints) + len(matrices) - 1
                    matrices.append((worlds[-1] @ level.own)[None])
                if shapes := _shapes(level, pose.shapes.get(number, {}), consumed):
                    self.shapes[level] = shapes
        self.matrices: Array = np.concatenate(matrices).astype(np.float32)
        self._levels = [node.levels[0] for node in costume.nodes if node.levels]

    def points(self, level: Level, rows: Array | None = None) -> Array:
        """(n, 3) of rising rows of the level's surface, or of all."""
        surface, form = level.surface, self.form.levels[level]
        rows = np.arange(len(surface.table)) if rows is None else rows
        points = surface.positions[rows] + level.morphs.offsets(self.shapes.get(level, []), rows)
        points = transform_points(form.bind, points)
        if form.bends is not None:
            points = _each(surface.blended(form.bends, rows), points)
        offsets, tucks = level.morphs.offsets(form.effects, rows), level.tucks.reshape(-1, 4)
        _, here, there = np.intersect1d(rows, tucks[:, 0], assume_unique=True, return_indices=True)
        offsets[here] += tucks[there, 1:].view(np.float32)
        points = points + offsets @ form.bind[:3, :3].T
        return _each(surface.blended(self.matrices[self.first[level] :], rows), points)

    def is_mirrored(self, level: Level) -> bool:
        return bool(np.linalg.det(self.matrices[self.first[level]] @ self.form.levels[level].bind) < 0)

    @cached_property
    def centre(self) -> Array:
        """(4,) about its middle, and a 1."""
        own = self.joints[:-1, :3, 3] if len(self.joints) > 1 else self.box
        return np.append(own.mean(axis=0), 1)

    @cached_property
    def box(self) -> Array:
        """(2, 3) the least and the greatest corner, from a sample of the vertices."""
        points = np.nan_to_num(
            np.concatenate([self.points(one, one.surface.outline) for one in self._levels])
        )
        return np.array([points.min(axis=0), points.max(axis=0)], np.float64)


def _each(matrices: Array, points: Array) -> Array:
    moved: Array = np.einsum("nij,nj->ni", matrices[:, :, :3], points.astype(np.float32)) + matrices[:, :, 3]
    return moved


def _shapes(level: Level, keyed: dict[str, float], consumed: frozenset[str]) -> list[tuple[Target, float]]:
    weights = {
        name: weight
        for name, shape in level.mesh.shapes.items()
        if name not in consumed and (weight := keyed.get(name, shape.weight))
    }
    if not weights:
        return []
    targets = level.morphs.targets({name: partial(_deltas, level.mesh, name) for name in weights})
    return [(target, weight) for target, weight in zip(targets, weights.values(), strict=True) if target]


def _deltas(mesh: Mesh, name: str) -> Array:
    return mesh.shapes[name].deltas
