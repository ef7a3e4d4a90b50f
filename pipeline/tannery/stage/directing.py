"""The tool that is always there: a click selects an actor, or sends the selection to a spot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.running import Course, Order
from tannery.stage.scene.strokes import Stroke
from tannery.stage.tool import Pointer, Tool
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_GOAL, _WAY = (1.0, 1.0, 1.0, 0.9), (1.0, 1.0, 1.0, 0.35)
_MOST_WAYS = 12


class Directing(Tool):
    def __init__(self, window: StageWindow) -> None:
        self._window, self._runners = window, window.player.runners
        self._marked: dict[Actor, Course | Order] = {}
        window.player.moved.connect(guarded(self._mark))

    def click(self, at: Pointer) -> bool:
        if at.button != Qt.MouseButton.LeftButton:
            return False
        world, hit = self._window.world, self._window.view.pick(at.x, at.y)
        if at.shift or at.ctrl:
            if hit and (actor := hit.actor):
                others = [each for each in world.selection if each is not actor]
                world.selection = others if actor in world.selection else [*others, actor]
        elif hit and hit.actor:
            world.selection = [hit.actor]
        elif hit and any(actor.skeleton for actor in world.selection):
            self.send(world.selection, hit.point)
        else:
            world.selection = []
        return True

    def double_click(self, at: Pointer) -> bool:
        hit = self._window.view.pick(at.x, at.y)
        if hit and hit.actor and at.button == Qt.MouseButton.LeftButton and not (at.shift or at.ctrl):
            self._window.frame([hit.actor])
            return True
        return False

    def key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            self._window.world.selection = []
        return event.key() == Qt.Key.Key_Escape

    def send(self, actors: Sequence[Actor], spot: Array) -> None:
        """Their runs are planned in the background."""
        compared = self._window.comparison.actors
        if compared and compared[1] in actors:
            # A double does not outlast its comparison, so the character goes in its place.
            actors = list(dict.fromkeys(compared[0] if actor in compared else actor for actor in actors))
            self._window.comparison.end()
            self._window.world.selection = actors
        if (conductor := self._window.player.conductor) and (led := [one for one in actors if one.is_led]):
            conductor.send(led, spot)
            if not (actors := [actor for actor in actors if not actor.is_led]):
                return
        self._plan(self._runners.order(actors, spot))

    def _plan(self, orders: Sequence[Order]) -> None:
        def start(courses: dict[Order, Course]) -> None:
            self._runners.start(courses)
            if renewed := self._runners.renew(orders):
                self._plan(renewed)
            self._window.player.play()

        def tidy() -> None:
            self._runners.withdraw(orders)
            self._window.player.refresh()

        task = self._window.run(
            "Planning the run", lambda task: self._runners.plan(orders, task.track), start
        )
        task.finished.connect(tidy)
        self._window.player.refresh()

    def _mark(self) -> None:
        """Each runner's goal, and the way there once it is planned."""
        errands: dict[Actor, Course | Order] = {**self._runners.courses, **self._runners.orders}
        if errands == self._marked:
            return
        self._marked, strokes = errands, []
        for actor, errand in list(errands.items())[:_MOST_WAYS]:
            goal = errand.goal.position if isinstance(errand, Order) else errand.path[-1]
            width = actor.radius / 14
            strokes += [Stroke.ring(goal, radius, _GOAL, width) for radius in (width, actor.radius / 2)]
            if isinstance(errand, Course):
                strokes.append(Stroke(errand.path, _WAY, width, dashed=True))
        self._window.view.markings[self] = strokes
