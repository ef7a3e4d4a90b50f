import json
import threading

import pytest
from qtpy.QtWidgets import QLabel

import tannery
from qt_tools import click, settle
from tannery.errors import TanneryError
from tannery.project.project import create_project
from tannery.ui import dialogs, preferences, projects, registry, tool_window


class Sample(tool_window.ToolWindow):
    name, title, icon = "sample", "Sample", "hanger"
    size_in_lines = (20, 10)
    keeps_work = False

    def may_close(self):
        return not self.keeps_work


@pytest.fixture
def window(project):
    made = tool_window.open_windows["sample"] = Sample()
    made.show()
    return made


def test_a_window_comes_back_where_it_was(window):
    window.setGeometry(40, 60, 333, 222)
    window.close()
    again = tool_window.open_windows["again"] = Sample()
    assert (again.width(), again.height()) == (333, 222)


def test_unsaved_work_keeps_the_window_and_the_project(window, project, tmp_path):
    other = create_project(tmp_path.resolve() / "Other").root
    window.keeps_work = True
    assert not window.close()
    assert not projects.switch_to(other)
    window.keeps_work = False
    assert projects.switch_to(other)
    assert window.windowTitle() == "Sample[*] - Other"
    assert projects.recent() == [other]


def test_work_runs_off_the_main_thread_and_ends_on_it(qtbot, window):
    threads = []
    window.run(
        "Working",
        lambda _: threading.current_thread(),
        lambda ran: threads.extend([ran, threading.current_thread()]),
    )
    settle(qtbot)
    assert [thread is threading.main_thread() for thread in threads] == [False, True]
    assert not window.task_bar.isVisible()


def test_cancelled_work_stops_and_has_no_result(qtbot, window):
    results = []
    window.run("Counting", lambda task: sum(task.track(range(2 * 10**9), "Counting")), results.append)
    qtbot.waitUntil(lambda: " of " in window.task_bar.findChild(QLabel).text())
    click(window, "Cancel")
    settle(qtbot)
    assert results == []


def test_an_error_of_background_work_is_a_notification(qtbot, window, heard):
    def fail(task):
        raise TanneryError("no luck")

    window.run("Failing", fail)
    settle(qtbot)
    assert [str(note) for note in heard] == ["error: no luck."]


def test_a_question_keeps_its_text_and_gives_the_answer(answers, tmp_path):
    answers.add("R&D", "Cancel", tmp_path)
    assert dialogs.ask(None, "Title", "<b>Which?", ["Save", "R&D"]) == "R&D"
    assert dialogs.ask(None, "Title", "Which?", ["Save"]) is None
    assert dialogs.choose_folder(None, "Where?", tmp_path.parent) == tmp_path.resolve()


@pytest.mark.parametrize("content", [json.dumps({"version": 2, "projects": ["x"]}), "[", "3"])
def test_preferences_that_cannot_be_read_are_left_alone(content, heard):
    preferences.file().write_text(content)
    preferences.put("projects", ["y"])
    assert preferences.texts("projects") == []
    assert preferences.file().read_text() == content
    assert len(heard) == 1


def test_a_pinned_job_is_a_shelf_command(tmp_path):
    job = tmp_path / "Café walk.job.toml"
    registry.pin_job(job)
    command = registry.commands()[-1]
    assert (command.label, command.on_shelf, registry.find(command.id)) == ("Café walk", True, command)
    registry.pin_job(job, False)
    assert command not in registry.commands()


def test_an_unknown_window_is_refused():
    with pytest.raises(TanneryError, match="Did you mean 'wolfskin'"):
        tannery.show("wolfksin")
