"""Runs jobs: plans every clip, makes those that changed, and saves them without losing anyone's work."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from tannery.automator.figures import Figures
from tannery.automator.guarding import refuse_unsafe
from tannery.automator.job import SUFFIX, Call, job_name
from tannery.automator.job_reader import read_job
from tannery.automator.planning import ClipTask, Plan, Planner
from tannery.automator.processing import Made, make, process
from tannery.automator.receipts import Receipt, Standing
from tannery.automator.registry import MODULES_VARIABLE, Step, available_steps, step_key
from tannery.automator.report import render_report
from tannery.automator.results import ClipReport, ClipResult, JobReport, Run, Status
from tannery.automator.takes import forget_take
from tannery.errors import TanneryError
from tannery.project.batch_tasks import Outcome, attempt
from tannery.project.batches import run_batch
from tannery.project.files import write_atomically
from tannery.project.notifications import Notification, notify
from tannery.project.paths import PathLike, files_in, matching, resolve
from tannery.project.source_control import one_command
from tannery.project.tracking import Track, untracked

_REPORT_ENDING = ".report.html"


def run_jobs(
    paths: PathLike | Iterable[PathLike],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    force: bool = False,
    report: PathLike | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Run:
    """Runs job files, and folders of them. A clip that fails is in the result, and does not raise.

    `force` makes unchanged clips again, and `overwrite` replaces polished results, keeping backups.
    `progress` gets the clips done and the clips to make. When `cancelled` says so, finished clips stay.
    """
    files = _job_files([paths] if isinstance(paths, str | os.PathLike) else paths)
    page = _report_path(files, report)
    steps = available_steps()
    run, tasks = _planned(files, steps)
    waiting = [(task, clip) for task, clip in tasks if force or not _settled(task, clip, overwrite)]
    to_make = [task for task, _ in waiting]
    if local := _local_step(to_make, steps):
        if scheduler:
            fix = f"Move it into a module that the workers have, and name that in {MODULES_VARIABLE}."
            raise TanneryError(f"the step '{local}' is only defined in this process", fix=fix)
        workers = 1
    batch = run_batch(
        make, to_make, workers=workers, scheduler=scheduler, progress=progress, cancelled=cancelled
    )
    with one_command(), contextlib.closing(batch):
        for outcome in batch:
            _store(*waiting[outcome.index], outcome, overwrite)
    forget_take()
    try:
        write_atomically(page, render_report(run, page.parent).encode())
        run.report = page
    except TanneryError as error:
        notify("warning", f"There is no report: {error}")
    return run


def process_job(
    path: PathLike, *, text: str | None = None, only: int | None = None, track: Track = untracked
) -> list[ClipResult]:
    """Every clip of a job, made in this process and saved nowhere. Raises if the job cannot be read.

    `text` stands in for the file's own, and `only` is the index of the one clip to make.
    """
    steps = available_steps()
    job = read_job(resolve(path), steps, text)
    plan = Planner(steps).plan(job if only is None else replace(job, clips=(job.clips[only],)))
    results = []
    try:
        for clip, task in zip(track(plan.job.clips, "Animating"), plan.tasks, strict=True):
            outcome = attempt(0, process, task) if isinstance(task, ClipTask) else Outcome(0, error=task)
            warnings, made = _texts(outcome.notifications, clip.name, "warning", "error"), outcome.value
            motion, base = (made.motion, made.base) if made else (None, None)
            results.append(ClipResult(clip.name, outcome.error, tuple(warnings), motion, base))
    finally:
        forget_take()
    return results


def _job_files(typed: Iterable[PathLike]) -> list[Path]:
    files: list[Path] = []
    for path in (path for pattern in typed for path in matching(resolve(pattern))):
        if not (found := files_in(path, (SUFFIX,))):
            raise TanneryError(
                f"the folder has no {SUFFIX} files", path, fix="Start one with 'tannery suggest'."
            )
        files += map(resolve, found)
    if not files:
        raise TanneryError("there are no jobs to run", fix=f"Name a {SUFFIX} file, or a folder of them.")
    return list(dict.fromkeys(files))


def _report_path(jobs: list[Path], chosen: PathLike | None) -> Path:
    if chosen is not None:
        if (page := resolve(chosen)).suffix.lower() not in (".html", ".htm"):
            raise TanneryError("the report's name does not end in .html", page, fix="Rename it.")
        return page
    nearest = min(jobs, key=lambda job: len(job.parts))
    return nearest.with_name((job_name(nearest) if len(jobs) == 1 else "Automator") + _REPORT_ENDING)


def _planned(files: list[Path], steps: Mapping[str, Step]) -> tuple[Run, list[tuple[ClipTask, ClipReport]]]:
    planner, run = Planner(steps), Run([JobReport(file) for file in files])
    plans: list[tuple[Plan, JobReport]] = []
    for job in run.jobs:
        try:
            plans.append((planner.plan(read_job(job.path, steps)), job))
        except TanneryError as error:
            job.clips.append(ClipReport(job_name(job.path), "failed", error=error))
    refuse_unsafe([plan for plan, _ in plans], files, planner)
    tasks = []
    for plan, job in plans:
        job.take, job.rig = plan.take, plan.rig
        for clip, task in zip(plan.job.clips, plan.tasks, strict=True):
            job.clips.append(ClipReport(clip.name, note=clip.note, steps=tuple(map(_spelled, clip.calls))))
            if isinstance(task, ClipTask):
                tasks.append((task, job.clips[-1]))
            else:
                _fail(job.clips[-1], task)
    return run, tasks


def _spelled(call: Call) -> str:
    settings = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in call.settings.items()]
    return f"{call.step} ({', '.join(settings)})" if settings else call.step


def _local_step(tasks: list[ClipTask], steps: Mapping[str, Step]) -> str | None:
    used = (steps[step_key(call.step)] for task in tasks for call in task.clip.calls)
    return next((step.name for step in used if not step.is_importable), None)


def _settled(task: ClipTask, clip: ClipReport, overwrite: bool) -> bool:
    """Whether making the clip again would change no file. If so, it is reported as it was last made."""
    try:
        receipts = [Receipt.read(output) for output in task.outputs]
        if any(receipt.recipe != task.recipe for receipt in receipts):
            return False
        standings = {receipt.output: receipt.standing() for receipt in receipts}
    except TanneryError as error:
        _fail(clip, error)
        return True
    if not set(standings.values()) <= ({"current"} if overwrite else {"current", "polished"}):
        return False
    try:
        saved = receipts[0].summary
        clip.figures = Figures.from_json(saved["figures"])
        clip.warnings, clip.remarks = list(saved["warnings"]), list(saved["remarks"])
    except (LookupError, TypeError):
        return False
    for output, standing in standings.items():
        _record(clip, output, standing, overwrite)
    return True


def _store(task: ClipTask, clip: ClipReport, outcome: Outcome[Made], overwrite: bool) -> None:
    clip.warnings = _texts(outcome.notifications, clip.name, "warning", "error")
    clip.remarks = _texts(outcome.notifications, clip.name, "info")
    if not (made := outcome.value):
        assert outcome.error
        error = outcome.error
        _fail(clip, error if error.file else TanneryError(error.cause, task.job, task.clip.line, error.fix))
        return
    clip.figures = made.figures
    summary = {"figures": asdict(made.figures), "warnings": [*clip.warnings], "remarks": [*clip.remarks]}
    for output, data in zip(task.outputs, made.contents, strict=True):
        try:
            _record(
                clip, output, Receipt.read(output).store(data, task.recipe, summary, overwrite), overwrite
            )
        except TanneryError as error:
            clip.outputs[output] = "failed"
            _fail(clip, error)


def _record(clip: ClipReport, output: Path, standing: Standing, overwrite: bool) -> None:
    if standing == "polished" and not overwrite:
        clip.outputs[output] = "kept"
        clip.warnings.append(
            f"{output.name} was edited by hand, or was not made on this machine, so it is kept. "
            "--overwrite replaces it, with a backup."
        )
    else:
        clip.outputs[output] = "unchanged" if standing == "current" else "written"
        if standing == "polished":
            clip.warnings.append(f"The edited {output.name} is replaced. 'tannery restore' brings it back.")
    gravest: tuple[Status, ...] = ("failed", "kept", "written", "unchanged")
    clip.status = min(clip.outputs.values(), key=gravest.index)


def _fail(clip: ClipReport, error: TanneryError) -> None:
    clip.status, clip.error = "failed", error


def _texts(heard: Iterable[Notification], clip: str, *levels: str) -> list[str]:
    texts = (said.text.removeprefix(f"{clip}: ") for said in heard if said.level in levels)
    return list(dict.fromkeys(texts))
