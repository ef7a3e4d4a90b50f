"""Shows, frame by frame, every character that anyone walks, and the replica that is being compared."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, QTimer, Signal
from qtpy.QtWidgets import QVBoxLayout

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.rooms.behaviour import Intentions
from tannery.rooms.behaviour.messages import ANIMATION
from tannery.stage.actor import Actor
from tannery.stage.performing import pose_of
from tannery.stage.room.walking.alone import Alone
from tannery.stage.room.walking.gaits import Gaits, Mover
from tannery.stage.room.walking.ghost import Ghost, ReplicaBar
from tannery.stage.room.walking.keys import Keys
from tannery.stage.room.walking.pilot import Pilot
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_FRAME_MS = 16


class Walks(QObject):
    changed = Signal()  # `pilot` or `ghost`

    def __init__(self, feature: RoomFeature) -> None:
        super().__init__(feature)
        self._feature, self._window = feature, feature.window
        window = feature.window
        self.pilot: Pilot | None = None
        self.ghost: Ghost | None = None
        self._awaited: Actor | None = None  # to be walked, once it has a gait
        self.alone = Alone(window.player.runners)
        self.bar = ReplicaBar(self.stop_comparing)
        self._gaits, self._keys = Gaits(window), Keys(window.viewport)
        self._movers: dict[Actor, tuple[Mover, Intentions]] = {}
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.setInterval(_FRAME_MS)
        self._timer.timeout.connect(guarded(self.frame))
        self._keys.changed.connect(guarded(self._steer))
        self._keys.jumped.connect(guarded(self._jump))
        self._keys.escaped.connect(guarded(self.stop_walking))
        self.bar.latency.editingFinished.connect(window.viewport.setFocus)
        above = window.viewport.parentWidget()
        if above and isinstance(column := above.layout(), QVBoxLayout):
            column.insertWidget(0, self.bar)
        window.changed.connect(guarded(self._pass_selection_on))
        for signal in (feature.entered, feature.leaving, window.closed):
            signal.connect(guarded(self._end_all))

    def walk(self, actor: Actor) -> None:
        if actor.crowd_pose:
            self._feature.mirror.visit.orders.release(actor, partial(self.walk, actor))
            return
        # From now on: while the gait is learnt, S would start shaping, and Space pause the room.
        self._awaited = actor
        self._keys.listen(True)
        self._window.viewport.setFocus()
        self._timer.start()
        self._gaits.of(actor, partial(self._begin_walk, actor))

    def compare(self, actor: Actor) -> None:
        self._gaits.of(actor, partial(self._begin_ghost, actor))

    def stop_walking(self) -> None:
        pilot, self.pilot, self._awaited = self.pilot, None, None
        self._keys.listen(False)
        if pilot:
            with self._lock:
                pilot.end()
            self.changed.emit()

    def stop_comparing(self) -> None:
        ghost, self.ghost = self.ghost, None
        if ghost:
            with self._lock:
                ghost.end()
            self.bar.hide()
            self.changed.emit()

    def look_for_walkers(self) -> None:
        """At each of the room's ticks."""
        if room := self._feature.room:
            for intentions in room.cast.behaviour.walked:
                if self._feature.mirror and (actor := self._feature.mirror.actor_of(intentions.obj.key)):
                    self._show(actor, intentions)
        if self._timer.isActive():
            self.frame()

    def frame(self) -> None:
        with self._lock:
            if (pilot := self.pilot) and pilot.walker.is_walking and not pilot.has_begun:
                pilot.has_begun = True
                pilot.intentions.stop(ANIMATION)
                self._show(pilot.actor, pilot.intentions)
            self._drop_movers()
            self._end_what_is_over()
            watched = (self.pilot.actor if self.pilot else None, self.ghost.original if self.ghost else None)
            self.alone.update([*self._movers, *filter(None, watched)])
            self._steer()
            changes = [mover.show(its, its.session.now) for mover, its in self._movers.values()]
            if self.pilot:
                changes.append(self.pilot.follow())
            if ghost := self.ghost:
                if ghost.intentions.session is self.alone.behaviour.session:
                    self.alone.tell_of(ghost.original)
                changes.append(ghost.update())
        if any(changes):
            self._window.viewport.redraw()
        if not (self._movers or self.pilot or self.ghost or self._awaited):
            self._timer.stop()

    @property
    def _lock(self) -> AbstractContextManager[object]:
        connection = self._feature.connection
        return connection.lock if connection else nullcontext()

    def _intentions_of(self, actor: Actor) -> Intentions:
        if not self._feature.room:
            return self.alone.intentions_of(actor)
        if not (entity := self._feature.mirror.entity_of(actor)):
            cause = f"{actor.name} is not a character of its own in the room"
            raise TanneryError(cause, fix="Select one that was opened from a file of this project.")
        intentions: Intentions = entity.intentions
        return intentions

    def _begin_walk(self, actor: Actor) -> None:
        if self.pilot or actor is not self._awaited or actor not in self._window.world.actors:
            return
        with self._lock:
            self.pilot = Pilot(self._window, self._keys, actor, self._intentions_of(actor))
        self._awaited = None
        self._timer.start()
        self.changed.emit()
        self.frame()

    def _begin_ghost(self, actor: Actor) -> None:
        if self.ghost or actor not in self._window.world.actors or self._window.is_closed:
            return
        with self._lock:
            self.ghost = Ghost(self._window, self.bar, self._gaits, actor, self._intentions_of(actor))
        self.bar.show()
        self._timer.start()
        self.changed.emit()

    def _show(self, actor: Actor, intentions: Intentions) -> None:
        if actor not in self._movers:
            self._movers[actor] = Mover(actor, self._gaits, intentions.session.now), intentions
            if actor.skeleton:
                # Its first steps leave from the pose that it has.
                pose = pose_of(actor)
                self._window.player.runners.stop(actor)
                actor.pose((pose.translations[0], pose.rotations[0]))
                self._window.player.refresh()
            self._timer.start()

    def _drop_movers(self) -> None:
        window = self._window
        for actor, (mover, intentions) in list(self._movers.items()):
            is_busy = bool(actor.clip or actor in window.player.runners.orders)
            if is_busy and intentions.is_walked and intentions.session is self.alone.behaviour.session:
                self.alone.interrupt(actor)
            is_gone = actor not in window.world.actors or not intentions.obj.is_alive
            if is_gone or (not intentions.is_walked and (mover.is_still or is_busy or intentions.navigation)):
                self._movers.pop(actor)[0].land()

    def _end_what_is_over(self) -> None:
        window = self._window
        if self._awaited and not self._gaits.is_learning(self._awaited):
            self.stop_walking()
        if pilot := self.pilot:
            if pilot.walker.was_refused:
                notify("warning", f"{self._walker_name(pilot.intentions)} is walking {pilot.actor.name}.")
            if pilot.walker.is_over or pilot.actor not in window.world.actors or window.view.subject:
                self.stop_walking()
        if ghost := self.ghost:
            is_whole = ghost.intentions.obj.is_alive and {ghost.actor, ghost.original} <= {
                *window.world.actors
            }
            if not is_whole or window.view.subject or ghost.original in window.comparison.actors:
                self.stop_comparing()

    def _walker_name(self, intentions: Intentions) -> str:
        card = intentions.session.peers.get(intentions.walking.person or 0)
        return card.name if card else "Someone else"

    def _steer(self) -> None:
        if self.pilot:
            with self._lock:
                self.pilot.steer()

    def _jump(self) -> None:
        if self.pilot:
            with self._lock:
                self.pilot.walker.jump()

    def _pass_selection_on(self) -> None:
        """Whatever is done to a ghost is meant for its original."""
        world = self._window.world
        if (ghost := self.ghost) and ghost.actor in world.selection:
            world.selection = [ghost.original if one is ghost.actor else one for one in world.selection]

    def _end_all(self) -> None:
        self.stop_walking()
        self.stop_comparing()
        for mover, _ in self._movers.values():
            mover.land()
        self._movers = {}
        self.alone.update([])
        self._timer.stop()
