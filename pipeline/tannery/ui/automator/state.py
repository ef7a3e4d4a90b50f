"""What the window's parts share: one job with its undo history, its take, and the playhead."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from qtpy.QtCore import QObject, Signal

from tannery.automator.job_document import Annotation, Frames, JobDocument
from tannery.automator.survey import StickFigure, Survey, animations_of, survey
from tannery.errors import TanneryError
from tannery.project import notifications
from tannery.project.batch_tasks import explained
from tannery.project.notifications import notify
from tannery.ui.automator import wording
from tannery.ui.task_bar import TaskBar
from tannery.ui.tasks import Task

_TAKE_KEYS = ("take", "delivery", "animation", "unit", "mapping")


@dataclass(frozen=True)
class Shown:
    """What the preview shows in place of the take. It plays while the playhead crosses `frames`."""

    label: str
    figure: StickFigure
    frames: Frames | None = None


@dataclass(frozen=True)
class _Moment:
    label: str
    text: str
    clip: int | None


@dataclass(frozen=True)
class _Reading:
    survey: Survey | None = None
    problem: str = ""
    animations: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


class JobState(QObject):
    """There is no `document` until `open` is first called, and `is_open` says whether it counts."""

    opened = Signal()
    changed = Signal()  # the job, or which clip is chosen
    take_changed = Signal()
    moved = Signal()  # the playhead, or what the preview shows
    poses_changed = Signal()

    document: JobDocument

    def __init__(self, parent: QObject, task_bar: TaskBar) -> None:
        super().__init__(parent)
        self.task_bar = task_bar
        self.is_open = False
        self.clip: int | None = None
        self.frame = 0
        self.shown: Shown | None = None
        self.reading = _Reading()
        self.undoable: list[_Moment] = []
        self.redoable: list[_Moment] = []
        self._read_for: object = None
        self._reader: Task | None = None
        self._showing: Task | None = None

    @property
    def survey(self) -> Survey | None:
        return self.reading.survey

    @property
    def annotation(self) -> Annotation | None:
        return None if self.clip is None else self.document.clips[self.clip]

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    def open(self, document: JobDocument) -> None:
        is_same = self.is_open and document.path == self.document.path
        self.document, self.is_open = document, True
        self.undoable, self.redoable, self.frame = [], [], self.frame if is_same else 0
        self._settle(self.clip if is_same else 0)
        if not is_same:
            self.opened.emit()
        self.poses_changed.emit()

    def reload(self) -> None:
        """From its file, as an undo step, so that what was on show is not lost."""
        before = _Moment("Reload", self.document.text, self.clip)
        self.document = JobDocument.open(self.document.path)
        self._record(before)
        self._settle(self.clip)

    def follow_pose(self, old: str, new: str) -> None:
        """After a renaming, which has changed the saved job. No undo brings the old name back."""
        document = self.document
        for moments in (self.undoable, self.redoable):
            moments[:] = [
                replace(one, text=document.with_pose_renamed(one.text, old, new)) for one in moments
            ]
        if document.modified:
            document.text = document.with_pose_renamed(document.text, old, new)
        else:
            self.document = JobDocument.open(document.path)
        self._settle(self.clip)

    def close(self) -> None:
        self.is_open, self._read_for = False, None
        self._forget_take("")
        self.changed.emit()

    def edit(self, label: str, change: Callable[[], int | None]) -> None:
        """One undo step. It may return a clip to choose. After a refusal, the widgets snap back."""
        before, chosen = _Moment(label, self.document.text, self.clip), None
        try:
            chosen = change()
        except TanneryError as error:
            self.document.text = before.text
            notify("error", wording.problem(error, self.document.path))
        self._record(before)
        self._settle(self.clip if chosen is None else chosen)

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    def choose(self, clip: int | None) -> None:
        if clip != self.clip:
            self.show(None)
            self._settle(clip)

    def go_to(self, frame: int) -> None:
        if self.survey:
            self.frame = self.survey.clamped((frame, frame))[0]
            if self.shown and not self.shown.frames:
                self.shown = None
            self.moved.emit()

    def show(self, shown: Shown | None) -> None:
        """None goes back to the take."""
        if self._showing:
            self._showing.cancel()
        self.shown, self._showing = shown, None
        if shown and shown.frames and not shown.frames[0] <= self.frame <= shown.frames[1]:
            self.frame = shown.frames[0]
        self.moved.emit()

    def show_when_read(self, read: Callable[[], Shown]) -> None:
        def quietly(_task: Task) -> Shown:
            with notifications.collected():
                return read()

        if self._showing:
            self._showing.cancel()
        self._showing = self.task_bar.start(Task("Reading", quietly, self.show))

    def read_take(self) -> None:
        """Afresh, as after a new delivery."""
        self._forget_take("Reading the take...")
        document = self.document
        try:
            job = document.sources()
        except TanneryError as error:
            self._took(_Reading(problem=wording.problem(error, document.path)))
            return

        def read(_task: Task) -> _Reading:
            found, problem = None, ""
            with notifications.collected() as heard:
                try:
                    found = survey(job)
                except TanneryError as error:
                    problem = wording.problem(error, job.path)
                names = animations_of(job) if problem or job.sources.animation else []
            if len(names) > 1 and job.sources.animation is None:
                problem = f"The file has {len(names)} animations. Choose one on the Take tab."
            remarks = (said.text.removeprefix(f"{found.found.path}: ") for said in heard if found)
            return _Reading(found, problem, tuple(names), tuple(dict.fromkeys(map(wording.plain, remarks))))

        def failed(error: BaseException) -> None:
            if not task.is_cancelled:
                self._took(_Reading(problem=str(explained(error))))

        def ended() -> None:
            if task is self._reader:
                self._took(_Reading(problem="Reading was cancelled. Use Read Again on the Take tab."))

        self._reader = task = Task("Reading the take", read, self._took, failed)
        task.finished.connect(ended)
        self.task_bar.start(task)

    def _forget_take(self, why: str) -> None:
        if self._reader:
            self._reader.cancel()
        self.show(None)
        self._took(_Reading(problem=why))

    def _took(self, reading: _Reading) -> None:
        self.reading, self._reader = reading, None
        self.take_changed.emit()
        self.go_to(self.frame)

    def _record(self, before: _Moment) -> None:
        if self.document.text != before.text:
            self.undoable.append(before)
            self.redoable.clear()

    def _travel(self, source: list[_Moment], other: list[_Moment]) -> None:
        if source:
            moment = source.pop()
            other.append(_Moment(moment.label, self.document.text, self.clip))
            self.document.text = moment.text
            self._settle(moment.clip)

    def _settle(self, clip: int | None) -> None:
        count = len(self.document.clips)
        self.clip = min(clip or 0, count - 1) if count else None
        wanted = (self.document.path, *map(self.document.source, _TAKE_KEYS))
        if wanted != self._read_for:
            self._read_for = wanted
            self.read_take()
        self.changed.emit()
