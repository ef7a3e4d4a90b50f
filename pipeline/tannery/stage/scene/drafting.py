"""A first look at an edited mesh: its new positions, with the shading, fitting and hiding of the old one."""

from __future__ import annotations

import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.model import Mesh
from tannery.stage.scene.costume import Level
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.preparing import Member
from tannery.stage.scene.surface import Surface


class Drafts:
    """Of one changed file, which is read once for all who wear it. It does not wait for the Workshop."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._meshes = {level.name: level.final_mesh for level in gamex.read(path).asset.levels()}
        self._surfaces: dict[Surface, Surface] = {}
        self._morphs: dict[Morphs, Morphs] = {}

    def on(self, member: Member) -> Member:
        """`member` itself if nothing has moved. A mesh with other faces than before has no draft."""
        costume, new = member.costume, dict[Level, Level]()
        for node in costume.nodes:
            if costume.parts[node.part].solved.path == self._path:
                for level, piece in zip(node.levels, node.piece.levels(), strict=False):
                    if (morphs := self._moved(level.morphs, piece.name)) is not level.morphs:
                        new[level] = replace(level, morphs=morphs)
        if not new:
            return member
        nodes = [
            replace(node, levels=tuple(new.get(one, one) for one in node.levels)) for node in costume.nodes
        ]
        form = copy.copy(member.form)
        form.levels = {new.get(level, level): own for level, own in form.levels.items()}
        return replace(member, costume=replace(costume, nodes=nodes), form=form)

    def _moved(self, morphs: Morphs, name: str) -> Morphs:
        if morphs not in self._morphs:
            old = morphs.surface
            if old not in self._surfaces:
                self._surfaces[old] = _with_positions(old, self._meshes.get(name))
            self._morphs[morphs] = morphs if self._surfaces[old] is old else morphs.on(self._surfaces[old])
        return self._morphs[morphs]


def _with_positions(old: Surface, mesh: Mesh | None) -> Surface:
    if not mesh or mesh.vertex_count != old.mesh.vertex_count:
        return old
    positions = mesh.positions[old.vertices]
    is_alike = np.array_equal(mesh.corner_vertices, old.mesh.corner_vertices)
    if not is_alike or np.array_equal(positions, old.positions) or not np.isfinite(positions).all():
        return old
    new = copy.copy(old)
    new.table = old.table.copy()
    new.positions[:] = positions
    return new
