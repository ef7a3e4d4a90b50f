"""Clicking the menu's commands, and filling in their dialogs."""

from pathlib import Path
from unittest import mock

from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QAbstractSpinBox, QComboBox, QTreeWidget, QWidget

from qt_tools import click, settle
from tannery.project import notifications
from tannery.ui import registry, tables
from tannery.ui.report_window import open_reports


def choose(qtbot, command, errors=0):
    """Returns all that the artist is shown, once its background work is over."""
    heard = []
    with mock.patch.object(notifications, "displays", [heard.append]):
        registry.run(command)
        settle(qtbot)
    assert sum(each.level == "error" for each in heard) == errors, heard
    return "\n".join(each.text for each in heard)


def enter(dialog, **fields):
    for name, value in fields.items():
        field = dialog.findChild(QWidget, name)
        if isinstance(field, QComboBox):
            assert field.findText(value) >= 0
            field.setCurrentText(value)
        elif isinstance(field, QAbstractSpinBox):
            field.setValue(value)
        elif isinstance(value, bool):
            field.setChecked(value)
        elif isinstance(value, Path):
            field.setText(str(value))
        else:
            field.selectAll()
            QTest.keyClicks(field, value)


def filled(button, **fields):
    def answer(dialog):
        enter(dialog, **fields)
        click(dialog, button)

    return answer


def refused(words, button, then, **fields):
    """The dialog has to stay open and say those words. `then` answers it afterwards."""

    def answer(dialog):
        filled(button, **fields)(dialog)
        assert dialog.isVisible() and words in dialog.problem.text(), dialog.problem.text()
        then(dialog)

    return answer


def asked(words, button):
    def answer(box):
        assert words in box.text() and "=True" not in box.text() and "--" not in box.text(), box.text()
        click(box, button)

    return answer


def cells(dialog, name):
    table = dialog.findChild(QTreeWidget, name)
    return [[row.text(column) for column in range(table.columnCount())] for row in tables.rows(table)]


def pick_row(table, number):
    place = table.visualItemRect(table.topLevelItem(number)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def report(title):
    assert open_reports[title].isVisible()
    return [list(row.cells) for row in open_reports[title].rows]
