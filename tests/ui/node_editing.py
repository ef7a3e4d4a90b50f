"""Working the Node editor as an artist does."""

from dataclasses import replace

from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QDoubleSpinBox

from qt_tools import click, settle
from tannery import gamex
from tannery.conformance import samples
from tannery.model import Asset, Piece
from tannery.ui import tool_window
from tannery.ui.node_editor import level_table


def write_tube(path, **changes):
    mesh = replace(samples.sleeve(), skin=None, shapes={}, face_materials=None, **changes)
    name = gamex.asset_name(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gamex.encode(Asset(name, (Piece(name, mesh),)), path.parent))
    return path


class Editor:
    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, tool_window.show("node_editor")
        self.wait()

    def wait(self):
        settle(self.qtbot)
        self.qtbot.waitUntil(lambda: not self.window.is_busy, timeout=60_000)
        settle(self.qtbot)

    def click(self, text):
        click(self.window, text)
        self.wait()

    def refresh(self):
        self.click("Refresh")

    def column(self, number):
        """By each asset's name."""
        table = self.window.assets.table
        return {table.index(at, 0).data(): table.index(at, number).data() for at in range(table.rowCount())}

    def pick(self, name, modifier=Qt.KeyboardModifier.NoModifier):
        view = self.window.assets.view
        place = view.visualRect(view.model().index(list(self.column(0)).index(name), 0)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, place)
        self.wait()

    def type(self, field, text):
        (box,) = (
            box
            for box in self.window.findChildren(QDoubleSpinBox)
            if box.isVisible() and box.accessibleName() == field
        )
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def kinds(self):
        table = self.window.lod_page.table
        assert table.isVisible()
        return [table.item(row, level_table.KIND).text() for row in range(1, table.rowCount())]

    def problems(self):
        found = self.window.problem_page.list
        return [found.item(row).text() for row in range(found.count())]
