"""The room's entities as actors, and this Stage's own actors as entities."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.rooms.behaviour.messages import ANIMATION, HOLD
from tannery.rooms.cast import Cast, Entity, Request
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.backstage import STANDING, Backstage
from tannery.stage.room.mirroring.puppet import Puppet
from tannery.stage.room.mirroring.signs import Sign

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow


class Characters:
    def __init__(
        self, window: StageWindow, cast: Cast, backstage: Backstage, claim: Callable[[int], Actor | None]
    ) -> None:
        """`claim` gives the actor that an entity had in a crowd."""
        self.puppets: dict[int, Puppet] = {}
        self.by_actor: dict[Actor, Puppet] = {}
        self.offered: dict[Actor, Request] = {}  # those that the room has yet to take
        self.kept_private: list[Actor] = []
        self.absent: list[Entity] = []  # their files cannot be shown here
        self.signs: list[Sign] = []
        self.have_their_clips = True  # those on stage
        self._window, self._world, self._cast = window, window.world, cast
        self._backstage, self._claim = backstage, claim

    def tell_room(self) -> None:
        """Of what was opened and removed here."""
        on_stage = set(self._world.actors)
        for actor, request in list(self.offered.items()):
            if actor not in on_stage:
                request.cancel()
            elif request.failure:
                self._keep_private(actor, request.failure)
            elif request.entity:
                self._share_clip(self._adopt(request.entity, actor, is_on_stage=True))
            if not request.is_pending:
                del self.offered[actor]
        for puppet in list(self.puppets.values()):
            if puppet.is_on_stage and puppet.actor not in on_stage:
                self._cast.remove(puppet.entity)
            elif puppet.hands.prop and puppet.hands.prop not in on_stage:
                puppet.intentions.stop(HOLD)
        for actor in self._world.actors:
            is_known = actor.is_led or actor.is_private or actor in self.by_actor or actor in self.offered
            if not is_known and actor not in self._window.comparison.actors:
                self._offer(actor)

    def follow_room(self, now: float, timeline: float) -> None:
        entities, self.signs, self.absent = self._cast.entities, [], []
        gone = [
            p for key, p in self.puppets.items() if entities.get(key) is not p.entity or not p.entity.body
        ]
        for puppet in gone:
            del self.puppets[puppet.entity.key], self.by_actor[puppet.actor]
            puppet.errand.forget()
            puppet.let_go()
        if leaving := [puppet.actor for puppet in gone if puppet.is_on_stage]:
            self._world.remove(leaving)
        for entity in self._cast.discovered:
            if entity.key not in self.puppets:
                self._embody(entity)
        self.have_their_clips = True
        arriving = [puppet for puppet in self.puppets.values() if self._rehearse(puppet)]
        for puppet in arriving:
            puppet.move(now, timeline)
            puppet.is_on_stage = True
        if arriving:
            self._world.enter([puppet.actor for puppet in arriving])

    def lend_to_comparison(self) -> None:
        """At once, since a comparison moves its character. It needs no lock."""
        compared = self._window.comparison.actors
        for puppet in self.puppets.values():
            if (is_compared := puppet.actor in compared) == puppet.actor.is_led:
                puppet.lend(is_compared, keeps_time=is_compared)

    def _rehearse(self, puppet: Puppet) -> bool:
        """Whether it is ready to come on stage."""
        is_compared, intentions = puppet.actor in self._window.comparison.actors, puppet.intentions
        if puppet.is_lent and not intentions.is_walked and puppet.actor.is_posed and not intentions.animation:
            intentions.play(STANDING)
        puppet.lend(is_compared or (intentions.is_walked and puppet.is_on_stage), keeps_time=is_compared)
        is_ready = puppet.dress_for_clip()
        if puppet.is_on_stage:
            self.have_their_clips &= is_ready
            puppet.hands.update(intentions.holding)
        x, _, z = puppet.actor.position.tolist()
        for failure, what in ((puppet.failure, "clip"), (puppet.hands.failure, "prop")):
            if failure:
                self.signs.append(Sign(f"{puppet.actor.name}'s {what}", failure, x, z, has_figure=False))
        return is_ready and not puppet.is_on_stage

    def _embody(self, entity: Entity) -> None:
        assert entity.body
        backstage, (name, seed), built = self._backstage, entity.source, entity.body.built
        if actor := self._claim(entity.key):
            self._adopt(entity, actor, is_on_stage=True)
        elif isinstance(built, Actor) and built not in self.by_actor and built not in self._world.actors:
            built.play(None)
            self._adopt(entity, built)
        elif member := backstage.loader.fetch(
            entity, partial(backstage.member, name, seed), backstage.place_of(name)
        ):
            self._adopt(entity, backstage.recruit(member))
        elif failure := backstage.loader.failure(entity):
            self.absent.append(entity)
            if spot := self._cast.resolve(entity.handle).position:
                self.signs.append(Sign(PurePosixPath(name).name.partition(".")[0], failure, *spot))

    def _adopt(self, entity: Entity, actor: Actor, is_on_stage: bool = False) -> Puppet:
        puppet = Puppet(entity, actor, self._backstage, self._window.player.runners)
        puppet.is_on_stage, self.puppets[entity.key], self.by_actor[actor] = is_on_stage, puppet, puppet
        if entity.body:
            entity.body.built = actor
        return puppet

    def _offer(self, actor: Actor) -> None:
        x, _, z = actor.position.tolist()
        try:
            name = self._backstage.shared_name(actor.source)
            self.offered[actor] = self._cast.echo(name, None, (x, z, actor.heading))
        except TanneryError as error:
            self._keep_private(actor, error)

    def _keep_private(self, actor: Actor, error: TanneryError) -> None:
        actor.is_private = True
        self.kept_private.append(actor)
        notify("warning", f"Only you see {actor.name}. {error}")

    def _share_clip(self, puppet: Puppet) -> None:
        """What it was doing when it went into the room."""
        actor, intentions, runners = puppet.actor, puppet.intentions, self._window.player.runners
        name = STANDING if actor.is_posed else None
        try:
            if course := runners.courses.get(actor):
                intentions.go(*course.path[-1, ::2].tolist())
                name = STANDING
            elif actor.clip and actor.clip.name in actor.clips:
                name = actor.clip.name
            elif actor.clip and (take := self._window.transport.take_named(actor.clip.name)):
                name = self._backstage.name_of_take(take)
            if name:
                intentions.play(name, actor.loop)
                puppet.showing = name
        except TanneryError as error:
            intentions.stop(ANIMATION)
            notify("warning", error)
