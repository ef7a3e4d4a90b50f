"""One stay in a room. Hold the connection's lock for all of it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.rooms.behaviour import Looking
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.backstage import STANDING, Backstage
from tannery.stage.room.mirroring.characters import Characters
from tannery.stage.room.mirroring.crowds import Crowds
from tannery.stage.room.mirroring.orders import Orders
from tannery.stage.room.mirroring.puppet import Puppet
from tannery.stage.running import Course, Order
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.rooms.connection import Connection
    from tannery.stage.window import StageWindow

_EYE_HEIGHT = 1.6  # of a character that is not shown here


class Visit:
    def __init__(self, window: StageWindow, connection: Connection) -> None:
        self.window, self.room, self.session = window, connection.room, connection.room.session
        self.backstage = Backstage(window.world)
        self.crowds = Crowds(self.room.stations, self.room.cast, self.backstage)
        self.characters = Characters(window, self.room.cast, self.backstage, self.crowds.claim)
        self.orders = Orders(self, connection.lock)
        self.aside: list[Actor] = []  # a joiner's own
        self._is_framed = is_host = not self.session.peers
        self._is_arriving = not is_host
        self._looks: object = None
        self._state: object = None
        window.comparison.end()
        window.player.conductor = self.orders
        if is_host:
            self._share_playback()

    def tick(self) -> None:
        now, window = self.session.now, self.window
        if self._is_arriving:
            # Not on entering: editing has yet to take charge of their unsaved shaping then.
            self._is_arriving = False
            self._set_aside()
        self.characters.tell_room()
        self.crowds.tell_room()
        self.orders.pass_on()
        self.characters.follow_room(now, self.room.playback.time)
        self.crowds.follow_room(now, window.view.camera.target)
        self.backstage.loader.end_tick(now)
        # Never ahead of a cue, or its clip would count as loaded before this window has heard of it.
        self.room.playback.is_loaded = self.room.playback.is_cued and self.characters.have_their_clips
        if not self._is_framed and window.world.actors and not self.backstage.loader.waiting:
            self._is_framed = True
            window.frame(window.world.actors)

    def animate(self) -> bool:
        """Puts everyone as they are at this moment. Whether the picture has changed."""
        now, player, playback = self.session.now, self.window.player, self.room.playback
        puppets = [puppet for puppet in self.characters.puppets.values() if puppet.is_on_stage]
        for puppet in puppets:
            puppet.move(now, playback.time)
        self._plan_runs(puppets)
        player.runners.follow()
        for puppet in puppets:
            looking = puppet.intentions.looking
            target = self._target(looking) if looking else None
            puppet.eyes.update(target, looking.start if looking and target is not None else None, now)
        self.crowds.move(now)
        actors = [puppet.actor for puppet in puppets]
        state = (
            playback.is_playing,
            playback.speed,
            [(a.clip, a.loop, a.is_playing, a.is_posed) for a in actors],
        )
        looks = state, [(a.time, a.position.tolist(), a.heading, a.gaze) for a in actors]
        has_changed, self._looks = looks != self._looks or bool(self.crowds.members), looks
        if self.window.comparison.actors:
            self._state = None
        elif state != self._state or player.is_paused == playback.is_playing:
            self._state = state
            self._show_playback()
        if has_changed and self.window.viewport.is_resting:
            self._looks = None
        elif has_changed:
            player.moved.emit()
        return has_changed

    def timed(self) -> list[Puppet]:
        """Those who play a clip by the transport bar."""
        return [
            puppet
            for puppet in self.characters.puppets.values()
            if (playing := puppet.intentions.animation)
            and playing.clip != STANDING
            and math.isinf(playing.end)
        ]

    def end(self) -> None:
        """The room's characters stay, unless this Stage's own are waiting to come back. Crowds go."""
        window, world = self.window, self.window.world
        window.player.conductor = None
        self.backstage.loader.stop()
        self.room.playback.is_loaded = True
        leaving = list(self.crowds.members)
        for puppet in self.characters.puppets.values():
            puppet.let_go()
            leaving += [puppet.actor] * bool(self.aside)
        for actor in self.characters.kept_private:
            actor.is_private = False
        world.enter(self.aside)
        world.remove(leaving)
        if self.aside:
            window.frame(world.actors)

    def _set_aside(self) -> None:
        if own := list(self.window.world.actors):
            self.aside = own
            self.window.world.remove(own)
            notify("info", f"What you had on stage ({counted(len(own), 'file')}) comes back when you leave.")

    def _share_playback(self) -> None:
        player = self.window.player
        self.orders.set_speed(player.speed)
        self.orders.seek(next((actor.time for actor in self.window.world.actors if actor.clip), 0.0))
        if player.is_paused:
            self.orders.hold_still()
        else:
            self.orders.resume()

    def _show_playback(self) -> None:
        player, transport, playback = self.window.player, self.window.transport, self.room.playback
        loops = (playing.loop for puppet in self.timed() if (playing := puppet.intentions.animation))
        transport.show_settings(next(loops, transport.loop_action.isChecked()), playback.speed)
        player.is_paused, player.speed = not playback.is_playing, playback.speed
        player.refresh()

    def _target(self, looking: Looking) -> Array | None:
        if looking.point:
            return np.array(looking.point)
        if looking.peer == self.session.me:
            return self.window.view.camera.position
        if looking.peer is not None:
            person = self.room.people.get(looking.peer)
            return np.array(person.camera.eye) if person and person.camera else None
        if not looking.other:
            return None
        if puppet := self.characters.puppets.get(looking.other.key):
            return puppet.eyes.place
        spot = self.room.cast.resolve(looking.other).position
        return np.array([spot[0], _EYE_HEIGHT, spot[1]]) if spot else None

    def _plan_runs(self, puppets: list[Puppet]) -> None:
        runners = self.window.player.runners
        if not (orders := [order for puppet in puppets if (order := puppet.errand.take_order())]):
            return

        def plan(_task: Task) -> dict[Order, Course]:
            courses: dict[Order, Course] = {}
            for order in orders:
                try:
                    courses |= runners.plan([order])
                except TanneryError:
                    continue  # it glides there instead
            return courses

        task = Task("Planning runs", plan, runners.start)
        task.finished.connect(lambda: runners.withdraw(orders))
        task.start()
