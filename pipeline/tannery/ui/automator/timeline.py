"""The take from left to right, where clips are dragged out and the playhead is scrubbed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from qtpy.QtCore import QPointF, QRectF, Qt, Signal
from qtpy.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from qtpy.QtWidgets import QApplication, QWidget

from tannery.animation.suggestions import Suggestion
from tannery.automator.job_document import Frames
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, timeline_painting, wording
from tannery.ui.automator.state import JobState
from tannery.ui.automator.timeline_layout import Layout, rows_for

_Kind = Literal["scrub", "pan", "new", "first", "last", "clip", "suggestion"]
_FEWEST_FRAMES = 10
_CURSORS = {
    "new": Qt.CursorShape.CrossCursor,
    "first": Qt.CursorShape.SizeHorCursor,
    "last": Qt.CursorShape.SizeHorCursor,
    "clip": Qt.CursorShape.OpenHandCursor,
    "suggestion": Qt.CursorShape.PointingHandCursor,
}


@dataclass
class _Drag:
    kind: _Kind
    index: int
    x: float
    frame: float
    frames: Frames | None = None  # once it has gone far enough to be a drag


def open_suggestions(state: JobState) -> list[Suggestion]:
    """Those that are not clips yet."""
    if not state.survey:
        return []
    taken = {key for clip in state.document.clips for key in (clip.frames, clip.name)}
    return [one for one in state.survey.suggestions if not {one.name, (one.first, one.last)} & taken]


def describe(one: Suggestion) -> str:
    return f"{one.name}: frames {one.first} to {one.last}, {one.metres:.2f} m, {wording.turn(one.degrees)}"


class Timeline(QWidget):
    view_changed = Signal()
    name_wanted = Signal()

    def __init__(self, state: JobState) -> None:
        super().__init__()
        self._state = state
        self.start, self.end = 0.0, 1.0
        self._drag: _Drag | None = None
        self._ranges: list[Frames] = []
        self._rows: list[int] = []
        self._suggestions: list[Suggestion] = []
        self._suggestion_rows: list[int] = []
        self._picture, self._pictured = QPixmap(), object()
        self.setAccessibleName("Timeline")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(theme.lines(11))
        state.changed.connect(self._arrange)
        state.take_changed.connect(self._arrange)
        state.take_changed.connect(self.fit)
        state.moved.connect(self._follow_playhead)

    @property
    def plan(self) -> Layout:
        # One row always stays empty, to drag a new clip out in.
        rows = max(self._rows, default=-1) + 2, max(self._suggestion_rows, default=0) + 1
        return Layout(self.width(), self.height(), self.start, self.end, *rows)

    def clip_bars(self) -> list[QRectF]:
        return self.plan.bars("Clips", self._ranges, self._rows)

    def suggestion_bars(self) -> list[QRectF]:
        ranges = [(one.first, one.last) for one in self._suggestions]
        return self.plan.bars("Suggested", ranges, self._suggestion_rows)

    def look_at(self, start: float, end: float) -> None:
        if survey := self._state.survey:
            length = max(survey.last - survey.first, 1)
            span = min(max(end - start, _FEWEST_FRAMES), length)
            self.start = min(max(start, survey.first), survey.first + length - span)
            self.end = self.start + span
        self.view_changed.emit()
        self.update()

    def fit(self) -> None:
        self.look_at(0, float("inf"))

    def zoom(self, factor: float, around: float | None = None) -> None:
        """A factor over 1 comes closer. The frame `around` stays where it is."""
        fixed = min(max(self._state.frame if around is None else around, self.start), self.end)
        factor = min(factor, (self.end - self.start) / _FEWEST_FRAMES)
        self.look_at(fixed - (fixed - self.start) / factor, fixed + (self.end - fixed) / factor)

    def _arrange(self) -> None:
        survey = self._state.survey
        self._ranges = [survey.clamped(clip.frames) for clip in self._state.document.clips] if survey else []
        self._rows = rows_for(self._ranges)
        self._suggestions = open_suggestions(self._state)
        self._suggestion_rows = rows_for([(one.first, one.last) for one in self._suggestions])
        self._drag, self._pictured = None, None
        self.update()

    def _follow_playhead(self) -> None:
        frame, span = self._state.frame, self.end - self.start
        if not self.start <= frame <= self.end:
            start = min(max(self.start, frame - span), frame) if self._drag else frame - span / 10
            self.look_at(start, start + span)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._state.survey:
            return
        plan, drag = self.plan, self._drag
        dragged = drag.index if drag and drag.frames else None
        key = (plan, dragged, self.devicePixelRatioF(), QApplication.palette().cacheKey())
        if key != self._pictured:
            self._picture, self._pictured = self._still_picture(plan, dragged), key
        painter = QPainter(self)
        painter.drawPixmap(0, 0, self._picture)
        painter.setClipRect(plan.left, 0, self.width(), self.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        chosen = None if self._state.clip is None else self._ranges[self._state.clip]
        if frames := (drag and drag.frames) or chosen:
            tint, top = theme.color("accent"), plan.lanes()["Suggested"].top()
            tint.setAlpha(28)
            painter.fillRect(
                QRectF(QPointF(plan.x(frames[0]), top), QPointF(plan.x(frames[1]), self.height())), tint
            )
        if drag and drag.frames:
            [bar] = plan.bars(
                "Clips", [drag.frames], [drag.index if drag.kind == "new" else self._rows[drag.index]]
            )
            timeline_painting.draw_bar(painter, bar, "{} to {}".format(*drag.frames), "accent", 0.6)
        timeline_painting.draw_playhead(painter, plan, self._state.frame)
        painter.end()

    def _still_picture(self, plan: Layout, dragged: int | None) -> QPixmap:
        """All that stays as it is while the take plays."""
        assert self._state.survey
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        painter, seen = QPainter(picture), QRectF(self.rect())
        painter.setFont(self.font())
        timeline_painting.draw_take(painter, plan, self._state.survey)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self._ranges and dragged is None:
            painter.setPen(theme.color("muted"))
            painter.drawText(
                plan.lanes()["Clips"], int(Qt.AlignmentFlag.AlignCenter), "Drag here to make a clip"
            )
        for one, bar in zip(self._suggestions, self.suggestion_bars(), strict=True):
            if bar.intersects(seen):
                timeline_painting.draw_bar(painter, bar, one.name, "muted", 0)
        hidden = dragged if self._drag and self._drag.kind != "new" else None
        for at, (clip, bar) in enumerate(zip(self._state.document.clips, self.clip_bars(), strict=True)):
            if at != hidden and bar.intersects(seen):
                strength = 0.6 if at == self._state.clip else 0.22
                timeline_painting.draw_bar(
                    painter, bar, clip.name, "error" if clip.error else "accent", strength
                )
        painter.end()
        return picture

    def _under(self, point: QPointF) -> tuple[_Kind, int]:
        """What a press there would take hold of. The index of a new clip is its row."""
        reach, bars = theme.lines(0.35), self.clip_bars()
        # Of two clips that meet, the chosen one's edge is taken.
        for at in sorted(range(len(bars)), key=lambda at: (at != self._state.clip, -at)):
            if bars[at].adjusted(-reach, -1, reach, 1).contains(point):
                inside = min(reach, bars[at].width() / 3)
                if point.x() < bars[at].left() + inside:
                    return "first", at
                return "last" if point.x() > bars[at].right() - inside else "clip", at
        if (lane := self.plan.lanes()["Clips"]).contains(point):
            return "new", int((point.y() - lane.top()) / lane.height() * self.plan.clip_rows)
        found = [at for at, bar in enumerate(self.suggestion_bars()) if bar.contains(point)]
        return ("suggestion", found[-1]) if found else ("scrub", 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = parts.place(event)
        if not self._state.survey or point.x() < self.plan.left - theme.lines(0.35):
            return
        is_panning = (
            event.button() != Qt.MouseButton.LeftButton or event.modifiers() & Qt.KeyboardModifier.AltModifier
        )
        kind, index = self._under(point)
        kind, frame = "pan" if is_panning else kind, self.plan.frame(point.x())
        if kind in ("first", "last", "clip"):
            self._state.choose(index)
        self._drag = _Drag(kind, index, point.x(), frame)
        if kind in ("scrub", "new", "suggestion"):
            self._state.go_to(round(frame))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, drag, survey = parts.place(event), self._drag, self._state.survey
        frame = self.plan.frame(point.x())
        if not survey:
            return
        if not drag:
            self._hover(point)
        elif drag.kind == "pan":
            self.look_at(self.start + drag.frame - frame, self.end + drag.frame - frame)
        elif drag.kind in ("scrub", "suggestion"):
            self._state.go_to(round(frame))
        elif drag.frames or abs(point.x() - drag.x) >= 3:
            shift = round(frame - drag.frame)
            if drag.kind == "clip":
                first, last = self._ranges[drag.index]
                shift = min(max(shift, survey.first - first), survey.last - last)
                held, other = first + shift, last + shift
            elif drag.kind == "new":
                held, other = round(frame), round(drag.frame)
            else:
                held, other = self._ranges[drag.index][:: 1 if drag.kind == "first" else -1]
                held += shift
            drag.frames = survey.clamped((min(held, other), max(held, other)))
            self._state.go_to(held)

    def _hover(self, point: QPointF) -> None:
        kind, index = self._under(point)
        self.setCursor(_CURSORS.get(kind, Qt.CursorShape.ArrowCursor))
        if kind == "suggestion":
            text = f"{describe(self._suggestions[index])}\nDouble-click to make it a clip"
        elif kind in ("first", "last", "clip"):
            name, (first, last) = self._state.document.clips[index].name, self._ranges[index]
            text = f"{name}: frames {first} to {last}\nDrag it or its edges, or double-click to rename it"
        else:
            text = (
                "Drag to make a clip"
                if kind == "new"
                else "Drag to scrub, scroll to zoom, middle-drag to pan"
            )
        self.setToolTip(widgets.tip(text))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, document = self._drag, None, self._state.document
        self.update()
        if not drag or not (frames := drag.frames):
            return
        if drag.kind != "new":
            self._state.edit("Move Clip", lambda: document.set_frames(drag.index, frames))
        elif frames[0] < frames[1]:
            self._state.edit("Add Clip", lambda: document.add_clip(frames))
            self.name_wanted.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        kind, index = self._under(parts.place(event))
        if kind == "suggestion":
            self._state.edit(
                "Accept Suggestion", lambda: self._state.document.accept([self._suggestions[index]])
            )
        elif kind == "clip":
            self._state.choose(index)
            self.name_wanted.emit()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta()
        if abs(turned.x()) > abs(turned.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            shift = -(turned.x() or turned.y()) / 1200 * (self.end - self.start)
            self.look_at(self.start + shift, self.end + shift)
        else:
            self.zoom(1.002 ** turned.y(), self.plan.frame(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._drag:
            self._drag = None
            self.update()
        else:
            super().keyPressEvent(event)
