"""Shows one level at a time, in one of its modes."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, cast

import numpy as np

from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.editing.commands import Commands
from tannery.stage.tiles.editing.files import Files
from tannery.stage.tiles.editing.hand import Hand
from tannery.stage.tiles.editing.objects import ObjectsMode
from tannery.stage.tiles.editing.panel import Panel
from tannery.stage.tiles.editing.placing import PlaceMode
from tannery.stage.tiles.editing.turning import Turning
from tannery.stage.tiles.editing.visitors import Visitors
from tannery.stage.tiles.editing.watching import Watching
from tannery.stage.tiles.playing import PlayMode
from tannery.stage.tiles.scenery import Scenery, look
from tannery.stage.tiles.scripting import ScriptsMode
from tannery.stage.tiles.sculpting import SculptMode
from tannery.tiles.draft import Draft
from tannery.ui.automator.parts import finish_typing
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.shaping.tool import ShapeMode
    from tannery.stage.window import StageWindow

_MODES = (PlaceMode, ObjectsMode, SculptMode, ScriptsMode, PlayMode)
_SMALLEST_FRAMED = 8  # cells


class Editor:
    def __init__(self, window: StageWindow) -> None:
        self.window = window
        self.bench: Bench | None = None
        self.modes: dict[str, Mode] = {}  # by title
        self.mode: Mode | None = None
        self.shape = cast("ShapeMode | None", window.attached.get("shaping.tool"))
        self.is_suspended = False  # while a character is being shaped
        self._watching: Watching | None = None
        self._start_hour = 0.0
        self.files, self.turning = Files(self), Turning(window)
        self._visitors = Visitors(window)
        self.commands = Commands(self)
        self.panel = Panel(self)
        window.add_panel(self.panel)
        # Behind the others, which take the mouse only when they are switched on.
        window.viewport.tools.insert(window.viewport.tools.index(window.directing), Hand(self))
        window.changed.connect(guarded(self._make_room))
        window.viewport.drawn.connect(guarded(self._show_picture))
        if self.shape:
            self.shape.changed.connect(guarded(self._follow_shaping))
        self.show_state()

    def show(self, draft: Draft, since: float | None = None) -> None:
        """In place of any other, with no question asked. Its files were read `since`."""
        window, scenery = self.window, Scenery(draft.level, draft.kit)
        self._put_away()
        if self.shape:
            self.shape.leave()
        window.view.scenery, self._start_hour = scenery, draft.level.start.hour
        look(window.view.camera, draft.level.start.view)
        self._visitors.follow(draft.level)
        self.bench = bench = Bench(window, draft, scenery)
        self._watching = Watching(bench, since or time.time())
        self.modes = {kind.title: kind(bench) for kind in _MODES}
        self.panel.show_modes(self.modes.values())
        bench.changed.connect(guarded(self._follow_draft))
        self.switch(next(iter(self.modes)))
        window.changed.emit()
        self._frame(bench)

    def switch(self, title: str) -> Mode:
        mode = self.modes[title]
        try:
            if mode is not self.mode:
                self._end_mode()
                self.mode = mode
                self.window.show_hint(mode.hint)
                self.window.viewport.setFocus()
                mode.begin()
        finally:
            self.show_state()
            self._make_room()
            self.window.viewport.redraw()
        return mode

    def close(self) -> None:
        """With no question asked."""
        self._put_away()
        window, camera = self.window, self.window.view.camera
        camera.is_orthographic, camera.azimuth, camera.elevation = False, 0.0, 10.0
        self.show_state()
        window.show_hint()
        window.changed.emit()
        window.frame([])

    def show_state(self) -> None:
        self.commands.show_state()
        self.commands.show_view()
        self.panel.show_state()
        self.window.mark_unsaved(self, bool(self.bench and self.bench.draft.is_modified))
        if self._watching:
            self._watching.follow()

    def _frame(self, bench: Bench) -> None:
        # The panel has only just taken its share of the window.
        self.window.settle_layout()
        box = bench.scenery.box
        margin = (_SMALLEST_FRAMED * bench.draft.level.cell_size - (box[1] - box[0])).clip(0) / 2
        self.window.frame(box + np.array([-margin, margin]))

    def _end_mode(self) -> None:
        finish_typing(self.window)
        self.turning.finish()
        mode, self.mode = self.mode, None
        if mode:
            mode.end()

    def _put_away(self) -> None:
        self._end_mode()
        if self._watching:
            self._watching.stop()
        if self.bench:
            self.bench.close()
        self.panel.show_modes([])
        self.bench = self._watching = self.window.view.scenery = None
        self.modes = {}
        self._visitors.follow(None)

    def _follow_draft(self) -> None:
        self._visitors.follow(self.bench.draft.level if self.bench else None)
        if self.bench and (hour := self.bench.draft.level.start.hour) != self._start_hour:
            self.bench.scenery.hour = self._start_hour = hour
        self.show_state()

    def _follow_shaping(self) -> None:
        if (is_shaping := bool(self.shape and self.shape.actor)) != self.is_suspended:
            self.is_suspended = is_shaping
            if self.mode and not self.mode.edits:
                self.switch(next(iter(self.modes)))
            if self.mode and not is_shaping:
                self.window.show_hint(self.mode.hint)
            self.show_state()

    def _show_picture(self) -> None:
        if self.bench:
            self.commands.show_view()
            self.panel.show_picture()

    def _make_room(self) -> None:
        """The cast and the clips' bar have no use without actors, and a play-test's own does not count."""
        if not self.mode or self.mode.edits:
            for part in (self.window.cast, self.window.transport):
                part.setVisible(not self.bench or bool(self.window.world.actors))
