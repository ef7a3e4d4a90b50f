"""Background work that is asked for again at each tick, until it is there or no longer wanted."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tannery.errors import TanneryError, as_tannery_error
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

T = TypeVar("T")

RETRY_SECONDS = 2.0
_LONGEST_RETRY = 10.0
# What is ready is shown this often, and more urgent work gets its turn.
_SLICE_SECONDS = 0.2


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    file: Path
    result: Any = None
    failure: TanneryError | None = None
    due: float = 0.0
    patience: float = RETRY_SECONDS


class Loader:
    """One thread. Jobs are done in the order of asking, and one that fails is tried again now and then."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, _Job] = {}
        self._asked: dict[Hashable, _Job] = {}
        self._task: Task | None = None
        self._now = 0.0

    @property
    def waiting(self) -> int:
        return sum(job.failure is None for job in self._jobs.values())

    def fetch(self, key: Hashable, work: Callable[[], T], file: Path) -> T | None:
        """The result, once. `file` is blamed for an error that names none."""
        job = self._jobs.get(key) or self._asked.get(key) or _Job(work, file)
        if job.result is None:
            self._asked[key] = job
        result: T | None = job.result
        return result

    def failure(self, key: Hashable) -> TanneryError | None:
        return job.failure if (job := self._asked.get(key)) else None

    def end_tick(self, now: float) -> None:
        self._jobs, self._asked, self._now = self._asked, {}, now
        self._start()

    def stop(self) -> None:
        self._jobs, self._asked = {}, {}
        if self._task:
            self._task.cancel()

    def _start(self) -> None:
        if self._task:
            return
        if due := [job for job in self._jobs.values() if job.result is None and job.due <= self._now]:
            due.sort(key=lambda job: job.failure is not None)
            self._task = Task("Loading the room's files", lambda task: _work(due, task), self._deliver)
            self._task.finished.connect(guarded(self._finished))
            self._task.start()

    def _deliver(self, outcomes: dict[_Job, Any]) -> None:
        for job, outcome in outcomes.items():
            if isinstance(outcome, TanneryError):
                job.failure, job.due = outcome, self._now + job.patience
                job.patience = min(1.5 * job.patience, _LONGEST_RETRY)
            else:
                job.result, job.failure = outcome, None

    def _finished(self) -> None:
        self._task = None
        self._start()


def _work(jobs: list[_Job], task: Task) -> dict[_Job, Any]:
    outcomes, end = {}, time.monotonic() + _SLICE_SECONDS
    for job in jobs:
        task.stop_if_cancelled()
        try:
            outcomes[job] = job.work()
        except Exception as error:
            outcomes[job] = as_tannery_error(error, job.file, "shown")
        if time.monotonic() > end:
            break
    return outcomes
