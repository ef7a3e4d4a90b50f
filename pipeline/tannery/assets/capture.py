"""Reads an asset from the host, tells whether it was edited, and merges it with its file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tannery.assets import channels, lod_nodes
from tannery.assets.binding import bound, merged_skeleton
from tannery.assets.clip_shares import clips_of, for_piece, joined_clips
from tannery.assets.records import Record
from tannery.assets.relocation import follow_textures
from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.model import Asset, Clip, Json, Lod, Mesh, Piece, Skeleton, Weights
from tannery.model.asset import unique_name
from tannery.model.fingerprint import fingerprint


@dataclass(frozen=True)
class ShownPiece:
    """A node as the host has it now."""

    piece: Piece
    clips: list[Clip]
    prints: Json

    @property
    def joints(self) -> list[str]:
        return joints_of(self.piece)


@dataclass(frozen=True)
class Captured:
    asset: Asset
    names: dict[Node, str]  # of each node's piece or level
    lost: list[str]  # what its file had that is not in it


def joints_of(piece: Piece) -> list[str]:
    return list(piece.mesh.skin.names) if piece.mesh and piece.mesh.skin else []


def read_node(scene: Scene, node: Node, parent: Node | None, joints: Sequence[str]) -> ShownPiece:
    """Groups among `joints` count as skin weights even if the scene's skeleton lacks them."""
    piece = scene.host.read_piece(node, parent).with_meshes(lambda mesh: _with_joints(mesh, joints))
    record = scene.records.get(node)
    if record and "piece" in record.prints and scene.project and (former := scene.former_root(node)):
        follow_textures(record.prints["piece"], piece, former, scene.project.root)
    clips = scene.host.read_clips(node, parent)
    prints = {
        "piece": channels.fingerprints(piece),
        "parent": parent and scene.nodes[parent].name,
        "clips": {clip.name: fingerprint(clip) for clip in clips},
        "limitations": scene.host.limitations(node),
    }
    return ShownPiece(piece, clips, prints)


def read_pieces(scene: Scene, asset: SceneAsset) -> dict[Node, ShownPiece]:
    joints = {node: record.joints for node, record in scene.records.items()}
    return {
        node: read_node(scene, node, scene.parent_in(asset, node), joints.get(node, ()))
        for node in asset.pieces
    }


def _with_joints(mesh: Mesh, joints: Sequence[str]) -> Mesh:
    if (
        not mesh.skin
        or not mesh.groups
        or not (orphans := [name for name in mesh.groups.names if name in joints])
    ):
        return mesh
    names = [*mesh.skin.names, *orphans]
    tables = mesh.skin.relabelled(names), mesh.groups.relabelled(names)
    columns = (
        np.concatenate([getattr(table, column) for table in tables])
        for column in ("vertices", "groups", "values")
    )
    others = [name for name in mesh.groups.names if name not in orphans]
    return replace(
        mesh, skin=Weights.of(names, *columns), groups=mesh.groups.relabelled(others) if others else None
    )


def matches(record: Record | None, prints: Json) -> bool:
    return record is not None and not record.restored_from and record.prints == prints


def pieces_match(scene: Scene, shown: dict[Node, ShownPiece]) -> bool:
    return all(
        matches(scene.records.get(node), piece.prints)
        and scene.records[node].piece_count == len(shown)
        and not (node in scene.lod_notes and scene.lod_notes[node].unexported)
        for node, piece in shown.items()
    )


def skeleton_prints(scene: Scene, node: Node) -> Json:
    prints: Json = channels.fingerprints(scene.host.read_skeleton(node))
    return prints


def clip_prints(clip: Clip) -> Json:
    return {"clip": fingerprint(clip)}


def modified_clips(scene: Scene, skeleton: Node) -> list[str]:
    """The skeleton's new and edited clips."""
    known = scene.records[skeleton].clips if skeleton in scene.records else {}
    return [
        clip.name
        for clip in scene.host.read_clips(skeleton, None)
        if not matches(known.get(clip.name), clip_prints(clip))
    ]


def is_modified(scene: Scene, asset: SceneAsset) -> bool:
    if asset.pieces:
        return not pieces_match(scene, read_pieces(scene, asset))
    return not matches(scene.records.get(asset.skeleton), skeleton_prints(scene, asset.skeleton))


def capture_pieces(
    scene: Scene, asset: SceneAsset, shown: dict[Node, ShownPiece], skeleton: Skeleton | None
) -> Captured:
    """The asset to write, bound to `skeleton`."""
    stored: dict[Path, Asset | None] = {}
    stored_levels: dict[tuple[Path, str | None], Lod] = {}
    pieces: dict[Node, Piece] = {}
    clips: list[Clip] = []
    lost: list[str] = []
    names: set[str] = set()
    for node, current in shown.items():
        piece, own_clips, record = current.piece, current.clips, scene.records.get(node)
        if record and record.path not in stored:
            original = scene.files.original(record)
            original = bound(original, skeleton) if original and skeleton else original
            stored[record.path] = original and lod_nodes.flattened(original)
            for lod in (lod for base in (original.pieces if original else ()) for lod in base.lods):
                stored_levels[record.path, lod.piece.name] = lod
        if record and (original := stored[record.path]) and (old := original.piece(record.piece)):
            piece, hidden = channels.merged_piece(old, piece, record.prints["piece"], current.prints["piece"])
            own_clips = _merged_clips(
                clips_of(original, old.name), own_clips, record.prints["clips"], current.prints["clips"]
            )
            lost += [f"{what} in '{piece.name}'" for what in hidden]
            lost += [f"the skeleton of '{piece.name}'"] if old.is_skinned and not piece.is_skinned else []
            if record.lacks_modifiers and piece.evaluated and piece.evaluated is not old.evaluated:
                lost.append(f"the result of the modifiers that '{piece.name}' lacks in this scene")
            # A plain file's piece is about to become an asset of its own, away from its parents.
            piece = (
                replace(piece, transform=current.piece.transform, joint=current.piece.joint)
                if record.plain
                else piece
            )
        elif record and not original and (newer := _piece_on_disk(scene, record)):
            piece = channels.with_hidden_channels(
                newer, piece, record.prints["piece"], scene.host.hidden_channels
            )
        lost += [
            f"the shape '{name}' for engines (it has no effect through the modifiers, "
            "or changes their vertex count)"
            for name in _flattened_shapes(piece)
        ]
        parent = scene.parent_in(asset, node)
        pieces[node] = replace(
            piece, name=unique_name(piece.name, names), parent=None if parent is None else pieces[parent].name
        )
        names.add(pieces[node].name)
        if node not in scene.levels:
            clips += [for_piece(clip, pieces[node].name) for clip in own_clips]
        elif own_clips:
            lost.append(f"the keys of '{piece.name}', since a LOD moves as LOD 0 does")
    if asset.path and (original := stored.get(asset.path)):
        present = {scene.records[node].piece for node in shown if node in scene.records}
        lost += [
            f"the piece '{old.name}', which is not in the scene"
            for old in original.pieces
            if old.name not in present and (asset.path, old.name) not in stored_levels
        ]
    result = Asset(asset.name, tuple(pieces.values()), clips=joined_clips(clips))
    piece_names = {node: piece.name for node, piece in pieces.items()}
    if levels := [node for node in shown if node in scene.levels]:
        keys = {node: (record.path, record.piece) for node in levels if (record := scene.records.get(node))}
        result = lod_nodes.nested(
            scene,
            replace(result, skeleton=skeleton),
            piece_names,
            [node for node in levels if _is_edited_level(scene, node, shown)],
            {node: stored_levels[key] for node, key in keys.items() if key in stored_levels},
        )
    return Captured(bound(result, skeleton) if skeleton else result, piece_names, lost)


def _piece_on_disk(scene: Scene, record: Record) -> Piece | None:
    try:
        return lod_nodes.flattened(scene.files.read(record.path).asset).piece(record.piece)
    except TanneryError:
        return None


def _is_edited_level(scene: Scene, node: Node, shown: dict[Node, ShownPiece]) -> bool:
    note, record = scene.lod_notes.get(node), scene.records.get(node)
    if not note or (record and record.prints["piece"] == shown[node].prints["piece"]):
        return False
    return lod_nodes.is_edited(note, shown[node].piece, shown[scene.base_of(node)].piece)


def _flattened_shapes(piece: Piece) -> list[str]:
    if not piece.mesh or not piece.evaluated:
        return []
    moving = (name for name, shape in piece.mesh.shapes.items() if shape.deltas.any())
    final = piece.evaluated.shapes
    return [name for name in moving if name in final and not final[name].deltas.any()]


def lacks_modifiers(stored: Piece, shown: Piece) -> bool:
    """Whether the host makes something else of the cage than the file has. Vertex order may differ."""
    if not stored.evaluated or not shown.final_mesh:
        return False
    wanted, found = stored.evaluated.positions, shown.final_mesh.positions
    if np.array_equal(wanted, found):
        return False
    wanted, found = np.sort(wanted, axis=0), np.sort(found, axis=0)
    return wanted.shape != found.shape or not np.allclose(wanted, found, 1e-3, 1e-4, equal_nan=True)


def skeleton_for(scene: Scene, asset: SceneAsset) -> Skeleton | None:
    """The one that exporting the asset would bind it to."""
    path = scene.path_of(asset.skeleton)
    if asset.pieces and path and path.exists():
        return scene.files.skeleton(path)[0]
    return None if asset.skeleton is None else capture_skeleton(scene, asset.skeleton)[0]


def capture_skeleton(scene: Scene, node: Node) -> tuple[Skeleton, Json]:
    """The skeleton to write, and its fingerprints in the host."""
    shown = scene.host.read_skeleton(node)
    prints, record = channels.fingerprints(shown), scene.records.get(node)
    original = scene.files.original(record)
    if record and original and original.skeleton:
        return merged_skeleton(original.skeleton, shown, record.prints, prints), prints
    return shown, prints


def _merged_clips(stored: list[Clip], shown: list[Clip], before: Json, now: Json) -> list[Clip]:
    def by_name(clips: list[Clip]) -> dict[str, Clip]:
        return {clip.name: clip for clip in clips}

    return list(channels.merged(by_name(stored), by_name(shown), {"items": before}, {"items": now}).values())
