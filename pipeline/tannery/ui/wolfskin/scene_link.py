"""Keeps the host's scene in step with the DNA that was last loaded or edited."""

from __future__ import annotations

import time

from qtpy.QtCore import QObject, QTimer

from tannery.character.loading import load_solution
from tannery.console.session import current_scene
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.ui import application, preferences
from tannery.ui.guarding import guarded
from tannery.wolfskin import ItemDocument, Solution

_KEY = "wolfskin.update_scene"
_LONGEST_REST = 0.25  # seconds


class SceneLink(QObject):
    """It belongs to a page, and ends with it."""

    _live: SceneLink | None = None
    is_neutral = False  # for this session only, so that nobody wonders tomorrow why sliders do nothing

    def __init__(self, parent: QObject, document: ItemDocument) -> None:
        super().__init__(parent)
        self._document = document
        self._shown: Solution | None = None
        self._tried: Solution | None = None  # of a drag that is going on
        self._rested_at = 0.0
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(guarded(self._show_tried))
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
            link._show(link._shown)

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
        if not self.is_on() or not (solution := self._solved()):
            return
        # A drag's last step shows already, and loading the same DNA again reads every mesh.
        if tried is self._shown and tried == solution:
            application.events().scene_changed.emit()
        else:
            self._show(solution)

    @classmethod
    def follow_files(cls) -> None:
        """After a change to the DNA's items or config. A scene that the character has left is not touched."""
        link = cls._live
        if not link or link._tried or not link._shown or not (solution := link._solved()):
            return
        if (solution.meshes, solution.sliders) != (link._shown.meshes, link._shown.sliders):
            cls._live = None
            if cls.is_on() and link._is_in_scene():
                link._show(solution)

    @classmethod
    def _end(cls, link: SceneLink) -> None:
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
            start = time.monotonic()
            self._load(self._tried)
            self._rested_at = time.monotonic() + min(time.monotonic() - start, _LONGEST_REST)

    def _show(self, solution: Solution) -> None:
        self._load(solution)
        application.events().scene_changed.emit()

    def _load(self, solution: Solution) -> None:
        load_solution(current_scene(), solution, self.is_neutral)
        SceneLink._live, self._shown = self, solution
