"""Shows a play-test's player as an actor of its own, which never joins those on stage. It needs no Qt."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tannery.animation.locomotion.cycles import Cycles
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.striding import Strider, cycles_of
from tannery.tiles.play import Playtest
from tannery.tiles.views import view_axes

FITTED_HEIGHT = 1.7  # cells
_WIDEST, _SLIMNESS = 0.6, 0.36  # in cells; of its height
_PROFILE = math.radians(75)  # short of side-on, so that its face shows
_SWING_RATE = 16.0  # radians a second
_FASTEST_GAIT = 6.0  # metres a second
_HOP, _HOP_LENGTH = 0.05, 0.5  # of its height


@dataclass(frozen=True, eq=False)
class Role:
    actor: Actor
    cycles: Cycles | None  # None for what has no two legs, which hops along

    @staticmethod
    def of(actor: Actor) -> Role:
        """On any thread, for an actor that is not on stage."""
        try:
            cycles = cycles_of(actor) if actor.skeleton else None
        except TanneryError:
            cycles = None
        return Role(actor, cycles)


class Puppet:
    """The actor's own place is on a treadmill, so that a change of depth or view is no step for its gait."""

    def __init__(self, role: Role, cell_size: float, is_fitted: bool) -> None:
        self.actor = actor = role.actor
        self._placement: Array = np.eye(4)
        self._place: Array = np.zeros(3)
        self._arrivals, self._walked = 0, 0.0
        actor.pose(None)
        actor.position, actor.heading, actor.mount = np.zeros(3), _PROFILE, lambda: self._placement
        self._strider = Strider(actor, role.cycles) if role.cycles else None
        if self._strider:
            self._strider.put(actor.position, _PROFILE, 1.0)  # long enough to take up its stance
        box = actor.posed().box
        own_height = max(float(np.ptp(box[:, 1])), 0.01)
        self._scale = FITTED_HEIGHT * cell_size / own_height if is_fitted else 1.0
        self.height = own_height * self._scale
        self.width = min(_SLIMNESS * self.height, _WIDEST * cell_size)
        self._feet = np.array([box[:, 0].mean(), box[0, 1], box[:, 2].mean()])

    def follow(self, game: Playtest, seconds: float) -> bool:
        """`seconds` are the game's own. Gives whether it looks any different."""
        actor, place, before = self.actor, game.position * game.level.cell_size, self._placement
        across, up, _ = view_axes(game.view) @ (place - self._place) * (game.arrivals == self._arrivals)
        self._place, self._arrivals = place, game.arrivals
        most, has_posed = _SWING_RATE * seconds, False
        heading = actor.heading + min(max(game.facing * _PROFILE - actor.heading, -most), most)
        if (strider := self._strider) and seconds:
            if has_posed := bool(across or up or heading != actor.heading or not strider.is_still):
                step = min(abs(across) / self._scale, _FASTEST_GAIT * seconds)
                moved = actor.position + np.array([step, up / self._scale, 0])
                strider.put(moved, heading, seconds, game.is_grounded)
        elif seconds:
            actor.heading = heading
            self._walked = self._walked + abs(across) if across and game.is_grounded else 0.0
        hop = _HOP * self.height * abs(math.sin(math.pi * self._walked / (_HOP_LENGTH * self.height)))
        self._placement = self._matrix(place + np.array([0, hop, 0]), game.angle * math.pi / 2 + heading)
        return has_posed or not np.array_equal(before, self._placement)

    def _matrix(self, place: Array, heading: float) -> Array:
        cos, sin, matrix = math.cos(heading), math.sin(heading), np.eye(4)
        matrix[:3, :3] = self._scale * np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        matrix[:3, 3] = place - matrix[:3, :3] @ self._feet
        return matrix
