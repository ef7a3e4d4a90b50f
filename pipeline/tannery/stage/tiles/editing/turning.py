"""Swings the camera between the four views and the free one."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, QTimer

from tannery.stage.tiles.scenery import look
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_SECONDS = 0.35
_FREE_AZIMUTH, _FREE_ELEVATION = 30.0, 28.0  # degrees from the view that is left


class Turning(QObject):
    def __init__(self, window: StageWindow) -> None:
        super().__init__(window)
        self._window, self._camera = window, window.view.camera
        self._from = self._to = (0.0, 0.0)
        self._goal: int | None = None
        self._began = 0.0
        self._timer = QTimer(self)
        self._timer.setInterval(15)
        self._timer.timeout.connect(guarded(self._step))

    @property
    def view(self) -> int | None:
        """That the camera has or is on its way to. None for any other angle."""
        camera = self._camera
        if self._timer.isActive():
            return self._goal
        is_square = camera.is_orthographic and camera.elevation == 0 and camera.azimuth % 90 == 0
        return round(camera.azimuth / 90) % 4 if is_square else None

    def go(self, view: int | None) -> None:
        """None is the free camera, in perspective."""
        now = self._camera.azimuth
        if view is not None:
            self._swing(now + (90 * view - now + 180) % 360 - 180, 0, view % 4)
        elif self.view is not None:
            self._swing(now + _FREE_AZIMUTH, _FREE_ELEVATION, None)
        self._camera.is_orthographic = view is not None
        self._window.viewport.redraw()

    def turn(self, by: int) -> None:
        """The free camera stays free."""
        now, view = self._camera.azimuth, self.view
        azimuth, elevation = self._to if self._timer.isActive() else (now, self._camera.elevation)
        ahead = (azimuth - now + 180) % 360 - 180
        self._swing(now + ahead + 90 * by, elevation, None if view is None else (view + by) % 4)

    def finish(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._show(1.0)
            if self._goal is not None:
                look(self._camera, self._goal)

    def _swing(self, azimuth: float, elevation: float, goal: int | None) -> None:
        self._from, self._to = (self._camera.azimuth, self._camera.elevation), (azimuth, elevation)
        self._goal, self._began = goal, time.monotonic()
        self._timer.start()

    def _step(self) -> None:
        share = (time.monotonic() - self._began) / _SECONDS
        if share >= 1:
            self.finish()
        else:
            self._show(share * share * (3 - 2 * share))

    def _show(self, share: float) -> None:
        azimuth, elevation = (a + (b - a) * share for a, b in zip(self._from, self._to, strict=True))
        self._camera.azimuth, self._camera.elevation = (azimuth + 180) % 360 - 180, elevation
        self._window.viewport.redraw()
