"""The window's own commands: files, framing, the LOD and the selection."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from qtpy.QtCore import QBuffer, QIODevice
from qtpy.QtGui import QPainter
from qtpy.QtWidgets import QComboBox, QSizePolicy, QWidget

from tannery.project.files import write_atomically
from tannery.project.notifications import notify
from tannery.ui import dialogs, theme, toasts, welcome, wording
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow


class Commands:
    def __init__(self, window: StageWindow) -> None:
        self._window, self._world = window, window.world
        add, tip = window.add_action, "Put DNAs, lists, items or assets on stage"
        add("Open...", self.ask_for_files, "folder_open_outline", tip, "Ctrl+O", menu="File", toolbar=True)
        tip = "Save what the viewport shows as a PNG file"
        add("Save Picture...", self._ask_for_picture, "camera_outline", tip, "Ctrl+P", menu="File")
        tip = "Bring the selection into view, or else everyone"
        add("Frame", window.frame, "image_filter_center_focus", tip, "F", menu="View", toolbar=True)
        add("Frame All", lambda: window.frame([]), "fit_to_screen_outline", "", "Shift+F", menu="View")
        window.toolbar.addSeparator()
        self.levels = QComboBox()
        self.levels.setToolTip("Let the distance choose each level of detail, or show one on everyone")
        self.levels.addItem("LOD by distance")
        self.levels.currentIndexChanged.connect(guarded(self._set_level))

    def add_last(self) -> None:
        """What comes after the features' own commands."""
        window, add = self._window, self._window.add_action
        for menu in ("File", "Edit", "View"):
            window.menus[menu].addSeparator()
        add("Open Project...", self._choose_project, "folder_home_outline", "", menu="File")
        add("Quit", window.close, "", "Close the Stage", "Ctrl+Q", menu="File")
        add("Select All", self._select_all, "select_all", "", "Ctrl+A", menu="Edit")
        tip = "Take the selection off stage. Its files stay"
        self._remove = add("Remove from Stage", self._remove_selected, "close", tip, "Del", menu="Edit")
        tip = "Take everyone off stage"
        self._clear = add("Clear Stage", lambda: self._world.remove(self._world.actors), "", tip, menu="Edit")
        add("Notifications", toasts.show_history, "bell_outline", "Read all recent messages", menu="View")
        window.cast.actors.addAction(self._remove)
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        window.toolbar.addWidget(spring)
        window.toolbar.addWidget(self.levels)
        window.toolbar.setContentsMargins(0, 0, theme.lines(0.4), 0)
        for entries in window.menus.values():
            entries.menuAction().setVisible(not entries.isEmpty())
        window.changed.connect(guarded(self._show_state))
        self._show_state()

    def ask_for_files(self) -> None:
        opener = self._window.opener
        opener.open(opener.ask("Open on the Stage", opener.kinds, many=True))

    def save_picture(self, path: Path) -> None:
        """With a comparison's titles."""
        image, buffer = self._window.viewport.image().copy(), QBuffer()
        painter = QPainter(image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._window.comparison.paint_titles(painter)
        painter.end()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        image.save(buffer, cast(Any, "PNG"))  # the stubs ask for bytes, and PySide for a string
        write_atomically(path, bytes(buffer.data().data()))
        notify("info", f"The picture is saved as {wording.short(path)}.")

    def _ask_for_picture(self) -> None:
        window, title = self._window, "Save Picture"
        if not (path := dialogs.save_file(window, title, window.project.root / "Stage.png", "PNG (*.png)")):
            return
        if path.suffix.lower() != ".png":
            # The dialog has asked only about the name as it was typed.
            path = path.with_name(f"{path.name}.png")
            if path.exists() and not dialogs.ask(window, title, f"{path.name} exists.", ["Replace It"]):
                return
        self.save_picture(path)

    def _choose_project(self) -> None:
        welcome.choose_project(show_demo=False)

    def _select_all(self) -> None:
        self._world.selection = self._world.actors

    def _remove_selected(self) -> None:
        self._world.remove(self._world.selection)

    def _set_level(self) -> None:
        index = self.levels.currentIndex()
        self._window.view.level = index - 1 if index > 0 else None
        self._window.viewport.redraw()

    def _show_state(self) -> None:
        actors = self._world.actors
        self._remove.setEnabled(bool(self._world.selection))
        self._clear.setEnabled(bool(actors))
        count = max((len(node.levels) for actor in actors for node in actor.costume.nodes), default=1)
        while self.levels.count() - 1 < count:
            self.levels.addItem(f"LOD {self.levels.count() - 1}")
        while self.levels.count() - 1 > count:
            self.levels.removeItem(self.levels.count() - 1)
