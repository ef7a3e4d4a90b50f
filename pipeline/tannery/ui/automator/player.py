"""The timeline with its controls: playing, stepping, zooming, and the figures at the playhead."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt, QTimer
from qtpy.QtGui import QHideEvent
from qtpy.QtWidgets import QScrollBar, QSpinBox, QVBoxLayout, QWidget

from tannery.automator.job_document import Frames
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.state import JobState
from tannery.ui.automator.timeline import Timeline
from tannery.ui.guarding import guarded

_TICK_MS = 16


class Player(QWidget):
    def __init__(self, state: JobState, preview: QWidget) -> None:
        """Its keys also work while the `preview` has the focus."""
        super().__init__()
        self._state, self.timeline = state, Timeline(state)
        self._timer = QTimer(self)
        self._timer.setInterval(_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._ticked = self._ahead = 0.0
        self._play = parts.tool("Play", "play", "Play or pause (Space)", self._toggle)
        self._loop = parts.tool("Loop Clip", "repeat", "Play only the chosen clip", lambda: None)
        self._loop.setCheckable(True)
        self.frame_box, self._figures = QSpinBox(), widgets.label(tone="muted")
        self.frame_box.setToolTip("The frame at the playhead")
        self.frame_box.setKeyboardTracking(False)
        self.frame_box.setMinimumWidth(theme.lines(4.5))
        self.frame_box.valueChanged.connect(state.go_to)
        self._figures.setIndent(theme.lines(0.6))
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._scroll.valueChanged.connect(self._scrolled)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(parts.row(*self._controls()))
        column.addWidget(self.timeline, 1)
        column.addWidget(self._scroll)
        for key, act in self._keys().items():
            action = widgets.action(self, key, act, shortcut=key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.timeline.addAction(action)
            preview.addAction(action)
        self.timeline.view_changed.connect(self._show_view)
        state.moved.connect(self._show_frame)
        state.take_changed.connect(guarded(self._follow_take))

    def _controls(self) -> list[QWidget | None]:
        keys = self._keys()

        def tool(text: str, icon: str, tooltip: str, key: str) -> QWidget:
            return parts.tool(text, icon, f"{tooltip} ({key})", keys[key])

        return [
            tool("To Start", "skip_previous", "Go to the start", "Home"),
            tool("Back", "chevron_left", "One frame back", "Left"),
            self._play,
            tool("Forward", "chevron_right", "One frame on", "Right"),
            tool("To End", "skip_next", "Go to the end", "End"),
            self._loop,
            self.frame_box,
            self._figures,
            None,
            tool("Set First", "arrow_collapse_left", "Start the chosen clip at the playhead", "I"),
            tool("Set Last", "arrow_collapse_right", "End the chosen clip at the playhead", "O"),
            tool("Zoom Out", "magnify_minus_outline", "Zoom out", "-"),
            tool("Zoom In", "magnify_plus_outline", "Zoom in", "+"),
            tool("Zoom to Clip", "magnify_scan", "Fill the timeline with the chosen clip", "F"),
            tool("Whole Take", "arrow_expand_horizontal", "Show the whole take", "A"),
        ]

    def _keys(self) -> dict[str, Callable[[], object]]:
        state, steps = self._state, {"Left": -1, "Right": 1, "Shift+Left": -10, "Shift+Right": 10}
        return {
            **{key: partial(self._step, count) for key, count in steps.items()},
            "Space": self._toggle,
            "Home": lambda: state.go_to(self._range()[0]),
            "End": lambda: state.go_to(self._range()[1]),
            "I": partial(self._set_edge, 0),
            "O": partial(self._set_edge, 1),
            "-": partial(self.timeline.zoom, 0.5),
            "+": partial(self.timeline.zoom, 2),
            "F": self._zoom_to_clip,
            "A": self.timeline.fit,
        }

    def _clip_frames(self) -> Frames | None:
        survey, clip = self._state.survey, self._state.annotation
        return survey.clamped(clip.frames) if survey and clip else None

    def _range(self) -> Frames:
        state = self._state
        frames = (state.shown and state.shown.frames) or (
            self._clip_frames() if self._loop.isChecked() else None
        )
        return state.survey.clamped(frames) if state.survey else (0, 0)

    def _step(self, count: int) -> None:
        self._state.go_to(self._state.frame + count)

    def _set_edge(self, edge: int) -> None:
        state, frame = self._state, self._state.frame
        if (frames := self._clip_frames()) and (clip := state.clip) is not None:
            moved = (min(frames[0], frame), frame) if edge else (frame, max(frames[1], frame))
            state.edit("Move Clip", lambda: state.document.set_frames(clip, moved))

    def _zoom_to_clip(self) -> None:
        if frames := self._clip_frames():
            margin = (frames[1] - frames[0]) / 10
            self.timeline.look_at(frames[0] - margin, frames[1] + margin)

    def _toggle(self) -> None:
        self._set_playing(not self._timer.isActive())

    def _set_playing(self, is_playing: bool) -> None:
        self._timer.start() if is_playing else self._timer.stop()
        self._ticked, self._ahead = time.monotonic(), 0.0
        self._play.setText("Pause" if is_playing else "Play")
        self._play.setIcon(theme.icon("pause" if is_playing else "play"))

    def _tick(self) -> None:
        """By the clock, so that a busy host drops frames and the take keeps its speed."""
        state, now = self._state, time.monotonic()
        if not state.survey or (state.shown and not state.shown.frames):
            self._set_playing(False)
            return
        count, self._ahead = divmod(self._ahead + (now - self._ticked) * state.survey.motion.fps, 1)
        self._ticked, (first, last) = now, self._range()
        if count:
            frame = state.frame if first <= state.frame <= last else first
            state.go_to(first + (frame + int(count) - first) % (last - first + 1))

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _follow_take(self) -> None:
        self.setEnabled(self._state.survey is not None)
        self._set_playing(False)
        self._show_frame()

    def _show_frame(self) -> None:
        survey, frame = self._state.survey, self._state.frame
        if not survey or not survey.first <= frame <= survey.last:
            self._figures.clear()
            return
        self.frame_box.blockSignals(True)
        self.frame_box.setRange(survey.first, survey.last)
        self.frame_box.setValue(frame)
        self.frame_box.blockSignals(False)
        at = frame - survey.first
        figures = [f"{at / survey.motion.fps:.2f} s", f"{survey.speeds[at]:.2f} m/s"]
        if survey.headings is not None:
            figures.append(f"turned {wording.turn(survey.turn((survey.first, frame)))}")
        self._figures.setText("    ".join(figures))

    def _show_view(self) -> None:
        if survey := self._state.survey:
            span = round(self.timeline.end - self.timeline.start)
            self._scroll.blockSignals(True)
            self._scroll.setRange(survey.first, survey.last - span)
            self._scroll.setPageStep(span)
            self._scroll.setSingleStep(max(span // 20, 1))
            self._scroll.setValue(round(self.timeline.start))
            self._scroll.blockSignals(False)

    def _scrolled(self, start: int) -> None:
        self.timeline.look_at(start, start + self.timeline.end - self.timeline.start)
