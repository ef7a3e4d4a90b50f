"""Shape mode: which character is being shaped, at which level, and keeping it ready for the mouse."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Signal

from tannery.character.hotspots import LEVELS, Level
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.stage.actor import Actor
from tannery.stage.polling import Poller
from tannery.stage.shaping import kit
from tannery.stage.shaping.commands import Commands
from tannery.stage.shaping.company import Company
from tannery.stage.shaping.drafts import Drafts, obstacle
from tannery.stage.shaping.hand import Hand
from tannery.stage.shaping.session import Session
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_CLOSER = 1.7


def attach(window: StageWindow) -> ShapeMode:
    return ShapeMode(window)


class ShapeMode(QObject):
    changed = Signal()

    def __init__(self, window: StageWindow) -> None:
        super().__init__(window)
        self.window, self.drafts = window, Drafts(window.world)
        self.company = Company()
        self.actor: Actor | None = None  # None while the mode is off
        self.kit: kit.Kit | None = None  # None until the actor is ready
        self.level: Level = "top"
        self._preparing: Task | None = None
        self._wanted: Hashable = None  # the key of the newest kit, or of the one that is being made
        self._poller = Poller(self, window.project.root, self.prepare)
        self.hand = Hand(self)
        self.commands = Commands(self)
        window.add_tool(self.hand)
        window.changed.connect(guarded(self._follow_world))
        window.close_checks.append(lambda: self.company.may_close(window, self.drafts.unsaved))
        window.closed.connect(guarded(self.leave))

    @property
    def subject(self) -> Actor | None:
        """Whom the commands are for, also while the mode is off."""
        world = self.window.world
        chosen = world.selection or [
            one for one in world.actors if one not in self.window.comparison.actors[1:]
        ]
        return self.actor or (chosen[0] if len(chosen) == 1 else None)

    @property
    def session(self) -> Session | None:
        return self.drafts.find(actor) if (actor := self.subject) else None

    def enter(self, actor: Actor | None = None) -> None:
        try:
            if not (actor := actor or self.subject):
                notify("info", "Click the character that you want to shape, and then choose Shape.")
            elif reason := obstacle(actor):
                notify("info", reason)
            elif self.company.may_shape(actor):
                self._begin(actor)
        finally:
            self.changed.emit()

    def leave(self) -> None:
        """Unsaved shapes stay on the Stage."""
        self.hand.leave()
        self._poller.stop()
        if self._preparing:
            self._preparing.cancel()
        self.actor = self.kit = self._preparing = self._wanted = None
        self.window.view.subject = None
        self.window.viewport.redraw()
        self.changed.emit()

    def edit(self, change: Callable[[Session], object], session: Session | None = None) -> None:
        if session := session or self.session:
            self.company.edit(session, partial(self._change, session, change))

    def save(self, write: Callable[[Session], object], session: Session | None = None) -> None:
        if session := session or self.session:
            self.company.save(session, partial(self._change, session, write))

    def set_level(self, level: Level) -> None:
        self.level = level
        self.hand.look_again()
        self.changed.emit()

    def frame_body(self) -> None:
        if self.actor:
            self._frame(self.actor.box, "top")

    def frame_face(self) -> None:
        if self.actor and self.kit:
            self._frame(self.kit.face_box(self.actor), "macro")

    def go_closer(self, point: Array) -> None:
        """To the next finer level, around a place on the character."""
        if not (self.actor and self.kit):
            return
        view = self.window.view
        if self.level == "top" and self.kit.is_on_face(self.actor, point):
            self.frame_face()
        elif self.level != LEVELS[-1]:
            view.camera.target = point
            view.zoom(_CLOSER)
            self._moved_camera(LEVELS[LEVELS.index(self.level) + 1])

    def go_back(self) -> None:
        if self.level != "micro" or not (self.actor and self.kit):
            self.frame_body()
        elif self.window.view.camera.target[1] >= self.kit.face_box(self.actor)[0, 1]:
            self.frame_face()
        else:
            self.window.view.zoom(1 / _CLOSER)
            self._moved_camera("macro")

    def prepare(self) -> None:
        """In the background. The kit that there is serves until the new one is ready."""
        if not self.actor:
            return
        if self._preparing:
            self._preparing.cancel()
        world, costume, since = self.window.world, self.actor.costume, time.time()

        def ready(made: kit.Kit) -> None:
            self.kit = made
            self._poller.follow(made.files, since)
            self.hand.look_again()
            self.changed.emit()

        def finished() -> None:
            # It failed or was cancelled, and there is nothing to drag.
            if task is self._preparing and not self.kit:
                self.leave()

        self._wanted = kit.key_of(costume)
        task = self.window.run(
            f"Preparing {costume.name}", lambda own: kit.prepare(world, costume, own.track), ready
        )
        task.finished.connect(guarded(finished))
        self._preparing = task

    def _change(self, session: Session, change: Callable[[Session], object]) -> None:
        """Shows the session afterwards, whatever came of the change."""
        self.hand.cancel()
        try:
            change(session)
        finally:
            self.drafts.show(session)
            self.window.viewport.redraw()
            self.hand.look_again()
            self.changed.emit()

    def _begin(self, actor: Actor) -> None:
        if actor in (compared := self.window.comparison.actors):
            # The double is about to leave.
            actor = compared[0]
            self.window.comparison.end()
        self.drafts.begin(actor)
        self.leave()
        self.actor = self.window.view.subject = actor
        # Nobody can take hold of a nose that is running.
        if actor.is_led and (conductor := self.window.player.conductor):
            conductor.play([actor], None)
        else:
            self.window.player.runners.stop(actor)
        self.window.player.refresh()
        self.prepare()
        self.window.world.selection = [actor]
        self.window.viewport.setFocus()
        self.frame_body()

    def _follow_world(self) -> None:
        if self.window.is_closed:
            return
        self.drafts.follow_world()
        actor, world = self.actor, self.window.world
        if actor and (world.selection != [actor] or obstacle(actor)):
            self.leave()
            if len(world.selection) == 1:
                self.enter()
        elif actor and kit.key_of(actor.costume) != self._wanted:
            # Its meshes may be new, and the old kit knows nothing of those.
            self.hand.leave()
            self.kit = None
            self.prepare()
        self.changed.emit()

    def _frame(self, box: Array, level: Level) -> None:
        self.window.view.frame(box)
        self._moved_camera(level)

    def _moved_camera(self, level: Level) -> None:
        self.window.viewport.redraw()
        self.set_level(level)
