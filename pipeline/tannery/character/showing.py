"""Shows a DNA on its parts in the host: shapes, hidden faces and materials. None of it is an edit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from tannery.assets.scene import Scene, SceneAsset
from tannery.character.overrides import overridden, usable
from tannery.character.scene_preview import ShownPart
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.interface import HiddenFaces, VertexOffsets
from tannery.errors import as_tannery_error
from tannery.geometry.transfer import carried_faces
from tannery.model import Array, Material, Mesh, Piece
from tannery.project.notifications import notify
from tannery.shading.library import Shaders

T = TypeVar("T")


def show_plain(scene: Scene, node: Node) -> None:
    """Whole and neutral."""
    scene.host.hide_faces(node, None)
    scene.host.offset_vertices(node, None)


@dataclass(frozen=True)
class Showing:
    """A step that fails is a notification, and leaves the meshes without that preview."""

    scene: Scene
    asset: SceneAsset
    part: ShownPart
    meshes: Sequence[Node]

    def shapes(self) -> None:
        self._each("shaped", self.scene.host.offset_vertices, self._offsets, None)

    def hidden_faces(self) -> None:
        self._each("shown with its faces hidden", self.scene.host.hide_faces, self._hidden, None)

    def materials(self) -> None:
        wanted = self._materials() if self.part.overrides or self.part.layers else {}
        own: list[Material | None] = []
        self._each("coloured", self.scene.host.preview_materials, lambda node: wanted.get(node, own), own)

    def _each(
        self, doing: str, show: Callable[[Node, T], None], wanted: Callable[[Node], T], nothing: T
    ) -> None:
        for choose in (wanted, lambda _: nothing):
            try:
                with self.scene.host.transaction("Show DNA"):
                    for node in self.meshes:
                        show(node, choose(node))
            except Exception as error:
                notify("warning", as_tannery_error(error, self.part.path, doing))
            else:
                return

    def _level(self, node: Node) -> Piece | None:
        """As the file has it. A level that has not been exported yet follows LOD 0."""
        levels = {level.name: level for level in self.part.stored.levels()} if self.part.stored else {}
        records = (self.scene.records.get(owner) for owner in (node, self.scene.base_of(node)))
        return next((levels[record.piece] for record in records if record and record.piece in levels), None)

    def _offsets(self, node: Node) -> VertexOffsets | None:
        level, offsets = self._level(node), self.part.offsets
        meshes = (level.mesh, level.evaluated) if level else ()
        return next((VertexOffsets(mesh, offsets[mesh]) for mesh in meshes if mesh and mesh in offsets), None)

    def _hidden(self, node: Node) -> HiddenFaces | None:
        """An edited mesh follows the file's surface."""
        level, hidden = self._level(node), self.part.hidden
        if not level or not (level.mesh in hidden or level.evaluated in hidden):
            return None

        def carried(source: Mesh | None, shown: Mesh) -> Array:
            if source is None or source not in hidden or not len(shown.face_sizes):
                return np.zeros(len(shown.face_sizes), bool)
            return carried_faces(hidden[source], source, shown)

        shown = self.scene.host.read_piece(node, self.scene.parent_in(self.asset, node))
        if not shown.mesh:
            return None
        cage = carried(level.mesh, shown.mesh)
        final = carried(level.final_mesh, shown.evaluated) if shown.evaluated else cage
        return HiddenFaces(cage, final) if cage.any() or final.any() else None

    def _materials(self) -> dict[Node, list[Material | None]]:
        """From the scene's own, so that an artist's edits show under the overrides and layers."""
        shaders = Shaders(self.part.path)
        own = {
            node: [material and shaders.locate(material) for material in self.scene.host.read_materials(node)]
            for node in self.meshes
        }
        found = [material for slots in own.values() for material in slots if material]
        fitting, problems = usable(self.part.overrides, found)
        for problem in problems:
            notify("warning", problem)
        shown = {node: [old and overridden(old, fitting) for old in slots] for node, slots in own.items()}
        layered = self._layered([material for slots in shown.values() for material in slots if material])
        return {
            node: [
                new and layered.get(new.name, None if new is old else new)
                for old, new in zip(own[node], slots, strict=True)
            ]
            for node, slots in shown.items()
        }

    def _layered(self, materials: list[Material]) -> dict[str, Material]:
        stored, layers = self.part.stored, self.part.layers
        if not stored or not layers:
            return {}
        # Late, so that a character without layers loads neither Pillow nor the shader compiler.
        from tannery.character.baking import baked
        from tannery.character.compositing import layered

        names = {layer.material for layer in layers}
        under = {material.name: material for material in reversed(materials) if material.name in names}
        # The other materials keep their live shaders in the host, so those need no baking.
        asset = stored.with_materials(lambda old: under.get(old.name, replace(old, shader=None)))
        try:
            result = layered(baked(asset, self.part.path), layers)
        except Exception as error:
            notify("warning", as_tannery_error(error, self.part.path, "shown with its texture layers"))
            return {}
        return {material.name: material for material in result.materials() if material.name in under}
