"""Fixing a character together: windows on the simulated network, driven by their buttons and the mouse."""

import numpy as np
import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from qt_tools import click
from shaping_hands import LEFT, Hands
from tannery.stage.main import Program
from tannery.ui import projects, tables, tool_window

FLANK = np.array([0.14, 1.25, 0.15])
ANN = "Ann.item.wsk"
SLIDERS = """<EnumSlot slot="Mood" values="Calm Cross"/> <BoolSlot slot="Hood"/>
<SliderSlot slot="Weight" min="-1"><BlendShape name="Fat"/><BlendShape name="Thin" at="-1"/></SliderSlot>
<SliderSlot slot="Grin" min="-1"><BlendShape name="Smile"/></SliderSlot>
</FolderSlot></Slots></WolfskinConfig>"""


class Artist(Hands):
    def __init__(self, rooms, name, features=("shaping.tool",)):
        self.rooms, self.seat = rooms, rooms.seat(name, features)
        self.window, self.root, self.feature = self.seat.window, self.seat.root, self.seat.feature
        self.world, self.view, self.viewport = self.window.world, self.window.view, self.window.viewport
        self.mode = self.window.attached["shaping.tool"]
        config = self.root / "Human.config.wsk"
        config.write_text(config.read_text().partition("<SliderSlot")[0] + SLIDERS)

    @property
    def actor(self):
        return next((actor for actor in self.world.actors if actor.name == "Ann"), None)

    @property
    def panel(self):
        return self.feature.editing.panel

    @property
    def weight(self):
        """Of the full look."""
        return self.actor.solution.sliders["Weight"].value

    @property
    def width(self):
        return round(float(np.ptp(self.points("Body")[:, 0])), 3)

    @property
    def worn(self):
        return {path.name.split(".")[0] for path in self.actor.files} - {"Body"}

    @property
    def saved(self):
        return self.window.library.solve(ANN).sliders["Weight"].value

    @property
    def tags(self):
        return [text for _, tags in self.feature.editing.marks.tags() for _, text, _ in tags]

    def enter(self):
        self.rooms.enter(self.seat)
        if not self.actor and len(self.rooms.seats) == 1:
            self.world.open(ANN)
        self.rooms.until(lambda: self.actor)
        self.world.selection = [self.actor]
        return self

    def press(self, text, seconds=0.5):
        click(self.panel, text)
        self.rooms.run(seconds)

    def shape(self):
        self.key("S")
        self.rooms.run(0.5)

    def choose(self, slot, text):
        choice = self.panel.slots.fields[slot]
        steps = choice.findText(text) - choice.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(choice, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)

    def type(self, slider, text):
        number = self.panel.sliders.fields[slider].number
        number.selectAll()
        QTest.keyClicks(number, text)
        QTest.keyClick(number, Qt.Key.Key_Return)

    def leave(self):
        if may := self.feature.may_leave():
            self.feature.leave()
        self.rooms.run(0.3)
        return may

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}


@pytest.fixture
def pair(rooms, heard):
    return [Artist(rooms, name).enter() for name in ("Ana", "Bo")]


def told(heard, words):
    return sum(words in each.text for each in heard)


def test_one_of_two_grabs_wins_and_the_other_sees_who(rooms, pair, heard):
    for artist in pair:
        click(artist.panel, "Grab")
    rooms.run(1)
    loser, winner = sorted(pair, key=lambda artist: artist.feature.editing.state.is_held)
    name = winner.seat.name
    assert told(heard, f"{name} grabbed Ann just before you") == 1 and not loser.panel.tabs.isVisible()
    assert (winner.tags, loser.tags) == (["You"], [name]) and winner.panel.tabs.isVisible()
    assert tables.rows(loser.window.cast.actors)[0].text(1) == name
    assert "has Ann" in [row.text(1) for row in tables.rows(loser.feature.panel.people.table)]
    rings = [artist.view.markings[artist.feature.editing.marks] for artist in pair]
    assert [len(each) for each in rings] == [1, 1] and rings[0][0].ink == rings[1][0].ink
    loser.shape()
    loser.press("Grab")
    assert told(heard, f"{name} has Ann") == 2 and not loser.mode.actor
    winner.press("Let Go")
    assert winner.tags == loser.tags == []
    loser.shape()
    assert winner.tags == [loser.seat.name] and loser.mode.actor


def test_a_drag_shows_as_it_happens_and_undo_and_commands_travel(rooms, pair, monkeypatch):
    ana, bo = pair
    ana.shape()
    before, point = bo.width, FLANK + ana.actor.position
    with ana.dragging(point, 0.1):
        ana.feature.editing.update()
        assert ana.panel.delivery.label.text() == "Sending your edits..."
        rooms.until(lambda: bo.width != before)
        assert bo.width == pytest.approx(ana.width, abs=0.002) and bo.weight == 0
    rooms.run(1)
    assert bo.weight == ana.weight > 0 and bo.window.isWindowModified()
    assert ana.panel.delivery.label.text() == "Your edits have reached everyone."
    dragged = bo.width
    with ana.dragging(point, -0.3):
        rooms.run(0.5)
        assert bo.width < dragged
        ana.key("Escape")
    rooms.run(1)
    assert ana.width == bo.width == dragged
    ana.key("Z", Qt.KeyboardModifier.ControlModifier)
    rooms.run(1)
    assert bo.width == before and not bo.window.isWindowModified()
    ana.mode.commands.redo.trigger()
    rooms.run(1)
    assert bo.width == dragged
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    ana.key("R")
    rooms.run(1)
    assert (
        bo.actor.solution.sliders["Grin"] == ana.actor.solution.sliders["Grin"]
        and "Grin" in bo.mode.session.edits
    )


def test_slots_reach_latecomers_and_reloads_and_the_next_holder_goes_on(rooms, pair, answers):
    ana, bo = pair
    untouched = bo.files()
    ana.press("Grab")
    ana.choose("Top", "Vest")
    ana.choose("Hat", "Hat")
    ana.choose("Top", "Empty")
    ana.choose("Mood", "Cross")
    QTest.mouseClick(
        ana.panel.slots.fields["Hood"], LEFT, pos=QPoint(5, ana.panel.slots.fields["Hood"].height() // 2)
    )
    ana.type("Weight", "0.5")
    ana.press("Let Go", 1)
    cy = Artist(rooms, "Cy").enter()
    bo.world.replace(bo.world.prepare_again([bo.actor]))
    rooms.run(1)
    for artist in (ana, bo, cy):
        assert (artist.worn, artist.weight) == ({"Hat"}, 0.5)
        assert {"Mood": "Cross", "Hood": True}.items() <= artist.mode.session.edits.items()
    bo.press("Grab")
    bo.choose("Legwear", "Shorts")
    rooms.run(1)
    assert ana.worn == cy.worn == {"Hat", "Shorts"} and ana.weight == 0.5
    assert not ana.mode.commands.undo.isEnabled()
    bo.press("Approve")
    answers.add("Discard")
    bo.leave()
    assert (bo.worn, bo.weight, ana.worn) == ({"Shirt"}, 0, {"Hat", "Shorts"})
    assert bo.window.close() and bo.files() == untouched


def test_hot_reload_keeps_the_rooms_edits(rooms, qtbot):
    ana = Artist(rooms, "Ana").enter()
    bo = Artist(rooms, "Bo", ("reloading", "shaping.tool")).enter()
    ana.press("Grab")
    ana.type("Weight", "0.5")
    rooms.until(lambda: bo.weight == 0.5)
    qtbot.waitUntil(lambda: bool(bo.window.attached["reloading"].refresher))
    (bo.root / ANN).write_bytes((bo.root / "Bob.item.wsk").read_bytes())
    qtbot.waitUntil(lambda: (rooms.run(0.05), not bo.worn and bo.weight == 0.5)[1], timeout=30_000)
    assert (ana.worn, len(ana.world.actors), len(bo.world.actors)) == ({"Shirt"}, 1, 1)


def test_another_project_asks_once_and_leaves_the_room(rooms, pair, answers, heard, monkeypatch):
    ana, bo = pair
    ana.press("Grab")
    ana.type("Weight", "0.5")
    rooms.until(lambda: bo.weight == 0.5)
    monkeypatch.setattr(tool_window, "open_windows", {"stage": bo.window})
    answers.add("Cancel")
    assert not projects.switch_to(ana.root) and bo.feature.room
    monkeypatch.setattr("tannery.stage.main.StageWindow", lambda _: rooms.seat("Next").window)
    program = Program()
    program.window = bo.window
    answers.add("Save")
    program.begin([], ana.root)
    answers.add("Keep Unsaved")  # Ana, who is now the last
    rooms.until(lambda: told(heard, "Bo has left") and not answers.waiting)
    assert bo.saved == 0.5 and not bo.feature.room and ana.actor
    program.window.close()


def test_an_item_that_i_lack_is_told_once_and_the_rest_shows(rooms, pair, heard, answers):
    ana, bo = pair
    (hat := bo.root / "Hat.item.wsk").rename(kept := bo.root / "Hat.kept")
    (bo.root / "Shorts.gamex.glb").unlink()
    ana.press("Grab")
    for slot, item in (("Hat", "Hat"), ("Legwear", "Shorts"), ("Top", "Vest")):
        ana.choose(slot, item)
        rooms.run(0.4)
    ana.type("Weight", "0.5")
    ana.press("Let Go", 1)
    assert (bo.worn, bo.weight) == ({"Vest"}, 0.5) and told(heard, "new Hat") == told(
        heard, "new Legwear"
    ) == 1
    assert "Hat, Legwear" in bo.panel.warning.label.text()
    bo.press("Grab")
    bo.type("Weight", "0.25")
    rooms.run(1)
    assert (ana.worn, ana.weight) == ({"Vest", "Hat", "Shorts"}, 0.25)
    kept.rename(hat)
    rooms.until(lambda: bo.worn == {"Vest", "Hat"})
    answers.add("Discard")
    bo.press("Discard Edits", 1)
    assert ana.worn == bo.worn == {"Shirt"} and ana.weight == 0 and not ana.window.isWindowModified()


def test_everyone_approves_until_an_edit_and_anyone_saves(rooms, pair, answers, heard):
    ana, bo = pair
    ana.press("Grab")
    ana.type("Weight", "0.5")
    ana.press("Approve", 1)
    assert bo.panel.approval.label.text() == "Approved by Ana. Waiting for you."
    bo.press("Approve", 1)
    assert ana.panel.approval.label.text() == "Everyone approves." and "Approved" in bo.tags
    (dna := bo.root / ANN).write_text(dna.read_text() + "<!-- Meanwhile -->")
    answers.add("Keep Both")
    bo.press("Save Edits")
    assert (ana.saved, bo.saved) == (0, 0.5) and "Meanwhile" in dna.read_text()
    assert told(heard, "Bo has saved Ann") == 1
    assert "Approved" in bo.tags and not bo.window.isWindowModified() and ana.window.isWindowModified()
    ana.mode.commands.undo.trigger()
    rooms.run(1)
    assert bo.panel.approval.label.text() == "No approvals yet." and bo.tags == ["Ana"]
    assert bo.weight == 0 and bo.window.isWindowModified()
    answers.add(bo.root / "Twin")
    bo.mode.commands.save_as.trigger()
    rooms.run(0.3)
    assert (bo.root / "Twin.item.wsk").is_file() and [actor.name for actor in bo.world.actors] == ["Ann"]


def test_a_grab_that_is_lost_in_a_split_ends_the_drag(rooms, pair, heard):
    ana, bo = pair
    ana.press("Grab")
    rooms.network.split([ana.seat.session], [bo.seat.session])
    rooms.run(7)
    assert told(heard, "Ana is gone") == 1
    bo.press("Grab", 1)
    bo.panel.tabs.setCurrentIndex(1)
    track = bo.panel.sliders.fields["Weight"].track
    QTest.mousePress(track, LEFT, pos=QPoint(track.width() - 2, track.height() // 2))
    rooms.run(0.3)
    assert bo.width > ana.width
    rooms.network.heal()
    rooms.until(lambda: told(heard, "You have lost Ann: the room was split, and Ana has it"))
    assert not track.isSliderDown()
    QTest.mouseRelease(track, LEFT)
    rooms.run(2)
    assert (
        bo.tags == ["Ana"] and (bo.width, bo.weight) == (ana.width, ana.weight) and not bo.mode.session.done
    )


def test_the_last_one_is_asked_and_can_save_after_leaving(rooms, pair, answers):
    ana, bo = pair
    ana.shape()
    with ana.dragging(FLANK + ana.actor.position, 1.0):
        rooms.run(1)
        rooms.crash(ana.seat)
        answers.add("Keep Unsaved")
        rooms.until(lambda: not answers.waiting)
    answers.add("Cancel", "Keep Unsaved")
    assert not bo.leave() and bo.leave()
    assert bo.weight == 1 and bo.saved == 0 and not bo.view.markings[bo.feature.editing.marks]
    bo.mode.commands.save.trigger()
    assert bo.saved == 1


def test_a_crowds_member_stops_to_be_shaped_and_its_edits_outlast_the_crowd(rooms, answers):
    ana = Artist(rooms, "Ana")
    (ana.root / "Cast.list.wsk").write_text(
        f'<WolfskinList version="1" config="Human.config.wsk"><Dna item="{ANN}"/></WolfskinList>'
    )
    rooms.enter(ana.seat)
    ana.seat.room.stations.add("Cast.list.wsk", 1, 3)
    rooms.until(lambda: len(ana.world.actors) == 3)
    ana.world.selection = [shaped := ana.world.actors[-1]]
    ana.shape()
    ana.type("Weight", "0.5")
    rooms.run(1)
    assert ana.mode.actor is shaped and ana.feature.mirror.entity_of(shaped)
    assert [actor.solution.sliders["Weight"].value for actor in ana.world.actors] == [0.5] * 3
    ana.world.remove(shaped)
    rooms.run(0.3)
    answers.add("Keep Unsaved")
    ana.leave()
    assert len(ana.world.actors) == 1 and ana.weight == 0.5 and ana.mode.commands.save.isEnabled()


def test_shaping_from_before_is_shared_by_the_host_and_kept_for_a_guest(rooms, heard, answers):
    ana = Artist(rooms, "Ana")
    ana.world.open(ANN)
    ana.mode.edit(lambda session: session.set("Shape", {"Weight": 0.5}), ana.mode.drafts.begin(ana.actor))
    ana.enter()
    bo, cy = Artist(rooms, "Bo"), Artist(rooms, "Cy")
    for guest, grin in ((bo, 1.0), (cy, -1.0)):
        guest.world.open(ANN)
        guest.mode.drafts.begin(guest.actor).set("Shape", {"Grin": grin})
        guest.enter()
    rooms.run(1)
    assert bo.mode.session.edits == {"Weight": 0.5} and told(heard, "is set aside") == 2 and not ana.tags
    answers.add("Keep Unsaved")
    cy.leave()
    assert (
        cy.mode.session.edits == {"Weight": 0.5, "Grin": -1} and cy.actor.solution.sliders["Grin"].value == -1
    )
    answers.add("Discard", "Cancel")
    assert not bo.window.close()
    bo.press("Share My Earlier Shaping", 1)
    assert ana.mode.session.edits == {"Weight": 0.5, "Grin": 1}
    answers.add("Save")
    assert bo.window.close() and bo.saved == 0.5
