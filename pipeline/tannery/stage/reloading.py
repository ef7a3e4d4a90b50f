"""Hot reload in the window: a thread for the Refresher."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, Signal

from tannery.link.watching import Watcher
from tannery.stage.building import Building
from tannery.stage.refreshing import Refresher
from tannery.stage.world import World
from tannery.ui.guarding import guarded, report, reporting

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_LONGEST_STOP_SECONDS = 10


class Reloader(QObject):
    _asked = Signal(object)

    def __init__(self, world: World, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.refresher: Refresher | None = None  # once the project is being watched
        self._world = world
        self._watcher: Watcher | None = None
        self._is_closed = False
        self._done = threading.Event()
        self._asked.connect(self._do, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="Tannery: reloading", daemon=True)
        world.on_change.append(self._wake)

    def close(self) -> None:
        self._is_closed = True
        self._done.set()
        if self._watcher:
            self._watcher.wake()
        if self._thread.is_alive():
            self._thread.join(_LONGEST_STOP_SECONDS)

    def _wake(self) -> None:
        if self._world.actors and not self._thread.ident and not self._is_closed:
            self._thread.start()
        if self._watcher:
            self._watcher.wake()

    def _run(self) -> None:
        # Here, because the system has to be told of every folder.
        self._watcher = watcher = Watcher(self._world.library.project.root)
        self.refresher = Refresher(self._world, watcher, self._on_main)
        while not self._is_closed:
            try:
                self.refresher.step()
            except Exception as error:
                self._on_main(partial(report, error))
                # Whatever it was, it would only happen again at once.
                watcher.report(watcher.wait())
        watcher.close()

    def _on_main(self, work: Callable[[], object]) -> None:
        self._done.clear()
        if not self._is_closed:
            self._asked.emit(work)
            self._done.wait()

    def _do(self, work: Callable[[], object]) -> None:
        try:
            if not self._is_closed:
                with reporting():
                    work()
        finally:
            self._done.set()


def attach(window: StageWindow) -> Reloader:
    reloader = Reloader(window.world, window)
    window.closed.connect(guarded(reloader.close))
    window.attached["building"] = Building(window)
    return reloader
