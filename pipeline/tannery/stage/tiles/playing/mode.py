"""Starts and stops play-tests, and keeps their clock."""

from __future__ import annotations

import time

from qtpy.QtCore import Qt, QTimer
from qtpy.QtGui import QKeyEvent, QPainter

from tannery.project.notifications import notify
from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.playing.captions import paint_caption
from tannery.stage.tiles.playing.casting import Casting
from tannery.stage.tiles.playing.keys import Keys
from tannery.stage.tiles.playing.page import Page
from tannery.stage.tiles.playing.puppet import Role
from tannery.stage.tiles.playing.showing import Showing
from tannery.stage.tool import Pointer
from tannery.tiles.play import Playtest
from tannery.ui.guarding import guarded, reporting

_TICK_MS = 16
_LONGEST_TICK = 0.1  # seconds; with slower frames the game slows down, so that it can still be steered
_PLAIN_CELLS = (0.5, 2.0)  # metres; a person of true size suits these
_TURNS = {"turn left": -1, "turn right": 1}


class PlayMode(Mode):
    title, icon = "Play", "gamepad_variant_outline"
    hint = "Arrows to walk, Space to jump, Q and E to turn the view, scroll to zoom, Esc to stop."
    edits = False
    keys = (Qt.Key.Key_Space,)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._window, self._viewport = bench.window, bench.window.viewport
        self.page = self.controls = page = Page(self._toggle, self._browse)
        self.casting = Casting(bench.window, page.players)
        self.showing: Showing | None = None
        self._role: Role | None = None
        self._keys = Keys(self._viewport, page)
        self._ticked_at = 0.0
        self._captions: list[tuple[str, float, float]] = []
        self._has_warned = False
        self.timer = QTimer(page)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.timer.setInterval(_TICK_MS)
        self.timer.timeout.connect(guarded(self._tick))
        self._keys.changed.connect(guarded(self._hear_keys))
        self._keys.pressed.connect(self._obey)
        page.fitted.setChecked(not _PLAIN_CELLS[0] <= bench.draft.level.cell_size <= _PLAIN_CELLS[1])
        page.fitted.clicked.connect(guarded(self._restart))
        page.players.activated.connect(guarded(self._choose))
        # A file that is reloaded meanwhile.
        bench.changed.connect(guarded(self._restart))

    @property
    def game(self) -> Playtest | None:
        return self.showing.game if self.showing else None

    def begin(self) -> None:
        self._window.changed.connect(self._follow_cast)
        self.start()

    def end(self) -> None:
        self._window.changed.disconnect(self._follow_cast)
        self.stop()

    def start(self) -> None:
        """As soon as the player is ready."""
        self.stop()
        self.casting.refresh()
        self.casting.prepare(self._play_as)

    def stop(self) -> None:
        self.casting.cancel()
        self._keys.listen(False)
        self._put_back()
        self.controls.show_playing(False)

    def advance(self, seconds: float) -> None:
        if not (showing := self.showing):
            return
        if showing.advance(seconds, self._keys.controls):
            self._viewport.redraw()
        if (captions := self._captions_of(showing.game)) != self._captions:
            self._captions = captions
            self._viewport.update()
        self.controls.show_game(showing.game)
        problems = showing.game.runner.problems
        if problems and not self._has_warned:
            self._has_warned = True
            notify("warning", f"A script has a problem, and the Play tab lists any others. {problems[0]}")

    def press(self, at: Pointer) -> bool:
        """The camera is the game's."""
        return bool(self.showing)

    def double_click(self, at: Pointer) -> bool:
        return bool(self.showing)

    def key(self, event: QKeyEvent) -> bool:
        if is_start := event.key() == Qt.Key.Key_Space and not self.showing and not event.isAutoRepeat():
            self.start()
        return is_start

    def paint(self, painter: QPainter) -> None:
        for caption in self._captions:
            paint_caption(painter, self._viewport.rect(), *caption)

    def _play_as(self, role: Role) -> None:
        bench, is_fitted = self.bench, self.controls.fitted.isChecked()
        if not self.showing:
            self._keys.listen(True)
            self._has_warned = False
        self._put_back()
        self._role = role
        try:
            self.showing = Showing(
                self._window.view, bench.scenery, bench.draft.level, bench.draft.kit, role, is_fitted
            )
        except Exception:
            self.stop()
            raise
        self.controls.show_playing(True)
        self._viewport.setFocus()
        self._ticked_at = time.monotonic()
        self.timer.start()
        self.advance(0)
        self._viewport.redraw()

    def _put_back(self) -> None:
        self.timer.stop()
        showing, self.showing, self._captions = self.showing, None, []
        if showing:
            showing.close(self.bench.draft.level, self.bench.draft.kit)
            self._viewport.redraw()

    def _restart(self) -> None:
        if self.showing and self._role:
            self._play_as(self._role)

    def _toggle(self) -> None:
        (self.stop if self.showing else self.start)()

    def _choose(self) -> None:
        self.casting.remember()
        self.start()

    def _follow_cast(self) -> None:
        """A character that is opened or selected meanwhile takes over."""
        with reporting():
            before = self.casting.chosen
            self.casting.refresh()
            if self.showing and self.casting.chosen != before:
                self.start()

    def _browse(self) -> None:
        if self.casting.browse():
            self.start()

    def _tick(self) -> None:
        before, self._ticked_at = self._ticked_at, time.monotonic()
        if self._viewport.is_resting:
            return
        try:
            self.advance(min(self._ticked_at - before, _LONGEST_TICK))
        except Exception:
            self.stop()  # or it would be told of sixty times a second
            raise

    def _hear_keys(self) -> None:
        """At once, so that a tap between two slow frames is not lost."""
        if self.game:
            self.game.advance(0, self._keys.controls)

    def _obey(self, meaning: str) -> None:
        with reporting():
            if meaning in _TURNS and self.game:
                self.game.turn(_TURNS[meaning])
            elif meaning == "restart":
                self._restart()
            elif meaning == "stop":
                self.stop()

    def _captions_of(self, game: Playtest) -> list[tuple[str, float, float]]:
        """Each with its height in the picture and its size."""
        captions = [(game.message, 0.04, 1.4)] if game.message else []
        if game.is_finished:
            note = f"Finished in {game.time:.1f} s. Press R to play again, or Esc."
        elif not self._viewport.hasFocus():
            note = "Click here to steer."
        elif game.is_groundless:
            note = "There is nothing to stand on here. Move the start in the Objects tab."
        else:
            note = "In the background" * game.is_behind
        return captions + [(note, 1.0, 1.0)] * bool(note)
