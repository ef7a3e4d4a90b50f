"""A clip before and after: a character and its double side by side, with their paths on the ground."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QRectF, Qt
from qtpy.QtGui import QColor, QPainter
from qtpy.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QWidget

from tannery.animation.clips import to_clip
from tannery.animation.motion import Motion
from tannery.errors import TanneryError
from tannery.model import Array, Clip
from tannery.stage.actor import Actor
from tannery.stage.opening import JOBS, TAKES
from tannery.stage.performing import Pair, Trail, file_pair, job_pairs, side_by_side
from tannery.stage.polling import Poller
from tannery.stage.scene.strokes import Stroke
from tannery.stage.tool import Tool
from tannery.stage.world import Prepared
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_INKS = (1.0, 0.7, 0.3), (0.36, 0.83, 1.0)
_PAPER = QColor(22, 24, 30, 215)
_Shown = list[tuple[Motion, Trail]]


@dataclass(frozen=True)
class _Source:
    files: tuple[Path, ...]
    read: Callable[[Task], list[Pair]]


class Comparison(QWidget):
    """The bar above the viewport, which shows only while two are compared."""

    def __init__(self, window: StageWindow) -> None:
        super().__init__()
        self.actors: list[Actor] = []  # the character, and its double
        self.trails: list[Trail] = []
        self._window = window
        self._pairs: list[Pair] = []
        self._source: _Source | None = None
        self._task: Task | None = None
        self._poller = Poller(self, window.project.root, self._reload)
        self._titles = ("", "")
        self._clips: list[Clip] = []
        self._home: tuple[Array, float] = (np.zeros(3), 0.0)
        self.choice, self.figures = QComboBox(), widgets.label(tone="muted")
        self.choice.setToolTip("The clip to compare")
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.choice.setMaximumWidth(theme.lines(20))
        self.choice.activated.connect(guarded(self._choose))
        self.figures.setToolTip("Of the clips themselves, from their first frame to their last")
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(*map(theme.lines, (0.5, 0.3, 0.3, 0.3)))
        row.addWidget(widgets.label("Comparing"))
        row.addWidget(self.choice)
        row.addWidget(self.figures, 1)
        row.addWidget(widgets.button("End Comparison", self.end, "close", "Send the double away"))
        self.hide()
        window.add_tool(_Titles(self.paint_titles))
        window.player.state_changed.connect(guarded(self._end_if_broken_up))
        window.closed.connect(self._poller.stop)

    def add_actions(self) -> None:
        add = partial(self._window.add_action, menu="Animation")
        tip = "Show a clip of an Automator job without its corrections, and with them"
        add("Before and After...", self._ask_for_job, "compare", tip, "Ctrl+B", toolbar=True)
        add("Compare Two Takes...", self._ask_for_takes, "compare_horizontal", "Play two files side by side")

    def of_job(self, path: Path) -> Task:
        return self._begin(_Source((path,), lambda task: job_pairs(path, task.track)))

    def of_files(self, first: Path, second: Path) -> Task:
        return self._begin(_Source((first, second), lambda _: [file_pair(first, second)]))

    def end(self) -> None:
        if self._task:
            self._task.cancel()
        self._poller.stop()
        self._break_up()

    def paint_titles(self, painter: QPainter) -> None:
        camera, height = self._window.view.camera, theme.lines(1.5)
        for actor, title, ink in zip(self.actors, self._titles, _INKS, strict=False):
            top = np.array([actor.centre[0], actor.box[1, 1], actor.centre[2]])
            if (camera.position - top) @ camera.axes[2] > 0:
                x, y = camera.project(top).tolist()
                width = painter.fontMetrics().horizontalAdvance(title) + theme.lines(1)
                box = QRectF(x - width / 2, y - 1.3 * height, width, height)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_PAPER)
                painter.drawRoundedRect(box, height / 4, height / 4)
                painter.setPen(QColor.fromRgbF(*ink))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)

    def _ask_for_job(self) -> None:
        self._character()
        for path in self._window.opener.ask("Choose an Automator Job", JOBS):
            self.of_job(path)

    def _ask_for_takes(self) -> None:
        self._character()
        files = self._window.opener.ask("Choose Two Takes, or the First", TAKES, many=True)
        if len(files) == 1:
            files += self._window.opener.ask("Choose the Second Take", TAKES)
        if len(files) > 1:
            self.of_files(*files[:2])

    def _character(self) -> Actor:
        world = self._window.world
        for actor in (*world.selection, *world.actors):
            if actor.skeleton:
                return self.actors[0] if actor in self.actors else actor
        raise TanneryError("there is no character to play the clips", fix="Open one first.")

    def _begin(self, source: _Source, name: str = "", is_reload: bool = False) -> Task:
        """Shows the pair of that name, or else the first."""
        actor, world, since = self.actors[0] if name else self._character(), self._window.world, time.time()
        known = self._pairs if name and not is_reload else None

        def work(task: Task) -> tuple[int, list[Pair], _Shown, Prepared]:
            pairs = known or source.read(task)
            index = next((at for at, pair in enumerate(pairs) if pair.name == name), 0)
            return index, pairs, side_by_side(pairs[index], actor), world.prepare(actor.source)

        def show(made: tuple[int, list[Pair], _Shown, Prepared]) -> None:
            seconds = actor.time
            self._break_up()
            if actor not in world.actors:
                self._poller.stop()
                return
            box = self._show(actor, *made)
            self._source = source
            self._poller.follow(source.files, since)
            if is_reload:
                for each in self.actors:
                    each.time = min(seconds, each.duration)
                self._window.player.refresh()
            else:
                camera = self._window.view.camera
                camera.elevation = max(camera.elevation, 25)
                self._window.frame(box)
                self._window.player.play()

        if self._task:
            self._task.cancel()
        self._task = self._window.run("Comparing", work, show)
        return self._task

    def _choose(self) -> None:
        if self._source and self.actors:
            self._begin(self._source, self.choice.currentText())

    def _reload(self) -> None:
        """The camera and the time stay. So does the comparison, if its file is broken."""
        if self._source and self.actors:
            self._begin(self._source, self.choice.currentText(), is_reload=True)

    def _break_up(self) -> None:
        if self.actors:
            actor = self.actors[0]
            if actor.clip is self._clips[0]:
                actor.play(None)
                actor.position, actor.heading = self._home
            double, self.actors, self.trails = self.actors[1], [], []
            self.hide()
            del self._window.view.markings[self]
            self._window.world.remove(double)

    def _show(self, actor: Actor, index: int, pairs: list[Pair], shown: _Shown, double: Prepared) -> Array:
        """Gives the box around it all."""
        window, world = self._window, self._window.world
        others = [each.box[1, 2] for each in world.actors if each is not actor]
        actors, trails = [actor, *world.add(double)], [trail for _, trail in shown]
        self._pairs, self._titles, self._home = pairs, pairs[index].titles, (actor.position, actor.heading)
        self._clips = [replace(to_clip(motion), name=pairs[index].name) for motion, _ in shown]
        paths = np.concatenate([trail.path for trail in trails])
        low, high, room = paths.min(axis=0), paths.max(axis=0), 1.6 * actor.radius
        # In front of everyone else, and far enough apart that their paths never meet.
        front, gap = max(others) + 2 * room - low[2] if others else 0.0, high[0] - low[0] + 2 * room
        height = actor.box[1, 1]
        for each, clip, side in zip(actors, self._clips, (-0.5, 0.5), strict=True):
            each.position, each.heading = np.array([side * gap, 0.0, front]), 0.0
            each.play(clip, window.transport.loop_action.isChecked())
        self.actors, self.trails = actors, trails
        self.choice.clear()
        self.choice.addItems([pair.name for pair in pairs])
        self.choice.setCurrentIndex(index)
        self.figures.setText(pairs[index].figures)
        window.view.markings[self] = _strokes(actors, trails)
        self.show()
        world.selection = []
        margin = np.array([room / 2, 0, room / 2])
        corners = low + actors[0].position - margin, high + actors[1].position + margin + [0, 1.1 * height, 0]
        return np.array(corners)

    def _end_if_broken_up(self) -> None:
        on_stage = self._window.world.actors
        if any(one not in on_stage or one.clip not in self._clips for one in self.actors):
            self.end()


class _Titles(Tool):
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        self._paint = paint

    def paint(self, painter: QPainter) -> None:
        self._paint(painter)


def _strokes(actors: list[Actor], trails: list[Trail]) -> list[Stroke]:
    """The second has the first's path too, dashed, which shows the difference."""
    width, strokes = actors[0].radius / 20, []
    for actor, number, is_own in ((actors[0], 0, True), (actors[1], 0, False), (actors[1], 1, True)):
        trail, ink = trails[number], _INKS[number]
        line, path = (*ink, 1.0 if is_own else 0.7), trail.path + actor.position
        strokes += [Stroke(path, line, width, not is_own), Stroke.ring(path[-1], 5 * width, line, width)]
        strokes += [Stroke(foot + actor.position, (*ink, 0.4), 3 * width) for foot in trail.prints if is_own]
    return strokes
