"""Characters on stage stand at the level's start for as long as it is open."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.tiles.level.model import Level

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow


class Visitors:
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self._start: Array = np.zeros(3)
        self._shifts: dict[Actor, Array] = {}
        window.world.on_change.append(self._place)

    def follow(self, level: Level | None) -> None:
        self._start = np.multiply(level.start.position, level.cell_size) if level else np.zeros(3)
        self._place()

    def _place(self) -> None:
        # In a room, places are everyone's, and the level is only ours.
        if self._window.player.conductor:
            return
        actors = self._window.world.actors
        # A newcomer has been lined up along X with those who are there.
        beside = next((self._shifts[actor] * (1, 0, 0) for actor in actors if actor in self._shifts), 0)
        for actor in actors:
            actor.position = actor.position + (self._start - self._shifts.get(actor, beside))
        self._shifts = dict.fromkeys(actors, self._start)
