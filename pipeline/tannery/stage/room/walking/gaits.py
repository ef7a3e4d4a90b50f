"""Gives actors the gait for wherever their intentions put them. Gaits are learnt in the background."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from tannery.animation.locomotion.cycles import Cycles
from tannery.model import Array, Skeleton
from tannery.rooms.behaviour import Intentions
from tannery.stage.actor import Actor
from tannery.stage.striding import Strider, cycles_of

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow


class Gaits:
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self._cycles: WeakKeyDictionary[Skeleton, Cycles | None] = WeakKeyDictionary()  # None if it has none
        self._waiting: dict[Actor, list[Callable[[], object]]] = {}

    def of(self, actor: Actor, then: Callable[[], object] | None = None) -> Cycles | None:
        """None while it is learnt. `then` is called once it is known, and never if it cannot be."""
        if not (skeleton := actor.skeleton):
            return None
        if cycles := self._cycles.get(skeleton):
            if then:
                then()
            return cycles
        if actor not in self._waiting and (then or skeleton not in self._cycles):
            self._learn(actor, skeleton)
        if then:
            self._waiting[actor].append(then)
        return None

    def is_learning(self, actor: Actor) -> bool:
        return actor in self._waiting

    def _learn(self, actor: Actor, skeleton: Skeleton) -> None:
        def keep(cycles: Cycles) -> None:
            self._cycles[skeleton] = cycles
            for then in self._waiting.pop(actor):
                then()

        self._cycles[skeleton], self._waiting[actor] = None, []
        task = self._window.run("Learning to walk", lambda _: cycles_of(actor), keep)
        task.finished.connect(lambda: self._waiting.pop(actor, None))


class Mover:
    """One actor. It glides for the moment that its gait is being learnt."""

    def __init__(self, actor: Actor, gaits: Gaits, now: float) -> None:
        self.actor = actor
        self.ground: Array = np.array([0, actor.position[1], 0])  # is added to each place
        self._gaits, self._now = gaits, now
        self._strider: Strider | None = None

    @property
    def is_still(self) -> bool:
        return not self._strider or self._strider.is_still

    def show(self, intentions: Intentions, now: float, has_gait: bool = True) -> bool:
        """Whether anything has changed."""
        actor, stride, (x, z) = self.actor, intentions.stride(now), intentions.position(now)
        height = stride.height if stride else 0.0
        position, heading = self.ground + np.array([x, height, z]), intentions.heading(now)
        seconds, self._now = now - self._now, now
        is_crouching = bool(stride and stride.is_about_to_jump)
        has_moved = heading != actor.heading or not np.array_equal(position, actor.position)
        if not has_gait:
            self._strider = None
        elif not self._strider or self._strider.skeleton is not actor.skeleton:
            self._fit()
        if not self._strider:
            actor.position, actor.heading = position, heading
        elif has_moved or is_crouching or not (self._strider.is_still and actor.is_posed):
            self._strider.put(position, heading, seconds, height <= 0, is_crouching)
            return True
        return has_moved

    def land(self) -> None:
        """In case it is let go of in mid-air."""
        self.actor.position = self.actor.position * [1, 0, 1] + self.ground

    def _fit(self) -> None:
        if cycles := self._gaits.of(self.actor):
            if self._strider:
                self._strider.refit(cycles)
            else:
                self._strider = Strider(self.actor, cycles)
