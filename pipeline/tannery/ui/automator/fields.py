"""A widget for each kind of setting, so that any step's parameters make a form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QWheelEvent
from qtpy.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QVBoxLayout, QWidget

from tannery.automator.settings import Between, Setting
from tannery.errors import TanneryError
from tannery.project import paths
from tannery.ui import dialogs, theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.guarding import guarded


@dataclass(frozen=True)
class Surroundings:
    folder: Callable[[], Path]  # that paths start from
    poses: Callable[[], list[str]]


class Field(QWidget):
    """`edited` comes only from the user, with a value for the job file, or None for no value."""

    edited = Signal(object)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting
        self.value: Any = None
        self.setObjectName(setting.name)
        self.setToolTip(widgets.tip(wording.plain(setting.help) or wording.title(setting.name)))

    def show_value(self, value: Any) -> None:
        """One that the setting refuses shows as none."""
        try:
            self.value = self.setting.default if value is None else self.setting.checked(value)
        except TanneryError:
            self.value = None
        self.blockSignals(True)
        self._show()
        self.blockSignals(False)

    def _show(self) -> None:
        raise NotImplementedError

    def _give(self, value: Any) -> None:
        if value != self.value and not self.signalsBlocked():
            self.value = value
            self.edited.emit(value)


class FlagField(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._box = QCheckBox()
        self._box.clicked.connect(guarded(lambda: self._give(self._box.isChecked())))
        self.setLayout(parts.row(self._box))

    def _show(self) -> None:
        self._box.setChecked(bool(self.value))


class _Spinner(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it in a form must not change it."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class NumberField(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        limits = setting.limits or Between(-1e9, 1e9)
        self._spinner, self._is_set = _Spinner(), QCheckBox("Set")
        self._spinner.setDecimals(0 if setting.kind == "integer" else 6)
        self._spinner.setRange(limits.low, limits.high)
        self._spinner.setSingleStep(0.1 if setting.kind == "number" and limits.high - limits.low <= 10 else 1)
        self._spinner.setKeyboardTracking(False)
        self._spinner.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._spinner.setMinimumWidth(theme.lines(4))
        self._spinner.valueChanged.connect(guarded(self._typed))
        self._is_set.clicked.connect(guarded(self._typed))
        self.setLayout(row := parts.row(self._is_set, self._spinner))
        row.setStretch(1, 1)

    def _show(self) -> None:
        self._is_set.setVisible(
            self.value is None or (self.setting.default is None and not self.setting.required)
        )
        self._is_set.setChecked(self.value is not None)
        self._spinner.setEnabled(self.value is not None)
        if self.value is not None:
            self._spinner.setValue(self.value)
        elif self._spinner.minimum() > 0:
            self._spinner.setValue(1)

    def _typed(self) -> None:
        number = self._spinner.value()
        self._give((number if number % 1 else int(number)) if self._is_set.isChecked() else None)


class TextField(Field):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.line = QLineEdit()
        self.line.editingFinished.connect(guarded(self._typed))
        self._row = parts.row(self.line)
        self.setLayout(self._row)

    def _show(self) -> None:
        self.line.setText("" if self.value is None else str(self.value))

    def _typed(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            may_be_empty = self.setting.kind == "text" and (self.setting.default or self.setting.required)
            self._give(self.line.text() or ("" if may_be_empty else None))


class PathField(TextField):
    """`kinds` is a file dialog's filter, or None for a folder."""

    def __init__(self, setting: Setting, folder: Callable[[], Path], kinds: str | None) -> None:
        super().__init__(setting)
        self._folder, self._kinds = folder, kinds
        self._row.addWidget(parts.tool("Browse", "folder_open_outline", "Browse...", self._browse))

    def _browse(self) -> None:
        title, here = (
            f"Choose {wording.title(self.setting.name)}",
            paths.resolve(self.value or ".", self._folder()),
        )
        start = next(
            folder for folder in (here, *here.parents) if paths.is_folder(folder) or folder == folder.parent
        )
        if self._kinds is None:
            chosen = dialogs.choose_folder(self, title, start)
        else:
            chosen = next(iter(dialogs.open_files(self, title, start, self._kinds)), None)
        if chosen:
            self._chose(chosen)

    def _chose(self, path: Path) -> None:
        self._give(paths.relative(path, self._folder()))


class ChoiceField(Field):
    def __init__(self, setting: Setting, choices: Callable[[], list[Any]]) -> None:
        super().__init__(setting)
        self._choices, self._listed, self._box = choices, list[Any](), QComboBox()
        self._box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._box.activated.connect(guarded(lambda: self._give(self._listed[self._box.currentIndex()])))
        self.setLayout(parts.row(self._box))

    def _show(self) -> None:
        known = self._choices()
        may_be_none = self.setting.default is None and not self.setting.required
        self._listed = list(dict.fromkeys([*[None] * may_be_none, *known, self.value]))
        self._box.clear()
        self._box.addItems(["(none)" if each is None else wording.value(each) for each in self._listed])
        self._box.setCurrentIndex(self._listed.index(self.value))


class TicksField(Field):
    """Any of a few choices."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._boxes = {each: QCheckBox(widgets.literal(wording.value(each))) for each in setting.choices}
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for box in self._boxes.values():
            column.addWidget(box)
            box.clicked.connect(guarded(self._ticked))

    def _show(self) -> None:
        for choice, box in self._boxes.items():
            box.setChecked(choice in (self.value or ()))

    def _ticked(self) -> None:
        self._give([choice for choice, box in self._boxes.items() if box.isChecked()])


class ListField(Field):
    """A row for each value. Unless their count is fixed, there is one more to fill in."""

    def __init__(self, setting: Setting, surroundings: Surroundings) -> None:
        super().__init__(setting)
        one = replace(setting, container=None, count=None, default=None, required=bool(setting.count))
        self._make, self._fields = partial(field_for, one, surroundings), list[Field]()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def _show(self) -> None:
        values = [str(each) if isinstance(each, Path) else each for each in self.value or ()]
        count = self.setting.count or len(values) + 1
        while len(self._fields) < count:
            self._fields.append(field := self._make())
            field.setObjectName("")
            field.edited.connect(guarded(self._gather))
            self._column.addWidget(field)
        for at, field in enumerate(self._fields):
            field.setVisible(at < count)
            field.show_value(values[at] if at < len(values) else None)

    def _gather(self) -> None:
        values = [field.value for field in self._fields if field.value is not None]
        if self.setting.count in (None, len(values)):
            self._give(values)


def field_for(setting: Setting, surroundings: Surroundings) -> Field:
    if setting.container:
        return (
            TicksField(setting) if setting.choices and not setting.count else ListField(setting, surroundings)
        )
    if setting.kind in ("choice", "pose"):
        return ChoiceField(
            setting, surroundings.poses if setting.kind == "pose" else lambda: [*setting.choices]
        )
    if setting.kind == "file":
        return PathField(setting, surroundings.folder, "All files (*)")
    return {"flag": FlagField, "text": TextField}.get(setting.kind, NumberField)(setting)
