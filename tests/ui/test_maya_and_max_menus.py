"""The menus, shelves and shells of Maya and 3ds Max, on their fakes."""

import gc
import importlib
import sys
from pathlib import Path

import pytest
from qtpy.QtCore import QCoreApplication, QEvent, Qt
from qtpy.QtWidgets import QDialog, QToolBar

from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from qt_tools import click
from tannery.ui import application, dialogs, registry

JOB = Path("""C:\\new\\Zoé's "x"); quitMax() --\n`$a` 100%41 {name}""", 'R&D "走" \\.job.xml')


@pytest.fixture
def ran(monkeypatch):
    monkeypatch.setattr(registry, "run", (ids := []).append)
    return ids


@pytest.fixture
def maya():
    with running_maya() as host, windows_in(host):
        yield sys.modules["maya._engine.interface"]


@pytest.fixture(scope="module")
def icons(tmp_path_factory):
    return tmp_path_factory.mktemp("usericons")


@pytest.fixture(params=[2024, 2025])
def pymxs(request, icons):
    with running_max(request.param) as host, windows_in(host):
        sys.modules["pymxs"].session.user_icons = icons
        yield sys.modules["pymxs"]


def register(host):
    importlib.import_module(f"tannery_{host}.menus").register()


def maya_idles():
    sys.modules["maya.utils"].processIdleEvents()


def ids(on_shelf=False):
    return [command.id for command in registry.commands() if command.on_shelf or not on_shelf]


def test_mayas_menu_and_shelf_wait_for_its_window_and_come_once(maya, ran, heard):
    register("maya")
    assert not maya.find("TanneryMenu")
    register("maya")
    maya_idles()
    (menu,) = (child for child in maya.window.children if child.kind == "menu")
    for item in (item for item in menu.below() if "command" in item.flags):
        item.click()
        assert item.flags["annotation"] == registry.find(ran[-1]).tooltip
    for button in maya.find("Tannery").children:
        button.click()
    assert (ran, heard, len(registry.on_change)) == (ids() + ids(on_shelf=True), [], 1)


def test_a_saved_shelf_keeps_the_artists_buttons_and_follows_pinned_jobs(maya, ran, heard):
    register("maya")
    maya_idles()
    shelf = maya.find("Tannery")
    own = [shelf.add("shelfButton", command="polyCube"), shelf.add("separator")]
    maya.restart()
    register("maya")
    registry.pin_job(JOB)
    maya_idles()
    assert shelf.children[:2] == own and len(shelf.children) == 2 + len(ids(on_shelf=True))
    shelf.children[-1].click()
    assert ran == [f"job:{JOB}"] and shelf.children[-1].flags["command"].isascii()
    registry.pin_job(JOB, False)
    maya_idles()
    assert "Run the Automator job" not in str([button.flags for button in shelf.children]) and not heard


def test_batch_maya_gets_nothing(maya, heard):
    maya.state["batch"] = True
    register("maya")
    maya_idles()
    assert (maya.window.children, registry.on_change, heard) == ([maya.shelves], [], [])


def test_dialogs_are_mayas_children_and_events_outlive_a_scene(maya, qtbot, answers):
    parents = []
    answers.add(lambda dialog: (parents.append(dialog.parentWidget().objectName()), dialog.accept()))
    dialogs.run(QDialog())
    assert parents == ["MayaWindow"]
    with qtbot.waitSignal(application.events().scene_changed):
        sys.modules["maya.cmds"].file(newFile=True, force=True)
    with qtbot.waitSignal(application.events().scene_changed):
        maya.send("SelectionChanged")


@pytest.mark.parametrize("running", [running_maya, running_max])
def test_a_question_gets_its_answer_though_the_hosts_window_is_not_pythons(running, answers):
    with running() as host, windows_in(host):
        answers.add(lambda dialog: click(dialog, "Replace"))
        assert dialogs.ask(None, "Export", "It has changed.", ["Keep", "Replace"]) == "Replace"


def actions(items):
    for item in items:
        yield from actions(item.submenu.items) if item.submenu else [item] if item.macro else []


def test_maxs_menu_comes_once_and_follows_pinned_jobs(pymxs, ran, heard):
    register("max")
    assert not pymxs.menus.menu_bar()
    register("max")
    QCoreApplication.processEvents()
    menus = len(pymxs.menus.menu_man.menus)
    registry.pin_job(JOB)
    QCoreApplication.processEvents()
    assert not heard and [item.title for item in pymxs.menus.menu_bar()] == ["Tannery"]
    for item in actions(pymxs.menus.menu_bar()):
        item.macro.run()
    label = registry.find(f"job:{JOB}").label
    assert ran == ids() and ran[-1] == f"job:{JOB}"
    assert (item.title, item.macro.texts["buttonText"]) == (label.replace("&", "&&"), label)
    registry.pin_job(JOB, False)
    QCoreApplication.processEvents()
    assert len(list(actions(pymxs.menus.menu_bar()))) == len(ids())
    assert len(pymxs.menus.menu_man.menus) == menus


@pytest.mark.parametrize("pymxs", [2025], indirect=True)
def test_maxs_toolbar_follows_pinned_jobs_and_remembers_being_hidden(pymxs, ran, heard):
    def started():
        register("max")
        QCoreApplication.processEvents()
        (bar,) = window.findChildren(QToolBar)
        return bar

    def restarted(bar):
        bar.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return started()

    window = importlib.import_module("qtmax").GetQMaxMainWindow()
    started()
    registry.pin_job(JOB)
    bar = started()
    for action in bar.actions():
        bar.widgetForAction(action).click()
    assert ran == ids(on_shelf=True) and ran[-1] == f"job:{JOB}" and not heard
    window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, bar)
    bar.topLevelChanged.emit(False)
    bar = restarted(bar)
    assert window.toolBarArea(bar) == Qt.ToolBarArea.LeftToolBarArea and not bar.isHidden()
    window.show()
    bar.toggleViewAction().trigger()
    window.hide()
    assert restarted(bar).isHidden()


def test_batch_max_gets_nothing(pymxs):
    pymxs.session.is_batch = True
    register("max")
    QCoreApplication.processEvents()
    assert (pymxs.menus.menu_bar(), pymxs.macros.macros, registry.on_change) == ([], {}, [])


@pytest.mark.parametrize("pymxs", [2025], indirect=True)
def test_dialogs_are_maxs_children_with_their_own_keys_and_events_outlive_a_scene(pymxs, qtbot, answers):
    def look(dialog):
        assert dialog.parentWidget() is sys.modules["qtmax"].GetQMaxMainWindow()
        assert dialog.property("NoMaxAccelerators")
        dialog.accept()

    answers.add(look)
    dialogs.run(QDialog())
    with qtbot.waitSignal(application.events().scene_changed):
        pymxs.callbacks.callbacks.send("systemPostNew")
    gc.collect(0)
    with qtbot.waitSignal(application.events().scene_changed):
        pymxs.callbacks.send_node_event("geometryChanged", [1])
