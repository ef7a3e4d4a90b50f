"""One of a script's three lists: When, If or Do."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from qtpy.QtWidgets import QMenu, QVBoxLayout, QWidget

from tannery.stage.tiles.scripting.card import Card, Owner, Trouble, menu_tool, shrinking
from tannery.tiles.level.model import Script
from tannery.tiles.scripts.checking import Problem
from tannery.tiles.scripts.registry import ROLES, Entry, Registry, Role, clauses_of, entry_of
from tannery.ui import theme, widgets
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded

_RULES: dict[Role, str] = {
    "trigger": "any of these happens",
    "condition": "all of these hold",
    "action": "these, in order",
}


class Section(QWidget):
    def __init__(self, owner: Owner, role: Role, add: Callable[[Entry], None]) -> None:
        super().__init__()
        self.role, self.cards = role, list[Card]()
        self._owner, self._add = owner, add
        self._entries: Mapping[str, Entry] = {}
        self._shown: object = None
        self._menu = QMenu(self)
        self.adder = menu_tool(
            self._menu, "Add", "plus", f"Add a{'n' * (role == 'action')} {role}", named=True
        )
        self.adder.setAccessibleName(f"Add {role}")
        self._menu.aboutToShow.connect(guarded(self._fill_menu))
        self._rule, self.trouble = shrinking(widgets.label("", "muted")), Trouble()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(theme.lines(0.2))
        self._column.addLayout(head := parts.row(parts.heading(ROLES[role].title()), self._rule, self.adder))
        head.setStretch(1, 1)
        self._column.addWidget(self.trouble)

    def show_script(
        self, script: Script, registry: Registry, problems: Sequence[Problem], hints: Sequence[Problem]
    ) -> None:
        clauses, self._entries = clauses_of(script, self.role), registry[self.role]
        # Cards stay while only their values change, and so does the focus.
        if (shown := [(each.name, entry_of(registry, self.role, each)) for each in clauses]) != self._shown:
            self.clear()
            self._shown = shown
            for index, (clause, (_, entry)) in enumerate(zip(clauses, shown, strict=True)):
                self.cards.append(card := Card(self._owner, self.role, index, clause, entry))
                self._column.addWidget(card)
        self._rule.setText("always" if self.role == "condition" and not clauses else _RULES[self.role])
        self.trouble.tell((), self._at(-1, hints))
        for index, (card, clause) in enumerate(zip(self.cards, clauses, strict=True)):
            card.show_clause(clause, is_last=index == len(clauses) - 1)
            card.trouble.tell(self._at(index, problems), self._at(index, hints))

    def clear(self) -> None:
        for card in self.cards:
            self._column.removeWidget(card)
            card.retire()
        self.cards, self._shown = [], None

    def _at(self, index: int, problems: Sequence[Problem]) -> list[Problem]:
        return [each for each in problems if (each.role, each.index) == (self.role, index)]

    def _fill_menu(self) -> None:
        menu, groups = self._menu, dict[str, QMenu]()
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        for entry in self._entries.values():
            if entry.group not in groups:
                groups[entry.group] = QMenu(widgets.literal(entry.group), menu)
                groups[entry.group].setToolTipsVisible(True)
                menu.addMenu(groups[entry.group])
            group = groups[entry.group]
            group.addAction(widgets.action(group, entry.label, partial(self._add, entry), tooltip=entry.help))
