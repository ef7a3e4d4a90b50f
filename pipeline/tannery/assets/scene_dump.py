"""Reads a host's whole scene for ingest. It runs inside headless Blender, where only numpy is sure to be."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.clip_shares import for_piece, joined_clips
from tannery.dcc_helpers import Host, Node, NodeInfo
from tannery.dcc_helpers.interface import depth
from tannery.errors import as_tannery_error
from tannery.model import Asset, Json, Piece
from tannery.model.asset import unique_name


def dump_scene(host: Host, folder: Path) -> Json:
    """Writes one file for each skeleton with all that is bound to it, and one for the rest."""
    nodes = host.nodes()
    groups: dict[Node, list[Node]] = defaultdict(
        list, {node: [] for node, info in nodes.items() if info.kind == "skeleton"}
    )
    for node in sorted(nodes, key=lambda node: (depth(nodes, node), nodes[node].name)):
        if nodes[node].kind in ("mesh", "group"):
            groups[nodes[node].skeleton].append(node)
    skipped = [f"'{info.name}' is not a mesh or a skeleton" for info in nodes.values() if info.is_foreign]
    files: list[Json] = []
    for skeleton, members in groups.items():
        asset, details = _read(host, nodes, skeleton, members)
        path = folder / f"{len(files)}{gamex.SUFFIX}"
        path.write_bytes(gamex.encode(asset, folder))
        files.append(details | {"path": str(path)})
    return {"files": files, "skipped": skipped}


def _read(
    host: Host, nodes: dict[Node, NodeInfo], skeleton_node: Node | None, members: list[Node]
) -> tuple[Asset, Json]:
    pieces: dict[Node, Piece] = {}
    about: Json = {}
    clips, failures = [], []
    for node in members:
        info = nodes[node]
        parent = (
            info.parent
            if info.parent in pieces and not info.skinned and not nodes[info.parent].skinned
            else None
        )
        try:
            piece, own_clips = host.read_piece(node, parent), host.read_clips(node, parent)
        except Exception as error:
            failures.append([info.name, as_tannery_error(error, Path(), "read").cause])
            continue
        pieces[node] = piece = replace(
            piece, name=unique_name(piece.name, about), parent=None if parent is None else pieces[parent].name
        )
        clips += [for_piece(clip, piece.name) for clip in own_clips]
        about[piece.name] = {"folder": info.folder, "limitations": host.limitations(node)}
    details: Json = {"pieces": about, "failures": failures}
    skeleton = None if skeleton_node is None else host.read_skeleton(skeleton_node)
    if skeleton and skeleton.joints:
        clips += host.read_clips(skeleton_node, None)
        details["skeleton"] = {
            "folder": nodes[skeleton_node].folder,
            "limitations": host.limitations(skeleton_node),
        }
    return Asset(
        "", tuple(pieces.values()), skeleton if "skeleton" in details else None, clips=joined_clips(clips)
    ), details
