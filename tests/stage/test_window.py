"""The Stage's window, driven by clicks and keys."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from qtpy.QtGui import QDropEvent, QMouseEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QPushButton

from qt_tools import answering, click, settle
from tannery.animation import write_motion
from tannery.model import Asset
from tannery.project.project import create_project
from tannery.stage.main import Program
from tannery.stage.tool import Tool
from tannery.stage.window import StageWindow
from tannery.ui import preferences, projects, tables, tool_window
from tube_person import Person
from tube_person import walk as crouch
from walker import walk

LEFT, PLAIN, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)
JOB = """version = 1
take = "Take"
delivery = "."
[defaults]
export = { folder = "out" }
[[clip]]
name = "Far"
steps = ["centre", "travel_to"]
travel_to.metres = 1.5
"""


@pytest.fixture(autouse=True)
def answers(qtbot, monkeypatch, tmp_path):
    yield from answering(qtbot, monkeypatch, tmp_path)


@pytest.fixture(scope="module")
def person(tmp_path_factory):
    made = Person(create_project(tmp_path_factory.mktemp("stage").resolve()).root)
    made.ann, made.bob = made.dna(("Shirt",), "Ann"), made.dna((), "Bob")
    write_motion(walk(2), made.root / "Take.bvh")
    (made.root / "Take.job.toml").write_text(JOB)
    return made


@pytest.fixture(scope="module")
def shared_window(person, qapp):
    """One for all tests, since each View compiles its shaders."""
    made = []
    yield made
    for window in made:
        window.hide()


@pytest.fixture
def window(qtbot, person, shared_window, answers):
    if not shared_window:
        shared_window.append(made := StageWindow(person.library, features=()))
        made.viewport.setFixedSize(200, 150)
        made.show()
    window = shared_window[0]
    window.activateWindow()
    window.viewport.setFocus()
    settle(qtbot)
    yield window
    window.world.remove(window.world.actors)


def opened(qtbot, window, *files):
    window.open(*files)
    settle(qtbot)
    window.player.pause()
    return window.world.actors


def click_on(window, point, held=PLAIN):
    x, y = window.view.project(np.array(point, float)).round().astype(int).tolist()
    QTest.mouseClick(window.viewport, LEFT, held, QPoint(x, y))
    return window.view.pick(x, y).point


def drag(window, held=PLAIN):
    QTest.mousePress(window.viewport, LEFT, held, QPoint(20, 100))
    place = QPointF(60, 110)
    move = QMouseEvent(QEvent.Type.MouseMove, place, place, Qt.MouseButton.NoButton, LEFT, held)
    QApplication.sendEvent(window.viewport, move)
    QTest.mouseRelease(window.viewport, LEFT, held, place.toPoint())


def test_files_are_dropped_selected_and_removed(qtbot, window, person, heard):
    assert window.empty_card.isVisible()
    dropped = QMimeData()
    files = (person.ann, person.root / "Gone.item.wsk", person.bob, person.ann)
    dropped.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, LEFT, PLAIN))
    settle(qtbot)
    ann, bob = window.world.actors
    assert ["Gone.item.wsk" in each.text for each in heard if each.level == "error"] == [True]
    assert not window.empty_card.isVisible() and window.world.selection == [ann]

    def parts():
        settle(qtbot)
        return {row.text(0): row.text(1) for row in tables.rows(window.cast.parts)}

    assert parts() == {"Body": "0", "Shirt": "0"}
    window.commands.levels.setCurrentText("LOD 1")
    window.viewport.image()
    assert parts() == {"Body": "0", "Shirt": "1"}
    window.commands.levels.setCurrentIndex(0)
    QTest.keyClick(window.viewport, Qt.Key.Key_F, SHIFT)
    click_on(window, bob.position + np.array([0, 1.4, 0]))
    assert [row.text(0) for row in window.cast.actors.selectedItems()] == ["Bob"]
    click_on(window, ann.position + np.array([0, 1.4, 0]), SHIFT)
    assert window.world.selection == [bob, ann]
    QTest.keyClick(window.viewport, Qt.Key.Key_Delete)
    assert not window.world.actors and window.empty_card.isVisible()


def test_tools_come_before_the_camera_and_it_draws_only_after_a_change(qtbot, window, person):
    opened(qtbot, window, person.ann)
    camera, viewport, dragged = window.view.camera, window.viewport, []

    class Grabber(Tool):
        def press(self, at):
            return True

        def drag(self, at):
            dragged.append((at.x, at.y))

    viewport.repaint()
    azimuth, drawn = camera.azimuth, viewport.frames_drawn
    window.add_tool(Grabber())
    drag(window)
    viewport.repaint()
    assert (dragged, camera.azimuth, viewport.frames_drawn) == ([(60, 110)], azimuth, drawn)
    drag(window, Qt.KeyboardModifier.AltModifier)
    viewport.repaint()
    assert camera.azimuth < azimuth and viewport.frames_drawn == drawn + 1 and len(dragged) == 1
    viewport.tools.pop(0)
    target = camera.target
    drag(window, SHIFT)
    assert not np.allclose(camera.target, target)
    assert not window.player.runners.orders and not window.player.is_ticking


def test_a_take_is_retargeted_played_and_pictured(qtbot, window, person, answers, tmp_path):
    (ann,) = opened(qtbot, window, person.ann, person.root / "Take.bvh")
    assert window.transport.clips.currentText() == "Take.bvh"
    QTest.keyClick(window.transport.slider, Qt.Key.Key_End)
    assert ann.time == pytest.approx(ann.duration, abs=1e-3) and ann.centre[2] > 1
    QTest.keyClick(window.viewport, Qt.Key.Key_Home)
    QTest.keyClick(window.viewport, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: ann.time > 0)
    QTest.keyClick(window.viewport, Qt.Key.Key_Space)
    assert not window.player.is_ticking
    answers.add(tmp_path / "Shot")
    QTest.keyClick(window.viewport, Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    assert (picture := Image.open(tmp_path / "Shot.png")).size == (200, 150) and np.ptp(
        np.array(picture)
    ) > 50
    clips = person.write(Asset("Two", clips=(crouch(), replace(crouch(), name="Other"))))
    assert opened(qtbot, window, clips)[0].clip.name == "Two.gamex.glb: Walk"
    QTest.keyClick(window.transport.clips, Qt.Key.Key_Down)
    settle(qtbot)
    assert ann.clip.name == "Two.gamex.glb: Other"


def test_a_job_shows_before_and_after_and_follows_its_file(qtbot, window, person, heard):
    ann, double = opened(qtbot, window, person.ann, person.root / "Take.job.toml")
    assert "1.20 \N{RIGHTWARDS ARROW} 1.50 m" in window.comparison.figures.text()
    QTest.keyClick(window.transport.slider, Qt.Key.Key_End)
    assert double.centre[2] - ann.centre[2] == pytest.approx(0.3, abs=0.05)
    assert double.box[0, 0] > ann.box[1, 0] and not (person.root / "out").exists()
    marked = window.view.picture().copy()
    strokes, window.view.markings[window.comparison] = window.view.markings[window.comparison], []
    assert strokes and (marked != window.view.picture()).any()
    seconds, job = ann.time, person.root / "Take.job.toml"
    window.view.orbit(30, 0)
    camera = window.view.camera.position
    job.write_text(JOB[:-4])
    qtbot.waitUntil(lambda: any(each.level == "error" for each in heard), timeout=30000)
    assert window.world.actors == [ann, double]
    job.write_text(JOB.replace("1.5", "1.3"))
    qtbot.waitUntil(lambda: "1.30 m" in window.comparison.figures.text(), timeout=30000)
    assert [each.time for each in window.world.actors] == [seconds] * 2 and not window.player.is_ticking
    assert np.allclose(window.view.camera.position, camera)
    click(window.comparison, "End Comparison")
    assert window.world.actors == [ann] and not ann.clip and not ann.position.any()


def test_two_takes_are_compared_in_step(qtbot, window, person, answers):
    opened(qtbot, window, person.ann)
    answers.add(person.root / "Take.bvh", person.walk)
    next(each for each in window.menus["Animation"].actions() if "Two Takes" in each.text()).trigger()
    settle(qtbot)
    first, second = window.world.actors
    assert first.duration == pytest.approx(second.duration) and first.duration > 3
    window.world.remove(second)
    assert window.comparison.isHidden() and not first.clip
    window.comparison.of_files(person.walk, person.walk)
    settle(qtbot)
    window.directing.send(window.world.actors[1:], np.array([2.0, 0, 2]))
    assert window.world.actors == [first] == list(window.player.runners.orders)


def test_a_click_on_the_ground_runs_there_and_another_redirects(qtbot, window, person):
    (ann,) = opened(qtbot, window, person.ann)
    window.frame(np.array([[-5.0, 0, -5], [5, 2, 5]]))
    window.view.orbit(0, 40)
    window.player.speed = 0

    def hips():
        return (ann.placement @ ann.posed().joints[1])[:3, 3]

    click_on(window, (4, 0, 3))
    settle(qtbot)
    window.player.advance(1.0)
    before = hips()
    spot = click_on(window, (-3, 0, 2))
    settle(qtbot)
    assert np.linalg.norm(before[::2]) > 0.3 and np.allclose(hips(), before, atol=2e-3)
    window.player.speed = 1
    window.player.advance(20)
    assert np.linalg.norm((hips() - spot)[::2]) < 0.001 and np.allclose(ann.position, spot, atol=1e-3)
    assert not ann.clip and not window.player.is_ticking and not any(window.view.markings.values())


def test_a_clip_plays_on_until_the_run_can_be_planned(qtbot, window, person):
    (ann,) = opened(qtbot, window, person.ann, person.root / "Take.bvh")
    clip, window.player.speed = ann.clip, 0
    window.directing.send([ann], spot := np.array([2.0, 0, 2]))
    window.player.advance(0.5)
    assert ann.clip is clip
    centre = ann.centre
    settle(qtbot)
    assert ann.clip is not clip and np.allclose(ann.centre, centre, atol=2e-3)
    window.player.speed = 1
    window.player.advance(20)
    assert np.allclose(ann.position, spot, atol=1e-3)


def test_the_first_run_asks_for_a_project_and_another_gets_its_own_window(
    qtbot, person, answers, root, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr("tannery.stage.main.StageWindow", lambda library: Unseen(library, features=()))
    monkeypatch.setattr(tool_window, "open_windows", {})
    program, nowhere, ended = Program(), tmp_path_factory.mktemp("nowhere"), []
    program.ended.connect(lambda: ended.append(True))
    answers.add(lambda dialog: click(dialog, dialog.findChild(QPushButton, "pick").text()), person.root)
    assert program.begin([], nowhere)
    settle(qtbot)
    first = program.window
    assert first.project.root == person.root
    first.close_checks.append(lambda: False)
    assert not projects.switch_to(root) and not first.close()
    first.close_checks.clear()
    projects.switch_to(root)
    settle(qtbot)
    assert first.is_closed and program.window.project.root == root and not ended
    program.window.close()
    assert ended and preferences.text("stage.panels")


class Unseen(StageWindow):
    """Drawing a whole window in software would take most of these tests' time."""

    def show(self):
        self.viewport.hide()
        super().show()
