"""The job's clips, the chosen one's name, frames and note, and the clips that the take suggests."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QLineEdit, QSpinBox, QSplitter, QVBoxLayout, QWidget

from tannery.animation.suggestions import Suggestion
from tannery.ui import theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.state import JobState
from tannery.ui.automator.timeline import describe, open_suggestions
from tannery.ui.guarding import guarded

_NEW_CLIP_SECONDS = 2


class ClipsPanel(QSplitter):
    def __init__(self, state: JobState) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._state, self._suggestions = state, list[Suggestion]()
        self.delete = widgets.action(self, "Remove Clip", self._remove_clip, shortcut="Delete")
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addWidget(self._clips_part())
        self.addWidget(self._suggestions_part())
        self.setChildrenCollapsible(False)
        self.setSizes([theme.lines(20), theme.lines(9)])
        state.changed.connect(guarded(self._refresh))
        state.take_changed.connect(guarded(self._refresh))

    def _clips_part(self) -> QWidget:
        hint = "Drag on the timeline, or accept a suggestion. Until then, the whole take is one clip."
        self.clips = parts.Rows("Clips", ["Clip", "First", "Last"], hint)
        self.clips.addAction(self.delete)
        self.clips.currentItemChanged.connect(guarded(self._chosen))
        self.clips.itemDoubleClicked.connect(guarded(self.ask_for_name))
        self._add = parts.tool("Add Clip", "plus", "Add a clip at the playhead", self._add_clip)
        self._copy = parts.tool("Duplicate Clip", "content_copy", "Duplicate the clip", self._duplicate_clip)
        self._remove = parts.tool(
            "Remove Clip", "trash_can_outline", "Remove the clip (Delete)", self._remove_clip
        )
        self.name, self.note, self.first, self.last = QLineEdit(), QLineEdit(), QSpinBox(), QSpinBox()
        self.name.setToolTip("The clip's name, which its file gets too")
        self.note.setToolTip("Shown with the clip's result and in the report")
        self.name.editingFinished.connect(guarded(self._rename))
        self.note.editingFinished.connect(guarded(self._annotate))
        for box, end in ((self.first, "first"), (self.last, "last")):
            box.setToolTip(f"The clip's {end} frame in the take")
            box.setKeyboardTracking(False)
            box.setRange(0, 10**9)
            box.setMinimumWidth(theme.lines(4))
            box.valueChanged.connect(guarded(partial(self._set_frames, box)))
        self._figures, self._details = widgets.label(tone="muted"), QWidget()
        form = parts.form(self._details)
        form.addRow("Name", self.name)
        form.addRow("Frames", parts.row(self.first, self.last))
        form.addRow("", self._figures)
        form.addRow("Note", self.note)
        column = _column(part := QWidget())
        column.addLayout(parts.row(parts.heading("Clips"), None, self._add, self._copy, self._remove))
        column.addWidget(self.clips, 1)
        column.addWidget(self._details)
        return part

    def _suggestions_part(self) -> QWidget:
        self.suggested = parts.Rows("Suggestions", ["Suggestion", "First", "Last"], "")
        self.suggested.setHeaderHidden(True)
        self.suggested.currentItemChanged.connect(guarded(self._suggestion_chosen))
        self.suggested.itemDoubleClicked.connect(guarded(self._accept_one))
        self._accept = parts.tool(
            "Accept", "check", "Make the chosen suggestion a clip", self._accept_one, True
        )
        self._accept_all = parts.tool(
            "All", "check_all", "Make every suggestion a clip", lambda: self._take(self._suggestions), True
        )
        column = _column(part := QWidget())
        column.addLayout(parts.row(parts.heading("Suggested"), None, self._accept, self._accept_all))
        column.addWidget(self.suggested)
        return part

    def ask_for_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _refresh(self) -> None:
        state, survey = self._state, self._state.survey
        if not state.is_open:
            return
        clips, clip = state.document.clips, state.annotation
        rows = [[one.name, *map(str, one.frames or ("start", "end"))] for one in clips]
        icons = theme.icon("filmstrip"), theme.icon("alert_circle", "error")
        for one, item in zip(
            clips, self.clips.fill(rows, -1 if state.clip is None else state.clip), strict=True
        ):
            item.setIcon(0, icons[one.error is not None])
            about = wording.problem(one.error, state.document.path) if one.error else one.note
            item.setToolTip(0, widgets.tip(f"{one.name}\n{about}".strip()))
        for widget in (self._details, self._copy, self._remove):
            widget.setEnabled(clip is not None)
        self._add.setEnabled(survey is not None)
        for line, text in ((self.name, clip.name if clip else ""), (self.note, clip.note if clip else "")):
            # The take may arrive while someone types.
            if not line.isModified():
                line.setText(text)
        frames = (clip.frames or (survey and survey.clamped(None))) if clip else None
        for box, frame in zip((self.first, self.last), frames or (0, 0), strict=True):
            box.blockSignals(True)
            box.setValue(min(frame, box.maximum()))
            box.blockSignals(False)
        self._figures.clear()
        if survey and frames:
            is_within = survey.clamped(frames) == frames
            seconds, turn = (frames[1] - frames[0]) / survey.motion.fps, wording.turn(survey.turn(frames))
            figures = f"{seconds:.2f} s, {survey.travel(frames):.2f} m, {turn}"
            self._figures.setText(figures if is_within else f"The take has {survey.first} to {survey.last}")
            widgets.set_tone(self._figures, "muted" if is_within else "error")
        self._refresh_suggestions()

    def _refresh_suggestions(self) -> None:
        survey, self._suggestions = self._state.survey, open_suggestions(self._state)
        rows = [[one.name, str(one.first), str(one.last)] for one in self._suggestions]
        items = self.suggested.fill(rows, min(self.suggested.row, len(rows) - 1))
        for one, item in zip(self._suggestions, items, strict=True):
            item.setToolTip(0, widgets.tip(describe(one)))
        found = (
            "All are accepted."
            if survey and survey.suggestions
            else "No start, stop, turn or cycle was found."
        )
        self.suggested.when_empty = found if survey else ""
        self.suggested.viewport().update()
        self._accept.setEnabled(self.suggested.row >= 0)
        self._accept_all.setEnabled(bool(rows))

    def _chosen(self) -> None:
        if self.clips.row >= 0:
            self._state.choose(self.clips.row)
            if (clip := self._state.annotation) and clip.frames:
                self._state.go_to(clip.frames[0])

    def _edit(self, label: str, change: Callable[[int], int | None]) -> None:
        if (clip := self._state.clip) is not None:
            self._state.edit(label, lambda: change(clip))

    def _add_clip(self) -> None:
        if survey := (state := self._state).survey:
            frames = survey.clamped((state.frame, state.frame + round(_NEW_CLIP_SECONDS * survey.motion.fps)))
            state.edit("Add Clip", lambda: state.document.add_clip(frames))
            self.ask_for_name()

    def _duplicate_clip(self) -> None:
        self._edit("Duplicate Clip", self._state.document.duplicate_clip)

    def _remove_clip(self) -> None:
        self._edit("Remove Clip", self._state.document.remove_clip)

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self._edit("Rename Clip", lambda clip: self._state.document.rename_clip(clip, self.name.text()))

    def _annotate(self) -> None:
        if self.note.isModified():
            self.note.setModified(False)
            self._edit("Change Note", lambda clip: self._state.document.set_note(clip, self.note.text()))

    def _set_frames(self, changed: QSpinBox) -> None:
        """An end that passes the other takes it along, so that a range can be typed in either order."""
        first, last = self.first.value(), self.last.value()
        frames = (first, last) if first <= last else (changed.value(), changed.value())
        self._edit("Move Clip", lambda clip: self._state.document.set_frames(clip, frames))

    def _suggestion_chosen(self) -> None:
        self._accept.setEnabled(self.suggested.row >= 0)
        if self.suggested.row >= 0:
            self._state.go_to(self._suggestions[self.suggested.row].first)

    def _accept_one(self) -> None:
        self._take([self._suggestions[self.suggested.row]])

    def _take(self, suggestions: list[Suggestion]) -> None:
        self._state.edit("Accept Suggestions", lambda: self._state.document.accept(suggestions))


def _column(part: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(part)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(theme.lines(0.3))
    return column
