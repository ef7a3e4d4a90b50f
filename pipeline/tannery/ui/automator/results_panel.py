"""What the last run made of each clip."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from qtpy.QtCore import Qt, QUrl
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import QVBoxLayout, QWidget

from tannery.automator.figures import Figures
from tannery.automator.results import ClipReport, ClipResult, Run
from tannery.automator.running import process_job
from tannery.automator.survey import figure_in
from tannery.console.animation import fitter_for, put_motion, selected_rig
from tannery.dcc_helpers import Node, host_is_running
from tannery.project import notifications, paths
from tannery.project.notifications import notify
from tannery.ui import application, dialogs, theme, widgets
from tannery.ui.automator import parts, wording
from tannery.ui.automator.state import JobState, Shown
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

_FIGURES = ("Length", "Travel", "Turn", "Foot slide", "File")


class ResultsPanel(QWidget):
    def __init__(self, state: JobState, overwrite: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._overwrite = state, overwrite
        self._run, self._text = Run([]), ""
        self.summary = widgets.label(wrap=True)
        self.clips = parts.Rows("Results", ["Clip", "Result"], "Press Animate to make the clips.")
        self.clips.setHeaderHidden(True)
        self.clips.currentItemChanged.connect(guarded(self._chosen))
        self.clips.itemDoubleClicked.connect(guarded(self._show_result))
        self._report = parts.tool(
            "Report", "file_chart_outline", "Open the full report in your browser", self._open_report, True
        )
        self._preview = widgets.button(
            "Preview", self._show_result, "eye_outline", "Show the clip's file in the preview"
        )
        tooltip = "Put the clip on the selected rig, with its corrections as a layer"
        self._apply = widgets.button("Apply to Rig", self._apply_result, "human_edit", tooltip)
        self._folder = parts.tool(
            "Show Folder", "folder_open_outline", "Show the clip's folder", self._open_folder
        )
        tooltip = "Make the kept clips again, with backups of the edited files"
        self._replace = widgets.button(
            "Replace Edited Files...", self._replace_kept, "file_replace_outline", tooltip
        )
        self.error, self.warnings = (
            widgets.label(tone="error", wrap=True),
            widgets.label(tone="warning", wrap=True),
        )
        self._remarks = widgets.label(tone="muted", wrap=True)
        self.figures = {name: widgets.label(wrap=True) for name in _FIGURES}
        self.figures["Foot slide"].setToolTip("How far planted feet move: the mean, and the worst")
        column = QVBoxLayout(self)
        column.addLayout(top := parts.row(self.summary, self._report))
        top.setStretch(0, 1)
        column.addWidget(self.clips, 2)
        column.addWidget(parts.scrolling(self._details()), 3)
        column.addWidget(self._replace)
        column.addLayout(parts.row(self._preview, self._apply, None, self._folder))
        state.opened.connect(guarded(lambda: self.show_run(Run([]), "")))
        state.changed.connect(self._summarise)

    def _details(self) -> QWidget:
        details, self._table = QWidget(), QWidget()
        form, column = parts.form(self._table), QVBoxLayout(details)
        column.setContentsMargins(0, 0, 0, 0)
        for name, label in self.figures.items():
            form.addRow(widgets.label(name, "muted"), label)
        for widget in (self.error, self._table, self.warnings, self._remarks):
            column.addWidget(widget)
        for label in (self.error, self.warnings, self._remarks, *self.figures.values()):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            label.setMinimumWidth(1)
        column.addStretch()
        return details

    def show_run(self, run: Run, text: str) -> None:
        """`text` is the job as it was run."""
        self._run, self._text, clips = run, text, run.clips
        rows = [[clip.name, wording.STATUSES[clip.status][0]] for clip in clips]
        first = next((at for at, clip in enumerate(clips) if clip.error), self._state.clip or 0)
        for clip, item in zip(clips, self.clips.fill(rows, min(first, len(rows) - 1)), strict=True):
            _, glyph, tone = wording.STATUSES[clip.status]
            item.setIcon(
                0,
                theme.icon("alert", "warning")
                if clip.warnings and tone == "good"
                else theme.icon(glyph, tone),
            )
            item.setForeground(1, theme.color(tone))
        self._report.setVisible(run.report is not None)
        self._replace.setVisible(any("kept" in clip.outputs.values() for clip in clips))
        self._summarise()
        self._describe()

    def _summarise(self) -> None:
        is_old = self._text and self._text != self._state.document.text
        self.summary.setText(
            wording.tally(self._run.counts) + (". The job has changed since." if is_old else "")
        )

    @property
    def _clip(self) -> ClipReport:
        return self._run.clips[self.clips.row] if self.clips.row >= 0 else ClipReport("")

    @property
    def _file(self) -> Path | None:
        return next(
            (path for path, status in reversed(self._clip.outputs.items()) if status != "failed"), None
        )

    def _chosen(self) -> None:
        self._describe()
        was_previewing = self._state.shown and self._state.shown.frames
        names = [clip.name for clip in self._state.document.clips]
        if self._clip.name in names:
            self._state.choose(names.index(self._clip.name))
        if self._clip.figures:
            self._state.go_to(self._clip.figures.first)
        if was_previewing:
            self._show_result()

    def _describe(self) -> None:
        clip = self._clip
        parts.say(self.error, wording.problem(clip.error, self._state.document.path) if clip.error else "")
        parts.say(self.warnings, "\n".join(map(wording.of_a_step, clip.warnings)))
        parts.say(self._remarks, "\n".join(filter(None, [clip.note, *map(wording.of_a_step, clip.remarks)])))
        self._table.setVisible(clip.figures is not None)
        texts = _figure_texts(clip.figures) if clip.figures else {}
        texts["File"] = "\n".join(paths.relative(path, self._state.folder) for path in clip.outputs)
        for name, label in self.figures.items():
            label.setText(texts.get(name, "not measured"))
        self.figures["File"].setToolTip(widgets.tip("\n".join(map(str, clip.outputs))))
        for button in (self._preview, self._folder, self._apply):
            button.setEnabled(self._file is not None)
        self._apply.setVisible(host_is_running())

    def _show_result(self) -> None:
        clip, survey = self._clip, self._state.survey
        if (file := self._file) and clip.figures:
            label, frames = f"Result: {clip.name}", (clip.figures.first, clip.figures.last)
            self._state.show_when_read(lambda: Shown(label, figure_in(file, survey), frames))

    def _apply_result(self) -> None:
        """Made again in memory, since a file does not say what is correction and what is take."""
        job, text, index = self._state.document.path, self._text, self.clips.row
        rig = selected_rig()
        fit = fitter_for(rig)
        question = "The clip's file was edited by hand. The rig gets the clip without those edits."
        if self._clip.status == "kept" and not dialogs.ask(self, "Apply to Rig", question, ["Apply"]):
            return

        def make(_task: Task) -> ClipResult:
            with notifications.collected():
                return fit(process_job(job, text=text, only=index)[0])

        self._state.task_bar.start(Task("Preparing the clip", make, lambda made: _put_on_rig(rig, made, job)))

    def _replace_kept(self) -> None:
        kept = [
            path.name for clip in self._run.clips for path, status in clip.outputs.items() if status == "kept"
        ]
        question = (
            f"Replace {', '.join(kept)}? The hand edits are lost from them, and Restore brings them back."
        )
        if dialogs.ask(self, "Replace Edited Files", question, ["Replace"]):
            self._overwrite()

    def _open_report(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._run.report)))

    def _open_folder(self) -> None:
        if self._file:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._file.parent)))


def _put_on_rig(rig: Node, made: ClipResult, job: Path) -> None:
    if made.motion:
        notify("info", f"The rig now plays '{put_motion(rig, made.motion, made.base)}'.")
        application.events().scene_changed.emit()
    elif made.error:
        notify("error", wording.problem(made.error, job))


def _figure_texts(figures: Figures) -> dict[str, str]:
    texts = {"Length": f"{figures.frames} frames, {figures.seconds:.2f} s"}
    if figures.before and figures.after:
        before, after = (
            {
                "Travel": f"{view.travel:.2f} m",
                "Turn": wording.turn(view.turn),
                "Foot slide": f"{view.mean_slide:.1f} / {view.worst_slide:.1f} cm",
            }
            for view in (figures.before, figures.after)
        )
        texts |= {
            name: now if now == before[name] else f"{now}  (was {before[name]})"
            for name, now in after.items()
        }
    return texts
