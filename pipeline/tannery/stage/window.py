"""The Stage's window. It stays with one project: another project gets a new window."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable
from pathlib import Path

from qtpy.QtCore import QByteArray, QCoreApplication, QEvent, QSize, Qt, Signal
from qtpy.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from qtpy.QtWidgets import QGridLayout, QMenu, QSizePolicy, QSplitter, QToolBar, QVBoxLayout, QWidget

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.directing import Directing
from tannery.stage.opening import Opener
from tannery.stage.panels.cast import CastPanel
from tannery.stage.panels.commands import Commands
from tannery.stage.panels.comparison import Comparison
from tannery.stage.panels.empty import EmptyCard
from tannery.stage.panels.transport import Transport
from tannery.stage.player import Player
from tannery.stage.tool import Tool
from tannery.stage.view import View
from tannery.stage.viewport import Viewport
from tannery.stage.world import World
from tannery.ui import preferences, theme, widgets
from tannery.ui.guarding import reporting
from tannery.ui.tool_window import ToolWindow
from tannery.wolfskin import Library

FEATURES = ("reloading", "linking", "shaping.tool", "room.feature", "tiles.feature")
_MENUS = ("File", "Edit", "View", "Character", "Animation", "Level", "Room")
_CAMERA_HINT = "Drag to orbit, Shift-drag to pan, scroll to zoom, F to frame."
_PANELS = "stage.panels"


class StageWindow(ToolWindow):
    name, title, icon = "stage", "Tannery Stage", "drama_masks"
    size_in_lines = (84, 52)

    changed = Signal()  # the actors or the selection, or may have
    closed = Signal()  # for good: stop threads and sockets

    def __init__(self, library: Library, features: tuple[str, ...] = FEATURES) -> None:
        """Each of the `features` is a module of this package with `attach(window)`."""
        world = World(library)
        view = View(world)
        super().__init__()
        self.library, self.project, self.world, self.view = library, library.project, world, view
        self.viewport, self.player, self.opener = Viewport(view), Player(world, self), Opener(self)
        # Each may ask about unsaved work, and keeps the window open with False.
        self.close_checks: list[Callable[[], bool]] = []
        self.attached: dict[str, object] = {}  # what each feature's `attach` gave
        self.is_closed = False
        self._unsaved: dict[object, bool] = {}
        self._add_bars()
        self.directing = Directing(self)
        self.add_tool(self.directing)
        self.commands = Commands(self)
        self.comparison = Comparison(self)
        self.transport = Transport(self)
        self.comparison.add_actions()
        self.cast = CastPanel(self)
        self.empty_card = EmptyCard(self, self.commands.ask_for_files)
        self._lay_out()
        world.on_change.append(self._world_changed)
        self.changed.connect(self._show_state)
        self.player.moved.connect(self.viewport.redraw)
        for feature in features:
            with reporting():
                self.attached[feature] = importlib.import_module(f"tannery.stage.{feature}").attach(self)
        self.commands.add_last()
        self.setAcceptDrops(True)
        self.setWindowTitle(f"{self.title}[*] - {self.project.root.name.replace('[*]', '[*][*]')}")
        self._show_state()
        self.viewport.setFocus()

    def open(self, *files: Path) -> None:
        """In the background. What is on stage already is selected, a take is played, and a job compared."""
        self.opener.open(files)

    def frame(self, subject: Iterable[Actor] | Array | None = None) -> None:
        """Actors or a box; or else the selection; or else everyone."""
        self.view.frame(self.world.selection if subject is None else subject)
        self.viewport.redraw()

    def add_action(
        self,
        text: str,
        on_trigger: Callable[[], object],
        icon: str = "",
        tooltip: str = "",
        shortcut: str = "",
        *,
        menu: str = "Character",
        toolbar: bool = False,
    ) -> QAction:
        """`menu` is File, Edit, View, Character, Animation, Level or Room."""
        action = widgets.action(self, text, on_trigger, icon, tooltip, shortcut)
        self.menus[menu].addAction(action)
        if toolbar:
            self.toolbar.addAction(action)
        return action

    def add_tool(self, tool: Tool) -> None:
        self.viewport.tools.insert(0, tool)

    def add_panel(self, panel: QWidget) -> None:
        """Between the picture and the cast."""
        self._beside.insertWidget(1, panel)
        self._beside.setCollapsible(1, False)
        self._beside.setSizes([theme.lines(46), theme.lines(20)])

    def settle_layout(self) -> None:
        """So that the picture has its new size now, after a panel has come or gone."""
        for _ in range(2):  # a splitter hears of its parts' changes, and then they of its own
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def show_hint(self, text: str = "") -> None:
        """In the status bar, until the next one. With no text, the usual hint is back."""
        self._own_hint = text
        self._show_state()

    def mark_unsaved(self, feature: object, is_unsaved: bool) -> None:
        """The title has a star while any feature has unsaved work."""
        self._unsaved[feature] = is_unsaved
        self.setWindowModified(any(self._unsaved.values()))

    def may_close(self) -> bool:
        return self.is_closed or all(check() for check in self.close_checks)

    def shut(self) -> None:
        """Closes it with no question asked."""
        if not self.is_closed:
            self.is_closed = True
            preferences.put(_PANELS, bytes(self._splitter.saveState().toBase64().data()).decode())
            self.player.pause()
            for task in self.task_bar.tasks:
                task.cancel()
            self.hide()
            self.closed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            self.shut()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would have the file manager delete the files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open(*(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def _add_bars(self) -> None:
        self.menus = {title: QMenu(f"&{title}", self) for title in _MENUS}
        for menu in self.menus.values():
            menu.setToolTipsVisible(True)
            self.menuBar().addMenu(menu)
        self.toolbar = QToolBar("Tools")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(1, 1) * theme.lines(1.25))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addToolBar(self.toolbar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._own_hint, self._hint = "", widgets.label(tone="muted")
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._hint.setIndent(theme.lines(0.4))
        # As high as with a task's bar, so that the picture is not resized by each piece of work.
        self._hint.setFixedHeight(self.task_bar.sizeHint().height())
        self.statusBar().addWidget(self._hint, 1)

    def _lay_out(self) -> None:
        QGridLayout(self.viewport).addWidget(self.empty_card, 0, 0, Qt.AlignmentFlag.AlignCenter)
        column = QVBoxLayout(middle := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.comparison)
        column.addWidget(self.viewport, 1)
        column.addWidget(self.transport)
        self._beside = QSplitter()
        self._beside.addWidget(middle)
        self._beside.setStretchFactor(0, 1)
        self._beside.setCollapsible(0, False)
        self._splitter = QSplitter()
        self._splitter.addWidget(self._beside)
        self._splitter.addWidget(self.cast)
        self._splitter.setStretchFactor(0, 1)
        self._splitter.setCollapsible(0, False)
        self._splitter.setSizes([theme.lines(66), theme.lines(18)])
        self._splitter.restoreState(QByteArray.fromBase64(preferences.text(_PANELS).encode()))
        self.setCentralWidget(self._splitter)

    def _show_state(self) -> None:
        self.empty_card.setVisible(not (self.world.actors or self.opener.is_busy or self.view.scenery))
        can_run = any(actor.skeleton for actor in self.world.selection)
        advice = "Click the ground to run there." if can_run else "Click to select."
        self._hint.setText(self._own_hint or f"{advice} {_CAMERA_HINT}" * bool(self.world.actors))

    def _world_changed(self) -> None:
        self.player.refresh()
        self.changed.emit()
