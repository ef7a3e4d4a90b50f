"""The editor's small forms, whose fields depend on the file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from qtpy.QtCore import QTimer
from qtpy.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.ui import dialogs, theme, widgets
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.wolfskin.fields import Decimal, row
from tannery.ui.wolfskin.plain_words import plain

W = TypeVar("W", bound=QWidget)
_STEPS = {" m": 0.005, "°": 5.0}


class Numbers(QWidget):
    """Side by side, each after its name."""

    def __init__(self, label: str, values: Mapping[str, float], unit: str) -> None:
        super().__init__()
        self._boxes = [Decimal(value, unit=unit) for value in values.values()]
        self.setLayout(line := row())
        for name, box in zip(values, self._boxes, strict=True):
            box.setSingleStep(_STEPS.get(unit, 0.05))
            box.setAccessibleName(f"{label} {name}")
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.addWidget(widgets.label(name, "muted"))
            line.addWidget(box, 1)

    @property
    def values(self) -> Any:
        """A tuple as long as what it was given."""
        return tuple(box.value() for box in self._boxes)


class EditDialog(CheckedDialog):
    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        intro: str = "",
        verb: str = "OK",
        size: tuple[int, int] = (30, 0),
        scrolls: bool = False,
    ) -> None:
        super().__init__(parent.window() if parent else None, verb, *size)
        self.setWindowTitle(title)
        self.form = QFormLayout()
        self.form.setSpacing(theme.lines(0.5))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if intro:
            self.body.addWidget(widgets.label(intro, "muted", wrap=True))
        if not scrolls:
            self.body.addLayout(self.form, 1)
            return
        area, rows = QScrollArea(), QWidget()
        rows.setLayout(self.form)
        area.setWidgetResizable(True)
        area.setWidget(rows)
        area.setMinimumHeight(theme.lines(24))
        self.body.addWidget(area, 1)

    def run(self, apply: Callable[[], object] = lambda: None) -> bool:
        """False after Cancel."""
        return self.ask(lambda: [apply()]) is not None

    def show_problem(self, problem: object) -> None:
        super().show_problem(plain(problem) if isinstance(problem, TanneryError) else problem)

    def add(self, label: str, field: W, tooltip: str = "") -> W:
        field.setAccessibleName(label)
        if tooltip:
            field.setToolTip(widgets.tip(tooltip))
        self.form.addRow(widgets.label(label), field)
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
                field.setModified(True)

        _trail(field, "Browse", "folder_open_outline", browse)
        return field

    def file(self, label: str, value: Path | None, tooltip: str, project: Project, kinds: str) -> QLineEdit:
        field = self.text(label, project.relative(value) if value else "", tooltip, "None")

        def browse() -> None:
            start = now.parent if (now := path_in(field, project)) else project.root
            for chosen in dialogs.open_files(self, label, start, kinds):
                field.setText(project.relative(chosen))

        _trail(field, "Browse", "folder_open_outline", browse)
        return field

    def offer(self, label: str, options: Iterable[str], value: str | None, tooltip: str) -> QComboBox:
        """Picked or typed. Without a value it starts on the first option."""
        field = self.pick(label, options, value or "", tooltip)
        field.setEditable(True)
        field.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        if value is not None:
            field.setEditText(value)
        return field

    def numbers(self, label: str, values: Mapping[str, float], tooltip: str, unit: str = "") -> Numbers:
        return self.add(label, Numbers(label, values, unit), tooltip)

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
        self.resize(self.width(), self._needed_height())


def path_in(field: QLineEdit | QComboBox, project: Project) -> Path | None:
    # Explorer's "Copy as path" adds quotes.
    return project.resolve(text) if (text := _typed(field).strip('"')) else None


def _typed(field: QLineEdit | QComboBox) -> str:
    return (field.text() if isinstance(field, QLineEdit) else field.currentText()).strip()


def required(field: QLineEdit | QComboBox) -> str:
    if not (text := _typed(field)):
        field.setFocus()
        raise TanneryError(f"'{field.accessibleName()}' is empty", fix="Fill it in.")
    return text


def _trail(field: QLineEdit, text: str, icon: str, on_click: Callable[[], object]) -> None:
    field.addAction(widgets.action(field, text, on_click, icon), QLineEdit.ActionPosition.TrailingPosition)
