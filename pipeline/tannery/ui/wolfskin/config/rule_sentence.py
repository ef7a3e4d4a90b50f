"""A rule as a sentence whose slots, tags and points are pickers."""

from __future__ import annotations

from itertools import pairwise
from string import Formatter

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import QComboBox, QCompleter, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from tannery.ui import theme, widgets
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.plain_words import RULE_SENTENCES, RULE_TITLES
from tannery.wolfskin.config import VERSIONED_SLOTS, Rule
from tannery.wolfskin.config_reader import TESTED_SLOTS

_TIPS = {
    "slot": "The slot that the rule looks at",
    "tag": "Pick a tag, or type a new one",
    "reject_slot": "The slot that loses versions",
    "reject_tag": "Its versions with this tag cannot show. Pick one, or type a new one",
    "points": "Of the versions that are not rejected, the one with the most points shows",
    "kind": "What the rule does",
}
_MOST_POINTS = 999_999_999


class RuleSentence(QWidget):
    edited = Signal()  # by the user

    def __init__(self, session: ConfigSession) -> None:
        super().__init__()
        self._session = session
        self._kind, self._points = QComboBox(), QSpinBox()
        self._pickers = {name: QComboBox() for name in ("slot", "tag", "reject_slot", "reject_tag")}
        self._fields: dict[str, QWidget] = {**self._pickers, "points": self._points}
        self._words = [widgets.label() for _ in self._pickers]
        self._ending = widgets.label()  # of the condition
        for label in (*self._words, self._ending):
            label.setParent(self)
        self._lines, self._laid_out = (QHBoxLayout(), QHBoxLayout()), ""
        for kind, title in RULE_TITLES.items():
            self._kind.addItem(title, kind)
        self._kind.activated.connect(self._change_kind)
        self._points.setRange(-_MOST_POINTS, _MOST_POINTS)
        self._points.editingFinished.connect(self._announce)
        for name, field in {**self._fields, "kind": self._kind}.items():
            field.setParent(self)
            field.setAccessibleName(name.replace("_", " ").capitalize())
            field.setToolTip(_TIPS[name])
        for name, picker in self._pickers.items():
            picker.setFixedWidth(theme.lines(10))
            picker.activated.connect(self._announce)
            if name.endswith("tag"):
                self._allow_typing(picker)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._kind, 0, Qt.AlignmentFlag.AlignLeft)
        for line in self._lines:
            column.addLayout(line)

    @property
    def rule(self) -> Rule:
        kind = self._kind.currentData()
        used = {name for _, name, _, _ in Formatter().parse(RULE_SENTENCES[kind])}
        texts = [box.currentText().strip() if name in used else "" for name, box in self._pickers.items()]
        slot, tag, reject_slot, reject_tag = texts
        return Rule(kind, slot, tag, reject_slot, reject_tag, self._points.value() * ("points" in used))

    def show_rule(self, rule: Rule, repair: bool = False) -> None:
        """With `repair`, a slot that does not fit this kind of rule gives way to one that does."""
        session = self._session
        self.blockSignals(True)
        self._kind.setCurrentIndex(self._kind.findData(rule.kind))
        self._points.setValue(rule.points if rule.kind == "Bonus" else 1)
        slots = {
            "slot": session.slots(*TESTED_SLOTS[rule.kind]),
            "reject_slot": session.slots(*VERSIONED_SLOTS),
        }
        for name, picker in self._pickers.items():
            value, options = getattr(rule, name), slots.get(name, session.tags)
            picker.clear()
            picker.addItems(options)
            picker.setCurrentIndex(max(0, picker.findText(value)) if repair else picker.findText(value))
            if picker.isEditable():
                picker.setEditText(value)
        self._lay_out(rule.kind)
        self.blockSignals(False)

    def _allow_typing(self, picker: QComboBox) -> None:
        picker.setEditable(True)
        picker.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if (field := picker.lineEdit()) and (completer := picker.completer()):
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            field.setPlaceholderText("tag")
            field.editingFinished.connect(self._announce)

    def _lay_out(self, kind: str) -> None:
        if kind == self._laid_out:
            return
        self._laid_out = kind
        for line in self._lines:
            while line.takeAt(0):
                pass
        shown: list[QWidget] = []
        line = self._lines[0]
        for label, (words, name, _, _) in zip(
            self._words, Formatter().parse(RULE_SENTENCES[kind]), strict=False
        ):
            before, comma, after = words.partition(", ")
            if comma:
                self._ending.setText(before.strip())
                line.addWidget(self._ending)
                shown.append(self._ending)
                line = self._lines[1]
            label.setText((after if comma else words).strip())
            shown += [label, self._fields[name or ""]]
            line.addWidget(label)
            line.addWidget(shown[-1])
        for line in self._lines:
            line.addStretch()
        for widget in (*self._words, self._ending, *self._fields.values()):
            widget.setVisible(widget in shown)
        fields = [self._kind, *(widget for widget in shown if widget in self._fields.values())]
        for first, second in pairwise(fields):
            QWidget.setTabOrder(first, second)

    def _change_kind(self) -> None:
        slot, tag, reject_slot, reject_tag = (box.currentText() for box in self._pickers.values())
        kind, points = self._kind.currentData(), self._points.value()
        self.show_rule(
            Rule(kind, slot, tag or reject_tag, reject_slot, reject_tag or tag, points), repair=True
        )
        self._announce()

    def _announce(self) -> None:
        self.edited.emit()
