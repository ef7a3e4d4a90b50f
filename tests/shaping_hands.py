"""Shaping in a real window, with the mouse and keys."""

import contextlib

import numpy as np
from qtpy.QtCore import QEvent, QPointF, Qt
from qtpy.QtGui import QMouseEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from qt_tools import settle
from tannery.stage.window import StageWindow

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Hands:
    """The viewport is never painted, since drawing in software is slow. `view.picture()` still works."""

    def __init__(self, qtbot, library, features):
        self.qtbot, self.window = qtbot, StageWindow(library, features)
        self.world, self.view, self.viewport = self.window.world, self.window.view, self.window.viewport
        self.mode = self.window.attached["shaping.tool"]
        self.viewport.setUpdatesEnabled(False)
        self.window.show()
        self.window.activateWindow()
        QApplication.processEvents()

    def begin(self, path, name=None):
        opened = self.world.open(path)
        self.actor = next(actor for actor in opened if name in (None, actor.name))
        self.world.selection = [self.actor]
        self.key("S")
        settle(self.qtbot)

    def key(self, name, held=PLAIN):
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            QApplication.processEvents()
        QTest.keyClick(self.viewport, getattr(Qt.Key, f"Key_{name}"), held)

    def mouse(self, kind, place, button=NONE, down=NONE, held=PLAIN):
        point = QPointF(*map(float, place))
        event = QMouseEvent(getattr(QEvent.Type, kind), point, point, button, down, held)
        QApplication.sendEvent(self.viewport, event)

    def hover(self, point):
        self.mouse("MouseMove", self.view.project(point))

    def click(self, point, button=LEFT):
        self.mouse("MouseButtonPress", self.view.project(point), button, button)
        self.mouse("MouseButtonRelease", self.view.project(point), button)

    @contextlib.contextmanager
    def dragging(self, point, right, up=0.0, held=PLAIN):
        """From a point in the world, by metres as they are seen there. The button is let go afterwards."""
        start, end = self.view.project([point, point + np.array([right, up, 0]) @ self.view.camera.axes])
        self.hover(point)
        self.mouse("MouseButtonPress", start, LEFT, LEFT)
        for place in np.linspace(start, end, 5)[1:]:
            self.mouse("MouseMove", place, down=LEFT, held=held)
        yield
        self.mouse("MouseButtonRelease", end, LEFT)

    def drag(self, point, right, up=0.0, held=PLAIN):
        with self.dragging(point, right, up, held):
            pass

    def level(self, slot):
        return next(level for level in self.actor.levels(0) if level.slot == slot)

    def points(self, slot):
        return self.actor.points(self.level(slot))


@contextlib.contextmanager
def hands_on(qtbot, library, features=("shaping.tool",)):
    hands = Hands(qtbot, library, features)
    try:
        yield hands
    finally:
        hands.window.close_checks.clear()
        hands.window.close()
        settle(qtbot)
        hands.window.deleteLater()
        settle(qtbot)
