"""Keeps the host's scene in step with the DNA that was last loaded or edited."""

from __future__ import annotations

import time
from contextlib import ExitStack
from functools import partial

from qtpy.QtCore import QObject, Qt, QTimer
from qtpy.QtWidgets import QApplication

from tannery.character.loading import Prepared, load_solution, prepare
from tannery.console.session import current_scene
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.ui import application, preferences
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.latest import Latest
from tannery.wolfskin import ItemDocument, Solution

_KEY = "wolfskin.update_scene"
_LONGEST_REST = 0.25  # seconds
_LONGEST_PAUSE = 3000  # milliseconds; a lost mouse release must not leave the host's undo step open


class SceneLink(QObject):
    """It belongs to a page, and ends with it."""

    _live: SceneLink | None = None
    is_neutral = False  # for this session only, so that nobody wonders tomorrow why sliders do nothing

    def __init__(self, parent: QObject, document: ItemDocument) -> None:
        super().__init__(parent)
        self._document = document
        self._shown: Solution | None = None
        self._coming: Solution | None = None  # the newest that is being prepared
        self._tried: Solution | None = None  # of a drag that is going on
        self._rested_at = 0.0
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(guarded(self._show_tried))
        self._preparing = Latest(self)
        self._preparing.delivers_all = True
        self._undo_step: ExitStack | None = None
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(guarded(self._paused))
        parent.destroyed.connect(guarded(lambda: SceneLink._end(self)))

    @staticmethod
    def is_on() -> bool:
        return host_is_running() and preferences.text(_KEY) != "off"

    @staticmethod
    def turn(on: bool) -> None:
        preferences.put(_KEY, "on" if on else "off")

    @classmethod
    def turn_neutral(cls, on: bool) -> None:
        cls.is_neutral = on
        if (link := cls._live) and link._shown and link._is_in_scene():
            link._show(link._coming or link._shown)

    def dragged(self, solution: Solution) -> None:
        """The host gets at most half of the time, so that the handle stays with the mouse."""
        if self.is_on() and not self.is_neutral:
            self._tried = solution
            if not self._timer.isActive():
                self._timer.start(round(1000 * max(0, self._rested_at - time.monotonic())))

    def dropped(self) -> None:
        """A drag that ends where it began is no edit, yet the scene may show a step of it."""
        if self._tried:
            self.edited()

    def load(self) -> None:
        self._show(self._document.solve())

    def edited(self) -> None:
        tried, self._tried = self._tried, None
        solution = self._solved() if self.is_on() else None
        # A drag's last step may be there already, and loading the same DNA again reads every mesh.
        if solution and not (tried is (self._coming or self._shown) and tried == solution):
            self._show(solution)
        elif tried and not self._coming:
            self._settle()

    @classmethod
    def follow_files(cls) -> None:
        """After a change to the DNA's items or config. A scene that the character has left is not touched."""
        link = cls._live
        if not link or link._tried or not link._shown or not (solution := link._solved()):
            return
        newest = link._coming or link._shown
        if (solution.meshes, solution.sliders) != (newest.meshes, newest.sliders):
            cls._live = None
            if cls.is_on() and link._is_in_scene():
                link._show(solution)

    @classmethod
    def _end(cls, link: SceneLink) -> None:
        link._end_undo_step()
        if cls._live is link:
            cls._live = None

    def _solved(self) -> Solution | None:
        try:
            return self._document.solve()
        except TanneryError:
            return None  # The page says why, and the scene keeps the last character that solved.

    def _is_in_scene(self) -> bool:
        scene, meshes = current_scene(), self._shown.meshes if self._shown else {}
        return any(scene.asset_at(mesh.path) for mesh in meshes.values())

    def _show_tried(self) -> None:
        if self._tried:
            self._show(self._tried)

    def _show(self, solution: Solution) -> None:
        """Fitting a new outfit takes seconds, so only writing it to the scene is left to this thread."""
        self._coming, neutral = solution, self.is_neutral
        self._preparing.run(partial(prepare, solution, neutral), partial(self._load, solution, neutral))

    def _load(self, solution: Solution, neutral: bool, prepared: Prepared) -> None:
        if neutral != self.is_neutral:
            self._show(self._coming or solution)
            return
        if solution is self._coming:
            self._coming = None
        elif not self._tried:
            return  # Overtaken, which only a drag shows.
        scene, start = current_scene(), time.monotonic()
        if self._tried and not self._undo_step:
            self._undo_step = ExitStack()
            self._undo_step.enter_context(scene.host.one_step("Load DNA"))
        try:
            load_solution(scene, solution, neutral, prepared)
            SceneLink._live, self._shown = self, solution
        finally:
            self._rested_at = time.monotonic() + min(time.monotonic() - start, _LONGEST_REST)
            if self._tried:
                self._pause.start(_LONGEST_PAUSE)
            else:
                self._settle()

    def _paused(self) -> None:
        if QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            self._pause.start(_LONGEST_PAUSE)
        else:
            self._end_undo_step()

    def _settle(self) -> None:
        self._pause.stop()
        self._end_undo_step()
        application.events().scene_changed.emit()

    def _end_undo_step(self) -> None:
        step, self._undo_step = self._undo_step, None
        if step:
            step.close()
