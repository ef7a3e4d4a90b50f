"""Driving the Wolfskin editor by clicks and keys."""

from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QComboBox, QLabel, QLineEdit, QTreeWidgetItemIterator, QWidget

from qt_tools import click, settle
from tannery.ui import tool_window
from tannery.ui.wolfskin.browser import Browser


def named(parent, name):
    """By the name that a screen reader says."""
    found = [each for each in parent.findChildren(QWidget) if each.accessibleName() == name]
    (widget,) = (each for each in found if each.isVisible())
    return widget


def press(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.rect().center())


def choose(box, text):
    box.showPopup()
    row = box.findText(text)
    assert row >= 0, text
    box.view().setCurrentIndex(box.model().index(row, 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


def enter(field, text, confirm=True):
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)
    if confirm:
        QTest.keyClick(field, Qt.Key.Key_Return)


def filling(button, **fields):
    """An answer that fills a dialog's fields, by their labels, and presses a button."""

    def answer(dialog):
        for name, text in fields.items():
            field = named(dialog, name)
            choose(field, text) if isinstance(field, QComboBox) else enter(field, text, confirm=False)
        click(dialog, button)

    return answer


def picking(name):
    return lambda dialog: enter(dialog.findChild(Browser).search, name)


def said(parent):
    return "\n".join(label.text() for label in parent.findChildren(QLabel) if label.isVisible())


def rows_of(tree):
    rows, walker = [], QTreeWidgetItemIterator(tree)
    while row := walker.value():
        rows.append(tuple(row.text(column) for column in range(tree.columnCount())))
        walker += 1
    return rows


class Artist:
    def __init__(self, qtbot, answers):
        self.qtbot, self.answers = qtbot, answers
        self.window = tool_window.show("wolfskin")
        self.wait()

    @property
    def page(self):
        return self.window.pages.currentWidget()

    @property
    def listed(self):
        model = self.window.browser.rows.model()
        return [model.index(row).data() for row in range(model.rowCount())]

    @property
    def tabs(self):
        return [self.window.pages.tabText(index) for index in range(self.window.pages.count())]

    def wait(self):
        # What one task delivers may start another.
        for _ in range(3):
            settle(self.qtbot)

    def place_of(self, name):
        rows = self.window.browser.rows
        rows.scrollTo(index := rows.model().index(self.listed.index(name)))
        return rows.visualRect(index).center()

    def open(self, name):
        place = self.place_of(name)
        QTest.mouseClick(self.window.browser.rows.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.wait()

    def click(self, text, *answers):
        self.answers.add(*answers)
        click(self.window, text)
        self.wait()

    def use(self, name, text=None, *answers):
        self.answers.add(*answers)
        widget = named(self.page, name)
        if text is None:
            press(widget)
        else:
            (enter if isinstance(widget, QLineEdit) else choose)(widget, text)
        self.wait()

    def equip(self, slot, name):
        self.use(slot, None, picking(name))

    def new(self, text, answer):
        self.answers.add(answer)
        self.menu(self.window.tool_bar.new_menu, text)

    def menu(self, menu, text):
        menu.show()
        (action,) = (each for each in menu.actions() if each.text() == text)
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.wait()
