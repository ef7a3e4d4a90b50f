"""The rules in their order, and the selected one as a sentence to change."""

from __future__ import annotations

from qtpy.QtWidgets import QApplication, QGroupBox, QVBoxLayout

from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.config.rule_sentence import RuleSentence
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.plain_words import sentence
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin.config import Rule

_INTRO = (
    "Rules run from the top down. In each slot, the version with the most points that is not rejected shows."
)
_EMPTY = "No rules yet. A rule chooses between an item's versions, such as hood up and hood down."
_ICONS = {"RequireTagFromEnum": "filter_outline", "Bonus": "star_outline"}


class RulesTab(RowPanel):
    def __init__(self, session: ConfigSession) -> None:
        super().__init__(["Order", "Rule"], _INTRO, _EMPTY)
        self._session = session
        self._shown: tuple[int, Rule] | None = None
        self.button("Add Rule...", self._add, "plus", "Add a rule below the selected one", lambda: True)
        self.button("Remove", self._remove, "trash_can_outline", "Remove the selected rule", key="Del")
        self.offer_moving(self._move, lambda step: 0 <= self.current + step < len(self.rows))
        self.sentence, self._box = RuleSentence(session), QGroupBox()
        QVBoxLayout(self._box).addWidget(self.sentence)
        self.column.addWidget(self._box)
        self.selected.connect(self._show_rule)
        self.sentence.edited.connect(guarded(self._replace))

    def refresh(self) -> None:
        config = self._session.config
        tones = {problem.error.place: problem.severity for problem in config.problems}
        self.fill(
            [
                Row(
                    at,
                    (str(at + 1), sentence(rule)),
                    _ICONS.get(rule.kind, "cancel"),
                    tones.get(rule.line, "text"),
                )
                for at, rule in enumerate(config.rules)
            ]
        )

    @property
    def _rule(self) -> Rule:
        return self._session.config.rules[int(self.current)]

    def _show_rule(self) -> None:
        is_same = self._shown and self.chosen and self._shown == (self.current, self._rule)
        if is_same and self._box.isAncestorOf(QApplication.focusWidget() or self):
            return  # or a refresh would wipe what is being typed
        # Out of the way first: a field that loses the focus hands over its text.
        self._shown = None
        self._box.setVisible(bool(self.chosen))
        if self.chosen:
            self._box.setTitle(f"Rule {self.current + 1}")
            self.sentence.show_rule(self._rule)
            self._shown = self.current, self.sentence.rule

    def _replace(self) -> None:
        if not self._shown or (rule := self.sentence.rule) == self._shown[1]:
            return
        at = self._shown[0]
        # Another kind of rule may need a tag that the user has yet to give.
        if rule.kind == self._shown[1].kind or all(rule.attributes().values()):
            self._shown = None
            self._session.change("Change Rule", lambda draft: draft.replace_rule(at, rule))

    def _add(self) -> None:
        rules = self._session.config.rules
        place = self.current + 1 if self.chosen else len(rules)
        dialog, words = EditDialog(self, "Add Rule"), RuleSentence(self._session)
        words.show_rule(rules[self.current] if self.chosen else Rule("IfTagReject", ""), repair=True)
        dialog.form.addRow(words)
        if self._session.ask(dialog, lambda draft: draft.add_rule(words.rule, place)):
            self.select(place)

    def _remove(self) -> None:
        at = self.current
        self._session.change("Remove Rule", lambda draft: draft.remove_rule(at))

    def _move(self, step: int) -> None:
        at = self.current
        self._session.change(
            "Move Rule", lambda draft: draft.move_rule(at, at + step), lambda: self.select(at + step)
        )
