"""One task of a batch, and what comes back from it."""

from __future__ import annotations

import io
import pickle
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from tannery.errors import TanneryError
from tannery.project.notifications import Notification, listening

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """A value or an error, and what the task had to say. The caller decides how to show that."""

    index: int  # of the item
    value: Result | None = None
    error: TanneryError | None = None
    notifications: tuple[Notification, ...] = ()


@contextmanager
def heard_in_this_thread() -> Iterator[list[Notification]]:
    """A cluster's worker runs several tasks at once, and each should only get its own notifications."""
    heard: list[Notification] = []
    thread = threading.get_ident()
    with listening(lambda said: heard.append(said) if threading.get_ident() == thread else None):
        yield heard


def attempt(index: int, function: Callable[[Item], Result], item: Item) -> Outcome[Result]:
    with heard_in_this_thread() as heard:
        try:
            return Outcome(index, function(item), None, tuple(heard))
        except (Exception, SystemExit) as error:
            return Outcome(index, None, explained(error), tuple(heard))


def attempt_packed(index: int, task: bytes) -> bytes:
    """Unpacked here, so that a module which the worker lacks fails the task and not the worker."""
    try:
        return pickle.dumps(attempt(index, *unpack(task)))
    except Exception as error:
        return pickle.dumps(Outcome(index, error=explained(error)))


def unpack(data: bytes) -> Any:
    """Only ever between a batch and its own workers."""
    return _FromAnotherPython(io.BytesIO(data)).load()


class _FromAnotherPython(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Python 3.13 names paths by a module that earlier ones lack.
        return super().find_class("pathlib" if module == "pathlib._local" else module, name)


def explained(error: BaseException) -> TanneryError:
    if isinstance(error, TanneryError):
        return error
    # PySide2, as in Maya and Max 2024, puts a frame of its own into every import.
    frames = [at for at in traceback.extract_tb(error.__traceback__) if "__feature__" not in at.filename]
    where = f" in {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return TanneryError(f"{error} ({type(error).__name__}{where})")
