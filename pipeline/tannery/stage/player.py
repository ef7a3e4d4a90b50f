"""The Stage's clock. It ticks only while something moves."""

from __future__ import annotations

import time

from qtpy.QtCore import QObject, Qt, QTimer, Signal

from tannery.stage.conducting import Conductor
from tannery.stage.running import Runners
from tannery.stage.world import World
from tannery.ui.guarding import guarded

_TICK_MS = 16
_LONGEST_TICK = 0.25  # seconds; after a longer stall it goes on from where it was


class Player(QObject):
    moved = Signal()
    state_changed = Signal()  # paused or not

    def __init__(self, world: World, parent: QObject) -> None:
        super().__init__(parent)
        self.runners = Runners(world)
        self.conductor: Conductor | None = None
        self.speed = 1.0
        self.is_paused = False
        self._world = world
        self._ticked_at = 0.0
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.setInterval(_TICK_MS)
        self._timer.timeout.connect(guarded(self._tick))

    @property
    def is_ticking(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        self.is_paused = False
        self.refresh()

    def pause(self) -> None:
        self.is_paused = True
        self.refresh()

    def refresh(self) -> None:
        """After an actor was given another clip or time."""
        self.runners.follow()
        if self.is_paused or not any(actor.is_playing for actor in self._world.actors):
            self._timer.stop()
        elif not self._timer.isActive():
            self._ticked_at = time.monotonic()
            self._timer.start()
        self.moved.emit()
        self.state_changed.emit()

    def advance(self, seconds: float) -> None:
        self._world.advance(seconds)
        if any(actor.is_playing for actor in self._world.actors):
            self.runners.follow()
            self.moved.emit()
        else:
            self.refresh()

    def _tick(self) -> None:
        before, self._ticked_at = self._ticked_at, time.monotonic()
        self.advance(min(self._ticked_at - before, _LONGEST_TICK) * self.speed)
