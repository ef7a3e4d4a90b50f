"""Driving the pages of configs, generators and lists."""

from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox, QTreeWidgetItemIterator

from qt_tools import click
from wolfskin_editor import choose, enter, named, said

LEFT = Qt.MouseButton.LeftButton


def show_tab(page, title):
    bar = page.tabs.tabBar()
    (index,) = (index for index in range(bar.count()) if bar.tabText(index) == title)
    bar.setCurrentIndex(index)
    return page.tabs.currentWidget()


def item_with(panel, text):
    walker = QTreeWidgetItemIterator(panel.tree)
    while item := walker.value():
        if text in (item.text(column) for column in range(item.columnCount())):
            return item
        walker += 1
    raise AssertionError(f"no row has {text!r}")


def pick(panel, text, column=0, add=False):
    tree, item = panel.tree, item_with(panel, text)
    tree.scrollToItem(item)
    place = tree.visualItemRect(item).center()
    place.setX(tree.columnViewportPosition(column) + tree.columnWidth(column) - 4)
    held = Qt.KeyboardModifier.ControlModifier if add else Qt.KeyboardModifier.NoModifier
    QTest.mouseClick(tree.viewport(), LEFT, held, place)


def fill(parent, fields):
    for name, value in fields.items():
        field = named(parent, name.replace("_", " "))
        if isinstance(field, QCheckBox):
            if field.isChecked() != value:
                QTest.keyClick(field, Qt.Key.Key_Space)
        elif isinstance(field, QComboBox) and field.isEditable():
            enter(field.lineEdit(), value, confirm=False)
        elif isinstance(field, QComboBox):
            choose(field, value)
        else:
            enter(field, value, confirm=False)
            if isinstance(field, QAbstractSpinBox):
                field.interpretText()


def form(button="OK", **fields):
    def answer(dialog):
        fill(dialog, fields)
        click(dialog, button)
        assert not dialog.isVisible(), said(dialog)

    return answer


def refused(reason, button="OK", **fields):
    def answer(dialog):
        fill(dialog, fields)
        click(dialog, button)
        assert reason in said(dialog)
        assert not set("<>=") & set(dialog.problem.text())
        click(dialog, "Cancel")

    return answer
