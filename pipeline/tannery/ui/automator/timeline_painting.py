"""Draws the timeline. The work depends on its width in pixels, and not on the take's length."""

from __future__ import annotations

import functools
import math

import numpy as np
from qtpy.QtCore import QLineF, QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPalette, QPen
from qtpy.QtWidgets import QApplication

from tannery.animation.rotations import spans
from tannery.automator.survey import Survey
from tannery.model import Array
from tannery.ui import theme
from tannery.ui.automator.skeleton_view import SIDE_TONES
from tannery.ui.automator.timeline_layout import Layout

_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _shade(share: float, tone: theme.Tone = "text") -> QColor:
    return _mixed(share, tone, QApplication.palette().cacheKey())


@functools.lru_cache(maxsize=64)
def _mixed(share: float, tone: theme.Tone, _palette: int) -> QColor:
    return theme.mix(QApplication.palette().color(QPalette.ColorRole.Base), theme.color(tone), share)


def draw_take(painter: QPainter, layout: Layout, survey: Survey) -> None:
    lanes, window = layout.lanes(), QApplication.palette().color(QPalette.ColorRole.Window)
    painter.fillRect(0, 0, layout.width, layout.height, window)
    for name, area in lanes.items():
        if name != "Frame":
            painter.fillRect(area.adjusted(0, 1, 0, 0), _shade(0))
        painter.setPen(theme.color("muted"))
        painter.drawText(QRectF(0, area.top(), layout.left - theme.lines(0.5), area.height()), _RIGHT, name)
    painter.setClipRect(layout.left, 0, layout.width, layout.height)
    _draw_ruler(painter, layout, lanes["Frame"])
    for planted, name, tone in zip(
        survey.contacts, ("Left foot", "Right foot"), SIDE_TONES[1:], strict=False
    ):
        xs, _, highs = _columns(layout, survey, planted)
        area, color = lanes[name].adjusted(0, 4, 0, -3), _shade(0.75, tone)
        for first, last in spans(highs):
            painter.fillRect(
                QRectF(xs[first], area.top(), max(xs[last] - xs[first], 1), area.height()), color
            )
    _draw_curve(painter, layout, survey, survey.speeds, lanes["Speed"], "accent")
    if survey.headings is not None:
        _draw_curve(painter, layout, survey, survey.headings, lanes["Heading"], "text")
    else:
        painter.setPen(theme.color("muted"))
        painter.drawText(lanes["Heading"], _LEFT, "  Contacts, heading and suggestions need a moving biped.")


def _draw_ruler(painter: QPainter, layout: Layout, area: QRectF) -> None:
    least = max(theme.lines(4) / layout.pixels_a_frame, 1)
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    for frame in range(math.ceil(layout.start / step) * step, math.floor(layout.end) + 1, step):
        x = round(layout.x(frame))
        painter.setPen(_shade(0.1))
        painter.drawLine(QLineF(x, area.bottom(), x, layout.height))
        painter.setPen(theme.color("muted"))
        painter.drawLine(QLineF(x, area.center().y(), x, area.bottom()))
        if x + 4 + painter.fontMetrics().horizontalAdvance(str(frame)) < layout.width:
            painter.drawText(QRectF(x + 4, area.top(), theme.lines(4), area.height()), _LEFT, str(frame))


def _columns(layout: Layout, survey: Survey, values: Array) -> tuple[Array, Array, Array]:
    """Each pixel's x, lowest and highest value, so that a spike of one frame shows at any zoom."""
    start = min(max(math.floor(layout.start) - survey.first, 0), len(values) - 1)
    seen = values[start : math.ceil(layout.frame(layout.width)) - survey.first + 1]
    edges = np.unique(np.linspace(0, len(seen) - 1, min(len(seen), layout.width)).round().astype(int))
    xs = layout.left + (edges + start + survey.first - layout.start) * layout.pixels_a_frame
    return xs, np.minimum.reduceat(seen, edges), np.maximum.reduceat(seen, edges)


def _draw_curve(
    painter: QPainter, layout: Layout, survey: Survey, values: Array, lane: QRectF, tone: theme.Tone
) -> None:
    xs, lows, highs = _columns(layout, survey, values)
    is_speed = values is survey.speeds
    # A heading winds up over a long take, so its scale follows what is in view. Stillness stays flat.
    low, high = (0.0, max(values.max(), 0.5)) if is_speed else (lows.min(), highs.max())
    if not is_speed and high - low < 45:
        low, high = (low + high - 45) / 2, (low + high + 45) / 2
    area = lane.adjusted(0, 5, 0, -3)
    tops, bottoms = (area.bottom() - (ys - low) / (high - low) * area.height() for ys in (highs, lows))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(_shade(0.9, tone), 1))
    lines = np.concatenate(
        [
            np.stack([xs[:-1], tops[:-1], xs[1:], tops[1:]], 1),
            np.stack([xs, tops, xs, bottoms], 1)[bottoms - tops > 1],
        ]
    )
    painter.drawLines([QLineF(*line) for line in lines.tolist()])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def draw_bar(painter: QPainter, bar: QRectF, text: str, tone: theme.Tone, strength: float) -> None:
    """A `strength` of 0 is only a dashed outline."""
    # Far zoomed in, a bar is millions of pixels long.
    bar = bar.intersected(painter.clipBoundingRect().adjusted(-4, 0, 4, 0))
    if bar.width() < 6:
        painter.fillRect(bar, _shade(strength + 0.3, tone))
        return
    painter.setPen(QPen(_shade(0.9, tone), 1, Qt.PenStyle.SolidLine if strength else Qt.PenStyle.DashLine))
    painter.setBrush(_shade(strength, tone))
    painter.drawRoundedRect(bar, 3, 3)
    if bar.width() < theme.lines(2):
        return
    painter.setPen(theme.color("text" if strength else "muted"))
    room = bar.adjusted(6, 0, -3, 0)
    painter.drawText(
        room, _LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    )


def draw_playhead(painter: QPainter, layout: Layout, frame: int) -> None:
    x, ruler, color = layout.x(frame), layout.lanes()["Frame"], theme.color("error")
    painter.setPen(QPen(color, 1.5))
    painter.drawLine(QPointF(x, ruler.center().y()), QPointF(x, layout.height))
    width = painter.fontMetrics().horizontalAdvance(str(frame)) + theme.lines(0.7)
    if layout.left <= x <= layout.width:
        flag = QRectF(
            min(max(x - width / 2, layout.left), layout.width - width), 2, width, ruler.height() - 5
        )
        painter.setBrush(color)
        painter.drawRoundedRect(flag, 3, 3)
        painter.setPen(_shade(0))
        painter.drawText(flag, int(Qt.AlignmentFlag.AlignCenter), str(frame))
