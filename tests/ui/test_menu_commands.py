"""The commands that need no host, clicked with none."""

import importlib
import os
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtWidgets import QToolButton, QTreeWidget

from menu_tools import asked, cells, choose, filled, pick_row, refused, report
from qt_tools import click, settle
from tannery import TanneryError, animation, gamex
from tannery.console.session import current_project
from tannery.model import Asset, Mesh, Piece
from tannery.project import history
from tannery.project.project import create_project
from tannery.ui import glyphs, progress, projects, registry, welcome
from tannery.ui.launcher import Launcher
from tannery.ui.report_window import open_reports
from walker import actor_skeleton, walk

CONFIG = """<WolfskinConfig version="1">
<Slots><FolderSlot slot="Cast"><ItemSlot slot="Hat"/></FolderSlot></Slots>
<Hints><SlotFolderHint defaultFolder="Hat" slot="Hat"/></Hints></WolfskinConfig>"""
ITEM = '<WolfskinItem version="1" config="Cast.config.wsk" slot="{}">{}</WolfskinItem>'


pytestmark = pytest.mark.usefixtures("no_host")


def write_mesh(path, size=1):
    mesh = Mesh(np.eye(3, dtype=np.float32) * size, np.array([3], np.int32), np.arange(3, dtype=np.int32))
    name = path.name.partition(".")[0]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gamex.encode(Asset(name, pieces=(Piece(name, mesh),)), path.parent))
    return path


@pytest.fixture
def cast(project):
    write_mesh(project / "Hat/Cap.gamex.glb")
    (project / "Cast.config.wsk").write_text(CONFIG)
    (project / "Cap.item.wsk").write_text(ITEM.format("Hat", '<Version mesh="Hat/Cap.gamex.glb"/>'))
    (project / "Hero.item.wsk").write_text(ITEM.format("Cast", '<Set slot="Hat" item="Cap.item.wsk"/>'))
    return project


def test_every_command_has_its_action_and_its_icon():
    commands = registry.commands()
    assert len({command.id for command in commands}) == len(commands)
    for command in commands:
        module, _, function = command.action.partition(":")
        assert callable(getattr(importlib.import_module(f"tannery.ui.actions.{module}"), function))
        assert glyphs.png(command.icon).startswith(b"\x89PNG")


def test_the_first_run_creates_a_project_and_then_does_what_was_clicked(qtbot, answers, tmp_path):
    (folder := tmp_path.resolve() / "Jeu é").mkdir()
    answers.add("Cancel")
    choose(qtbot, "check_project")
    assert current_project() is None
    answers.add("Create a Project...", folder)
    choose(qtbot, "check_project")
    assert current_project().root == folder and projects.recent() == [folder]
    assert open_reports["Check Project"].summary.text() == "Found no problems in 1 file."


def test_a_recent_project_is_listed_and_a_plain_folder_is_asked_about(qtbot, answers, root, tmp_path):
    projects.switch_to(root)
    (other := tmp_path.resolve() / "Other").mkdir()
    answers.add("Open a Project...", other, asked("not a project yet", "Make It One"))
    assert welcome.choose_project() and current_project().root == other

    def second(dialog):
        assert [row[0] for row in cells(dialog, "recent")] == ["Other", root.name]
        pick_row(dialog.findChild(QTreeWidget), 1)
        click(dialog, "Open")

    answers.add(second)
    choose(qtbot, "open_project")
    assert current_project().root == root


def test_the_demo_is_made_in_the_background_and_then_opens(qtbot, answers, tmp_path, monkeypatch):
    threads = []

    def run_demo(folder, render, say):
        say("Modelling")
        threads.append(threading.current_thread())
        create_project(folder)

    monkeypatch.setattr("tannery.demo.run.run_demo", run_demo)
    answers.add("Open the Demo...", tmp_path)
    choose(qtbot, "open_project")
    assert threads != [threading.main_thread()] and current_project().root.name == welcome.DEMO_FOLDER


def test_long_work_shows_its_progress_and_stops_on_cancel(qtbot):
    results = []

    def work(task):
        while not threading.Event().wait(0.01):
            task.progress(2, 9, "Reading")

    progress.run("Working", work, results.append)
    (window,) = progress.windows
    qtbot.waitUntil(window.isVisible)
    assert not window.isModal()
    with pytest.raises(TanneryError, match="still going on"):
        progress.run("Working", work)
    click(window, "Cancel")
    settle(qtbot)
    assert not results and not progress.windows


def test_ingest_asks_before_it_replaces_and_restore_brings_that_back(qtbot, answers, project, tmp_path):
    scene, asset = write_mesh(tmp_path / "Cap.glb"), project / "assets/Cap.gamex.glb"
    answers.add(refused("Choose the scenes", "Ingest", filled("Ingest", scenes=scene)))
    assert "Wrote 1 file" in choose(qtbot, "ingest")
    first = asset.read_bytes()
    write_mesh(scene, size=2)
    for button, is_kept in (("Keep Them", True), ("Replace", False)):
        answers.add(filled("Ingest", scenes=scene), asked("assets/Cap.gamex.glb", button))
        choose(qtbot, "ingest")
        assert (asset.read_bytes() == first) == is_kept
    answers.add("Restore")
    choose(qtbot, "restore")
    assert asset.read_bytes() == first
    assert history.files_with_versions(current_project()) == [asset]


def test_a_build_asks_before_it_replaces_hand_work(qtbot, answers, cast):
    output = cast / "build/Hero.glb"
    answers.add(
        refused("cannot be built", "Build", filled("Build", source="hero.item.wsk"), source="Cast.config.wsk")
    )
    assert "1 piece" in choose(qtbot, "build")
    (cast / "All.list.wsk").write_text(
        '<WolfskinList version="1" config="Cast.config.wsk"><Dna item="Hero.item.wsk"/></WolfskinList>'
    )
    the_list = filled("Build", source="All.list.wsk", folder="build", sheet=False)
    for form in (filled("Build", source="Hero.item.wsk"), the_list):
        output.write_bytes(b"by hand")
        for button, is_kept in (("Keep It", True), ("Replace", False)):
            answers.add(form, asked("build/Hero.glb", button))
            choose(qtbot, "build")
            assert (output.read_bytes() == b"by hand") == is_kept
    assert report("Build Characters") == [["Hero", "built", ""]]


def test_items_are_shown_before_they_are_made(qtbot, answers, cast):
    def look(dialog):
        qtbot.waitUntil(dialog.main_button.isEnabled)
        assert dialog.tree.topLevelItem(0).text(1) == "Hat" and not list(cast.rglob("Fez.item.wsk"))
        click(dialog, "Create")

    answers.add(write_mesh(cast / "Hat/Fez.gamex.glb"), look)
    choose(qtbot, "make_items")
    assert "Hat/Fez.gamex.glb" in next(cast.rglob("Fez.item.wsk")).read_text()


def test_uses_are_listed_and_follow_a_move(qtbot, answers, cast):
    answers.add(filled("Find", source="Hat\\Cap.gamex.glb"))
    choose(qtbot, "where_used")
    assert [row[0] for row in report("Where Used")] == ["Cap.item.wsk", "Hero.item.wsk"]
    form = filled("Continue", source="Hat/Cap.gamex.glb", target="Hat/Beret.gamex.glb")
    for button, is_moved in (("Cancel", False), ("Move", True)):
        answers.add(form, asked("Cap.item.wsk", button))
        choose(qtbot, "move_file")
        assert ("Beret" in (cast / "Cap.item.wsk").read_text()) == is_moved


def test_a_level_is_a_user_follows_a_move_and_is_checked(qtbot, answers, project):
    write_mesh(project / "Rock.gamex.glb")
    level = project / "Yard.level.toml"
    level.write_text('version = 1\n[[art]]\nname = "Rock"\nasset = "Rock.gamex.glb"\ntrun = 3\n')
    answers.add(filled("Find", source="Rock.gamex.glb"))
    choose(qtbot, "where_used")
    assert report("Where Used") == [["Yard.level.toml", "line 4", "Rock.gamex.glb"]]
    answers.add(filled("Continue", source="Rock.gamex.glb", target="Crag.gamex.glb"), asked("Yard", "Move"))
    choose(qtbot, "move_file")
    assert '"Crag.gamex.glb"' in level.read_text()
    choose(qtbot, "check_project")
    [(_, place, problem)] = [row for row in report("Check Project") if row[0] == level.name]
    assert place == "line 5" and "'turn'" in problem


def test_reports_describe_an_asset_and_name_a_broken_file(qtbot, answers, cast):
    answers.add(cast / "Hat/Cap.gamex.glb")
    choose(qtbot, "asset_info")
    assert ["mesh Cap", "3 vertices, 1 faces, 1 triangles"] in report("Asset Info")
    (cast / "Hat/Cap.gamex.glb").write_bytes(b"broken")
    choose(qtbot, "check_project")
    ((file, _, problem),) = report("Check Project")
    assert file == "Hat/Cap.gamex.glb" and "tannery " not in problem


def test_settings_change_only_what_was_changed(qtbot, answers, project):
    file = project / "tannery.toml"
    file.write_bytes(b"\xef\xbb\xbf# ours\r\n[validation]\r\nmin_size = 0.000012345\r\n")

    def correct(dialog):
        file.write_bytes(file.read_bytes() + b"max_triangles = 7\r\n")
        filled("Save", name_pattern="\\w+", backups=3, naming="Off", system="None")(dialog)

    answers.add(refused("no regular expression", "Save", correct, name_pattern="("))
    choose(qtbot, "project_settings")
    settings = current_project().settings
    assert (settings.backups, settings.name_pattern, settings.severities["naming"]) == (3, "\\w+", "off")
    assert (settings.min_size, settings.max_triangles, settings.source_control.system) == (
        0.000012345,
        7,
        "none",
    )
    assert b"# ours\r\n" in file.read_bytes()


def test_a_take_is_adjusted_and_retargeted(qtbot, answers, project):
    animation.write_motion(take := walk(2), project / "Walk.bvh")
    answers.add(
        refused(
            "never altered",
            "Adjust",
            filled("Adjust", output="Far"),
            take="Walk.bvh",
            output="walk.bvh",
            z=0.2,
        )
    )
    choose(qtbot, "adjust_take")
    distance = animation.place_of(take, -1).z

    def end_of(name):
        return animation.place_of(animation.read_motion(project / name), -1).z

    assert end_of("Far.bvh") == pytest.approx(distance + 0.2, abs=0.01)
    small = replace(actor_skeleton(), translations=actor_skeleton().translations / 2)
    (project / "Small.gamex.glb").write_bytes(gamex.encode(Asset("Small", skeleton=small), project))
    answers.add(filled("Retarget", take="Walk.bvh", skeleton="Small.gamex.glb", output="Small.glb"))
    choose(qtbot, "retarget_take")
    assert end_of("Small.glb") == pytest.approx(distance / 2, abs=0.01) and report("Retarget Take")


def test_source_control_says_when_there_is_none(qtbot, project):
    for command in ("file_status", "get_latest", "submit", "revert"):
        assert "has no source control" in choose(qtbot, command, errors=1)


def test_check_set_up_names_a_broken_project_file(qtbot, project, monkeypatch):
    # The rest would start this machine's own programs.
    monkeypatch.setattr("tannery_install.hosts.releases.TITLES", {})
    monkeypatch.setattr("tannery_install.hosts.doctor._workers", lambda _installed: iter(()))
    monkeypatch.setattr("tannery_install.hosts.doctor._clients", list)
    projects.switch_to(project)
    (project / "tannery.toml").write_text("version = 99")
    for opened in (True, False):
        if not opened:
            monkeypatch.setattr("tannery.console.session._library", None)
        choose(qtbot, "doctor")
        assert any(topic == "Project" and "99" in text for topic, text in report("Check Set-up"))


def test_a_whole_share_is_not_read_as_one_percent(qtbot, answers, cast):
    answers.add(
        cast / "Hat/Cap.gamex.glb",
        refused("Each ratio", "Generate", filled("Cancel"), ratios="100% 50%"),
    )
    choose(qtbot, "generate_lods")


def test_the_launcher_has_what_needs_no_host(qtbot, project):
    qtbot.addWidget(launcher := Launcher())
    launcher.show()
    labels = [button.text().strip() for button in launcher.findChildren(QToolButton)]
    assert "Wolfskin Editor" in labels and "Export Selected" not in labels
    click(launcher, " Notifications")
    assert open_reports["Notifications"].isVisible()
    launcher.hide()


def tannery_ui(folder, first, **variables):
    script = f"import sys\n{first}\nfrom tannery.cli import main\nsys.argv[1:] = ['ui']\nmain()"
    environment = {**os.environ, **variables}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=100)


def test_tannery_ui_runs_without_blender_until_it_is_closed(root):
    first = """
from qtpy.QtCore import QTimer
from qtpy.QtWidgets import QApplication
def look():
    print([each.windowTitle() for each in app.topLevelWidgets() if each.isVisible()], 'bpy' in sys.modules)
    app.closeAllWindows()
app = QApplication([])
QTimer.singleShot(0, look)
"""
    result = tannery_ui(root, first)
    assert (result.returncode, result.stdout) == (0, "['Tannery'] False\n"), result.stderr
    assert projects.recent() == [root]


@pytest.mark.parametrize(
    ("first", "words"), [("sys.modules['qtpy'] = None", "need Qt"), ("", "screen cannot be used")]
)
def test_tannery_ui_explains_what_is_missing(root, first, words):
    result = tannery_ui(root, first, QT_QPA_PLATFORM="none")
    assert result.returncode == 1 and words in result.stderr and "Traceback" not in result.stderr
