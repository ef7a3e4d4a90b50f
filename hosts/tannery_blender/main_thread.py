"""Work from other threads. They may not even register a timer, so one that is always there looks for it."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable

import bpy

from tannery.errors import TanneryError
from tannery.project.batch_tasks import explained
from tannery.project.notifications import notify
from tannery_blender import rna

_SECONDS_BETWEEN_LOOKS = 0.05
_waiting: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()


def listen() -> None:
    if not rna.BACKGROUND and not bpy.app.timers.is_registered(run_waiting):
        bpy.app.timers.register(run_waiting, persistent=True)


def stop_listening() -> None:
    if bpy.app.timers.is_registered(run_waiting):
        bpy.app.timers.unregister(run_waiting)


def run_waiting() -> float:
    for _ in range(_waiting.qsize()):
        try:
            _waiting.get()()
        except Exception as error:
            notify("error", error if isinstance(error, TanneryError) else explained(error))
    return _SECONDS_BETWEEN_LOOKS


def defer(function: Callable[[], object]) -> None:
    """Without a window Blender is never idle, so the main thread's own work runs at once."""
    if rna.BACKGROUND and threading.current_thread() is not threading.main_thread():
        raise TanneryError("Blender has no window, and so takes no work from other threads")
    _waiting.put(function)
    if rna.BACKGROUND:
        run_waiting()
