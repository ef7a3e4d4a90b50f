"""Exports an asset's meshes and groups."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery.assets import capture
from tannery.assets.binding import listed, moved_joints, used_joints
from tannery.assets.capture import Captured, ShownPiece
from tannery.assets.export_run import ExportRun
from tannery.assets.lod_editing import show_levels
from tannery.assets.records import Record
from tannery.assets.scene import Scene, SceneAsset
from tannery.assets.skeleton_export import skeleton_file
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.interface import BAKED_SHAPE, DELETED_BY_HIDING
from tannery.errors import TanneryError
from tannery.lods.levels import Refresh
from tannery.lods.status import statuses
from tannery.model import Asset, Skeleton
from tannery.project.files import file_digest
from tannery.project.notifications import notify


def export_pieces(run: ExportRun, asset: SceneAsset, path: Path) -> None:
    scene = run.scene
    run.require_only_writer(asset, path)
    shown = capture.read_pieces(scene, asset)
    record = next((scene.records[node] for node in asset.pieces if node in scene.records), None)
    if record and path == asset.path and path.exists() and capture.pieces_match(scene, shown):
        sources_changed = any(
            file_digest(path.parent / name) not in (None, digest) for name, digest in record.textures.items()
        )
        if not (sources_changed or _has_stale_lods(run, asset, record)) or file_digest(path) != record.digest:
            return
    if len({scene.nodes[node].skeleton for node in asset.pieces} - {None}) > 1:
        raise TanneryError("its pieces use several skeletons", path, fix="Bind them all to one.")
    if not (run.overwrite or run.accept_losses):
        # Of a new asset too: the DNA's shape would be applied to it a second time.
        _require_no_baked_preview(scene, shown, path, BAKED_SHAPE)
    if path == asset.path and not (run.overwrite or run.accept_losses):
        _require_no_baked_preview(scene, shown, path, DELETED_BY_HIDING)
        if asset.skeleton is None:
            _require_no_skeleton(run, record, path)
    skeleton_path = None if asset.skeleton is None else skeleton_file(run, asset.skeleton, path.parent)
    skeleton = scene.files.skeleton(skeleton_path)[0] if skeleton_path else None
    captured = capture.capture_pieces(scene, asset, shown, skeleton)
    refresh = Refresh(run.project_of(path).settings, forgiving=True)
    result = refresh.asset(captured.asset)
    kept_back = [*_limitations(scene, shown), *captured.lost]
    stored = run.store(path, replace(result, skeleton_path=skeleton_path), record, kept_back)
    if skeleton:
        _report_moved_joints(run, asset.skeleton, skeleton, result, path)
    for warning in refresh.warnings:
        notify("warning", f"{path}: {warning}")
    if any(node in scene.levels or node in scene.lod_notes for node in shown):
        shown = _with_levels_shown(run, asset, path, captured, shown, result, refresh.rebuilt)
    if run.image_files and sum(scene.host.link_images(node, run.image_files) for node in shown):
        shown = capture.read_pieces(scene, asset)
    pieces = {piece.name: piece for piece in result.levels()}
    scene.remember(
        {
            node: replace(
                stored,
                prints=current.prints,
                piece=captured.names[node],
                piece_count=len(shown),
                joints=current.joints,
                shaders=scene.records[node].shaders if node in scene.records else {},
                lacks_modifiers=capture.lacks_modifiers(pieces[captured.names[node]], current.piece),
            )
            for node, current in shown.items()
        }
    )


def _has_stale_lods(run: ExportRun, asset: SceneAsset, record: Record) -> bool:
    original = run.scene.files.original(record) if asset.pieces[-1] in run.scene.levels else None
    rows = (status for piece in (original.pieces if original else ()) for status in statuses(piece))
    return any(status.generated and status.stale for status in rows)


def _with_levels_shown(
    run: ExportRun,
    asset: SceneAsset,
    path: Path,
    captured: Captured,
    shown: dict[Node, ShownPiece],
    result: Asset,
    rebuilt: list[str],
) -> dict[Node, ShownPiece]:
    """The file is written by now, so a host that cannot show its new levels does not fail the export."""
    if rebuilt:
        notify("info", f"{path}: rebuilt the stale {listed(rebuilt)}.")
    try:
        with run.scene.host.transaction("Update LODs"):
            return show_levels(run.scene, asset, captured, shown, result, rebuilt, exported=True)
    except Exception as error:
        run.scene.refresh()
        notify("warning", f"{path} has its new LODs, and the scene still shows the old ones: {error}")
        return shown


def _require_no_skeleton(run: ExportRun, record: Record | None, path: Path) -> None:
    """Deleting the skeleton from a scene should not turn its parts into props."""
    original = run.scene.files.original(record)
    if original and original.skeleton_path:
        cause = f"in this scene it is no longer bound to the skeleton {original.skeleton_path.name}"
        raise TanneryError(
            cause,
            path,
            fix="Bind it again, or make it a static asset with overwrite=True.",
            refusal="export_loses",
        )


def _require_no_baked_preview(scene: Scene, shown: dict[Node, ShownPiece], path: Path, lost: str) -> None:
    for node, current in shown.items():
        accepted = scene.records[node].prints.get("limitations", ()) if node in scene.records else ()
        if lost in current.prints["limitations"] and lost not in accepted:
            cause = f"'{current.piece.name}' has lost {lost}"
            fix = "Undo that or import it again. To export it as it is, use overwrite=True."
            raise TanneryError(cause, path, fix=fix, refusal="export_loses")


def _report_moved_joints(run: ExportRun, node: Node, stored: Skeleton, part: Asset, path: Path) -> None:
    moved = set(moved_joints(run.scene.host.read_skeleton(node), stored))
    if names := [joint for joint in used_joints(part) if joint in moved]:
        cause = f"this scene's skeleton differs from the file that it is bound to, at {listed(names)}"
        notify("warning", TanneryError(cause, path, fix="Export the skeleton too, or import it again."))


def _limitations(scene: Scene, shown: dict[Node, ShownPiece]) -> list[str]:
    """What a level shares with LOD 0, such as a material's node, is listed once."""
    return [
        f"{what} (on '{current.piece.name}')" if len(shown) > 1 else what
        for node, current in shown.items()
        for what in current.prints["limitations"]
        if node not in scene.levels or what not in shown[scene.base_of(node)].prints["limitations"]
    ]
