"""Walking by keys, alone and in a room, and the replica's ghost."""

import numpy as np
import pytest
from qtpy.QtCore import QEvent, Qt
from qtpy.QtGui import QFocusEvent, QKeyEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from qt_tools import settle
from tannery.errors import TanneryError

KEY, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


class Solo:
    """A window with Ann selected, in no room, on a clock that only `run` moves."""

    def __init__(self, rooms, qtbot):
        seat = rooms.seat("Ana", features=())
        self.window, self.viewport, self.commands = seat.window, seat.window.viewport, seat.feature.walking
        self.window.world.selection = [self.actor] = self.window.world.open(seat.root / "Ann.item.wsk")
        self.walks, self._qtbot = self.commands.walks, qtbot
        self._time = self.walks.alone.clock()
        self.walks.alone.clock = lambda: self._time

    def choose(self, action):
        action.trigger()
        settle(self._qtbot)
        self.run(0.1)

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self._time += 0.05
            self.window.player.advance(0.05)
            self.walks.frame()


@pytest.fixture
def solo(rooms, qtbot):
    return Solo(rooms, qtbot)


def test_keys_walk_a_character_as_the_camera_sees_it(solo):
    actor, viewport, camera = solo.actor, solo.viewport, solo.window.view.camera
    camera.azimuth, start = 90, actor.position
    solo.choose(solo.commands.walk)
    assert solo.commands.walk.isChecked()
    QTest.keyPress(viewport, KEY.Key_W)
    solo.run(2)
    assert -2.7 < (actor.position - start)[0] < -2 and abs(camera.target[0] - actor.position[0]) < 0.5
    QTest.keyRelease(viewport, KEY.Key_W)
    QTest.keyPress(viewport, KEY.Key_Right, SHIFT)
    solo.run(1.5)
    assert actor.position[2] < -3.5
    QTest.keyClick(viewport, KEY.Key_Space)
    solo.run(0.4)
    assert actor.position[1] > 0.3 and not solo.window.player.is_paused
    QApplication.sendEvent(viewport, QFocusEvent(QEvent.Type.FocusOut))
    solo.run(1.2)
    stopped = actor.position
    QTest.keyClick(viewport, KEY.Key_Escape)
    solo.run(1)
    assert np.allclose(actor.position, stopped) and stopped[1] == start[1]
    assert not solo.commands.walk.isChecked() and solo.window.world.selection == [actor]


def test_a_ghost_follows_a_walk_and_a_run(solo, qtbot):
    world, actor = solo.window.world, solo.actor
    solo.choose(solo.commands.compare)
    solo.walks.bar.latency.setValue(300)
    solo.choose(solo.commands.walk)
    ghost = world.actors[1]
    assert solo.window.cast.actors.topLevelItem(1).text(0) == "Replica of Ann"
    QTest.keyPress(solo.viewport, KEY.Key_Down, SHIFT)
    solo.run(2)
    assert ghost.highlights and 0.9 < actor.position[2] - ghost.position[2] < 1.6
    assert "Behind by 1." in solo.walks.bar.figures.text()
    solo.choose(solo.commands.walk)
    solo.run(1.5)
    world.selection = [ghost]
    solo.window.directing.send(world.selection, actor.position + np.array([2, 0, 0]))
    settle(qtbot)
    solo.run(5)
    assert actor.position[0] > 1.9 and np.allclose(ghost.position, actor.position, atol=0.02)
    world.remove(actor)
    solo.run(0.1)
    assert not world.actors and not solo.commands.compare.isChecked() and solo.walks.bar.isHidden()


def test_keys_steer_from_the_moment_that_a_walk_is_asked_for(solo, qtbot):
    solo.commands.walk.trigger()
    early = QKeyEvent(QEvent.Type.ShortcutOverride, KEY.Key_S, Qt.KeyboardModifier.NoModifier)
    early.ignore()
    QApplication.sendEvent(solo.viewport, early)
    assert early.isAccepted() and not solo.walks.pilot
    QTest.keyClick(solo.viewport, KEY.Key_Escape)
    settle(qtbot)
    assert not solo.walks.pilot


def test_there_has_to_be_a_character(solo, monkeypatch):
    solo.window.world.selection, told = [], []
    monkeypatch.setattr("tannery.ui.guarding.report", told.append)
    solo.choose(solo.commands.walk)
    assert isinstance(told[0], TanneryError) and not solo.commands.walk.isChecked()


def test_the_others_see_a_walk_and_cannot_take_it_over(rooms):
    ana, bo = rooms.gather("Ana", "Bo")
    ana.window.open(ana.root / "Ann.item.wsk")
    rooms.until(lambda: bo.window.world.actors)
    [ours], [theirs] = ana.window.world.actors, bo.window.world.actors
    ana.window.world.selection, bo.window.world.selection = [ours], [theirs]
    bo.feature.walking.walk.trigger()
    rooms.run(0.5)
    QTest.keyPress(bo.window.viewport, KEY.Key_D)
    rooms.run(1.5)
    before = ours.posed().joints
    ana.feature.walking.walk.trigger()
    rooms.run(0.2)
    assert not ana.feature.walking.walk.isChecked() and not np.allclose(
        ours.posed().joints, before, atol=0.05
    )
    assert 1 < ours.position[0] < theirs.position[0]
    QTest.keyClick(bo.window.viewport, KEY.Key_Escape)
    rooms.run(2)
    assert np.allclose(ours.position, theirs.position, atol=0.003) and ours.is_posed and theirs.is_posed
    ana.feature.walking.walk.trigger()
    ana.feature.walking.compare.trigger()
    rooms.run(0.5)
    QTest.keyPress(ana.window.viewport, KEY.Key_A)
    rooms.run(1.5)
    assert ana.window.world.actors[1].position[0] > ours.position[0] and bo.window.world.actors == [theirs]
    ana.feature.leave()
    rooms.run(3)
    stands = theirs.position
    rooms.run(0.5)
    assert (
        np.allclose(theirs.position, stands) and not bo.feature.mirror.entity_of(theirs).intentions.is_walked
    )
    assert not ana.feature.walking.walk.isChecked() and not ana.feature.walking.compare.isChecked()
