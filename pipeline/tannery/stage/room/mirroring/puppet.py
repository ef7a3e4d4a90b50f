"""One entity's actor, doing what the entity's intentions say."""

from __future__ import annotations

import math
from functools import partial

from tannery.errors import TanneryError
from tannery.rooms.cast import Entity
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.attention import Eyes, Hands
from tannery.stage.room.mirroring.backstage import STANDING, Backstage
from tannery.stage.room.mirroring.errand import Errand
from tannery.stage.running import Runners

_ROUNDING = 0.002  # seconds by which a time that has travelled may miss a clip's end


class Puppet:
    def __init__(self, entity: Entity, actor: Actor, backstage: Backstage, runners: Runners) -> None:
        self.entity, self.actor, self.intentions = entity, actor, entity.intentions
        self.errand = Errand(actor, entity.intentions, runners)
        self.eyes, self.hands = Eyes(actor), Hands(actor, backstage)
        self.is_on_stage = False
        self.is_lent = False  # to the keys, or to a comparison
        self.failure: TanneryError | None = None  # of its clip
        self.showing: str | None = None  # the clip's name in the room
        self._backstage = backstage
        actor.is_led = True

    def lend(self, is_lent: bool, keeps_time: bool) -> None:
        if is_lent and not self.is_lent:
            self.errand.forget()
        if is_lent != self.is_lent:
            self.showing = STANDING if self.actor.is_posed else None
        self.is_lent, self.actor.is_led = is_lent, not (is_lent and keeps_time)

    def dress_for_clip(self) -> bool:
        """Whether it plays what it should, or cannot. It asks for the clip at each tick until then."""
        actor, backstage, self.failure = self.actor, self._backstage, None
        name = playing.clip if (playing := self.intentions.animation) else None
        if self.is_lent or self.errand.is_under_way:
            self.showing = None
            return True
        if name == self.showing and (actor.is_posed if name == STANDING else bool(actor.clip) == bool(name)):
            return True
        if name is None:
            # One who comes from a crowd or a walk stands on, until the order to stand has arrived.
            if actor.clip or self.showing:
                actor.play(None)
            self.showing = None
            return True
        key = actor, actor.costume, name
        if name == STANDING:
            if cycles := backstage.loader.fetch(key, partial(backstage.cycles, actor), actor.source):
                actor.pose(cycles.on_ground(0, 0))
                self.showing = name
        elif clip := backstage.loader.fetch(key, partial(backstage.clip, actor, name), actor.source):
            actor.play(clip)
            self.showing = name
        if failure := backstage.loader.failure(key):
            self.failure = None if name == STANDING else failure
            if actor.clip:
                actor.play(None)
        return self.showing == name or bool(failure)

    def move(self, now: float, timeline: float) -> None:
        """`now` is network time, and `timeline` the room's playback."""
        if self.is_lent:
            return
        actor, playing = self.actor, self.intentions.animation
        if self.is_on_stage:
            self.errand.update(now)
        else:
            self.errand.put(now)
        if playing and actor.clip and not self.errand.is_under_way:
            # What has an end in network time does not wait for the transport bar.
            time = max(now - playing.start, 0) if math.isfinite(playing.end) else timeline
            wraps = playing.loop and actor.duration and not 0 <= time <= actor.duration + _ROUNDING
            actor.time = time % actor.duration if wraps else min(max(time, 0), actor.duration)
            actor.loop = playing.loop

    def let_go(self) -> None:
        """It is an ordinary actor again."""
        self.hands.drop()
        self.actor.is_led, self.actor.gaze = False, None
