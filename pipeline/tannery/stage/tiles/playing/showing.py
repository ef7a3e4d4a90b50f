"""One play-test in a View: its player, its light and a camera that follows. It needs no Qt."""

from __future__ import annotations

import copy
import math

import numpy as np

from tannery.stage.tiles.playing.puppet import Puppet, Role
from tannery.stage.tiles.scenery import Scenery, look
from tannery.stage.view import View
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level
from tannery.tiles.play import Controls, Playtest
from tannery.tiles.views import view_axes

_CELLS_SHOWN, _HEIGHTS_SHOWN = 12.0, 4.0  # from the picture's top to its bottom, whichever is more
_SLOWNESS = np.array([0.16, 0.3])  # seconds in which the camera makes up two thirds of its lag, across and up
_MOST_LAG = 0.3  # of the picture
_SETTLED = 0.1  # pixels


class Showing:
    def __init__(
        self, view: View, scenery: Scenery, level: Level, kit: Kit, role: Role, is_fitted: bool
    ) -> None:
        self._view, self._scenery, self._shown = view, scenery, level
        self.puppet = Puppet(role, level.cell_size, is_fitted)
        self.game = Playtest(level, kit, height=self.puppet.height, width=self.puppet.width)
        self._before = copy.deepcopy(vars(view.camera)), scenery.hour, scenery.shows_invisible
        self._lag, self._place, self._arrivals = np.zeros(2), self.game.position, 0
        self._hour = scenery.hour
        view.only, scenery.shows_invisible = [self.puppet.actor], False
        look(view.camera, self.game.angle)
        shown = max(_CELLS_SHOWN * level.cell_size, _HEIGHTS_SHOWN * self.puppet.height)
        view.camera.distance = shown * view.camera.focal_length / view.size[1]
        self.advance(0, Controls())

    def advance(self, seconds: float, controls: Controls) -> bool:
        """Whether the picture has changed."""
        game, scenery, began = self.game, self._scenery, self.game.time
        if scenery.hour != self._hour:
            game.hour = scenery.hour  # the slider has been moved
        game.advance(seconds, controls)
        # Once the game is over, the player still comes to rest.
        passed = seconds if game.is_finished and game.is_grounded else game.time - began
        has_changed = self.puppet.follow(game, passed) | self._aim(passed)
        if game.level is not self._shown:
            self._shown, has_changed = game.level, True
            scenery.show(game.level, game.kit)
        silhouetted = self.puppet.actor if game.is_hidden else None
        if (scenery.hour, scenery.silhouetted) != (game.hour, silhouetted):
            scenery.hour, scenery.silhouetted, has_changed = game.hour, silhouetted, True
        self._hour = game.hour
        return has_changed

    def close(self, level: Level, kit: Kit) -> None:
        """Puts back all that it has changed, and shows that level."""
        view, scenery = self._view, self._scenery
        camera, scenery.hour, scenery.shows_invisible = self._before
        vars(view.camera).update(camera, size=view.size)
        view.only = scenery.silhouetted = None
        scenery.show(level, kit)

    def _aim(self, seconds: float) -> bool:
        """The lag is kept in the picture's own directions, so that a turn goes round the player."""
        game, camera = self.game, self._view.camera
        size, before = game.level.cell_size, (camera.target, camera.azimuth)
        self._lag -= (view_axes(game.view) @ (game.position - self._place))[:2] * size
        if game.arrivals != self._arrivals:
            self._lag[:] = 0
        self._place, self._arrivals = game.position, game.arrivals
        pixel = camera.distance / camera.focal_length
        most = _MOST_LAG * pixel * np.array(camera.size)
        if math.hypot(*self._lag) > _SETTLED * pixel:
            self._lag = np.clip(self._lag * np.exp(-seconds / _SLOWNESS), -most, most)
        look(camera, game.angle)
        aside = camera.axes[0] * self._lag[0] + [0, self._lag[1] + self.puppet.height, 0]
        camera.target = self._place * size + aside
        return camera.azimuth != before[1] or not np.array_equal(camera.target, before[0])
