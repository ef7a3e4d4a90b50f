"""This person's walk of one character: keys in, and the camera along."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt

from tannery.animation.rotations import GROUND
from tannery.rooms.behaviour import Intentions
from tannery.stage.actor import Actor
from tannery.stage.room.walking.keys import Keys
from tannery.stage.tool import Pointer, Tool

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_HINT = "W, A, S, D or the arrow keys to walk, Shift to run, Space to jump, Esc to stop. Drag to orbit."
_CAMERA_SECONDS = 0.2
_NEAREST, _LOWEST = 15.0, 12.0  # of the camera: the character's radii, and degrees


class Pilot(Tool):
    def __init__(self, window: StageWindow, keys: Keys, actor: Actor, intentions: Intentions) -> None:
        self.actor, self.intentions, self.walker = actor, intentions, intentions.walk()
        self.has_begun = False  # the token takes a moment
        self._window, self._keys = window, keys
        self._now = intentions.session.now
        camera = window.view.camera
        camera.distance = max(camera.distance, _NEAREST * actor.radius)
        camera.elevation = max(camera.elevation, _LOWEST)
        # Under the others, so that whoever walks can still pin a note or choose what to look at.
        tools = window.viewport.tools
        tools.insert(tools.index(window.directing), self)
        window.show_hint(_HINT)
        window.viewport.setFocus()
        window.viewport.redraw()

    def click(self, at: Pointer) -> bool:
        """It would send the character off, or select another."""
        return at.button == Qt.MouseButton.LeftButton

    def steer(self) -> None:
        way, forward = self._keys.way, math.radians(self._window.view.camera.azimuth) + math.pi
        self.walker.steer(None if way is None else forward + way, self._keys.is_running)

    def follow(self) -> bool:
        """Whether the camera has moved."""
        camera, now = self._window.view.camera, self.intentions.session.now
        seconds, self._now = now - self._now, now
        gap = (self.actor.position - camera.target) * GROUND
        if abs(gap).max() < 0.005:
            return False
        camera.target = camera.target + gap * (1 - math.exp(-seconds / _CAMERA_SECONDS))
        return True

    def end(self) -> None:
        self.walker.stop()
        self._window.viewport.tools.remove(self)
        self._window.show_hint()
