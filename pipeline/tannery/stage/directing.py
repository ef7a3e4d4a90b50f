"""The tool that is always there: a click selects an actor, or sends the selection to a spot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import Qt
from qtpy.QtGui import QColor, QKeyEvent, QPainter

from tannery.animation.locomotion.generated import FPS
from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.chalk import Chalk
from tannery.stage.running import Course, Order
from tannery.stage.tool import Pointer, Tool

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_GOAL, _WAY = QColor("#ffffff"), QColor(255, 255, 255, 110)
_MOST_WAYS = 12


class Directing(Tool):
    def __init__(self, window: StageWindow) -> None:
        self._window, self._runners = window, window.player.runners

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
        orders = self._runners.order(actors, spot)

        def start(courses: dict[Order, Course]) -> None:
            self._runners.start(courses)
            self._window.player.play()

        def tidy() -> None:
            self._runners.withdraw(orders)
            self._window.player.refresh()

        task = self._window.run(
            "Planning the run", lambda task: self._runners.plan(orders, task.track), start
        )
        task.finished.connect(tidy)
        self._window.player.refresh()

    def paint(self, painter: QPainter) -> None:
        chalk, runners = Chalk(painter, self._window.view), self._runners
        for actor in list(runners.courses | runners.orders)[:_MOST_WAYS]:
            if order := runners.orders.get(actor):
                goal = order.goal.position
            else:
                path = runners.courses[actor].path
                goal, ahead = path[-1], path[int(actor.time * FPS) :]
                ahead = ahead[np.linalg.norm(ahead - actor.position, axis=1) > actor.radius]
                chalk.line(ahead, _WAY, 0.8, dashed=True)
            for share in (0.06, 0.5):
                chalk.ring(goal, share * actor.radius, _GOAL)
