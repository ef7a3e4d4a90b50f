"""What a job's own shelf button does."""

from __future__ import annotations

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.ui import dialogs, registry
from tannery.ui.automator.animating import JobRun
from tannery.ui.progress import ProgressWindow


def run_job(path: str) -> None:
    job = paths.resolve(path)
    if not job.is_file():
        if job not in registry.pinned_jobs():
            raise TanneryError("the job is no longer there", job, fix="Remove its button from the shelf.")
        question = f"The job {job} has been moved or removed."
        if dialogs.ask(None, "Run Job", question, ["Remove Its Button"]):
            registry.pin_job(job, False)
        return
    run = JobRun(job)
    run.finished.connect(ProgressWindow(run, can_stop=True).put_away)
    run.start()
