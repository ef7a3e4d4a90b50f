"""Generates, sets and shows the levels of detail of meshes in the host."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from tannery.assets import capture, lod_nodes
from tannery.assets.capture import Captured, ShownPiece
from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.lods.levels import Refresh, has_faces
from tannery.lods.status import LodStatus, statuses
from tannery.model import Asset, Piece
from tannery.model.asset import UniqueNames
from tannery.project.notifications import notify

# Told of the nodes of new and rebuilt levels, inside the transaction that wrote them.
on_levels_written: list[Callable[[Scene, list[Node]], object]] = []


def chosen_meshes(scene: Scene, asset: SceneAsset, selection: Collection[Node]) -> list[Node]:
    """The asset's selected meshes; or all of them, if one of its groups is selected."""
    picked = {scene.base_of(node) for node in selection}
    meshes = [node for node in asset.pieces if scene.nodes[node].kind == "mesh" and node not in scene.levels]
    has_group = any(scene.nodes[node].kind == "group" for node in picked.intersection(asset.pieces))
    return [node for node in meshes if has_group or node in picked]


def lod_statuses(scene: Scene, asset: SceneAsset, meshes: Collection[Node]) -> list[LodStatus]:
    captured = capture.capture_pieces(
        scene, asset, capture.read_pieces(scene, asset), capture.skeleton_for(scene, asset)
    )
    names = {captured.names[node] for node in meshes}
    return [status for piece in captured.asset.pieces if piece.name in names for status in statuses(piece)]


def change_lods(
    scene: Scene, asset: SceneAsset, meshes: Collection[Node], change: Callable[[Piece, UniqueNames], Piece]
) -> list[LodStatus]:
    """Changes the plan of each of these meshes, and then builds what is stale."""
    pending = LodChange(scene, asset, meshes, change)
    pending.build()
    rows = pending.show(scene)
    for warning in pending.refresh.warnings:
        notify("warning", warning)
    return rows


class LodChange:
    """`change_lods` in three steps, of which `build` leaves the host alone and can run in another thread."""

    def __init__(
        self,
        scene: Scene,
        asset: SceneAsset,
        meshes: Collection[Node],
        change: Callable[[Piece, UniqueNames], Piece],
    ) -> None:
        self._asset, self._shown = asset, capture.read_pieces(scene, asset)
        self._captured = captured = capture.capture_pieces(
            scene, asset, self._shown, capture.skeleton_for(scene, asset)
        )
        self._wanted = {captured.names[node] for node in meshes}
        names = UniqueNames([*captured.names.values(), *(info.name for info in scene.nodes.values())])
        pieces = (
            change(piece, names) if piece.name in self._wanted and has_faces(piece) else piece
            for piece in captured.asset.pieces
        )
        self._result = replace(captured.asset, pieces=tuple(pieces))
        self.refresh = Refresh(scene.settings_for(asset))

    def build(self) -> None:
        self._result = self.refresh.asset(self._result)

    def check_unchanged(self, scene: Scene) -> None:
        """Before `show`, if the artist could work during `build`. It would write over an edited level."""
        asset = self._asset
        if not any(now.pieces == asset.pieces for now in scene.assets_of(asset.pieces)) or any(
            now.prints != self._shown[node].prints for node, now in capture.read_pieces(scene, asset).items()
        ):
            cause = f"'{asset.name}' changed while its levels were being made, so they are not used"
            raise TanneryError(cause, fix="Generate them again.")

    def show(self, scene: Scene) -> list[LodStatus]:
        result, rebuilt = self._result, self.refresh.rebuilt
        show_levels(scene, self._asset, self._captured, self._shown, result, rebuilt, exported=False)
        return [status for piece in result.pieces if piece.name in self._wanted for status in statuses(piece)]


def show_levels(
    scene: Scene,
    asset: SceneAsset,
    captured: Captured,
    shown: dict[Node, ShownPiece],
    result: Asset,
    rebuilt: Collection[str],
    exported: bool,
) -> dict[Node, ShownPiece]:
    """Brings the host's levels from `captured` to `result`, and returns what it shows then."""
    host, shown = scene.host, dict(shown)
    nodes = {name: node for node, name in captured.names.items()}
    flat = {piece.name: piece for piece in lod_nodes.flattened(result).pieces}
    if gone := [name for name in nodes if name not in flat]:
        # One of them may be the level that shows.
        show_level(scene, dict.fromkeys(scene.base_of(nodes[name]) for name in gone), 0)
        host.delete([nodes.pop(name) for name in gone])
    written = []
    for piece, name in ((p, lod.piece.name) for p in result.pieces for lod in p.lods if lod.info.generated):
        node, slots = nodes.get(name), shown[nodes[piece.name]].piece.slot_names
        if node is None or name in rebuilt or shown[node].piece.slot_names != slots:
            parent = nodes.get(flat[name].parent or "")
            nodes[name] = host.write_piece(node, flat[name], parent, asset.skeleton)
            written.append((name, parent))
            if node is None:
                host.set_visible(nodes[name], False)
    scene.refresh()
    for name, parent in written:
        shown[nodes[name]] = capture.read_node(scene, nodes[name], parent, capture.joints_of(flat[name]))
    lod_nodes.note_levels(scene, result, nodes, {node: seen.piece for node, seen in shown.items()}, exported)
    for listener in on_levels_written if written else ():
        listener(scene, [nodes[name] for name, _ in written])
    return shown


def show_level(scene: Scene, bases: Iterable[Node], level: int) -> list[Node]:
    """Shows that level of each mesh, or its last, and hides its others. Returns the nodes that show."""
    visible = []
    for base in bases:
        nodes = [base, *scene.levels_of(base)]
        visible.append(nodes[min(level, len(nodes) - 1)])
        for node in nodes if len(nodes) > 1 or base in scene.lod_notes else ():
            scene.host.set_visible(node, node == visible[-1])
    return visible
