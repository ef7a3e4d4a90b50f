"""Play mode, by real keys. The tests are its clock, but for one."""

from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtCore import QEvent, Qt
from qtpy.QtGui import QFocusEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from qt_tools import click
from tannery.project import notifications
from tannery.project.project import create_project
from tannery.tiles.level.model import Clause, Placed, Script, Start, Volume
from tile_kits import level_of, small_kit
from tube_person import Person

KEY, FRAME = Qt.Key, 1 / 30
START = Start((0, 1, 0))


class Hands:
    def __init__(self, desk, level):
        self.desk, self.view = desk, desk.window.view
        self.bench = desk.open(level, small_kit(cell_size=level.cell_size))

    def begin(self):
        self.mode = self.desk.switch("Play")
        self.page = self.mode.controls
        self.settle()
        return self

    def settle(self):
        self.desk.settle()
        self.mode.timer.stop()

    @property
    def game(self):
        return self.mode.game

    @property
    def actor(self):
        return self.mode.showing.puppet.actor

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.mode.advance(FRAME)

    def hold(self, key, seconds=0.0, then=0.0):
        QTest.keyPress(self.desk.viewport, key)
        self.wait(seconds)
        QTest.keyRelease(self.desk.viewport, key)
        self.wait(then)


def script(trigger, *actions, **arguments):
    return Script(trigger, (Clause(trigger, arguments),), (), actions)


def with_triles(level, name, cells):
    return replace(level, triles={**level.triles, **dict.fromkeys(cells, Placed(name))})


@pytest.fixture(scope="module")
def dna(tmp_path_factory):
    return Person(create_project(tmp_path_factory.mktemp("playing").resolve()).root).dna((), "Bob")


def test_a_dna_crosses_a_gap_that_only_a_turn_closes(desk, dna):
    goal = Volume("Goal", (6.5, 1, -2.5), (7.5, 2, -1.5))
    won = script("volume.enter", Clause("finish"), volume="Goal")
    level = level_of("#", start=START, volumes=(goal,), scripts=(won,))
    hands = Hands(desk, with_triles(level, "cube", [(7, 0, -1), (7, 0, -2)]))
    desk.open_file(dna)
    original = desk.window.world.actors[0]
    place = original.placement
    hands.begin()
    assert hands.page.players.currentText() == "Bob" and hands.view.only == [hands.actor] != [original]

    QTest.keyPress(desk.viewport, KEY.Key_Right)
    hands.wait(0.2)
    hands.hold(KEY.Key_Space, 1.1)
    assert hands.game.arrivals == 2 and not hands.game.is_finished
    QTest.keyRelease(desk.viewport, KEY.Key_Right)
    desk.key(KEY.Key_R)

    hands.hold(KEY.Key_E, then=0.2)
    assert 0 < hands.view.camera.azimuth < 90
    hands.wait(0.3)
    standing = hands.actor.posed().joints
    hands.hold(KEY.Key_D, 0.3)
    assert not np.allclose(hands.actor.posed().joints, standing, atol=0.05)
    hands.hold(KEY.Key_D, 0.5, then=3)
    assert hands.game.is_finished and hands.game.position[0] == pytest.approx(7, abs=0.5)
    assert hands.actor.box[0, 1] == pytest.approx(1, abs=0.05)
    assert hands.view.project(hands.actor.placement[:3, 3])[0] == pytest.approx(120, abs=1)
    assert (original.placement == place).all() and not original.is_posed


def test_leaving_puts_everything_back(desk):
    actions = Clause("set_hour", {"hour": 22}), Clause("set_trile", {"x": 1}), Clause("say", {"text": "<b>&"})
    hands = Hands(desk, level := level_of("##", start=START, scripts=(script("player.jump", *actions),)))
    scenery, camera = hands.bench.scenery, hands.view.camera
    camera.orbit(20, 15)
    camera.is_orthographic, scenery.hour = False, 9
    before = hands.view.picture().copy()
    hands.begin()
    assert scenery.hour == 12 and hands.actor.name == "Stand-in" and hands.game.is_grounded
    hands.hold(KEY.Key_Space, then=0.1)
    assert (scenery.hour, scenery.total) == (22, 1) and "player.jump" in hands.page.log.toPlainText()
    assert desk.viewport.grab().toImage().pixel(120, 20) != desk.viewport.image().pixel(120, 20)
    desk.drag((0, 1, 0), (3, 3, 0))
    assert camera.elevation == 0
    desk.key(KEY.Key_Escape)
    assert not hands.game and not hands.mode.timer.isActive() and hands.page.button.text() == "Play"
    assert desk.level is level and not hands.bench.draft.done and not desk.window.world.actors
    assert (hands.view.picture() == before).all()
    desk.key(KEY.Key_Space)
    assert hands.game.time == 0
    desk.switch("Scripts")
    assert not hands.game and hands.view.only is None and scenery.hour == 9


def test_the_player_shows_through_what_a_turn_puts_in_front(desk):
    tower = [(3, y, z) for y in range(5) for z in (-1, 0, 1)]
    hands = Hands(desk, with_triles(level_of("#", start=START), "wall", tower)).begin()
    assert hands.bench.scenery.silhouetted is None
    hands.hold(KEY.Key_E, then=0.5)
    x, y = hands.view.project(np.array([0, 1.8, 0])).astype(int)
    seen = hands.view.picture()[y, x].copy()
    assert hands.game.is_behind and hands.bench.scenery.silhouetted is hands.actor
    hands.bench.scenery.silhouetted = None
    assert (hands.view.picture()[y, x] != seen).any()


def test_its_own_clock_moves_it_and_rests(desk, qtbot):
    hands = Hands(desk, level_of("...X ####", start=START)).begin()
    desk.key(KEY.Key_R)
    QTest.keyPress(desk.viewport, KEY.Key_Right)
    qtbot.waitUntil(lambda: bool(hands.game.position[0] > 0), timeout=30_000)
    hands.mode.timer.stop()
    QApplication.sendEvent(desk.viewport, QFocusEvent(QEvent.Type.FocusOut))
    hands.wait(2)
    assert hands.game.position[0] < 2
    assert not hands.mode.showing.advance(FRAME, hands.mode._keys.controls)


def test_a_file_is_chosen_and_scaled_to_small_cells(desk, dna, answers):
    hands = Hands(desk, level_of("##", start=START, cell_size=0.25)).begin()
    answers.add(dna)
    click(hands.page, "Choose...")
    hands.settle()
    assert hands.actor.source == dna and not desk.window.world.actors
    assert hands.actor.box[:, 1] == pytest.approx([0.25, 0.25 * 2.7], abs=0.03)
    hands.page.fitted.click()
    assert np.ptp(hands.actor.box[:, 1]) > 1.5
    hands.hold(KEY.Key_Right, 0.2)
    assert hands.game.position[0] > 0.5 and hands.game.is_grounded


def test_a_broken_file_and_a_broken_script_are_told_of(desk, answers, monkeypatch):
    told = []
    monkeypatch.setattr(notifications, "displays", [told.append])
    hands = Hands(desk, level_of("#", start=START, scripts=(script("level.start", Clause("fly")),))).begin()
    hands.wait(0.2)
    assert len(told) == 1 and "fly" in str(told[0]) and "fly" in hands.page.log.toPlainText()
    (broken := desk.folder / "Broken.item.wsk").write_text("<WolfskinItem")
    answers.add(broken)
    click(hands.page, "Choose...")
    hands.settle()
    assert "Broken.item.wsk" in str(told[1]) and not hands.game
    QTest.keyClick(hands.page.players, KEY.Key_End)
    assert hands.actor.name == "Stand-in"


def test_a_reload_starts_again_and_closing_stops(desk):
    hands = Hands(desk, level_of("", start=START)).begin()
    hands.wait(2)
    assert hands.game.is_groundless
    hands.bench.draft.edit("Reload", with_triles(desk.level, "cube", [(0, 0, 0)]))
    assert hands.game.is_grounded and not hands.game.is_groundless
    desk.levels.close()
    assert not hands.game and hands.view.only is None


def test_outside_play_a_character_stands_at_the_start_until_the_level_closes(desk, dna):
    desk.open(level_of("#", start=Start((3, 1, -2))), small_kit())
    desk.open_file(dna)
    [actor] = desk.window.world.actors
    at_start = actor.position
    [twin] = desk.window.world.open(dna)
    assert 0 < twin.position[0] - at_start[0] < 3 and twin.position[1:].tolist() == at_start[1:].tolist()
    desk.levels.close()
    assert (at_start - actor.position).tolist() == pytest.approx([3, 1, -2]) and abs(actor.position[1]) < 0.1
