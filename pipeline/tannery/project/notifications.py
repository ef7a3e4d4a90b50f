"""Messages for the user. They never block: front ends listen, and otherwise they are printed."""

from __future__ import annotations

import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from tannery.errors import Refusal, TanneryError

Level = Literal["info", "warning", "error"]


@dataclass(frozen=True)
class Notification:
    level: Level
    text: str
    # Of a TanneryError, so that a window can turn a refusal into a question.
    file: Path | None = field(default=None, compare=False, repr=False)
    cause: str = field(default="", compare=False, repr=False)
    refusal: Refusal | None = field(default=None, compare=False, repr=False)
    time: datetime = field(default_factory=datetime.now, compare=False, repr=False)

    def __str__(self) -> str:
        return self.text if self.level == "info" else f"{self.level}: {self.text}"


Listener = Callable[[Notification], None]
_history: deque[Notification] = deque(maxlen=1000)
_listeners: list[tuple[Listener, threading.Thread]] = []
_overheard: dict[int, tuple[list[Notification], threading.Thread]] = {}
_repeats: ContextVar[Collection[Notification]] = ContextVar("repeats", default=())


def notify(level: Level, message: object) -> None:
    if isinstance(message, TanneryError):
        notification = Notification(level, str(message), message.file, message.cause, message.refusal)
    else:
        notification = Notification(level, str(message))
    if notification not in _repeats.get():
        _history.append(notification)
    pass_on(notification)


def pass_on(notification: Notification) -> None:
    """Shows one that was collected, and so is in the history already."""
    for heard, thread in tuple(_overheard.values()):
        if thread is threading.current_thread():
            heard.append(notification)
    if notification in _repeats.get():
        return
    # What background work collects must not hide the main thread's messages.
    threads = (threading.current_thread(), threading.main_thread())
    for listener in [listener for listener, thread in tuple(_listeners) if thread in threads] or displays:
        listener(notification)


def show_in_console(notification: Notification) -> None:
    # A Windows console may not have every letter of an asset's name.
    encoding = getattr(sys.stderr, "encoding", None) or "utf-8"
    print(str(notification).encode(encoding, "backslashreplace").decode(encoding), file=sys.stderr)


# These get whatever nobody is listening for, from any thread.
displays: list[Listener] = [show_in_console]


def history() -> list[Notification]:
    return list(_history)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(entry := (listener, threading.current_thread()))
    try:
        yield
    finally:
        _listeners.remove(entry)


@contextmanager
def overheard() -> Iterator[list[Notification]]:
    """This thread's notifications inside the block, which are still shown as usual."""
    heard: list[Notification] = []
    _overheard[id(heard)] = heard, threading.current_thread()
    try:
        yield heard
    finally:
        del _overheard[id(heard)]


@contextmanager
def not_repeating(told: Collection[Notification]) -> Iterator[list[Notification]]:
    """As `overheard`, but those that the user has been `told` are not shown again."""
    token = _repeats.set(told)
    try:
        with overheard() as heard:
            yield heard
    finally:
        _repeats.reset(token)


@contextmanager
def collected() -> Iterator[list[Notification]]:
    """The notifications raised inside the block."""
    heard: list[Notification] = []
    with listening(lambda notification: heard.append(notification)):
        yield heard
