"""Acts out "go there". Each peer plans its own run, and all end on the same spot, facing the same way."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from tannery.animation.runtime import Place
from tannery.errors import TanneryError
from tannery.rooms.behaviour import Going, Intentions
from tannery.stage.actor import Actor
from tannery.stage.performing import pose_of
from tannery.stage.running import Course, Order, Runners
from tannery.stage.scene.placing import lift

_SAME_SPOT = 0.01
_FRESH = 1.5  # seconds; an older order is joined in mid-run
_HURRY = 0.3  # the seconds of planning that a runner makes up in each second


class Errand:
    """One who cannot run, such as a prop, glides there."""

    def __init__(self, actor: Actor, intentions: Intentions, runners: Runners) -> None:
        self._unplanned: Order | None = None
        self._actor, self._intentions, self._runners = actor, intentions, runners
        self._going: Going | None = None
        self._course: Course | None = None
        self._was_seen = self._is_watched = self._has_run = False
        self._clock = (0.0, 0.0, 0.0)  # when the run began, how far behind it was, and when that was
        self._height = 0.0 if actor.skeleton else lift(actor.posed().box)

    @property
    def is_under_way(self) -> bool:
        return self._actor in self._runners.courses or self._actor in self._runners.orders

    def take_order(self) -> Order | None:
        """For whoever plans the runs."""
        order, self._unplanned = self._unplanned, None
        return order

    def forget(self) -> None:
        if self.is_under_way:
            self._runners.stop(self._actor)
            self._runners.courses.pop(self._actor, None)
        self._unplanned, self._going, self._course, self._has_run = None, None, None, False

    def put(self, now: float) -> None:
        """Where the room says it is."""
        self._stand(self._intentions.position(now), self._intentions.heading(now))

    def update(self, now: float) -> None:
        actor, going = self._actor, self._intentions.navigation
        if going and going is not self._going:
            self._begin(going, now)
        elif (
            not going
            and self._going
            and math.dist(self._intentions.position(now), self._going.goal) > _SAME_SPOT
        ):
            self.forget()
        elif not self._going and self.is_under_way:
            self.forget()  # ordered here before the room had it
        if (course := self._runners.courses.get(actor)) and self._going:
            if course is not self._course:
                start = self._going.start
                self._clock = start, max(now - start - actor.time, 0) * self._is_watched, now
                self._course, self._has_run, self._is_watched = course, True, True
            start, lag, since = self._clock
            actor.time = min(max(now - start - max(lag - _HURRY * (now - since), 0), 0), actor.duration)
        elif self.is_under_way:
            if not self._is_watched:
                self.put(now)
        else:
            self.put(math.inf if self._has_run else now)
        self._was_seen = True

    def _begin(self, going: Going, now: float) -> None:
        actor = self._actor
        self._is_watched = self._was_seen and now - going.start < _FRESH
        if going.distance < _SAME_SPOT or not actor.skeleton or not self._is_watched:
            self.forget()
        self._going, self._has_run = going, False
        if going.distance < _SAME_SPOT or not actor.skeleton:
            return
        if not self._is_watched:
            self._stand(going.origin, going.heading(going.start))
        with suppress(TanneryError):
            if actor.clip and not self.is_under_way:
                pose = pose_of(actor)
                actor.pose((pose.translations[0], pose.rotations[0]))
            goal = Place(*going.goal, math.degrees(going.heading(math.inf)))
            self._unplanned = self._runners.order_one(actor, goal)

    def _stand(self, spot: tuple[float, float], heading: float) -> None:
        self._actor.position, self._actor.heading = np.array([spot[0], self._height, spot[1]]), heading
