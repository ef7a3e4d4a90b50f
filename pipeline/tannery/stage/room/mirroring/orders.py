"""What is ordered on this Stage, as intentions and as the room's playback."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.animation.holding import socket
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.rooms.behaviour import Intentions
from tannery.rooms.behaviour.messages import ANIMATION, HOLD, LOOK_AT, NAVIGATION
from tannery.rooms.cast import Request
from tannery.stage.actor import Actor
from tannery.stage.performing import Take, rig_of
from tannery.stage.room.mirroring.attention import neck_of
from tannery.stage.room.mirroring.backstage import STANDING
from tannery.ui.guarding import reporting

if TYPE_CHECKING:
    from tannery.stage.room.mirroring.visit import Visit

MOST_RELEASED = 60  # by one order
_Order = Callable[[Intentions], object]


class Orders:
    """The window's Conductor. Nothing here changes an actor: it changes when the room says so."""

    def __init__(self, visit: Visit, lock: AbstractContextManager[object]) -> None:
        self._visit, self._lock, self._playback = visit, lock, visit.room.playback
        self._window = visit.window
        self._waiting: list[tuple[Request, _Order]] = []  # for members of crowds to be released
        self._afterwards: dict[Actor, Callable[[], object]] = {}

    def play(self, actors: Sequence[Actor], what: str | Take | None) -> None:
        name = self._visit.backstage.name_of_take(what) if isinstance(what, Take) else what
        loop = self._window.transport.loop_action.isChecked()

        def play(intentions: Intentions) -> None:
            intentions.stop(NAVIGATION)
            if name:
                intentions.play(name, loop)
            else:
                intentions.stop(ANIMATION)

        with self._lock:
            self._give(dict.fromkeys(actors, play))
            if name:
                self._playback.play_when_loaded()
                self.seek(0.0)

    def send(self, actors: Sequence[Actor], spot: Array) -> None:
        def go(x: float, z: float, intentions: Intentions) -> None:
            if not intentions.go(x, z):
                notify("info", "Someone is walking that character.")
            elif not (intentions.animation and intentions.animation.clip == STANDING):
                intentions.play(STANDING)

        goals = self._window.player.runners.goals(actors, spot)
        self._give({actor: partial(go, goal.x, goal.z) for actor, goal in goals.items()})

    def resume(self) -> None:
        with self._lock:
            self._playback.play()

    def hold_still(self) -> None:
        with self._lock:
            self._playback.pause()

    def seek(self, seconds: float) -> None:
        with self._lock:
            self._playback.seek(seconds)

    def set_speed(self, speed: float) -> None:
        with self._lock:
            self._playback.set_speed(speed)

    def set_loop(self, loop: bool) -> None:
        with self._lock:
            if not (timed := self._visit.timed()):
                return
            # From where it is in its clip, however often that has looped.
            selection = self._window.world.selection
            self.seek(next((one for one in timed if one.actor in selection), timed[0]).actor.time)
            for puppet in self._visit.characters.puppets.values():
                if (playing := puppet.intentions.animation) and playing.clip != STANDING:
                    puppet.intentions.play(playing.clip, loop)

    def look_at(self, actors: Sequence[Actor], target: Array | Actor | None) -> None:
        """A point or an actor; or with None, this window's camera."""
        if not (able := [actor for actor in actors if actor is not target and neck_of(actor)]):
            raise TanneryError("Nobody with a head to turn is selected", fix="Select a character.")
        with self._lock:
            if target is None:
                order: _Order = partial(Intentions.look_at_camera, peer=self._visit.session.me)
            elif not isinstance(target, Actor):
                order = partial(Intentions.look_at, target=target.tolist())
            elif puppet := self._visit.characters.by_actor.get(target):
                order = partial(Intentions.look_at, target=puppet.entity.key)
            else:
                order = partial(Intentions.look_at, target=target.centre.tolist())
            self._give(dict.fromkeys(able, order))

    def hold(self, actors: Sequence[Actor], asset: Path, joint: str) -> None:
        name, able, refusals = self._visit.backstage.shared_name(asset), [], []
        for actor in actors:
            try:
                socket(rig_of(actor), joint)
                able.append(actor)
            except TanneryError as error:
                refusals.append(as_tannery_error(error, actor.source, "given a prop"))
        if refusals and not able:
            raise refusals[0]
        self._give(dict.fromkeys(able, partial(Intentions.hold, asset=name, joint=joint)))

    def look_ahead(self, actors: Sequence[Actor]) -> None:
        self._stop(actors, LOOK_AT)

    def drop(self, actors: Sequence[Actor]) -> None:
        self._stop(actors, HOLD)

    def release(self, actor: Actor, then: Callable[[], object]) -> None:
        """From its crowd. `then` is called once the actor is an entity's."""
        self._give({actor: lambda _: None})
        self._afterwards[actor] = then

    def pass_on(self) -> None:
        """The orders of those who have been released since."""
        waiting, self._waiting = self._waiting, []
        for request, order in waiting:
            if request.is_pending:
                self._waiting.append((request, order))
            elif request.failure:
                notify("warning", request.failure)
            elif request.entity:
                with reporting():
                    order(request.entity.intentions)
        for actor in self._afterwards.keys() - self._visit.crowds.members.keys():
            then = self._afterwards.pop(actor)
            if actor in self._visit.characters.by_actor:
                with reporting():
                    then()

    def _stop(self, actors: Sequence[Actor], channel: str) -> None:
        individuals = [actor for actor in actors if actor in self._visit.characters.by_actor]
        self._give(dict.fromkeys(individuals, partial(Intentions.stop, channel=channel)))

    def _give(self, orders: dict[Actor, _Order]) -> None:
        characters, crowds = self._visit.characters, self._visit.crowds
        if (count := sum(actor in crowds.members for actor in orders)) > MOST_RELEASED:
            raise TanneryError(
                f"{count} members of a crowd cannot be given an order at once",
                fix=f"Select {MOST_RELEASED} at most.",
            )
        with self._lock:
            for actor, order in orders.items():
                if puppet := characters.by_actor.get(actor):
                    order(puppet.intentions)
                elif actor in crowds.members:
                    request = crowds.release(actor)
                    self._waiting += [(request, partial(Intentions.play, clip=STANDING)), (request, order)]
