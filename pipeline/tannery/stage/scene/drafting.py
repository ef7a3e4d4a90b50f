"""A first look at an edited mesh: its new geometry, with the paint, fitting and hiding of the old one."""

from __future__ import annotations

import copy
import functools
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from tannery import gamex
from tannery.model import Array, Mesh
from tannery.stage.scene.costume import Level
from tannery.stage.scene.form import LevelForm
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.preparing import Member
from tannery.stage.scene.surface import Surface

# A neighbour that is up to twice as far as the nearest will do.
_ROUGHLY = 1.0


class Drafts:
    """Of one changed file, which is read once for all who wear it. It does not wait for the Workshop."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._meshes = {level.name: level.final_mesh for level in gamex.read(path).asset.levels()}
        self._edits: dict[Surface, _Edit | None] = {}

    def on(self, member: Member) -> Member:
        """`member` itself if nothing has moved. The second time is quick."""
        costume, new = member.costume, dict[Level, tuple[Level, LevelForm]]()
        joints = costume.skeleton.joints if costume.skeleton else ()
        for node in (node for node in costume.nodes if costume.parts[node.part].solved.path == self._path):
            for level, piece in zip(node.levels, node.piece.levels(), strict=False):
                if level.surface not in self._edits:
                    self._edits[level.surface] = _edit(level.surface, self._meshes.get(piece.name), joints)
                if edit := self._edits[level.surface]:
                    new[level] = edit.of(level, member.form.levels[level])
        if not new:
            return member
        nodes = [
            replace(node, levels=tuple(new[one][0] if one in new else one for one in node.levels))
            for node in costume.nodes
        ]
        form = copy.copy(member.form)
        form.levels = dict(new.get(level, (level, own)) for level, own in form.levels.items())
        return replace(member, costume=replace(costume, nodes=nodes), form=form)


class _Edit:
    """`nearest` has an old row for each new one, unless the rows are the same."""

    def __init__(self, old: Surface, new: Surface, nearest: Array | None = None) -> None:
        self._old, self._new, self._nearest = old, new, nearest
        self._morphs = functools.cache(lambda morphs: Morphs.on(morphs, new, nearest))
        self._words: dict[tuple[int, int], tuple[Level, Array, Array]] = {}

    def of(self, level: Level, form: LevelForm) -> tuple[Level, LevelForm]:
        morphs, targets = self._morphs(level.morphs)
        effects = [(moved, weight) for target, weight in form.effects if (moved := targets.get(target))]
        hidden, tucks = level.hidden, level.tucks
        if self._nearest is not None:
            # Characters in the same clothes share these arrays. The level keeps their ids in use.
            if (key := (id(hidden), id(tucks))) not in self._words:
                self._words[key] = level, self._hidden(level), self._tucks(tucks)
            _, hidden, tucks = self._words[key]
        spare = next(iter(level.paints.values()))
        paints = {slot: level.paints.get(slot, spare) for slot in self._new.runs}
        drafted = replace(level, morphs=morphs, paints=paints, hidden=hidden, tucks=tucks)
        return drafted, replace(form, effects=effects)

    def _hidden(self, level: Level) -> Array:
        if not len(level.hidden):
            return level.hidden
        shows = np.zeros(len(self._old.vertices), bool)
        shows[self._old.triangles[level.shown()]] = True
        flags = ~shows[self._nearest][self._new.triangles].all(axis=1)
        return np.packbits(np.pad(flags, (0, -len(flags) % 32)), bitorder="little").view(np.uint32)

    def _tucks(self, words: Array) -> Array:
        table, places = words.reshape(-1, 4), np.full(len(self._old.vertices), -1)
        places[table[:, 0]] = np.arange(len(table))
        rows = np.flatnonzero((places := places[self._nearest]) >= 0)
        tucks: Array = np.c_[rows.astype(np.uint32), table[places[rows], 1:]].reshape(-1)
        return tucks


def _edit(old: Surface, mesh: Mesh | None, joints: tuple[str, ...]) -> _Edit | None:
    if not mesh or not len(mesh.face_sizes) or not np.isfinite(mesh.positions).all():
        return None
    is_alike = np.array_equal(mesh.corner_vertices, old.mesh.corner_vertices)
    if is_alike and mesh.vertex_count == old.mesh.vertex_count and not old.is_stand_in:
        if np.array_equal(positions := mesh.positions[old.vertices], old.positions):
            return None
        new = copy.copy(old)
        new.table = old.table.copy()
        new.positions[:] = positions
        return _Edit(old, new)
    new = Surface(mesh, joints)
    if new.uv_sets != old.uv_sets or bool(mesh.skin) != bool(old.mesh.skin):
        return None
    tree = cKDTree(old.positions, balanced_tree=False, compact_nodes=False)
    nearest = tree.query(new.positions, eps=_ROUGHLY)[1]
    # Fits, hotspots and hits all go by the mesh that the Workshop knows.
    faces = np.zeros(len(old.vertices), np.int32)
    faces[old.triangles] = old.faces[:, None]
    new.mesh, new.vertices, new.faces = old.mesh, old.vertices[nearest], faces[nearest[new.triangles[:, 0]]]
    new.is_stand_in = True
    return _Edit(old, new, nearest)
