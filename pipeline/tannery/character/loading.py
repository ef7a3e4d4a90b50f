"""Opens a solved DNA's parts in the host, swapping only what differs from the last one."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tannery.assets import capture
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene, SceneAsset
from tannery.character.hiding import hide_in_scene, show_whole
from tannery.character.overrides import overridden, usable
from tannery.character.subparts import lost_faces
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.shading.library import Shaders
from tannery.wolfskin import Override, Solution, SolvedMesh


def load_solution(scene: Scene, solution: Solution) -> list[Path]:
    """The DNA's parts that are in the scene afterwards."""
    wanted: dict[Path, list[Override]] = {}
    for mesh in solution.meshes.values():
        wanted.setdefault(mesh.path, []).extend(mesh.overrides)
    with scene.host.transaction("Load DNA"):
        Importer(scene, from_dna=True).import_files(wanted)
        # Parts before skeletons, which are only free once their parts are gone.
        for asset in sorted(scene.recorded_assets(), key=lambda asset: not asset.pieces):
            if asset.path not in wanted:
                _remove_if_unneeded(scene, asset)
        paired: set[Node] = set()
        for asset in scene.recorded_assets():
            _preview(scene, asset, wanted.get(asset.path, []) if asset.path else [])
            if _pair(scene, asset, [mesh for mesh in solution.meshes.values() if mesh.path == asset.path]):
                paired.update(asset.pieces)
        # Also what was duplicated or separated from a part, which would otherwise never show again.
        show_whole(scene, [node for node in scene.nodes if node not in paired])
    return [path for path in wanted if scene.asset_at(path)]


def _remove_if_unneeded(scene: Scene, asset: SceneAsset) -> None:
    records = [scene.records[node] for node in asset.nodes if node in scene.records]
    if not all(record.from_dna for record in records):
        return
    has_own_rig = asset.pieces and asset.path and scene.skeleton_at(asset.path) is not None
    if not asset.pieces:
        in_use = any(asset.skeleton in (info.skeleton, info.parent) for info in scene.nodes.values())
        if in_use or (scene.host.read_clips(asset.skeleton, None) and not records[0].plain):
            return
    if reason := _reason_to_stay(scene, asset):
        notify(
            "warning", f"{asset.path} is no longer part of the character, but stays in the scene: {reason}."
        )
        return
    scene.host.delete(asset.nodes)
    scene.refresh()
    if has_own_rig and asset.path and (rig := scene.asset_at(asset.path)):
        _remove_if_unneeded(scene, rig)


def _reason_to_stay(scene: Scene, asset: SceneAsset) -> str | None:
    if capture.is_modified(scene, asset):
        return "it has edits that are not in its file"
    if only_here := [what for node in asset.nodes for what in scene.host.limitations(node)]:
        return f"its file does not keep {only_here[0]}"
    users = [user for node in asset.nodes for user in scene.host.dependants(node) if user not in asset.nodes]
    return f"'{scene.nodes[users[0]].name}' uses it" if users else None


def _pair(scene: Scene, asset: SceneAsset, uses: list[SolvedMesh]) -> bool:
    """Whether it loses faces. A mesh that fills two slots is here once, and shows what either shows."""
    if not uses or not all(use.hidden for use in uses):
        return False
    try:
        stored = scene.files.read_bound(uses[0].path).asset
    except TanneryError:
        # The import has told of it.
        return False
    each = [lost_faces(stored, use) for use in uses]
    hide_in_scene(
        scene, asset, stored, {mesh: np.all([own[mesh] for own in each], axis=0) for mesh in each[0]}
    )
    return True


def _preview(scene: Scene, asset: SceneAsset, overrides: list[Override]) -> None:
    meshes = [node for node in asset.pieces if scene.nodes[node].kind == "mesh"]
    shaders = Shaders(asset.path)
    own = {
        node: [material and shaders.locate(material) for material in scene.host.read_materials(node)]
        if overrides
        else []
        for node in meshes
    }
    fitting, problems = usable(
        overrides, [material for slots in own.values() for material in slots if material]
    )
    for problem in problems:
        notify("warning", problem)
    for node, slots in own.items():
        changed = [material and overridden(material, fitting) for material in slots]
        scene.host.preview_materials(
            node, [None if new is old else new for old, new in zip(slots, changed, strict=True)]
        )
