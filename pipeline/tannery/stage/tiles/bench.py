"""What the level's modes share: the open level, its picture, and which of them has the mouse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, Signal
from qtpy.QtWidgets import QWidget

from tannery.stage.tool import Tool
from tannery.tiles.draft import Draft
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level

if TYPE_CHECKING:
    from tannery.stage.tiles.scenery import Scenery
    from tannery.stage.window import StageWindow


class Mode(Tool):
    """A tab of the level's panel. It gets the mouse and keys only while it is the current one."""

    title = icon = hint = ""
    edits = True  # False keeps Undo and the view's keys away, as while playing
    keys: tuple[Qt.Key, ...] = ()  # those that reach `key` even if the Stage has them as shortcuts

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.page = QWidget()

    def begin(self) -> None:
        pass

    def end(self) -> None:
        """Also before the level is closed or replaced."""


class Bench(QObject):
    """It exists for as long as one level is open. The scenery follows the draft."""

    changed = Signal()  # the draft's level or kit
    chosen_changed = Signal()

    def __init__(self, window: StageWindow, draft: Draft, scenery: Scenery) -> None:
        super().__init__(window)
        self.window, self.draft, self.scenery = window, draft, scenery
        self.chosen_trile = next(iter(draft.level.kit), "")  # the one in hand, by its name in the kit
        self.stand_in: Level | None = None  # shown in place of the draft's level
        self.is_open = True  # work in the background may outlast it
        draft.on_change.append(self.show_draft)

    def close(self) -> None:
        self.is_open = False
        self.draft.on_change.remove(self.show_draft)
        self.deleteLater()

    def edit(self, label: str, level: Level, more: Kit | None = None, gesture: object = None) -> None:
        """No step if it is the same level. The kit gains what is new of `more`, and loses what is unused."""
        if level is not self.draft.level:
            kit = self.draft.kit
            if kit.keys() != set(level.assets):
                kit = {path: kit.get(path) or (more or {})[path] for path in level.assets}
            self.draft.edit(label, level, kit, gesture)

    def choose(self, trile: str) -> None:
        self.chosen_trile = trile
        self.chosen_changed.emit()

    def show_draft(self) -> None:
        kit = self.draft.level.kit
        if self.chosen_trile not in kit and (self.chosen_trile or kit):
            self.choose(next(iter(kit), ""))
        if self.stand_in and not set(self.stand_in.assets) <= self.draft.kit.keys():
            self.stand_in = None
        self.scenery.show(self.stand_in or self.draft.level, self.draft.kit)
        self.window.viewport.redraw()
        self.changed.emit()
