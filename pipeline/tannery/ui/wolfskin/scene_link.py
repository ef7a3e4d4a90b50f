"""Keeps the host's scene in step with the DNA that was last loaded or edited."""

from __future__ import annotations

from qtpy.QtCore import QObject

from tannery.character.loading import load_solution
from tannery.console.session import current_scene
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.ui import application, preferences
from tannery.ui.guarding import guarded
from tannery.wolfskin import ItemDocument, Solution, SolvedMesh

_KEY = "wolfskin.update_scene"


class SceneLink(QObject):
    """It belongs to a page, and ends with it."""

    _live: SceneLink | None = None

    def __init__(self, parent: QObject, document: ItemDocument) -> None:
        super().__init__(parent)
        self._document = document
        self._shown: dict[str, SolvedMesh] = {}
        parent.destroyed.connect(guarded(lambda: SceneLink._end(self)))

    @staticmethod
    def is_on() -> bool:
        return host_is_running() and preferences.text(_KEY) != "off"

    @staticmethod
    def turn(on: bool) -> None:
        preferences.put(_KEY, "on" if on else "off")

    def load(self) -> None:
        self._show(self._document.solve())

    def edited(self) -> None:
        if self.is_on() and (solution := self._solved()):
            self._show(solution)

    @classmethod
    def follow_files(cls) -> None:
        """After a change to the DNA's items or config. A scene that the character has left is not touched."""
        if (link := cls._live) and (solution := link._solved()) and solution.meshes != link._shown:
            cls._live = None
            if cls.is_on() and any(
                map(current_scene().asset_at, (mesh.path for mesh in link._shown.values()))
            ):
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

    def _show(self, solution: Solution) -> None:
        load_solution(current_scene(), solution)
        SceneLink._live, self._shown = self, solution.meshes
        application.events().scene_changed.emit()
