"""Backups and recovery files."""

from __future__ import annotations

from qtpy.QtCore import QLocale
from qtpy.QtWidgets import QComboBox, QRadioButton, QTreeWidget

from tannery import gamex
from tannery.console import assets
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.notifications import notify
from tannery.tiles.restoring import restore_file
from tannery.ui import progress, tables, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded

_KINDS = {
    "backup": "Backup, from before it was replaced",
    "recovery": "Recovery, of work that was not exported",
}


def restore() -> None:
    project, selected = common.project(), common.selected_file()
    files = history.files_with_versions(project)
    if selected and (files or history.saved_versions(project, selected)):
        files = list(dict.fromkeys([selected, *files]))
    if not files:
        notify("info", "There is nothing to restore yet. A backup is kept whenever a file is replaced.")
        return
    dialog = FormDialog("restore", "Restore", "history", width=38, height=24)
    picker, table = dialog.child(QComboBox, "file"), dialog.child(QTreeWidget, "versions")
    into_scene, onto_disk = dialog.child(QRadioButton, "into_scene"), dialog.child(QRadioButton, "onto_disk")
    versions: list[history.SavedVersion] = []

    def list_versions() -> None:
        file = files[picker.currentIndex()]
        versions[:] = history.saved_versions(project, file)
        table.clear()
        for version in versions:
            size = QLocale().formattedDataSize(version.path.stat().st_size, 1)
            tables.add_row(
                table, [f"{version.time.astimezone():%Y-%m-%d %H:%M:%S}", _KINDS[version.kind], size]
            )
        tables.fit_columns(table)
        tables.choose_first(table)
        into_scene.setEnabled(host_is_running() and gamex.is_gamex_name(file))
        (into_scene if into_scene.isEnabled() else onto_disk).setChecked(True)
        dialog.show_problem("" if versions else "This file has no saved version. Choose another one.")

    def read() -> history.SavedVersion:
        if tables.current(table) < 0:
            raise TanneryError("Choose a version")
        return versions[tables.current(table)]

    picker.addItems([wording.short(file) for file in files])
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.currentIndexChanged.connect(guarded(list_versions))
    table.itemDoubleClicked.connect(guarded(dialog.accept))
    list_versions()
    if not (version := dialog.ask(read)):
        return
    name = wording.short(version.original)
    if into_scene.isChecked():
        with progress.busy():
            assets.restore(version)
        notify("info", f"The scene has that version of {name}. Export it to keep it.")
    else:
        done = f"Restored {name}. What it held before is now a backup."
        progress.run(
            "Restoring",
            lambda _task: restore_file(project, version),
            lambda _none: notify("info", done),
            can_stop=False,
        )
