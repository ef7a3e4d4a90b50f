"""Shows one level at a time, and hands the mouse and keys to the current mode."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QStackedWidget

from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.editing.files import Files
from tannery.stage.tiles.scenery import Scenery, look
from tannery.tiles.draft import Draft

if TYPE_CHECKING:
    from tannery.stage.tiles.feature import Levels
    from tannery.stage.window import StageWindow

_MODES = (
    "editing.placing.PlaceMode",
    "editing.objects.ObjectsMode",
    "sculpting.SculptMode",
    "scripting.ScriptsMode",
    "playing.PlayMode",
)


class Editor:
    def __init__(self, window: StageWindow, levels: Levels) -> None:
        self.window, self._levels = window, levels
        self.mode: Mode | None = None
        self.files = Files(self)
        self.panel = QStackedWidget()
        window.add_panel(self.panel)

    def show(self, draft: Draft) -> None:
        self.close()
        scenery = Scenery(draft.level, draft.kit)
        self._levels.bench = bench = Bench(self.window, draft, scenery)
        self.window.view.scenery = scenery
        look(self.window.view.camera, draft.level.start.view)
        self.window.frame([])
        modes = {}
        for name in _MODES:
            module, _, kind = f"tannery.stage.tiles.{name}".rpartition(".")
            try:
                mode = getattr(importlib.import_module(module), kind)(bench)
            except Exception:
                continue
            modes[mode.title] = mode
            self.panel.addWidget(mode.page)
        self._levels.modes = modes
        self.window.changed.emit()

    def switch(self, title: str) -> Mode:
        self._end()
        self.mode = mode = self._levels.modes[title]
        self.window.add_tool(mode)
        self.panel.setCurrentWidget(mode.page)
        self.window.viewport.setFocus()
        mode.begin()
        return mode

    def close(self) -> None:
        self._end()
        for mode in self._levels.modes.values():
            self.panel.removeWidget(mode.page)
        self._levels.bench, self._levels.modes, self.window.view.scenery = None, {}, None

    def _end(self) -> None:
        if mode := self.mode:
            self.mode = None
            mode.end()
            self.window.viewport.tools.remove(mode)
