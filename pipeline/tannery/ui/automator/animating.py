"""A saved job, run in the background for the Animate button or for a shelf's."""

from __future__ import annotations

from pathlib import Path

from tannery.automator import run_jobs
from tannery.automator.job import job_name
from tannery.automator.results import Run
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import application, tasks
from tannery.ui.automator import wording
from tannery.ui.guarding import guarded


class JobRun(tasks.Task):
    """Unlike other tasks it has a `result` when it is cancelled too, since finished clips stay."""

    job: Path

    def __init__(self, job: Path, *, overwrite: bool = False, force: bool = False) -> None:
        if any(isinstance(task, JobRun) and task.job == job for task in tasks.running):
            raise TanneryError(f"'{job_name(job)}' is already running", fix="Wait for it, or cancel it.")
        super().__init__(f"Animating {job_name(job)}", lambda _: self._animate(overwrite, force))
        self.job = job
        self.result: Run | None = None
        self.finished.connect(guarded(self._announce))

    def _animate(self, overwrite: bool, force: bool) -> None:
        self.result = run_jobs(
            self.job,
            overwrite=overwrite,
            force=force,
            progress=lambda done, total: self.progressed.emit(self.label, done, total),
            cancelled=lambda: self.is_cancelled,
        )

    def _announce(self) -> None:
        application.events().files_changed.emit()
        if not (run := self.result):
            return
        text = f"{job_name(self.job)}: {wording.tally(run.counts)}."
        if failures := [(clip.name, clip.error) for clip in run.clips if clip.error]:
            notify("error", f"{text} {failures[0][0]}: {wording.problem(failures[0][1], self.job)}")
        elif any(clip.warnings for clip in run.clips):
            notify("warning", f"{text} There are warnings: see the Automator's results, or the report.")
        else:
            notify("info", text)
