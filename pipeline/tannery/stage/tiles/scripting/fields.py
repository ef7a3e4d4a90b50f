"""A widget for each kind of a clause's parameters. Flags, numbers and text are the Automator's."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from qtpy.QtCore import Qt
from qtpy.QtGui import QWheelEvent
from qtpy.QtWidgets import QComboBox, QLineEdit

from tannery.tiles.level.model import Value
from tannery.tiles.scripts.built_in import as_text
from tannery.tiles.scripts.parameters import Parameter, Subject
from tannery.tiles.scripts.registry import Role
from tannery.ui.automator import parts
from tannery.ui.automator.fields import Field, FlagField, NumberField, TextField
from tannery.ui.guarding import guarded

Names = Callable[[Subject], Sequence[str]]


def typed_value(text: str) -> Value:
    """Quotes keep something such as "3" text."""
    text = text.strip()
    if text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,9}", text):
        return int(text)
    if re.fullmatch(r"[-+]?[0-9]{0,9}\.[0-9]+", text):
        return float(text)
    return text[1:-1] if re.fullmatch(r'".*"', text) else text


class ValueField(TextField):
    def _show(self) -> None:
        text = "" if self.value is None else as_text(self.value)
        self.line.setText(f'"{text}"' if isinstance(self.value, str) and typed_value(text) != text else text)
        self.line.setPlaceholderText("A number, true, false or text")

    def _typed(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.value = None  # as 1 equals True, and would not count as a change
            self._give(typed_value(self.line.text()))


class _Box(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change it."""
        event.ignore()


class MenuField(Field):
    """A value that is not on offer, such as a volume that is gone, still shows."""

    def __init__(self, parameter: Parameter, offered: Callable[[], Sequence[Any]], blank: str) -> None:
        super().__init__(parameter)
        self._offered, self._blank, self._listed = offered, blank, list[Any]()
        self.box = _Box()
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.activated.connect(guarded(lambda: self._give(self._listed[self.box.currentIndex()])))
        self.setLayout(parts.row(self.box))

    def _show(self) -> None:
        may_be_blank = not self.setting.required and self.setting.default is None
        listed = list(dict.fromkeys([*[None] * may_be_blank, *self._offered(), self.value]))
        if listed != self._listed:
            self._listed = listed
            self.box.clear()
            self.box.addItems([self._blank if each is None else as_text(each) for each in listed])
        self.box.setCurrentIndex(listed.index(self.value))


class VariableField(MenuField):
    """One of the level's variables, or a new name."""

    def __init__(self, parameter: Parameter, offered: Callable[[], Sequence[str]], blank: str) -> None:
        super().__init__(parameter, offered, "")
        self.line = QLineEdit()
        self.box.setLineEdit(self.line)
        self.box.setCompleter(None)  # type: ignore[arg-type, unused-ignore]
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.line.setPlaceholderText("Type a name" if parameter.required else blank)
        self.line.editingFinished.connect(guarded(lambda: self._give(self.line.text().strip() or None)))


def field_for(parameter: Parameter, role: Role, names: Names) -> Field:
    subject = parameter.subject
    blank = "(not set)" if parameter.required else "(any)" if role == "trigger" else "(none)"
    if subject is Subject.VALUE:
        return ValueField(parameter)
    if subject:
        if subject in (Subject.VOLUME, Subject.ART) and parameter.required and not names(subject):
            blank = "(add one under Objects)"
        kind = VariableField if subject is Subject.VARIABLE else MenuField
        return kind(parameter, lambda: names(subject), blank)
    if parameter.choices:
        return MenuField(parameter, lambda: parameter.choices, blank)
    if parameter.kind == "flag":
        if parameter.default is None:  # it has a third state, which a tick cannot show
            return MenuField(parameter, lambda: (True, False), blank)
        return FlagField(parameter)
    return TextField(parameter) if parameter.kind == "text" else NumberField(parameter)
