"""The list of a level's scripts, and the form of the chosen one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from qtpy.QtCore import QCoreApplication, QEvent, Qt
from qtpy.QtGui import QKeyEvent, QPainter
from qtpy.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from tannery.errors import TanneryError
from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.scripting import pointing
from tannery.stage.tiles.scripting.card import Card, shrinking
from tannery.stage.tiles.scripting.listing import ScriptList
from tannery.stage.tiles.scripting.section import Section
from tannery.stage.tool import Pointer
from tannery.tiles.level.model import Clause, Level, Script
from tannery.tiles.scripts import editing
from tannery.tiles.scripts.checking import problems_in
from tannery.tiles.scripts.hints import hints_for
from tannery.tiles.scripts.parameters import Subject
from tannery.tiles.scripts.registry import ROLES, Entry, Registry, Role, available, clauses_of
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.guarding import guarded


class ScriptsMode(Mode):
    title, icon = "Scripts", "script_text_outline"
    hint = "Click a volume or an art object to go to its scripts."
    keys = (Qt.Key.Key_Escape,)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.script: Script | None = None
        self._is_current = False
        self._registry: Registry = {role: {} for role in ROLES}
        self._names: dict[Subject, list[str]] = {}
        self._picking: Card | None = None
        self.list = ScriptList()
        self.list.currentItemChanged.connect(guarded(lambda: self._choose(self.list.row)))
        self.list.itemDoubleClicked.connect(guarded(self._start_renaming))
        new = parts.tool("New", "plus", "Add a script", self._new, named=True)
        self._tools = [
            parts.tool(
                "Earlier", "arrow_up", "Of scripts that start at once, the upper goes first", self._up
            ),
            parts.tool("Later", "arrow_down", "Move the script down", partial(self._move, 1)),
            parts.tool("Clone", "content_copy", "Clone the script", self._clone),
            parts.tool("Remove", "delete_outline", "Remove the script", partial(self._become, "Remove", [])),
        ]
        self.name, self.enabled, self.once = QLineEdit(), QCheckBox("On"), QCheckBox("Once")
        self.name.setAccessibleName("Script's name")
        self.name.editingFinished.connect(guarded(self._rename))
        self.enabled.setToolTip("A script that is off waits for another to switch it on")
        self.once.setToolTip("It runs only the first time")
        for box in (self.enabled, self.once):
            box.clicked.connect(guarded(self._ticked))
        self.sections = {role: Section(self, role, self._add) for role in ROLES}
        self.banner = shrinking(widgets.label("", "error", wrap=True))
        self._form, self._body = QWidget(), QWidget()
        form, column = QVBoxLayout(self._form), QVBoxLayout(self._body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addLayout(parts.row(self.name, self.enabled, self.once))
        for section in self.sections.values():
            form.addWidget(section)
        form.addStretch()
        self._scroll = parts.scrolling(self._form)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.lines(0.25))
        column.addLayout(parts.row(new, None, *self._tools))
        column.addWidget(self.list)
        column.addWidget(self._scroll, 1)
        page = QVBoxLayout(self.page)
        page.setContentsMargins(0, 0, 0, 0)
        page.addWidget(self.banner, 0, Qt.AlignmentFlag.AlignTop)
        page.addWidget(self._body, 1)
        bench.changed.connect(guarded(lambda: self._show() if self._is_current else None))

    @property
    def level(self) -> Level:
        return self.bench.draft.level

    def begin(self) -> None:
        try:
            self._registry, failure = available(), ""
        except TanneryError as error:
            failure = wording.sentence(str(error))
        parts.say(self.banner, failure)
        self._body.setVisible(not failure)
        self._is_current = not failure
        self._show()

    def end(self) -> None:
        parts.finish_typing(self.page)
        self._is_current = False
        self._set_picking(None)
        self._clear()

    def names(self, subject: Subject) -> Sequence[str]:
        return self._names[subject]

    def splice(self, label: str, role: Role, index: int, clauses: Sequence[Clause]) -> None:
        """Puts any number of clauses in the place of one."""
        every = list(self._clauses(role))
        every[index : index + 1] = clauses
        self._set_clauses(label, role, every)

    def shift(self, role: Role, index: int, by: int) -> None:
        every = list(self._clauses(role))
        every.insert(index + by, every.pop(index))
        self._set_clauses(f"Move {role.title()}", role, every)

    def pick_for(self, card: Card) -> None:
        self._set_picking(None if card is self._picking else card)
        self.bench.window.viewport.setFocus()

    def click(self, at: Pointer) -> bool:
        parts.finish_typing(self.page)
        found = pointing.things_at(self.bench, at)
        if card := self._picking:
            for subject, keys in card.picked_keys.items():
                if subject in found:
                    card.put(dict(zip(keys, found[subject], strict=True)))
                    break
            return True
        users = [
            row
            for row, script in enumerate(self.level.scripts)
            if any(
                found.get(subject) == (name,) for subject, name in editing.mentions(script, self._registry)
            )
        ]
        if users:
            self._choose(next((row for row in users if row > self.list.row), users[0]))
        return True

    def key(self, event: QKeyEvent) -> bool:
        if is_taken := event.key() == Qt.Key.Key_Escape and self._picking is not None:
            self._set_picking(None)
        return is_taken

    def paint(self, painter: QPainter) -> None:
        mentioned = editing.mentions(self.script, self._registry) if self.script else set()
        cards = [card for section in self.sections.values() for card in section.cards]
        pointing.paint(painter, self.bench, mentioned, [card.cell for card in cards if card.cell])

    def _show(self) -> None:
        scripts = self.level.scripts
        rows = {script.name: row for row, script in enumerate(scripts)}
        # After an undo the chosen one may have another name, or be gone.
        row = rows.get(self.script.name, self.list.row) if self.script else 0
        row = min(max(row, 0), len(scripts) - 1)
        self.script = script = scripts[row] if scripts else None
        self._set_picking(None)
        self._names = editing.choices_in(self.level, self._registry)
        problems = problems_in(self.level, self._registry)
        self.list.show_scripts(scripts, row, self._registry, problems)
        for tool, is_on in zip(self._tools, (row > 0, row < len(scripts) - 1, script, script), strict=True):
            tool.setEnabled(bool(is_on))
        self._form.setVisible(bool(script))
        if script:
            self.name.setText(script.name)
            self.enabled.setChecked(script.enabled)
            self.once.setChecked(script.once)
            own = [problem for problem in problems if problem.script == script.name]
            hints = list(hints_for(script, self.level, self._registry))
            for section in self.sections.values():
                section.show_script(script, self._registry, own, hints)
        else:
            self._clear()

    def _clear(self) -> None:
        for section in self.sections.values():
            section.clear()

    def _choose(self, row: int) -> None:
        parts.finish_typing(self.page)
        if row >= 0:
            self.script = self.level.scripts[row]
            self._show()

    def _set_picking(self, card: Card | None) -> None:
        viewport = self.bench.window.viewport
        if card is not self._picking:
            self.bench.window.show_hint("Click it in the picture, or press Esc." if card else self.hint)
        self._picking = card
        for section in self.sections.values():
            for each in section.cards:
                each.pick.setChecked(each is card)
        viewport.setCursor(Qt.CursorShape.CrossCursor) if card else viewport.unsetCursor()
        viewport.update()

    def _clauses(self, role: Role) -> tuple[Clause, ...]:
        return clauses_of(self.script, role) if self.script else ()

    def _set_clauses(self, label: str, role: Role, clauses: Sequence[Clause]) -> None:
        if self.script:
            script = editing.with_clauses(self.script, role, clauses)
            self.bench.draft.edit(label, editing.with_script(self.level, script))

    def _add(self, entry: Entry) -> None:
        clause = editing.new_clause(entry, self.level, self._registry)
        self._set_clauses(f"Add {entry.role.title()}", entry.role, [*self._clauses(entry.role), clause])
        card = self.sections[entry.role].cards[-1]
        card.show()
        for _ in range(3):  # the card's layout asks the section's, which asks the form's
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self._scroll.ensureWidgetVisible(card)
        if first := next(iter(card.fields.values()), None):
            first.findChildren(QWidget)[0].setFocus()

    def _become(self, verb: str, scripts: Sequence[Script]) -> None:
        """Puts any number of scripts in the place of the chosen one, and chooses the last."""
        every, row = list(self.level.scripts), max(self.list.row, 0)
        every[row : row + 1] = scripts
        self.script = scripts[-1] if scripts else self.script
        self.bench.draft.edit(f"{verb} Script", replace(self.level, scripts=tuple(every)))

    def _new(self) -> None:
        made = Script(editing.free_name(self.level, "Script"))
        self._become("Add", [self.script, made] if self.script else [made])
        self._start_renaming()

    def _clone(self) -> None:
        if script := self.script:
            self._become("Clone", [script, replace(script, name=editing.free_name(self.level, script.name))])

    def _ticked(self) -> None:
        if script := self.script:
            self._become(
                "Edit", [replace(script, enabled=self.enabled.isChecked(), once=self.once.isChecked())]
            )

    def _up(self) -> None:
        self._move(-1)

    def _move(self, by: int) -> None:
        every, row = list(self.level.scripts), self.list.row
        every.insert(row + by, every.pop(row))
        self.bench.draft.edit("Move Script", replace(self.level, scripts=tuple(every)))

    def _start_renaming(self) -> None:
        self._scroll.ensureWidgetVisible(self.name)
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        name = self.name.text().strip()
        if self.script and self.name.isModified() and name != self.script.name:
            self.name.setText(self.script.name)  # in case it is refused
            self.bench.draft.edit(
                "Rename Script", editing.with_script_renamed(self.level, self.script.name, name)
            )
