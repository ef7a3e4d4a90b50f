"""Creates or updates an asset's meshes and groups in the host."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery.assets import capture, lod_nodes
from tannery.assets.clip_shares import clips_of
from tannery.assets.import_run import ImportRun, WouldLose
from tannery.assets.lod_editing import show_level
from tannery.assets.records import Record
from tannery.assets.scene import SceneAsset
from tannery.assets.textures import texture_digests
from tannery.dcc_helpers import Node
from tannery.model import Asset, Piece
from tannery.project.notifications import notify


def import_pieces(
    run: ImportRun, asset: Asset, skeleton: Node | None, template: Record, existing: SceneAsset | None
) -> None:
    scene, host = run.scene, run.scene.host
    nested, asset = asset, lod_nodes.flattened(asset)
    levels = {lod.piece.name for piece in nested.pieces for lod in piece.lods}
    _remove_orphans(run, template.path)
    leftovers = list(existing.pieces if existing else ())
    bases = [node for node in leftovers if node in scene.records and node not in scene.levels]
    known = {scene.records[node].piece: node for node in leftovers if node in scene.records}
    from_dna = run.from_dna and all(scene.records[node].from_dna for node in known.values())
    only_here = [what for node in leftovers for what in host.limitations(node)]
    nodes: dict[str | None, Node] = {None: None}
    for piece in asset.pieces:
        node = known.get(piece.name)
        # A piece that is alone in its file is the same piece under any name.
        node = bases[0] if len(bases) == len(nested.pieces) == 1 and piece.name not in levels else node
        node = node if node not in nodes.values() and _fits(run, node, piece) else None
        obsolete = [clip.name for clip in host.read_clips(node, None)] if node is not None else []
        nodes[piece.name] = host.write_piece(node, piece, nodes[piece.parent], skeleton)
        if piece.name in levels and node is None:
            host.set_visible(nodes[piece.name], False)
        if (clips := clips_of(asset, piece.name)) or obsolete:
            host.write_clips(nodes[piece.name], clips, obsolete)
    if gone := set(leftovers) - set(nodes.values()):
        # One of them may be the level that shows.
        show_level(scene, {scene.base_of(node) for node in gone} - gone, 0)
        host.delete(gone)
    scene.refresh()
    template = replace(
        template,
        piece_count=len(asset.pieces),
        textures=texture_digests(asset, template.path.parent),
        from_dna=from_dna,
    )
    records, seen = {}, {}
    for piece in asset.pieces:
        joints = capture.joints_of(piece)
        shown = capture.read_node(scene, nodes[piece.name], nodes[piece.parent], joints)
        seen[nodes[piece.name]] = shown.piece
        records[nodes[piece.name]] = replace(
            template,
            piece=piece.name,
            prints=shown.prints,
            joints=joints,
            lacks_modifiers=capture.lacks_modifiers(piece, shown.piece),
        )
    kept = {what for record in records.values() for what in record.prints["limitations"]}
    if lost := "; ".join(what for what in only_here if what not in kept):
        if not run.discard_edits:
            cause = f"the scene's copy is kept, because updating it would lose {lost}"
            raise WouldLose(
                cause,
                template.path,
                fix="Duplicate it to keep that, and import with discard_edits=True.",
                refusal="import_loses",
            )
        notify("warning", f"{template.path} replaces what no file holds: {lost}.")
    lod_nodes.note_levels(scene, nested, {name: node for name, node in nodes.items() if name}, seen, True)
    scene.remember(records)


def _remove_orphans(run: ImportRun, path: Path) -> None:
    """The hidden levels that deleting the file's mesh left behind. An edited one stays, as a plain mesh."""
    scene = run.scene
    orphans = [node for node, home in scene.orphans.items() if home == path]
    edited = [
        node
        for node in orphans
        if lod_nodes.is_edited(note := scene.lod_notes[node], scene.host.read_piece(node, None), None)
        or (note.unexported and not note.info.generated)
    ]
    if untouched := [node for node in orphans if node not in edited]:
        scene.host.delete(untouched)
    for node in edited:
        scene.host.set_visible(node, True)
        notify(
            "warning", f"'{scene.nodes[node].name}' has unexported edits, so it stays as a mesh of its own."
        )
    scene.note_lods(dict.fromkeys(edited))


def _fits(run: ImportRun, node: Node, piece: Piece) -> bool:
    return run.scene.nodes[node].kind == ("mesh" if piece.mesh else "group")
