"""Source control, with the server asked in the background."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QPlainTextEdit, QPushButton, QTreeWidget

from tannery.assets import refreshing
from tannery.assets.following import with_unexported_edits
from tannery.assets.linked_files import files_needed_by, textures_of
from tannery.console.session import current_scene
from tannery.console.source_control import chosen_files
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.source_control import FileStatus, operations
from tannery.ui import dialogs, progress, tables, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded, report
from tannery.ui.report_window import Row, show_report

# So that a refused submit does not cost the artist the words.
_unsent: dict[Path, str] = {}


def file_status() -> None:
    if chosen := _selection_or_project():
        _with_status(chosen, partial(_show_status, chosen))


def get_latest() -> None:
    if chosen := _selection_or_project():
        get_latest_of(chosen)


def get_latest_of(paths: list[Path]) -> None:
    _replacing_files("Getting the latest", lambda: operations.get_latest(paths, files_needed_by))


def lock() -> None:
    has_selection = common.has_selection()
    if files := chosen_files(None) if has_selection else common.pick_files("Lock", "All files (*)"):
        _lock(files)


def submit() -> None:
    selected = chosen_files(None) if common.has_selection() else []
    if (unexported := _export_first(selected)) is not None:
        _with_status([common.project().root, *selected], partial(_offer_submit, selected, unexported))


def revert() -> None:
    if chosen := _selection_or_project():
        _revert(chosen)


def _selection_or_project() -> list[Path]:
    return chosen_files(None) if common.has_selection() else [common.project().root]


def _with_status(paths: list[Path], use: Callable[[list[FileStatus]], object]) -> None:
    def done(files: list[FileStatus]) -> None:
        use(list({file.path: file for file in files}.values()))

    def work(_task: object) -> list[FileStatus]:
        operations.require_source_control(paths)
        return operations.status(paths, files_needed_by)

    progress.run("Asking source control", work, done, writes=False)


def _replacing_files(label: str, work: Callable[[], object]) -> None:
    """Afterwards the scene shows whatever was replaced, even if the rest failed."""
    before = refreshing.shown_digests(current_scene()) if host_is_running() else {}

    def follow(files: object) -> None:
        replaced = {*(files if isinstance(files, list) else ()), *refreshing.replaced_since(before)}
        if replaced and host_is_running():
            with progress.busy():
                refreshing.show_files(current_scene(), replaced)

    def failed(error: BaseException) -> None:
        report(error)
        follow([])

    progress.run(label, lambda _task: work(), follow, failed, can_stop=False)


def _show_status(chosen: list[Path], files: list[FileStatus]) -> None:
    shown = [file for file in files if str(file) != "unchanged" or file.path in chosen]
    rows = [
        Row([wording.short(file.path), _state(file)], _mark(file), file.path)
        for file in shown
        if file.state != "outside" or file.path in chosen
    ]
    quiet = sum(str(file) == "unchanged" for file in files)
    summary = f"Unchanged, free and up to date: {quiet:,} of {counted(len(files), 'file')}."
    window = show_report("File Status", summary, ["File", "State"], rows)

    def then_close(deed: Callable[[list[Path]], None], paths: list[Path]) -> None:
        window.close()
        deed(paths)

    for text, icon, tooltip, deed in (
        ("Get Latest", "cloud_download_outline", "Fetch the selected files", get_latest_of),
        ("Lock", "lock_outline", "Check the selected files out", _lock),
        ("Revert...", "undo_variant", "Drop your changes to the selected files", _revert),
    ):
        window.add_file_button(text, icon, tooltip, partial(then_close, deed))


def _state(file: FileStatus) -> str:
    return "not under source control" if file.state == "outside" else str(file)


def _mark(file: FileStatus) -> str:
    if file.holder or file.out_of_date or file.state == "missing":
        return "error" if file.has_local_work else "warning"
    return "ok" if str(file) == "unchanged" else "info"


def _lock(files: list[Path]) -> None:
    progress.run("Locking", lambda _task: operations.lock(files), can_stop=False)


def _export_first(selected: list[Path]) -> list[Path] | None:
    """The files whose edits are still only in the scene, or None after Cancel."""
    from tannery.ui.actions.assets import export

    if not host_is_running():
        return []
    scene = current_scene()
    unexported = list(with_unexported_edits(scene, lambda file: True))
    if not (wanted := [file for file in unexported if not selected or file in selected]):
        return unexported
    text = f"The scene has edits that are not exported:\n\n{common.named(wanted)}"
    if not (answer := dialogs.ask(None, "Submit", text, ["Export First", "Leave Them Out"])):
        return None
    if answer == "Leave Them Out":
        return unexported

    def holds(paths: list[Path | None]) -> bool:
        return any(path in wanted for path in paths)

    chosen = [
        asset
        for asset in scene.recorded_assets()
        if holds([asset.path, *(clip.path for clip in scene.records[asset.nodes[0]].clips.values())])
    ]
    export(scene, sorted(chosen, key=lambda asset: bool(asset.pieces)))
    return list(with_unexported_edits(current_scene(), lambda file: True))


def _file_dialog(
    form: str, verb: str, icon: str, files: list[FileStatus], is_ticked: Callable[[FileStatus], bool]
) -> tuple[FormDialog, Callable[[], list[FileStatus]]]:
    dialog = FormDialog(form, verb, icon, width=40, height=28)
    table = dialog.child(QTreeWidget, "files")
    for file in files:
        tables.add_row(table, [wording.short(file.path), _state(file)], is_ticked(file))
    tables.fit_columns(table)
    for name, state in (("tick_all", True), ("tick_none", False)):
        dialog.child(QPushButton, name).clicked.connect(guarded(partial(tables.tick_all, table, state)))

    def ticked() -> list[FileStatus]:
        if not (numbers := tables.ticked(table)):
            raise TanneryError(f"Tick the files to {verb.lower()}")
        return [files[number] for number in numbers]

    return dialog, ticked


def _offer_submit(selected: list[Path], unexported: list[Path], found: list[FileStatus]) -> None:
    root = common.project().root
    work = [file for file in found if file.has_local_work or file.mine or file.moved]
    if not (files := [file for file in work if file.path not in unexported]):
        notify("info", "There is nothing to submit.")
        return
    # What a submit of the whole folder sends.
    known = [file for file in work if file.state != "untracked" or file.mine]
    usual = set(selected or (file.path for file in known))
    dialog, ticked = _file_dialog(
        "submit", "Submit", "cloud_upload_outline", files, lambda file: file.path in usual
    )
    field = dialog.child(QPlainTextEdit, "message")
    field.setPlainText(_unsent.get(root, ""))
    field.setMaximumHeight(field.fontMetrics().height() * 6)
    field.setFocus()

    def read() -> list[Path]:
        chosen = ticked()
        if not field.toPlainText().strip():
            field.setFocus()
            raise TanneryError("Say in a few words what you changed")
        if not any(file.moved for file in chosen):
            return [file.path for file in chosen]
        if set(known) - set(chosen):
            raise TanneryError("Other files have followed a move", fix="Export and tick all changed files.")
        return [root, *(file.path for file in chosen if file not in known)]

    paths = dialog.ask(read)
    message = _unsent[root] = field.toPlainText()

    def send() -> None:
        operations.submit(paths or [], message, files_needed_by)
        _unsent.pop(root, None)

    if paths:
        _replacing_files("Submitting", send)


def _revert(chosen: list[Path]) -> None:
    def offer(found: list[FileStatus]) -> None:
        files = [file for file in found if file.mine or file.state in ("added", "changed", "missing")]
        if not files:
            notify("info", "There is nothing to revert.")
            return
        dialog, ticked = _file_dialog(
            "revert", "Revert", "undo_variant", files, lambda file: file.path in chosen
        )
        if paths := [file.path for file in dialog.ask(ticked) or ()]:
            _replacing_files("Reverting", lambda: operations.revert(paths, textures_of))

    _with_status(chosen, offer)
