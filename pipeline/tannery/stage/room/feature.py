"""The Stage's place in a room. The parts that show it are loaded when the first room is entered."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qtpy.QtCore import QObject, QTimer, Signal
from qtpy.QtWidgets import QWidget

from tannery.stage.room import walking
from tannery.stage.room.commands import Commands
from tannery.stage.room.menu import RoomMenu
from tannery.stage.room.sections import Section, Sections
from tannery.ui.guarding import guarded, reporting

if TYPE_CHECKING:
    from tannery.rooms.connection import Connection
    from tannery.rooms.room import Room
    from tannery.stage.room.panel.panel import Panel
    from tannery.stage.window import StageWindow

_TICK_MS = 50
_PARTS = {"mirror": "mirroring", "editing": "editing"}


def attach(window: StageWindow) -> RoomFeature:
    return RoomFeature(window)


class RoomFeature(QObject):
    """`entered`, `ticked` and `leaving` come with the connection's lock held: be quick, and ask nothing."""

    entered = Signal()
    ticked = Signal()
    leaving = Signal()  # `room` is still there
    left = Signal()  # `room` is None

    # What each part's `attach` gave, just before the first `entered`.
    mirror: Any = None
    editing: Any = None

    def __init__(self, window: StageWindow) -> None:
        super().__init__(window)
        self.window = window
        self.connection: Connection | None = None
        self.menu = window.menus["Room"]
        self.entries, self.sections = RoomMenu(self.menu), Sections()
        # Each may ask about unsaved work, and keeps the user in the room with False.
        self.leave_checks: list[Callable[[], bool]] = []
        self.timer = QTimer(self)
        self.timer.setInterval(_TICK_MS)
        self.timer.timeout.connect(guarded(self.tick))
        self._has_parts = False
        self._panel: Panel | None = None
        window.add_panel(self.sections)
        window.close_checks.append(self.may_leave)
        window.closed.connect(guarded(self.leave))
        self.commands = Commands(self)
        self.walking = walking.attach(self)  # outside a room too

    @property
    def room(self) -> Room | None:
        return self.connection.room if self.connection else None

    @property
    def panel(self) -> Panel:
        if not self._panel:
            from tannery.stage.room.panel.panel import Panel

            self._panel = Panel(self)
        return self._panel

    def add_section(self, title: str, widget: QWidget) -> Section:
        """To the room's panel. Hide the section while it has nothing to say."""
        return self.sections.add(title, widget)

    def enter(self, connection: Connection) -> None:
        self.leave()
        self._attach_parts()
        self.connection = connection
        self.sections.show()
        with connection.lock:
            self.entered.emit()
        self.timer.start()
        self.tick()

    def tick(self) -> None:
        if connection := self.connection:
            with connection.lock:
                self.ticked.emit()

    def may_leave(self) -> bool:
        """Outside a room, there may still be notes open."""
        if self.connection:
            return all(check() for check in self.leave_checks)
        return not self._panel or self._panel.note_files.may_discard()

    def leave(self) -> None:
        """With no question asked."""
        if not (connection := self.connection):
            return
        self.timer.stop()
        with connection.lock:
            self.leaving.emit()
        self.connection = None
        self.sections.hide()
        self.left.emit()
        connection.leave()

    def _attach_parts(self) -> None:
        if self._has_parts:
            return
        self._has_parts = True
        panel = self.panel
        for name, module in _PARTS.items():
            with reporting():
                setattr(self, name, importlib.import_module(f"tannery.stage.room.{module}").attach(self))
        panel.raise_tools()
