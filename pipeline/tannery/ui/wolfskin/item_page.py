"""The page of an item or a DNA: what it is for, what it holds, and what is wrong with it."""

from __future__ import annotations

from functools import partial

from qtpy.QtWidgets import QGridLayout, QLabel, QVBoxLayout

from tannery.character.checking import Checker
from tannery.errors import TanneryError
from tannery.ui import theme, widgets
from tannery.ui.wolfskin.editor import Desk, Editor
from tannery.ui.wolfskin.fields import Sheet, heading, icon_button, row
from tannery.ui.wolfskin.folder_view import FolderView
from tannery.ui.wolfskin.latest import Latest
from tannery.ui.wolfskin.new_items import ask_for_target
from tannery.ui.wolfskin.plain_words import plain
from tannery.ui.wolfskin.versions_view import VersionsView
from tannery.wolfskin import Config, ItemDocument, Problem, repairs
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.index import name_of

_MOST_PROBLEMS = 4


class ItemPage(Editor):
    document: ItemDocument

    def __init__(self, desk: Desk, document: ItemDocument) -> None:
        super().__init__(desk, document)
        self.view: FolderView | VersionsView | None = None
        self._kind: str | None = None
        self._name, self._purpose = heading(scale=1.35), widgets.label(tone="muted")
        self._problems, self._checking = Sheet(), Latest(self)
        self._stuck = widgets.label("This item can be edited once it has a slot of a sound config.", "muted")
        retarget = icon_button("swap_horizontal", "Change the item's slot or config", self._retarget)
        self._column = QVBoxLayout(self)
        self._column.addLayout(row(self._name, self._purpose, retarget, None))
        self._column.addWidget(self._stuck, 1)
        self._column.addWidget(self._problems)

    @property
    def is_dna(self) -> bool:
        config = self._config()
        return config is not None and self.document.item.slot == config.top

    def refresh(self) -> None:
        item, config = self.document.item, self._config()
        kind = config.slots[item.slot].kind if config else None
        what = "DNA" if self.is_dna else f"Item for {item.slot or 'no slot'}"
        self._name.setText(name_of(item.path))
        self._purpose.setText(f" {what} in {name_of(item.config)}" if item.config else f" {what}")
        if kind != self._kind:
            self._make_view(kind)
        if self.view and config:
            self.view.refresh(config)
        self._checking.run(partial(Checker().check, item.path, self.document.text), self._show_problems)

    def _config(self) -> Config | None:
        """Only one that is sound, and has the item's slot."""
        item = self.document.item
        try:
            config = self.document.library.snapshot().config_of(item)
        except TanneryError:
            return None
        slot = config.slots.get(item.slot)
        return config if slot and slot.kind in EQUIPPABLE_SLOTS and not config.blocker else None

    def _make_view(self, kind: str | None) -> None:
        if self.view:
            self.view.hide()
            self.view.deleteLater()
        self._kind, self.view = kind, None
        if kind == "FolderSlot":
            self.view = FolderView(self, self.document)
        elif kind:
            self.view = VersionsView(self, self.document, of_meshes=kind == "ItemSlot")
        if self.view:
            self._column.insertWidget(1, self.view, 1)
        self._stuck.setHidden(self.view is not None)

    def _retarget(self) -> None:
        if target := ask_for_target(self, self.document.item):
            self.edit("Change Slot", lambda: self.document.set_target(*target))

    def _show_problems(self, problems: list[Problem]) -> None:
        problems = sorted(problems, key=lambda problem: problem.severity != "error")
        self._problems.fill((self.document.text, problems), partial(self._list_problems, problems))
        self._problems.setVisible(bool(problems))

    def _list_problems(self, problems: list[Problem], grid: QGridLayout) -> None:
        for line, problem in enumerate(problems[:_MOST_PROBLEMS]):
            error, mark = problem.error, QLabel()
            name = "alert_circle" if problem.severity == "error" else "alert"
            mark.setPixmap(theme.icon(name, problem.severity).pixmap(theme.lines(1.1)))
            text = widgets.label(self._worded(error), wrap=True)
            text.setToolTip(widgets.tip(str(error)))
            grid.addWidget(mark, line, 0)
            grid.addWidget(text, line, 1)
            if error.file and error.file != self.document.path:
                show = partial(self.desk.open_file, error.file)
                grid.addWidget(widgets.button("Open", show, tooltip=f"Open {name_of(error.file)}"), line, 2)
            elif isinstance(error.place, int) and error.place in repairs.removable_lines(self.document):
                remove = partial(self._remove_line, self.document.text, error.place)
                grid.addWidget(widgets.button("Remove", remove, tooltip="Take this out of the item"), line, 2)
        if more := problems[_MOST_PROBLEMS:]:
            rest = widgets.label(f"And {len(more)} more.", "muted")
            rest.setToolTip(widgets.tip("\n".join(self._worded(problem.error) for problem in more[:30])))
            grid.addWidget(rest, _MOST_PROBLEMS, 1)
        grid.setColumnStretch(1, 1)

    def _remove_line(self, checked: str, line: int) -> None:
        # After another edit, the line may hold something else.
        if self.document.text == checked:
            self.edit("Remove", lambda: repairs.remove_line(self.document, line))

    def _worded(self, error: TanneryError) -> str:
        solution = self.view.solution if isinstance(self.view, FolderView) else None
        for slot, tie in solution.ties.items() if solution else ():
            if tie.cause == error.cause:
                return f"No rule chooses between the versions in {slot}. Change their tags, or add a rule."
        if error.file and error.file != self.document.path:
            return f"{name_of(error.file)}: {plain(error)}"
        line = error.place if isinstance(error.place, int) else 0
        meshes = [version.mesh for version in self.document.item.versions if version.line <= line]
        return f"{name_of(meshes[-1])}: {plain(error)}" if meshes and meshes[-1] else plain(error)
