"""Import, export and Save As. What the pipeline refuses becomes a question."""

from __future__ import annotations

from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.assets.exporter import Exporter
from tannery.assets.scene import Scene, SceneAsset
from tannery.console import assets
from tannery.console.session import current_scene, selected_assets
from tannery.errors import Refusal, TanneryError
from tannery.project.notifications import Notification, notify, pass_on
from tannery.project.plurals import counted
from tannery.ui import application, dialogs, progress, wording
from tannery.ui.actions import common, source_control

_SAVE_AS, _REPLACE, _TAKE, _ANYWAY, _LATEST = (
    "Save As...",
    "Replace the File",
    "Take the File's",
    "Export Anyway",
    "Get Latest",
)
# What to add to each refusal, and the answers.
_QUESTIONS: dict[Refusal, tuple[str, list[str]]] = {
    "changed_on_disk": ("Either version is kept, for Restore.", [_SAVE_AS, _REPLACE, _TAKE]),
    "file_taken": ("Replacing it keeps a backup.", [_SAVE_AS, _REPLACE]),
    "held": ("Ask them to submit or revert it. Your work is in a recovery file.", [_SAVE_AS]),
    "out_of_date": ("Your edits stay in the scene, and are in a recovery file.", [_LATEST, _SAVE_AS]),
    "export_loses": ("Exporting it anyway keeps a backup.", [_ANYWAY]),
}
IMPORT_QUESTIONS: dict[Refusal, str] = {
    "scene_edits": "The scene has edits that are not exported:\n\n{files}\n\n"
    "If you take the file's version, they go to a recovery file, for Restore.",
    "import_loses": "This is not updated yet:\n\n{causes}\n\n"
    "No recovery file can hold that. To keep it, duplicate the object first.",
}


def import_assets() -> None:
    if files := common.pick_files("Import Assets", common.ASSETS_AND_GLTF):
        import_files(files)


def import_files(files: list[Path]) -> None:
    with progress.busy(), common.holding_back(*IMPORT_QUESTIONS) as refusals:
        imported = assets.import_assets(files)
    if imported := imported + ask_about_kept("Import Assets", refusals):
        notify("info", f"Imported {counted(len(set(imported)), 'asset')}.")


def ask_about_kept(title: str, refusals: list[Notification]) -> list[Path]:
    """Returns the files that the artist has chosen over the scene's copies."""
    imported = []
    for kind, question in IMPORT_QUESTIONS.items():
        if not (kept := [each for each in refusals if each.refusal == kind]):
            continue
        text = question.format(files=common.named(common.files_of(kept)), causes=_causes(kept))
        if dialogs.ask(None, title, text, ["Keep My Edits", _TAKE]) == _TAKE:
            with progress.busy():
                imported += assets.import_assets(common.files_of(kept), discard_edits=True)
    return imported


def export_selected() -> None:
    scene = current_scene()
    if chosen := selected_assets(scene):
        export(scene, chosen)


def save_as() -> None:
    scene = current_scene()
    chosen = scene.assets_of(scene.host.selection())
    chosen = [asset for asset in chosen if asset.pieces] or chosen
    if len(chosen) != 1:
        raise TanneryError(f"{len(chosen)} assets are selected", fix="Select the one to save.")
    _save_as(scene, chosen[0])


def export(
    scene: Scene,
    chosen: list[SceneAsset],
    target: Path | None = None,
    overwrite: bool = False,
    accept_losses: bool = False,
) -> None:
    exporter = Exporter(scene, target and target.parent, overwrite, accept_losses)
    with progress.busy(), common.holding_back(*_QUESTIONS) as refusals:
        written = exporter.export(chosen, target)
    if written:
        application.events().files_changed.emit()
    elif not exporter.refused:
        notify("info", "There is nothing to export: the files are up to date.")
    for kind in _QUESTIONS:
        if alike := [each for each in refusals if each.refusal == kind]:
            _settle(kind, alike, chosen, target)


def _causes(refusals: list[Notification]) -> str:
    return wording.listed([f"{wording.short(each.file)}: {each.cause}." for each in refusals if each.file])


def _settle(
    kind: Refusal, refusals: list[Notification], chosen: list[SceneAsset], target: Path | None
) -> None:
    scene, files = current_scene(), common.files_of(refusals)
    concerned = [asset for asset in chosen if target or any(_writes(scene, asset, file) for file in files)]
    is_one = len(concerned) == 1 and bool(concerned[0].pieces)
    advice, answers = _QUESTIONS[kind]
    answers = [each for each in answers if each != _SAVE_AS or is_one] if concerned else []
    text = f"This is not exported yet:\n\n{_causes(refusals)}\n\n{advice}"
    answer = dialogs.ask(None, "Export", text, answers) if answers else None
    if answer == _SAVE_AS and _save_as(scene, concerned[0]):
        return
    if answer in (_REPLACE, _ANYWAY):
        export(scene, concerned, target, overwrite=answer == _REPLACE, accept_losses=True)
    elif answer == _TAKE:
        with progress.busy():
            assets.import_assets(files, discard_edits=True)
    elif answer == _LATEST:
        source_control.get_latest_of(files)
    else:
        # They stay in sight, since the work is not in its file.
        for refusal in refusals:
            pass_on(refusal)


def _writes(scene: Scene, asset: SceneAsset, file: Path) -> bool:
    own = Exporter(scene).target(asset)
    if own == file or asset.pieces:
        return own == file
    record = scene.records.get(asset.skeleton)
    clips = [clip.path for clip in record.clips.values()] if record else []
    return file in clips or file.parent == storing.clip_path(own, "Clip").parent


def _save_as(scene: Scene, asset: SceneAsset) -> bool:
    start = Exporter(scene).target(asset)
    start = start if start.parent.is_dir() else common.project().root / start.name
    if not (typed := dialogs.save_file(None, "Save Asset As", start, common.ASSETS)):
        return False
    target = assets.as_asset_path(typed)
    # The file dialog has asked about the name as it was typed.
    export(scene, [asset], target, overwrite=gamex.is_gamex_name(typed) and typed.exists())
    return True
