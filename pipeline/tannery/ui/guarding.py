"""Errors of a click become notifications: a host would print them where no artist looks."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery.project.batch_tasks import explained
from tannery.project.notifications import notify


def report(error: BaseException) -> None:
    if isinstance(error, OSError) and error.filename:
        error = file_error(error, Path(error.filename), "used")
    if not isinstance(error, TanneryError):
        report_bug(error)
    notify("error", explained(error))


def report_bug(error: BaseException) -> None:
    traceback.print_exception(error)


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        report(error)


def guarded(function: Callable[[], object]) -> Callable[..., None]:
    """A slot for any signal, whose arguments it drops."""

    def slot(*_arguments: object) -> None:
        with reporting():
            function()

    return slot
