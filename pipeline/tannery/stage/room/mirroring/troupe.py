"""The members of crowds who have one DNA. They share its costume, and each pose is worked out once."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from tannery.animation.gestures import PHRASE_SECONDS, talking
from tannery.animation.locomotion.cycles import Cycles
from tannery.geometry.transforms import compose
from tannery.rooms.cast import WALKING_SPEED, Activity
from tannery.stage.actor import Actor
from tannery.stage.performing import rig_of
from tannery.stage.room.mirroring.backstage import Backstage
from tannery.stage.scene.playback import Pose
from tannery.stage.scene.posed import Posed
from tannery.stage.scene.preparing import Member

LEVELS = 3  # steps from standing to the whole of an activity
_FRAMES = 28  # of a cycle


class Troupe:
    def __init__(self, member: Member, backstage: Backstage) -> None:
        self.actors: list[Actor] = []  # hot reload follows the first, and the others follow that
        self.is_ready = False
        self._member, self._backstage = member, backstage
        self._model = backstage.recruit(member)
        self._cycles: Cycles | None = None
        self._is_fitted = False
        self._rates = {Activity.WALKING.value: 1.0, Activity.TALKING.value: 1 / PHRASE_SECONDS}
        self._poses: dict[tuple[int, int, int], Posed] = {}

    def hire(self) -> Actor:
        actor = self._backstage.recruit(self._member)
        actor.is_copy, actor.crowd_pose = bool(self.actors), self.posed(0, 0, 0)
        self.actors.append(actor)
        return actor

    def release(self, actor: Actor) -> None:
        """It stands by itself from now on."""
        self.actors.remove(actor)
        actor.is_copy, actor.crowd_pose = False, None
        if self.actors:
            self.actors[0].is_copy = False
        if self._cycles:
            actor.pose(self._cycles.on_ground(0, 0))

    def update(self) -> None:
        if self.actors and (first := self.actors[0]).form is not self._member.form:
            self._follow(first)
        if not self._is_fitted:
            model, loader = self._model, self._backstage.loader
            key = self, model.costume
            cycles = loader.fetch(key, partial(self._backstage.cycles, model), model.source)
            if cycles or loader.failure(key):
                # What has no two legs stays in its rest pose.
                self._cycles, self._is_fitted, self.is_ready, self._poses = cycles, True, True, {}
            if cycles:
                self._rates[Activity.WALKING] = cycles.cadence(WALKING_SPEED)

    def posed(self, activity: int, level: int, seconds: float) -> Posed:
        frame = int(seconds * self._rates.get(activity, 0) * _FRAMES) % _FRAMES
        key = (activity, level, frame) if level else (0, 0, 0)
        if not (posed := self._poses.get(key)):
            posed = self._poses[key] = Posed(self._member.costume, self._member.form, self._pose(*key))
        return posed

    def _follow(self, first: Actor) -> None:
        old, new = self._member.form.skeleton, first.skeleton
        member = replace(self._member, costume=first.costume, form=first.form, clips=first.clips)
        if not (old and new) or old.joints != new.joints:
            self._cycles = None
        if first.costume is not self._member.costume:
            self._model, self._is_fitted = self._backstage.recruit(member), False
        self._member, self._poses = member, {}
        for actor in self.actors[1:]:
            if actor.costume is not member.costume:
                actor.wear(member)
            actor.form = member.form

    def _pose(self, activity: int, level: int, frame: int) -> Pose:
        if not (self._cycles and (skeleton := self._member.form.skeleton)):
            return Pose()
        amount, phase = level / LEVELS, frame / _FRAMES
        speed = WALKING_SPEED * amount * (activity == Activity.WALKING)
        translations, rotations = self._cycles.on_ground(speed, phase)
        if activity == Activity.TALKING:
            stance = replace(rig_of(self._model), translations=translations[None], rotations=rotations[None])
            rotations = talking(stance, phase, amount).rotations[0]
        return Pose(compose(translations, rotations, skeleton.scales))
