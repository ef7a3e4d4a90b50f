"""The Stage's end of the live link: "Open in Host", and showing what hosts and engines send."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, cast

from qtpy.QtCore import QObject, Qt, Signal

from tannery.errors import TanneryError
from tannery.link import client
from tannery.link.client import Answer, Peer
from tannery.link.listener import Listener, is_forbidden
from tannery.link.requests import OpenRequest
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import dialogs, preferences, projects
from tannery.ui.guarding import reporting

if TYPE_CHECKING:
    from tannery.stage.shaping.tool import ShapeMode
    from tannery.stage.window import StageWindow

_TITLE = "Open in Host"
_LAST_HOST = "stage.host"


def attach(window: StageWindow) -> Linking:
    return Linking(window)


class Linking(QObject):
    _requested = Signal()

    def __init__(self, window: StageWindow) -> None:
        super().__init__(window)
        self._window, self._root = window, window.project.root
        tooltip = "Open the selection in a running Blender, Maya or 3ds Max"
        self.action = window.add_action(
            _TITLE, self._open_in_host, "open_in_app", tooltip, "Ctrl+E", menu="File", toolbar=True
        )
        window.changed.connect(self._follow_selection)
        self._follow_selection()
        self._requested.connect(self._serve, Qt.ConnectionType.QueuedConnection)
        self.listener: Listener | None = None
        if not is_forbidden():
            self.listener = Listener("stage", "The Stage", lambda: self._root, self._requested.emit)
            window.closed.connect(self._stop)

    def _follow_selection(self) -> None:
        self.action.setEnabled(bool(self._window.world.selection))

    def _open_in_host(self) -> None:
        files = [actor.source for actor in self._window.world.selection]
        shaping = cast("ShapeMode | None", self._window.attached.get("shaping.tool"))
        for session in shaping.drafts.unsaved if shaping else ():
            if session.path in files:
                notify("warning", f"The host gets {session.name} as last saved. Save to send the new shape.")
        self._window.run(
            "Looking for hosts", lambda _: client.find("host"), lambda found: self._send(found, files)
        )

    def _send(self, hosts: list[Peer], files: list[Path]) -> None:
        if not (host := self._choose(hosts)):
            return
        # A host with no project yet takes only one that the user has opened.
        projects.remember(self._root)
        self._window.run(
            f"Waiting for {host.entry.title}",
            lambda task: client.open_files(host, self._root, files, task.stop_if_cancelled),
            lambda answer: _tell(host.entry.title, answer),
        )

    def _choose(self, hosts: list[Peer]) -> Peer | None:
        if not hosts:
            fix = "Start one that has Tannery. If one is running, see Project > Live Link in its menu."
            raise TanneryError("no Blender, Maya or 3ds Max answers on this computer", fix=fix)
        # One with another project is asked only so that it explains itself.
        hosts = [host for host in hosts if not host.project or host.has_open(self._root)] or hosts[:1]
        if len(hosts) == 1:
            return hosts[0]
        last = preferences.text(_LAST_HOST)
        named = _by_name(hosts)
        names = sorted(named, key=lambda name: named[name].entry.id != last)
        if not (name := dialogs.ask(self._window, _TITLE, "Several programs are running. Which one?", names)):
            return None
        preferences.put(_LAST_HOST, named[name].entry.id)
        return named[name]

    def _serve(self) -> None:
        if self.listener:
            with reporting():
                self.listener.serve(self._show)

    def _show(self, request: OpenRequest) -> list[Path]:
        """Files are read in the background, and the window itself tells of their problems."""
        window, files = self._window, request.files_in(self._root)
        window.open(*files)
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        return files

    def _stop(self) -> None:
        if self.listener:
            self.listener.stop()


def _by_name(hosts: list[Peer]) -> dict[str, Peer]:
    """Two of a kind are told apart by when they started."""
    titles = [host.entry.title for host in hosts]
    named: dict[str, Peer] = {}
    for host in sorted(hosts, key=lambda host: host.entry.started):
        name = host.entry.title
        if titles.count(name) > 1:
            number = 1 + sum(other.entry.title == name for other in named.values())
            name = f"{name} ({number}, started {time.strftime('%H:%M', time.localtime(host.entry.started))})"
        named[name] = host
    return named


def _tell(title: str, answer: Answer) -> None:
    for message in answer.messages:
        if message.level != "info":
            notify(message.level, f"{title}: {message.text}")
    if answer.opened:
        notify("info", f"{title} has opened {counted(len(answer.opened), 'file')}.")
