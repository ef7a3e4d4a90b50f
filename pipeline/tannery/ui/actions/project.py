"""Choosing a project, and changing its settings."""

from __future__ import annotations

from typing import Any, get_args

from qtpy.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from tannery.console.session import open_project as reopen
from tannery.lods.reducers import available_reducers
from tannery.project.notifications import notify
from tannery.project.project import PROJECT_FILE
from tannery.project.settings import Severity, read_settings
from tannery.project.settings_editing import change_settings, values_of
from tannery.project.source_control_settings import SYSTEMS
from tannery.ui import application, progress, welcome
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.tool_window import open_windows

_CHOICES = {
    "auto": "Automatic",
    "git-lfs": "Git LFS",
    "": "The best that is installed",
    "error": "Refuse the export",
    "warning": "Warn",
}
_ATLAS_SIZES = tuple(2**power for power in range(8, 14))
_CHECKS = {"non_finite": "Broken numbers", "missing_uvs": "Missing UVs", "lods": "Levels of detail"}


def open_project() -> None:
    if welcome.choose_project():
        notify("info", f"The project {common.project().root.name} is open.")


def project_settings() -> None:
    project = common.project()
    dialog = FormDialog("settings", "Save", "cog_outline")
    fields: dict[tuple[str, ...], QWidget] = {}
    for key, value in values_of(read_settings(project.root / PROJECT_FILE, warn=False)).items():
        fields[key] = _check_field(dialog, key[-1]) if "severity" in key else dialog.child(QWidget, key[-1])
        _set(fields[key], key, value)
    # As the fields show them, so that one which rounds a value does not change it.
    before = {key: _get(field) for key, field in fields.items()}

    def save() -> bool:
        changes = {key: _get(field) for key, field in fields.items() if _get(field) != before[key]}
        if not changes or not all(window.may_close() for window in open_windows.values()):
            return False
        with progress.busy():
            change_settings(project, changes)
        return True

    if dialog.ask(save):
        reopen(project.root)
        application.events().files_changed.emit()
        notify("info", "The project's settings are saved.")


def _check_field(dialog: FormDialog, check: str) -> QComboBox:
    field = QComboBox()
    field.setObjectName(check)
    field.setToolTip("What an export does when it finds this")
    dialog.child(QFormLayout, "checks").addRow(
        _CHECKS.get(check, check.replace("_", " ").capitalize()), field
    )
    return field


def _set(field: QWidget, key: tuple[str, ...], value: Any) -> None:
    if isinstance(field, QComboBox):
        lists = {"system": SYSTEMS, "reducer": ("", *available_reducers()), "atlas_size": _ATLAS_SIZES}
        for choice in dict.fromkeys([*lists.get(key[-1], get_args(Severity)), value]):
            field.addItem(_CHOICES.get(choice, str(choice).capitalize()), choice)
        field.setCurrentIndex(field.findData(value))
    elif isinstance(field, QLineEdit):
        field.setProperty("is_list", isinstance(value, tuple))
        field.setText(", ".join(value) if isinstance(value, tuple) else value)
    elif isinstance(field, QCheckBox):
        field.setChecked(value)
    elif isinstance(field, QSpinBox | QDoubleSpinBox):
        field.setProperty("value", min(value, field.maximum()))


def _get(field: QWidget) -> Any:
    if isinstance(field, QComboBox):
        return field.currentData()
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QLineEdit) and field.property("is_list"):
        return [name.strip() for name in field.text().split(",") if name.strip()]
    return field.text().strip() if isinstance(field, QLineEdit) else field.property("value")
