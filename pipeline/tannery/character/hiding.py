"""Hides faces in the host, for display only."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.interface import HiddenFaces
from tannery.geometry.transfer import carried_faces
from tannery.model import Array, Asset, Mesh


def show_whole(scene: Scene, nodes: Iterable[Node]) -> None:
    for node in (node for node in nodes if scene.nodes[node].kind == "mesh"):
        scene.host.hide_faces(node, None)


def hide_in_scene(scene: Scene, asset: SceneAsset, stored: Asset, hidden: Mapping[Mesh, Array]) -> None:
    """`hidden` is for the meshes of `stored`, the asset's file. An edited mesh follows the file's surface."""
    levels = {level.name: level for level in stored.levels()}

    def carried(source: Mesh | None, shown: Mesh) -> Array:
        if source is None or source not in hidden or not hidden[source].any() or not len(shown.face_sizes):
            return np.zeros(len(shown.face_sizes), bool)
        return carried_faces(hidden[source], source, shown)

    for node in (node for node in asset.pieces if scene.nodes[node].kind == "mesh"):
        # A level that has not been exported yet follows LOD 0.
        records = (scene.records.get(owner) for owner in (node, scene.base_of(node)))
        level = next((levels[record.piece] for record in records if record and record.piece in levels), None)
        faces = None
        if level and (shown := scene.host.read_piece(node, scene.parent_in(asset, node))).mesh:
            cage = carried(level.mesh, shown.mesh)
            faces = HiddenFaces(cage, carried(level.final_mesh, shown.evaluated) if shown.evaluated else cage)
        scene.host.hide_faces(node, faces if faces and (faces.cage.any() or faces.final.any()) else None)
