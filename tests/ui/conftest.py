import pytest
from qtpy.QtWidgets import QDialog

import tannery
from qt_tools import Answers, settle
from source_control.teams import SubversionTeam
from tannery.project import notifications
from tannery.ui import application, guarding, preferences, tasks, theme, tool_window


@pytest.fixture(scope="session", autouse=True)
def look(qapp):
    theme.use_colors(theme.DARK)


@pytest.fixture(autouse=True)
def tools(qtbot, tmp_path, monkeypatch):
    """A new user, with no project and no window. An error that is not the user's fails the test."""
    bugs = []
    monkeypatch.setenv(preferences.VARIABLE, str(tmp_path / "preferences.json"))
    monkeypatch.setattr("tannery.console.session._library", None)
    monkeypatch.setattr(guarding, "report_bug", bugs.append)
    application.start()
    monkeypatch.setattr(notifications, "displays", [notifications.show_in_console])
    yield
    for task in tasks.running:
        task.cancel()
    settle(qtbot)
    while tool_window.open_windows:
        window = tool_window.open_windows.popitem()[1]
        window.hide()
        window.deleteLater()
    settle(qtbot)
    if bugs:
        raise bugs[0]


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    """Modal dialogs really show, and get the answers that the test has queued."""
    queued = Answers()
    monkeypatch.setattr(QDialog, "exec_", queued.wrap(), raising=False)
    yield queued
    assert not queued.waiting, "a dialog that was expected never showed"


@pytest.fixture
def no_host(monkeypatch):
    """Another test may have loaded one."""
    monkeypatch.setattr("tannery.dcc_helpers._ADAPTERS", {})


@pytest.fixture
def project(root, tools):
    """An empty project that is open, with no host."""
    return tannery.open_project(root)


@pytest.fixture
def team(tmp_path, monkeypatch):
    """Ada and Bruno, on a real Subversion server."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("TANNERY_SOURCE_CONTROL", raising=False)
    team = SubversionTeam(tmp_path.resolve(), monkeypatch)
    with team.cleanup:
        team.start()
        yield team
