"""The live link in a host that has its window. Qt and the pipeline load at the first request."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.console import linking
from tannery.errors import TanneryError
from tannery.link.listener import Postponed, is_forbidden
from tannery.link.protocol import Refused
from tannery.link.requests import OpenRequest, is_same_project
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import preferences, require_qt

if TYPE_CHECKING:
    from tannery.character.loading import Prepared
    from tannery.wolfskin import Solution

_PREFERENCE = "live_link"

_host: tuple[str, Callable[[], object]] | None = None


def start(title: str, wake: Callable[[], object] = bool) -> None:
    """For start-up. Another thread calls `wake`, which has the main thread call `serve`."""
    global _host
    _host = title, wake
    if not is_forbidden() and preferences.text(_PREFERENCE) != "off":
        try:
            linking.listen(title, wake)
        except TanneryError as error:
            notify("warning", error)


def switch(is_on: bool) -> None:
    """Here at once, and in this user's other hosts when they next start."""
    preferences.put(_PREFERENCE, "on" if is_on else "off")
    if not is_on:
        linking.stop_listening()
    elif _host:
        linking.listen(*_host)


def has_requests() -> bool:
    return bool(linking.listener and linking.listener.has_requests)


def serve() -> None:
    if linking.listener:
        linking.listener.serve(_open)


def _open(request: OpenRequest, dressed: tuple[Solution, Prepared] | None = None) -> list[Path] | Postponed:
    require_qt()
    from qtpy.QtWidgets import QApplication

    from tannery.ui import application, progress

    application.start()
    # Its command has looked at the scene, and expects to find it the same.
    if QApplication.activeModalWidget():
        raise Refused("busy", "it is waiting for an answer in a dialog", "Close that, and try again.")
    _adopt_project(request)
    if not dressed and (dna := linking.dna_to_load(request)):
        return _dress_meanwhile(dna)
    with progress.busy():
        opened = linking.open_requested(request, dressed)
    application.events().scene_changed.emit()
    if opened:
        notify("info", f"Opened {counted(len(opened), 'file')} through the live link.")
    return opened


def _dress_meanwhile(dna: Path) -> Postponed:
    """Hiding and fitting can take seconds, and need no scene."""
    from tannery.character import loading
    from tannery.console.session import library_for

    solution = library_for(dna).solve(dna)
    notify("info", f"Dressing {dna.name.partition('.')[0]}...")
    return Postponed(lambda: functools.partial(_open, dressed=(solution, loading.prepare(solution))))


def _adopt_project(request: OpenRequest) -> None:
    """Only one that the user has opened before: a project's settings can name code."""
    from tannery.console import session
    from tannery.ui import projects

    if not session.current_project():
        for root in [root for root in projects.recent() if is_same_project(request.project, root)][:1]:
            session.open_project(root)
