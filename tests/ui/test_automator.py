import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QMouseEvent, QWheelEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

import tannery
from blender_scenes import select
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from qt_tools import click, settle
from tannery.animation import Motion, in_host, place_of, read_motion, write_motion
from tannery.automator import registry as step_registry
from tannery.automator import steps  # noqa: F401 - declares the built-in steps before the copy
from tannery.automator.job_document import JobDocument
from tannery.automator.settings import Between
from tannery.dcc_helpers import current_host
from tannery.project import history
from tannery.project.project import create_project
from tannery.ui import progress, projects, registry, tool_window
from walker import actor_skeleton, walk

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
WALK = walk(4)
JOB = 'take = "Walk.bvh"  # Tuesday\n\n[[clip]]\nname = "A"\nframes = [10, 40]\n'


@pytest.fixture(autouse=True)
def _own_steps_only(monkeypatch):
    monkeypatch.setattr(step_registry, "_declared", dict(step_registry._declared))


@pytest.fixture
def job(root):
    write_motion(WALK, root / "Walk.bvh")
    (root / "Moves.job.toml").write_text(JOB)
    return root / "Moves.job.toml"


@pytest.fixture
def opened(qtbot, project, job):
    def open_it(text=JOB):
        job.write_text(text)
        window = tool_window.show("automator")
        settle(qtbot)
        pick(window.start_page.jobs, 0)
        QTest.keyClick(window.start_page.jobs, Qt.Key.Key_Return)
        settle(qtbot)
        return window

    return open_it


def pick(rows, index):
    QTest.mouseClick(rows.viewport(), LEFT, PLAIN, rows.visualItemRect(rows.topLevelItem(index)).center())


def column(rows, number=0):
    return [rows.topLevelItem(at).text(number).strip() for at in range(rows.topLevelItemCount())]


def drag(widget, start, end, button=LEFT):
    QTest.mousePress(widget, button, PLAIN, start)
    # Qt 5's QTest moves no mouse while a button is down.
    move = QMouseEvent(
        QEvent.Type.MouseMove, QPointF(end), QPointF(end), Qt.MouseButton.NoButton, button, PLAIN
    )
    QApplication.sendEvent(widget, move)
    QTest.mouseRelease(widget, button, PLAIN, end)


def drag_frames(window, first, last, lane="Clips", on_clip=None, button=LEFT):
    timeline = window.player.timeline
    plan = timeline.plan
    y = plan.lanes()[lane].bottom() - 5 if on_clip is None else timeline.clip_bars()[on_clip].center().y()
    drag(timeline, *(QPoint(round(plan.x(frame)), round(y)) for frame in (first, last)), button)


def type_in(widget, text, enter=True):
    widget.setFocus()
    widget.selectAll()
    QTest.keyClicks(widget, text)
    if enter:
        QTest.keyClick(widget, Qt.Key.Key_Return)


def field(panel, name, kind):
    QApplication.processEvents()
    [found] = [each for each in panel.findChildren(QWidget, name) if each.isVisible()]
    return [each for each in found.findChildren(kind) if each.isVisible()]


def add_step(window, text):
    menu = window.steps.menu
    menu.popup(QPoint())
    [action] = [each for each in menu.actions() if each.text() == text]
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())


def go_to_tab(window, text):
    bar = window.tabs.tabBar()
    [index] = [at for at in range(bar.count()) if bar.tabText(at) == text]
    QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(index).center())
    QApplication.processEvents()


def naming(name):
    def answer(dialog):
        type_in(dialog.findChild(QLineEdit), name, enter=False)
        click(dialog, "OK")

    return answer


def ranges(window):
    return [clip.frames for clip in window.state.document.clips]


@pytest.mark.blender
def test_a_take_becomes_annotated_clips_then_files_then_motion_on_a_rig(qtbot, bpy, root, answers, heard):
    write_motion(WALK, root / "Walk.bvh")
    registry.run("automator")
    window = tool_window.open_windows["automator"]
    answers.add(root / "Walk.bvh", root / "Moves")
    click(window, "New Job from a Take...")
    settle(qtbot)

    drag_frames(window, 5, 45)
    type_in(window.clips.name, "To Mark")
    drag_frames(window, 45, 60, on_clip=0)
    type_in(window.clips.note, "<b>ends on the mark")
    add_step(window, "Travel to")
    type_in(*field(window.steps, "metres", QDoubleSpinBox), "2")
    click(window, "Move Up")
    assert column(window.steps.steps) == ["Centre", "Travel to", "Lock feet", "Export"]
    timeline, [suggested, *_] = window.player.timeline, column(window.clips.suggested)
    QTest.mouseDClick(timeline, LEFT, PLAIN, timeline.suggestion_bars()[0].center().toPoint())
    assert suggested not in column(window.clips.suggested)

    click(window, "Animate")
    settle(qtbot)
    assert column(window.results.clips) == ["To Mark", suggested]
    assert column(window.results.clips, 1) == ["Written", "Written"]
    saved = JobDocument.open(root / "Moves.job.toml").clips[0]
    assert (saved.frames, saved.note) == ((5, 60), "<b>ends on the mark")
    made = read_motion(root / "clips/Moves/To Mark.bvh")
    assert (made.frame_count, place_of(made, -1).z) == (56, pytest.approx(2, abs=0.02))
    assert (root / f"clips/Moves/{suggested}.bvh").is_file()

    pick(window.results.clips, 0)
    assert window.player.frame_box.value() == 5
    assert window.results.figures["Travel"].text().startswith("2.00 m")
    click(window, "Preview")
    settle(qtbot)
    assert np.allclose(window.state.shown.figure.positions, made.world.positions)
    with current_host().transaction("Rig"):
        current_host().write_skeleton(None, actor_skeleton())
    select(bpy)
    click(window, "Apply to Rig")
    settle(qtbot)
    assert place_of(tannery.read_rig_motion(), -1).z == pytest.approx(2, abs=0.02)
    assert bpy.data.objects["Actor"].animation_data.nla_tracks[-1].name == "To Mark adjustment"
    assert [note for note in heard if note.level == "error"] == []


def test_the_timeline_edits_scrubs_zooms_pans_and_plays(qtbot, opened):
    window = opened()
    timeline, still = window.player.timeline, window.preview.grab().toImage()
    drag_frames(window, 25, 20, on_clip=0)
    drag_frames(window, 5, -3, on_clip=0)
    drag_frames(window, 50, 30)
    assert ranges(window) == [(0, 35), (30, 50)]
    assert not timeline.clip_bars()[0].intersects(timeline.clip_bars()[1])
    click(window, "Undo")
    click(window, "Undo")
    assert ranges(window) == [(5, 35)]
    click(window, "Redo")
    drag_frames(window, 3, 22, "Speed")
    click(window, "Set Last")
    assert ranges(window) == [(0, 22)]
    scrubbed = window.preview.grab().toImage()
    drag(window.preview, QPoint(50, 90), QPoint(120, 100))
    assert still != scrubbed != window.preview.grab().toImage()

    at = QPointF(timeline.plan.x(30), 9)
    wheel = (QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(timeline, QWheelEvent(at, at, *wheel))
    assert timeline.start > 10
    assert timeline.plan.x(30) == pytest.approx(at.x())
    before = timeline.start
    drag_frames(window, 30, 25, "Speed", button=Qt.MouseButton.MiddleButton)
    assert timeline.start == pytest.approx(before + 5, abs=0.2)
    click(window, "Play")
    qtbot.waitUntil(lambda: window.player.frame_box.value() != 22)
    click(window, "Pause")
    window.activateWindow()
    timeline.setFocus()
    qtbot.waitUntil(timeline.hasFocus)
    QTest.keyClick(timeline, Qt.Key.Key_Delete)
    assert ranges(window) == []


def test_a_studios_step_gets_a_form_for_each_kind_of_setting(qtbot, opened, job, answers):
    given = {}

    @tannery.automator.step
    def polish(
        motion: Motion,
        count: Annotated[int, Between(1, 9)],
        limit: float | None = None,
        gently: bool = True,
        style: Literal["a", "b"] = "a",
        label: str = "",
        table: Path | None = None,
        axes: tuple[Literal["x", "y"], ...] = ("x",),
        joints: list[str] | None = None,
        offset: tuple[float, float] = (0, 1),
    ) -> Motion:
        """Shines."""
        given.update(locals())
        return motion

    window = opened()
    panel = window.steps
    add_step(window, "Polish")
    assert window.state.annotation.error
    for name in ("count", "limit", "gently"):
        QTest.keyClick(*field(panel, name, QCheckBox), Qt.Key.Key_Space)
    type_in(*field(panel, "count", QDoubleSpinBox), "7")
    type_in(*field(panel, "limit", QDoubleSpinBox), "0.25")
    QTest.keyClick(*field(panel, "style", QComboBox), Qt.Key.Key_Down)
    type_in(*field(panel, "table", QLineEdit), "Walk.bvh")
    QTest.keyClick(field(panel, "axes", QCheckBox)[1], Qt.Key.Key_Space)
    for joint in ("Hips", "Head"):
        type_in(field(panel, "joints", QLineEdit)[-1], joint)
    type_in(field(panel, "offset", QDoubleSpinBox)[0], "-2")
    type_in(*field(panel, "label", QLineEdit), 'say "hi" \\')
    click(window, "Reset style")
    click(window, "Animate")
    settle(qtbot)
    del given["motion"], given["given"]
    assert given == {
        "count": 7,
        "limit": 0.25,
        "gently": False,
        "style": "a",
        "label": 'say "hi" \\',
        "table": job.with_name("Walk.bvh"),
        "axes": ("x", "y"),
        "joints": ["Hips", "Head"],
        "offset": (-2, 1),
    }
    assert "# Tuesday" in job.read_text()


def test_no_work_is_lost_without_a_question(qtbot, opened, job, answers, tmp_path, heard):
    window = opened()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    type_in(window.clips.name, "Still typing", enter=False)
    answers.add("Cancel")
    assert not window.close()
    assert window.isWindowModified()
    job.write_text(theirs := JOB.replace("40", "41"))
    answers.add("Cancel", "Save a Copy...", job.with_name("Mine"))
    click(window, "Save")
    click(window, "Save")
    settle(qtbot)
    assert job.read_text() == theirs
    mine = job.with_name("Mine.job.toml")
    assert "Still typing" in mine.read_text()
    type_in(window.clips.name, " ")
    assert (window.clips.name.text(), heard[-1].text) == ("Still typing", "A clip needs a name. Type one.")
    type_in(window.clips.last, "30")
    mine.write_text(theirs)
    answers.add("Overwrite")
    click(window, "Save")
    assert "[10, 30]" in mine.read_text()
    assert not window.isWindowModified()
    click(window, "Remove Clip")
    answers.add("Discard")
    assert projects.switch_to(create_project(tmp_path.resolve() / "Other").root)
    assert window.start_page.isVisible()
    assert "[10, 30]" in mine.read_text()


def test_poses_are_added_used_renamed_and_removed(qtbot, opened, job, answers):
    window = opened()
    type_in(window.player.frame_box, "20")
    go_to_tab(window, "Poses")
    answers.add(naming("Mid"), naming("mid"), "Cancel")
    for _ in range(2):
        click(window, "Add This Frame...")
        settle(qtbot)
    pose = read_motion(job.parent / "poses/Mid.gamex.glb")
    knee, take = pose.joint("LeftLeg"), read_motion(job.with_name("Walk.bvh"))
    assert abs(pose.rotations[0, knee] @ take.rotations[20, knee]) == pytest.approx(1, abs=1e-5)
    go_to_tab(window, "Steps")
    add_step(window, "Apply poses")
    QTest.keyClick(*field(window.steps, "end", QComboBox), Qt.Key.Key_Down)
    go_to_tab(window, "Poses")
    pick(window.poses.poses, 0)
    settle(qtbot)
    assert window.preview.caption.text() == "Pose: Mid"
    answers.add(naming("Stride"), "Save")
    click(window, "Rename Pose")
    settle(qtbot)
    assert column(window.poses.poses) == ["Stride"]
    assert window.state.document.clips_with_pose("Stride") == ["A"]
    for button, users in (("Undo", []), ("Redo", ["A"])):
        click(window, button)
        assert window.state.document.clips_with_pose("Stride") == users
    assert not window.isWindowModified()
    pick(window.poses.poses, 0)
    answers.add("Remove")
    click(window, "Remove Pose")
    settle(qtbot)
    assert column(window.poses.poses) == []
    click(window, "Animate")
    settle(qtbot)
    assert "no pose 'Stride'" in window.results.error.text()
    assert "tannery pose" not in window.results.error.text()


def test_an_edited_file_is_kept_until_the_artist_replaces_it(qtbot, opened, job, answers):
    window, file = opened(), job.parent / "clips/A.gamex.glb"
    click(window, "Animate")
    settle(qtbot)
    made = file.read_bytes()
    file.write_bytes(b"polished")
    click(window, "Animate")
    settle(qtbot)
    assert (column(window.results.clips, 1), file.read_bytes()) == (["Kept"], b"polished")
    assert "--" not in window.results.warnings.text()
    answers.add("Replace")
    click(window, "Replace Edited Files...")
    settle(qtbot)
    assert file.read_bytes() == made


def test_cancelling_keeps_the_finished_clips_in_the_window_and_on_the_shelf(
    qtbot, opened, job, heard, answers
):
    started, go_on = threading.Event(), threading.Event()

    @tannery.automator.step
    def dawdle(motion: Motion) -> Motion:
        started.set()
        assert go_on.wait(60)
        return motion

    def cancel_in(parent):
        qtbot.waitUntil(started.is_set)
        parent.show()
        click(parent, "Cancel")
        go_on.set()
        settle(qtbot)
        started.clear()
        go_on.clear()

    more = '[[clip]]\nname = "B"\n[[clip]]\nname = "C"\n[defaults]\nsteps = "dawdle"\n'
    window = opened(JOB + more)
    click(window, "Animate")
    cancel_in(window.task_bar)
    assert column(window.results.clips, 1) == ["Written", "Cancelled", "Cancelled"]
    click(window, "On Shelf")
    command = registry.commands()[-1]
    registry.run(command.id)
    registry.run(command.id)
    assert "already running" in heard[-1].text
    cancel_in(progress.windows[-1])
    assert (heard[-1].text, progress.windows) == ("Moves: 1 written, 1 up to date, 1 cancelled.", [])
    job.unlink()
    answers.add("Remove Its Button")
    registry.run(command.id)
    assert registry.pinned_jobs() == []


def test_a_job_with_a_lost_take_and_an_unknown_step_can_be_repaired(qtbot, opened, job, answers):
    window = opened(JOB.replace("Walk.bvh", "Gone.bvh") + 'steps = ["wobble", "mirror"]\n')
    assert "no take 'Gone.bvh'" in window.state.reading.problem
    assert not window.player.isEnabled()
    click(window, "Remove Step")
    go_to_tab(window, "Take")
    answers.add(job.with_name("Walk.bvh"))
    click(window.take.findChild(QWidget, "take"), "Browse")
    settle(qtbot)
    assert window.player.frame_box.maximum() == WALK.frame_count - 1
    click(window, "Animate")
    settle(qtbot)
    assert column(window.results.clips, 1) == ["Written"]


def test_misspelt_names_are_mended_by_a_button_and_keep_their_comments(qtbot, opened):
    right = JOB.replace("40]", "40]  # roughly") + 'steps = [{ step = "centre", heading = 9 }]\n'
    wrong = right.replace("take", "tkae").replace("frames", "fames").replace("heading", "hedding")
    window = opened('unit = "big"\n' + wrong.replace("[[clip]]", "[[clips]]") + "colour = 1\n")
    for button in ("Change 'tkae' to 'take'", "Change 'clips' to 'clip'", "Remove 'unit'"):
        click(window, button)
        settle(qtbot)
    add_step(window, "Mirror")
    assert "fames" in window.state.document.text
    click(window, "Undo")
    for button in ("Change 'fames' to 'frames'", "Remove 'colour'", "Change 'hedding' to 'heading'"):
        click(window, button)
        settle(qtbot)
    assert (window.state.document.text, window.state.annotation.error) == (right, None)


def test_saving_leaves_the_main_thread_and_discarded_edits_can_be_undone(opened, job, answers, monkeypatch):
    window, threads, save = opened(), [], history.save
    monkeypatch.setattr(history, "save", lambda *given: threads.append(threading.get_ident()) or save(*given))
    type_in(window.clips.last, "30")
    job.write_text(JOB.replace("40", "41"))
    answers.add("Discard Mine")
    click(window, "Save")
    assert ranges(window) == [(10, 41)]
    click(window, "Undo")
    click(window, "Save")
    assert "[10, 30]" in job.read_text()
    assert threads and threading.get_ident() not in threads


@pytest.mark.parametrize("running", [running_maya, running_max])
def test_a_result_is_retargeted_in_the_background_onto_the_rig_that_was_selected(
    qtbot, opened, running, monkeypatch, heard
):
    threads, retarget = [], in_host.retarget
    monkeypatch.setattr(
        in_host, "retarget", lambda *given: threads.append(threading.get_ident()) or retarget(*given)
    )
    with running() as host, windows_in(host):
        window = opened(JOB.replace("40", "14"))
        click(window, "Animate")
        settle(qtbot)
        click(window, "Apply to Rig")
        assert "0 rigs are selected" in heard[-1].text
        actor = actor_skeleton()
        with host.transaction("Rig"):
            rig = host.write_skeleton(None, replace(actor, translations=actor.translations * 1.2))
        host.select([rig])
        click(window, "Apply to Rig")
        host.select([])
        settle(qtbot)
        assert heard[-1].text == "The rig now plays 'A'."
        assert in_host.played_motion(host, rig, {}).frame_count == 5
    assert threads and threading.get_ident() not in threads
