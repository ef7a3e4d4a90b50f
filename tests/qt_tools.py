"""Driving Qt windows as a user does."""

from qtpy.QtCore import QCoreApplication, QEvent, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QAbstractButton, QDialog, QLineEdit

from tannery.project import notifications
from tannery.ui import application, guarding, preferences, tasks
from tannery.ui.collecting import collecting_here


def settle(qtbot, seconds=60):
    """Until no background work is left."""
    QCoreApplication.processEvents()
    qtbot.waitUntil(lambda: not tasks.running, timeout=seconds * 1000)
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def click(parent, text):
    """The one visible, enabled button with that text."""
    buttons = [each for each in parent.findChildren(QAbstractButton) if each.isVisible() and each.isEnabled()]
    found = [each for each in buttons if each.text().replace("&", "") == text.replace("&", "")]
    assert len(found) == 1, f"{text!r} among {[each.text() for each in buttons]}"
    QTest.mouseClick(found[0], Qt.MouseButton.LeftButton)


class Answers:
    """Each is a button's text, a path for a file dialog, or a function that works and closes the dialog."""

    def __init__(self):
        self.waiting = []

    def add(self, *answers):
        self.waiting += answers

    def wrap(self):
        return lambda dialog: self._answer(dialog)

    def _answer(self, dialog):
        assert self.waiting, f"nobody expects the dialog {dialog.windowTitle()!r}"
        answer = self.waiting.pop(0)
        dialog.setModal(True)
        dialog.show()
        QCoreApplication.processEvents()
        if callable(answer):
            answer(dialog)
        elif isinstance(answer, str):
            click(dialog, answer)
        else:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            dialog.accept()
        assert not dialog.isVisible(), f"the dialog {dialog.windowTitle()!r} stayed open"
        return dialog.result()


def answering(qtbot, monkeypatch, tmp_path):
    """For a fixture. The test fails on a bug in any slot, and on an answer that was never asked for."""
    queued, bugs = Answers(), []
    monkeypatch.setenv(preferences.VARIABLE, str(tmp_path / "preferences.json"))
    monkeypatch.setattr("tannery.console.session._library", None)
    monkeypatch.setattr(QDialog, "exec_", queued.wrap(), raising=False)
    monkeypatch.setattr(guarding, "report_bug", bugs.append)
    application.start()
    monkeypatch.setattr(notifications, "displays", [])
    with collecting_here():
        yield queued
        settle(qtbot)
    assert not bugs and not queued.waiting
