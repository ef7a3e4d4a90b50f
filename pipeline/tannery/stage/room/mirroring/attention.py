"""Acts out "look at" and "hold"."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import numpy as np

from tannery.animation.holding import handle, socket
from tannery.animation.humanoid import body_of
from tannery.animation.rotations import eased
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.rooms.behaviour import Holding
from tannery.stage.actor import Actor
from tannery.stage.performing import rig_of
from tannery.stage.room.mirroring.backstage import Backstage
from tannery.stage.scene.costume import Costume
from tannery.stage.scene.gaze import Gaze
from tannery.stage.scene.preparing import Member

_GLANCE = 0.4  # seconds that a head takes to turn


def neck_of(actor: Actor) -> tuple[str, ...]:
    """Ending in the head; nothing, for what has none."""
    with suppress(TanneryError):
        if (body := body_of(rig := rig_of(actor))).head is not None:
            return tuple(rig.skeleton.joints[joint] for joint in (*body.neck, body.head))
    return ()


class Eyes:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._neck: tuple[Costume, tuple[str, ...]] | None = None
        self._start: float | None = None
        self._before: tuple[Array, float] | None = None  # the point and the weight that it turns from
        self._changed_at = 0.0

    @property
    def neck(self) -> tuple[str, ...]:
        if not self._neck or self._neck[0] is not self._actor.costume:
            self._neck = self._actor.costume, neck_of(self._actor)
        return self._neck[1]

    @property
    def place(self) -> Array:
        """(3,) where others look, when they look at it."""
        actor = self._actor
        if not (actor.skeleton and self.neck):
            return actor.centre
        head: Array = actor.placement @ actor.posed().joints[actor.skeleton.joints.index(self.neck[-1]), :, 3]
        return head[:3]

    def update(self, target: Array | None, start: float | None, now: float) -> None:
        """`start` is that of the order. Both it and the target are None while it looks at nothing."""
        actor = self._actor
        if start != self._start:
            self._before = (np.array(actor.gaze.point), actor.gaze.weight) if actor.gaze else None
            self._start, self._changed_at = start, now if start is None else start
        if (target is None and not actor.gaze) or not self.neck:
            return
        share = float(eased(np.array((now - self._changed_at) / _GLANCE)))
        own = None if target is None else (target - actor.position) @ actor.placement[:3, :3]
        point, weight = self._before or (own, 0.0)
        if own is not None and point is not None:
            point = point + (own - point) * share
        weight += ((own is not None) - weight) * share
        # Rounded, so that two who look at each other come to rest.
        actor.gaze = (
            Gaze(self.neck, tuple(point.round(3)), weight) if point is not None and weight > 0 else None
        )


class Hands:
    def __init__(self, actor: Actor, backstage: Backstage) -> None:
        self.prop: Actor | None = None
        self.failure: TanneryError | None = None
        self._actor, self._backstage = actor, backstage
        self._held: Holding | None = None
        self._grip: tuple[object, int, Array] | None = None

    def drop(self) -> None:
        prop, self.prop, self._held, self._grip = self.prop, None, None, None
        if prop:
            self._backstage.world.remove(prop)

    def update(self, holding: Holding | None) -> None:
        backstage, self.failure = self._backstage, None
        if holding != self._held:
            self.drop()
        if not holding:
            return
        if not (prop := self.prop):
            key, file = (self, holding), backstage.place_of(holding.asset)
            member = backstage.loader.fetch(key, partial(self._load, holding), file)
            self.failure = backstage.loader.failure(key)
            if not member:
                return
            prop = backstage.world.recruit(member)
        try:
            self._fit(prop, holding.joint)
        except TanneryError as error:
            self.drop()
            self.failure = error
            return
        prop.position = self._actor.position
        if not self.prop:
            self.prop, self._held, prop.is_private, prop.mount = prop, holding, True, self._placement
            backstage.world.enter([prop])

    def _load(self, holding: Holding) -> Member:
        socket(rig_of(self._actor), holding.joint)
        return self._backstage.member(holding.asset)

    def _fit(self, prop: Actor, name: str) -> None:
        made_from = self._actor.costume, prop.costume
        if not self._grip or self._grip[0] != made_from:
            joint, place = socket(rig_of(self._actor), name)
            self._grip = made_from, joint, place @ handle(prop.costume.rest_box)

    def _placement(self) -> Array:
        actor, joints = self._actor, self._actor.posed().joints
        # A reload may have taken the joint away since the last tick.
        if not self._grip or self._grip[1] >= len(joints):
            return actor.placement
        placement: Array = actor.placement @ joints[self._grip[1]] @ self._grip[2]
        return placement
