"""A form that stays open, with the reason, for as long as what was entered is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from qtpy.QtCore import QTimer
from qtpy.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.ui import dialogs, theme, widgets
from tannery.ui.guarding import reporting
from tannery.ui.wolfskin.plain_words import plain

W = TypeVar("W", bound=QWidget)


class EditDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, intro: str = "", confirm: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(theme.lines(28))
        self._apply: Callable[[], object] = lambda: None
        self.form, self.refusal = QFormLayout(), widgets.label("", "error", wrap=True)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        confirming = buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._confirm)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(theme.lines(0.6))
        if intro:
            column.addWidget(widgets.label(intro, "muted", wrap=True))
        column.addLayout(self.form)
        column.addWidget(self.refusal)
        column.addStretch()
        column.addWidget(buttons)
        confirming.setDefault(True)
        self.refusal.hide()

    def run(self, apply: Callable[[], object]) -> bool:
        self._apply = apply
        return dialogs.run(self)

    def add(self, label: str, field: W, tooltip: str) -> W:
        field.setAccessibleName(label)
        field.setToolTip(widgets.tip(tooltip))
        self.form.addRow(widgets.literal(label), field)
        return field

    def text(self, label: str, value: str, tooltip: str, example: str = "") -> QLineEdit:
        field = QLineEdit(value)
        field.setPlaceholderText(example)
        return self.add(label, field, tooltip)

    def words(self, label: str, value: Sequence[str], tooltip: str, known: Iterable[str]) -> QLineEdit:
        """Typed with spaces between them, or added from a menu."""
        field = self.text(label, " ".join(value), tooltip)
        menu = QMenu(field)

        def offer(word: str) -> None:
            menu.addAction(
                widgets.action(menu, word, lambda: field.setText(f"{field.text()} {word}".strip()))
            )

        for word in known:
            offer(word)
        if menu.actions():
            _trail(field, "Add one", "plus", lambda: menu.popup(field.mapToGlobal(field.rect().bottomLeft())))
        return field

    def folder(self, label: str, value: Path | None, tooltip: str, project: Project) -> QLineEdit:
        field = self.text(label, project.relative(value) if value else "", tooltip)

        def browse() -> None:
            if chosen := dialogs.choose_folder(self, label, project.resolve(field.text())):
                field.setText(project.relative(chosen))

        _trail(field, "Browse", "folder_open_outline", browse)
        return field

    def pick(self, label: str, options: Iterable[str], value: str, tooltip: str) -> QComboBox:
        field = QComboBox()
        field.addItems(list(options))
        field.setCurrentIndex(max(0, field.findText(value)))
        return self.add(label, field, tooltip)

    def check(self, label: str, value: bool, tooltip: str) -> QCheckBox:
        field = self.add("", QCheckBox(widgets.literal(label)), tooltip)
        field.setAccessibleName(label)
        field.setChecked(value)
        return field

    def whole(self, label: str, value: int, least: int, most: int, tooltip: str, unit: str = "") -> QSpinBox:
        field = QSpinBox()
        field.setRange(least, most)
        field.setSuffix(unit)
        field.setValue(value)
        return self.add(label, field, tooltip)

    def use(self, field: QWidget, is_used: bool) -> None:
        """A row that does not apply is hidden, and its field is disabled."""
        field.setEnabled(is_used)
        for widget in filter(None, (field, self.form.labelForField(field))):
            widget.setHidden(not is_used)
        if self.isVisible():
            QTimer.singleShot(0, self._fit)

    def _fit(self) -> None:
        self.resize(self.width(), self.sizeHint().height())

    def _confirm(self) -> None:
        with reporting():
            try:
                self._apply()
            except TanneryError as error:
                self.refusal.setText(plain(error))
                self.refusal.show()
            else:
                self.accept()


def required(field: QLineEdit) -> str:
    if not (text := field.text().strip()):
        field.setFocus()
        raise TanneryError(f"'{field.accessibleName()}' is empty", fix="Fill it in.")
    return text


def _trail(field: QLineEdit, text: str, icon: str, on_click: Callable[[], object]) -> None:
    field.addAction(widgets.action(field, text, on_click, icon), QLineEdit.ActionPosition.TrailingPosition)
