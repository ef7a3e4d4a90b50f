"""All of a scene's assets, for a list of them."""

from __future__ import annotations

from collections.abc import Collection

from tannery.assets import capture
from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import Node


def all_assets(scene: Scene, selection: Collection[Node]) -> list[SceneAsset]:
    """With or without a file. As for an export, a selected group makes one asset of what is new in it."""
    nodes = [
        node
        for node, info in scene.nodes.items()
        if node not in scene.orphans and (info.kind != "group" or node in selection or scene.path_of(node))
    ]
    return scene.assets_of(nodes)


def has_edits(scene: Scene, asset: SceneAsset) -> bool:
    """As for an export, a skeleton stands for its clips too."""
    if capture.is_modified(scene, asset):
        return True
    return not asset.pieces and bool(capture.modified_clips(scene, asset.skeleton))
