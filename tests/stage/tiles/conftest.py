"""One Stage for all tests of levels, since each View compiles its shaders.

`desk.open(level, kit)` shows a level that is in memory, and `desk.open_file(path)` one on disk; both give
the Bench. `desk.switch(title)` gives a mode. Places for `click`, `hover` and `drag` are in metres.
"""

import numpy as np
import pytest
from qtpy.QtCore import QEvent, QPointF, Qt
from qtpy.QtGui import QMouseEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from qt_tools import answering, settle
from tannery.project.project import Project, create_project
from tannery.stage.window import StageWindow
from tannery.tiles.draft import Draft
from tannery.wolfskin import Library

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Desk:
    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.viewport = qtbot, window, window.viewport
        self.folder = folder  # this test's own, in the window's project
        self.levels = window.attached["tiles.feature"]

    @property
    def bench(self):
        return self.levels.bench

    @property
    def level(self):
        return self.bench.draft.level

    def open(self, level, kit):
        self.levels.editor.show(Draft(self.folder / "Test.level.toml", level, kit))
        return self.bench

    def open_file(self, *paths):
        self.window.open(*paths)
        self.settle()
        return self.bench

    def switch(self, title):
        return self.levels.switch(title)

    def settle(self):
        settle(self.qtbot)

    def choose(self, text):
        """The Level menu's entry that starts so."""
        entries = self.window.menus["Level"].actions()
        action = next(each for each in entries if each.text().startswith(text))
        assert action.isEnabled() and action.isVisible()
        action.trigger()
        self.settle()

    def key(self, key, held=PLAIN):
        QTest.keyClick(self.viewport, key, held)

    def hover(self, place, held=PLAIN):
        self._mouse(QEvent.Type.MouseMove, place, Qt.MouseButton.NoButton, held)

    def click(self, place, held=PLAIN, button=LEFT):
        self.drag(place, held=held, button=button)

    def drag(self, *places, held=PLAIN, button=LEFT):
        self._mouse(QEvent.Type.MouseButtonPress, places[0], button, held)
        for place in places[1:]:
            self.hover(place, held)
        self._mouse(QEvent.Type.MouseButtonRelease, places[-1], button, held)

    def _mouse(self, kind, place, button, held):
        at = QPointF(*self.window.view.project(np.array(place, float)).tolist())
        QApplication.sendEvent(self.viewport, QMouseEvent(kind, at, at, button, button, held))


@pytest.fixture(autouse=True)
def answers(qtbot, monkeypatch, tmp_path):
    yield from answering(qtbot, monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def level_root(tmp_path_factory):
    """The project of the desk's window. Put characters in it, in a folder of your own."""
    return create_project(tmp_path_factory.mktemp("levels").resolve() / "Mon prôjet").root


@pytest.fixture(scope="session")
def level_windows():
    return []


@pytest.fixture
def desk(qtbot, answers, level_root, level_windows, tmp_path):
    if not level_windows:
        window = StageWindow(Library(Project(level_root)), features=("shaping.tool", "tiles.feature"))
        window.viewport.setFixedSize(240, 180)
        level_windows.append(window)
    window = level_windows[0]
    window.show()
    window.activateWindow()
    window.viewport.setFocus()
    (folder := level_root / tmp_path.name).mkdir()
    settle(qtbot)
    yield (made := Desk(qtbot, window, folder))
    settle(qtbot)
    made.levels.close()
    window.world.remove(window.world.actors)
    window.hide()
