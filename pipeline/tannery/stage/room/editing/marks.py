"""Shows who has each character and which are approved: a ring, a tag over the head, and in the cast."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QRectF, Qt
from qtpy.QtGui import QColor, QFontMetrics, QPainter

from tannery.stage.actor import Actor
from tannery.stage.panels.cast import Badge
from tannery.stage.room.editing.standing import Standing
from tannery.stage.scene.strokes import Stroke
from tannery.stage.tool import Tool
from tannery.ui import theme
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_APPROVED = "#2e8b3d"
_RING = 1.2  # of the selection's, so that both show
_MOST_MARKED = 64  # a crowd may have one DNA hundreds of times
_LONGEST_NAME = 12  # lines
HELD_ICON, APPROVED_ICON = "hand_back_right", "check_decagram"


class Marks(Tool):
    def __init__(self, window: StageWindow) -> None:
        self._window = window
        self._standings: Mapping[Path, Standing] = {}
        self._rings: list[tuple[tuple[float, ...], float, str]] = []
        window.add_tool(self)
        window.changed.connect(guarded(self._place_rings))
        window.player.moved.connect(guarded(self._place_rings))

    def show(self, standings: Mapping[Path, Standing]) -> None:
        if standings != self._standings:
            self._standings = dict(standings)
            self._window.cast.show_badges(
                {path: badge for path, standing in standings.items() if (badge := _badge(standing))}
            )
            self._window.viewport.update()
        self._place_rings()

    def tags(self) -> list[tuple[Actor, list[tuple[str, str, str]]]]:
        """Each has an icon, a text and a colour."""
        tagged = []
        for actor, standing in self._marked():
            tags = [(APPROVED_ICON, "Approved", _APPROVED)] * standing.is_approved
            if holder := standing.holder:
                tags.append((HELD_ICON, "You" if holder.is_me else holder.name, holder.colour))
            tagged.append((actor, tags))
        return tagged

    def paint(self, painter: QPainter) -> None:
        view, font = self._window.view, painter.font()
        font.setBold(True)
        painter.setFont(font)
        for actor, tags in self.tags():
            low, high = actor.box
            top = np.array([(low[0] + high[0]) / 2, high[1], (low[2] + high[2]) / 2])
            if (view.camera.position - top) @ view.camera.axes[2] > 0 and view.shows(actor):
                x, y = view.project(top)
                # In a close-up the top of the head is out of the picture.
                if y < 0 < view.project(actor.position)[1] or 0 <= y < theme.lines(2) * len(tags):
                    y = theme.lines(2) * len(tags)
                for at, tag in enumerate(tags):
                    _paint_tag(painter, x, y - theme.lines(0.4 + 1.6 * at), *tag)

    def _marked(self) -> list[tuple[Actor, Standing]]:
        marked = [
            (actor, standing)
            for actor in (self._window.world.actors if self._standings else ())
            if (standing := self._standings.get(actor.source)) and (standing.holder or standing.is_approved)
        ]
        if len(marked) > _MOST_MARKED:
            marked.sort(key=lambda each: self._window.view.camera.distance_to(each[0].position))
        return marked[:_MOST_MARKED]

    def _place_rings(self) -> None:
        rings = [
            (
                (*map(float, actor.centre * [1, 0, 1] + actor.position * [0, 1, 0]),),
                actor.radius,
                holder.colour,
            )
            for actor, standing in self._marked()
            if (holder := standing.holder)
        ]
        if rings != self._rings:
            self._rings = rings
            self._window.view.markings[self] = [
                Stroke.ring(np.array(centre), _RING * radius, _ink(colour), radius / 8)
                for centre, radius, colour in rings
            ]
            self._window.viewport.redraw()


def _ink(colour: str) -> tuple[float, float, float, float]:
    color = QColor(colour)
    return color.redF(), color.greenF(), color.blueF(), 1.0


def _badge(standing: Standing) -> Badge | None:
    if holder := standing.holder:
        about = "You have it." if holder.is_me else f"{holder.name} has it."
        text = "You" if holder.is_me else holder.name
        icon = APPROVED_ICON if standing.is_approved else HELD_ICON
        return Badge(icon, QColor(holder.colour), text, f"{about} {standing.approval}")
    if standing.is_approved:
        return Badge(APPROVED_ICON, theme.color("good"), "Approved", standing.approval)
    if count := len(standing.approving):
        text = f"{count} of {count + len(standing.undecided)}"
        return Badge("check", theme.color("muted"), text, standing.approval)
    return None


def _paint_tag(painter: QPainter, x: float, bottom: float, icon: str, text: str, colour: str) -> None:
    paper, metrics = QColor(colour), QFontMetrics(painter.font())
    is_light = 0.3 * paper.redF() + 0.59 * paper.greenF() + 0.11 * paper.blueF() > 0.5
    ink = QColor("#14161c" if is_light else "#ffffff")
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, theme.lines(_LONGEST_NAME))
    side, margin, height = theme.lines(0.95), theme.lines(0.45), theme.lines(1.4)
    width = metrics.horizontalAdvance(text) + side + 2.6 * margin
    box = QRectF(x - width / 2, bottom - height, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paper)
    painter.drawRoundedRect(box, height / 2, height / 2)
    theme.icon(icon, ink).paint(
        painter, round(box.left() + margin), round(box.center().y() - side / 2), side, side
    )
    painter.setPen(ink)
    painter.drawText(box.adjusted(side + 1.5 * margin, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
