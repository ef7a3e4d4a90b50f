"""One clause of a script: its settings, and what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from qtpy.QtCore import Qt
from qtpy.QtGui import QPainter, QPaintEvent
from qtpy.QtWidgets import QCheckBox, QLabel, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from tannery.errors import TanneryError
from tannery.stage.tiles.scripting.fields import field_for
from tannery.tiles.level.model import Cell, Clause, Value
from tannery.tiles.scripts.built_in import as_text
from tannery.tiles.scripts.checking import Problem
from tannery.tiles.scripts.parameters import Subject
from tannery.tiles.scripts.registry import NOT, Entry, Role
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.fields import Field
from tannery.ui.guarding import guarded, reporting


class Owner(Protocol):
    def names(self, subject: Subject) -> Sequence[str]: ...
    def splice(self, label: str, role: Role, index: int, clauses: Sequence[Clause]) -> None: ...
    def shift(self, role: Role, index: int, by: int) -> None: ...
    def pick_for(self, card: Card) -> None: ...


class Card(QWidget):
    def __init__(self, owner: Owner, role: Role, index: int, clause: Clause, entry: Entry | None) -> None:
        """`entry` is None for a clause that is not installed."""
        super().__init__()
        self.role, self.index, self.clause, self.entry = role, index, clause, entry
        self._owner = owner
        self.fields: dict[str, Field] = {}
        column, margin = QVBoxLayout(self), theme.lines(0.4)
        column.setContentsMargins(margin, margin // 3, margin, margin)
        column.setSpacing(theme.lines(0.15))
        title = shrinking(widgets.label(entry.label if entry else clause.name))
        title.setToolTip(widgets.tip(entry.help if entry else ""))
        self._negation = QCheckBox("Not")
        self._negation.setToolTip("It holds when this is not so")
        self._negation.clicked.connect(guarded(lambda: self.put({NOT: self._negation.isChecked() or None})))
        self.pick = parts.tool("Pick", "eyedropper", "Click it in the picture", lambda: owner.pick_for(self))
        self.pick.setCheckable(True)
        more = menu_tool(menu := QMenu(self), "More", "dots_vertical", "Move, clone or remove it")
        self._up = widgets.action(self, "Move Up", partial(owner.shift, role, index, -1), "arrow_up")
        self._down = widgets.action(self, "Move Down", partial(owner.shift, role, index, 1), "arrow_down")
        clone = widgets.action(self, "Clone", partial(self._repeat, "Clone", 2), "content_copy")
        remove = widgets.action(self, "Remove", partial(self._repeat, "Remove", 0), "delete_outline")
        menu.addActions([self._up, self._down, clone, remove])
        column.addLayout(head := parts.row(title, self._negation, self.pick, more))
        head.setStretch(0, 1)
        column.addLayout(form := parts.form())
        form.setSpacing(theme.lines(0.25))
        for key, parameter in entry.parameters.items() if entry else ():
            if key != NOT:
                self.fields[key] = field = field_for(parameter, role, owner.names)
                field.edited.connect(partial(self._edited, key))
                name = widgets.label(wording.title(key), "muted")
                name.setMinimumWidth(theme.lines(5))
                name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                form.addRow(name, field)
        self._others = shrinking(widgets.label("", "muted", wrap=True))
        self.trouble = Trouble()
        self._tidy = widgets.button("Remove Unknown Settings", self._drop_others)
        for widget in (self._others, self.trouble, self._tidy):
            column.addWidget(widget)
        self._negation.setVisible(bool(entry) and role == "condition")
        self.pick.setVisible(bool(self.picked_keys))
        if None in self.picked_keys:
            self.pick.setToolTip("Click a cell in the picture. With Shift, it is the one beside a trile.")

    @property
    def picked_keys(self) -> dict[Subject | None, tuple[str, ...]]:
        """The settings that a click in the picture can fill, by what is clicked. None is a cell."""
        parameters = self.entry.parameters if self.entry else {}
        keys: dict[Subject | None, tuple[str, ...]] = {
            each.subject: (key,)
            for key, each in reversed(parameters.items())
            if each.subject in (Subject.VOLUME, Subject.ART)
        }
        if all(key in parameters and parameters[key].kind == "integer" for key in "xyz"):
            keys[None] = ("x", "y", "z")
        return keys

    @property
    def cell(self) -> Cell | None:
        if None not in self.picked_keys:
            return None
        x, y, z = (self.fields[key].value for key in "xyz")
        return None if None in (x, y, z) else (x, y, z)

    def show_clause(self, clause: Clause, is_last: bool) -> None:
        self.clause = clause
        self._up.setEnabled(self.index > 0)
        self._down.setEnabled(not is_last)
        self._negation.setChecked(clause.arguments.get(NOT) is True)
        for key, field in self.fields.items():
            field.show_value(clause.arguments.get(key))
        others = [f"{key} = {as_text(clause.arguments[key])}" for key in self._other_keys()]
        parts.say(self._others, ", ".join(others))
        self._tidy.setVisible(bool(self.entry and others))

    def put(self, changes: dict[str, Value | None]) -> None:
        """None takes a setting out."""
        merged = {**self.clause.arguments, **changes}
        arguments = {key: value for key, value in merged.items() if value is not None}
        clause = replace(self.clause, arguments=arguments)
        if repr(clause) != repr(self.clause):  # to which 1 is not True
            self._owner.splice(f"Edit {self.role.title()}", self.role, self.index, [clause])

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.mix(self.palette().window().color(), theme.color("text"), 0.07))
        painter.drawRoundedRect(self.rect(), theme.lines(0.25), theme.lines(0.25))
        painter.end()

    def retire(self) -> None:
        """A field that loses the focus as it goes would give its text to another clause."""
        for field in self.fields.values():
            field.blockSignals(True)
        self.hide()
        self.deleteLater()

    def _edited(self, key: str, value: Value | None) -> None:
        with reporting():
            self.put({key: value})

    def _repeat(self, verb: str, times: int) -> None:
        self._owner.splice(f"{verb} {self.role.title()}", self.role, self.index, [self.clause] * times)

    def _other_keys(self) -> list[str]:
        return [key for key in self.clause.arguments if not self.entry or key not in self.entry.parameters]

    def _drop_others(self) -> None:
        self.put(dict.fromkeys(self._other_keys()))


class Trouble(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        shrinking(self).hide()

    def tell(self, problems: Sequence[Problem], hints: Sequence[Problem] = ()) -> None:
        widgets.set_tone(self, "error" if problems else "warning")
        parts.say(self, "\n".join(map(worded, problems or hints)))


def worded(problem: Problem) -> str:
    """With no advice on what to type in the file."""
    fix = None if "quotes" in (problem.fix or "") else problem.fix
    return str(TanneryError(wording.sentence(problem.cause), fix=fix and fix.replace("Write ", "Use ", 1)))


def shrinking(label: QLabel) -> QLabel:
    """So that a long name cannot widen the panel."""
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def menu_tool(menu: QMenu, text: str, icon: str, tooltip: str, named: bool = False) -> QToolButton:
    """The menu has no event loop of its own, since an entry may remove the button."""
    button = parts.tool(
        text, icon, tooltip, lambda: menu.popup(button.mapToGlobal(button.rect().bottomLeft())), named
    )
    return button
