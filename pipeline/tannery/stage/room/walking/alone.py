"""Outside a room, a session of one stands in for it."""

from __future__ import annotations

import math
import time
from collections.abc import Collection

from tannery.rooms.behaviour import CHARACTER, Intentions, solo
from tannery.rooms.behaviour.messages import ANIMATION, LONGEST_NAME
from tannery.stage.actor import Actor
from tannery.stage.running import Course, Runners

_NEAR = 0.01


class Alone:
    def __init__(self, runners: Runners) -> None:
        self.clock = time.monotonic
        self.behaviour = solo(lambda: self.clock())
        self._runners = runners
        self._intentions: dict[Actor, Intentions] = {}
        self._courses: dict[Actor, Course | None] = {}

    def intentions_of(self, actor: Actor) -> Intentions:
        if actor not in self._intentions:
            self._intentions[actor] = self.behaviour.of(self.behaviour.session.create(CHARACTER))
        self.tell_of(actor)
        return self._intentions[actor]

    def update(self, wanted: Collection[Actor]) -> None:
        for actor in [actor for actor in self._intentions if actor not in wanted]:
            self._intentions.pop(actor).obj.destroy()
            self._courses.pop(actor, None)
        self.behaviour.session.update()

    def interrupt(self, actor: Actor) -> None:
        """Ends its walk at once, since the user has given it something else to do."""
        intentions = self._intentions[actor]
        if walker := intentions.walking.walker:
            walker.halt()
            self.behaviour.wake(intentions)

    def tell_of(self, actor: Actor) -> None:
        """Gives the orders that a room would get for what the actor is doing."""
        intentions, course = self._intentions[actor], self._runners.courses.get(actor)
        if intentions.is_walked:
            return
        now, (x, _, z) = intentions.session.now, actor.position.tolist()
        if course is not self._courses.get(actor):
            self._courses[actor] = course
            if course:
                if not intentions.navigation:
                    intentions.place(x, z, actor.heading)
                intentions.go(float(course.path[-1, 0]), float(course.path[-1, 2]))
        elif not course:
            going = intentions.navigation
            turn = 0 if going else abs(math.remainder(intentions.heading(now) - actor.heading, math.tau))
            if math.dist(going.goal if going else intentions.position(now), (x, z)) + turn > _NEAR:
                intentions.place(x, z, actor.heading)
        name = actor.clip.name[:LONGEST_NAME] if actor.clip and not course else ""
        if name != (intentions.animation.clip if intentions.animation else ""):
            if name:
                intentions.play(name, actor.loop)
            else:
                intentions.stop(ANIMATION)
