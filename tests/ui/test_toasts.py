import threading

import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QLineEdit

from qt_tools import click
from tannery.project import notifications
from tannery.project.notifications import notify
from tannery.ui import toasts, wording
from tannery.ui.report_window import open_reports
from tannery.ui.shell import Shell


@pytest.fixture
def stack(qtbot, monkeypatch):
    qtbot.addWidget(made := toasts.ToastStack(Shell()))
    monkeypatch.setattr(notifications, "displays", [made.hear])
    return made


@pytest.fixture
def brief_lives(monkeypatch):
    monkeypatch.setattr(toasts, "LIFE_MS", {"info": 20, "warning": 20})
    monkeypatch.setattr(toasts, "FADE_MS", 10)


def shown(stack):
    QApplication.processEvents()
    return [toast.label.text() for toast in sorted(stack.toasts.values(), key=lambda toast: toast.y())]


def test_an_error_stays_in_the_corner_until_dismissed_while_others_fade(qtbot, stack, brief_lives):
    notify("error", "<b>Hat</b> & co")
    notify("info", "Fine")
    assert shown(stack) == ["<b>Hat</b> & co", "Fine"]
    assert all(toast.label.textFormat() == Qt.TextFormat.PlainText for toast in stack.toasts.values())
    qtbot.waitUntil(lambda: shown(stack) == ["<b>Hat</b> & co"])
    area = Shell().work_area()
    assert (
        area.contains(stack.geometry())
        and (area.bottomRight() - stack.geometry().bottomRight()).manhattanLength() < 80
    )
    assert stack.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus and not stack.isModal()
    click(stack, "Dismiss")
    assert not stack.isVisible()


def test_nothing_fades_under_the_mouse(qtbot, stack, brief_lives):
    notify("info", "Read me")
    stack.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    qtbot.wait(120)
    assert shown(stack) == ["Read me"]
    stack.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    QTest.mouseMove(stack, QPoint(-50, -50))
    qtbot.waitUntil(lambda: not stack.isVisible())


def test_a_flood_from_another_thread_stays_tidy_and_loses_no_error(stack):
    def flood():
        for number in range(2000):
            notify("error" if number < 6 else "info", f"Number {number}")
        for _ in range(2):
            notify("info", "Again")

    (thread := threading.Thread(target=flood)).start()
    thread.join()
    assert shown(stack) == ["Number 3", "Number 4", "Number 5", "Again"]
    assert stack.more.text() == "3 more errors, 1,994 other"
    assert list(stack.toasts.values())[-1].repeats.text() == "2×"
    seen = set()
    while stack.toasts:
        seen |= set(shown(stack))
        click(next(iter(stack.toasts.values())), "Dismiss")
    assert seen >= {f"Number {number}" for number in range(6)}


def test_the_history_follows_along_and_is_searched_and_copied(stack):
    notify("error", "The zebra is " + "very " * 200 + "late")
    assert shown(stack)[0].endswith("...")
    click(stack, "History")
    notify("warning", "Another zebra")
    shown(stack)
    window = open_reports[toasts.HISTORY]
    QTest.keyClicks(window.findChild(QLineEdit), "ZEBRA")
    click(window, "Copy")
    first, second = QApplication.clipboard().text().splitlines()
    assert first.endswith("\tAnother zebra") and second.endswith("very late")
    click(window, "Close")
    click(stack, "Dismiss All")
    assert not stack.isVisible()


def test_messages_name_menu_commands_and_short_paths(project):
    text = f"{project / 'Hat.glb'}: it is old. Rebuild it with 'tannery lod', or pass --overwrite."
    assert (
        wording.for_artists(text)
        == "Hat.glb: it is old. Rebuild it with Generate LODs, or agree to replace it."
    )
