"""Puts the panel's parts together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtGui import QPainter

from tannery.stage.room.panel.company import Company
from tannery.stage.room.panel.differences import FilesSection
from tannery.stage.room.panel.labels import Board
from tannery.stage.room.panel.looking import Looking
from tannery.stage.room.panel.note_files import NoteFiles
from tannery.stage.room.panel.notebook import Notebook
from tannery.stage.room.panel.notes import NotesSection
from tannery.stage.room.panel.people import PeopleSection
from tannery.stage.room.panel.pinning import Pinning
from tannery.stage.room.panel.traffic import TrafficWindow
from tannery.stage.tool import Tool
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature


class Panel(Tool):
    """As a tool it only paints, so that names and notes share one board and keep off each other."""

    def __init__(self, feature: RoomFeature) -> None:
        self._feature, self._window = feature, feature.window
        window = feature.window
        self.company, self.notebook = Company(feature), Notebook(feature)
        self.pinning = Pinning(window, self.notebook)
        self.note_files = NoteFiles(feature, self.notebook)
        self.looking = Looking(feature, self.company)
        self.people = PeopleSection(feature, self.company, self.looking)
        self.notes = NotesSection(feature, self.notebook, self.pinning.action, self.note_files.actions)
        self.files = FilesSection(feature)
        self.traffic = TrafficWindow(feature)
        tip = "See how much this computer sends to the room"
        self._traffic = window.add_action("Traffic", self.traffic.open, "chart_line", tip, menu="Room")
        feature.entries.put("notes", self.looking.point, self.pinning.action, *self.note_files.actions)
        feature.entries.put("network", self._traffic)
        self._tools = (self, self.looking, self.pinning)
        self.raise_tools()
        self.looking.point.toggled.connect(lambda is_on: self.pinning.stop() if is_on else None)
        self.pinning.action.toggled.connect(lambda is_on: self.looking.stop_pointing() if is_on else None)
        self.company.changed.connect(guarded(window.viewport.update))
        for signal in (feature.entered, feature.left, self.notebook.changed):
            signal.connect(guarded(self._show_state))
        self._show_state()

    def raise_tools(self) -> None:
        """Above those of the parts that were attached later."""
        tools = self._window.viewport.tools
        tools[:] = [*reversed(self._tools), *(tool for tool in tools if tool not in self._tools)]

    def paint(self, painter: QPainter) -> None:
        board = Board(self._window.view.size)
        if self.notebook.entries:
            board.spare(self._window.view.camera, self._window.world.actors)
        self.looking.paint_on(painter, board)
        self.pinning.paint_on(painter, board, self.notes.with_text.isChecked())

    def _show_state(self) -> None:
        is_in = self._feature.connection is not None
        for action in (self._traffic, self.looking.point):
            action.setVisible(is_in)
        for action in (self.pinning.action, self.note_files.save):
            action.setVisible(self.notebook.is_open)
        self._feature.sections.setVisible(is_in or self.notebook.is_open)
