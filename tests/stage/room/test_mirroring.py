"""Windows in one room show the same characters, doing the same things."""

import math
import shutil

import numpy as np
import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from qt_tools import click
from tannery import gamex
from tannery.assets.storing import clip_path
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.project import notifications
from tannery.rooms.behaviour.messages import LOOK_AT, Handle, Look
from tannery.stage.performing import Take
from tube_person import rig, walk

LIST = """<WolfskinList version="1" config="Human.config.wsk">
<Dna item="Ann.item.wsk"/><Dna item="Bob.item.wsk"/></WolfskinList>"""


def names(seat):
    return sorted(actor.name for actor in seat.window.world.actors)


def actor(seat, name="Ann"):
    return next(one for one in seat.window.world.actors if one.name == name)


def orders(seat):
    return seat.feature.mirror.visit.orders


def said(words):
    return any(words in str(each) for each in notifications.history()[-8:])


def give_clip(seat):
    skeleton = seat.root / "Rig.gamex.glb"
    (path := clip_path(skeleton, "Crouch")).parent.mkdir()
    asset = Asset("Crouch", skeleton=rig(), skeleton_path=skeleton, clips=(walk(),))
    path.write_bytes(gamex.encode(asset, path.parent))


def choose_clip(seat, name):
    box = seat.window.transport.clips
    box.setCurrentIndex(index := box.findText(name))
    box.activated.emit(index)


@pytest.fixture
def pair(rooms):
    """Ana hosts, with Ann and Bob on stage."""
    ana, bo = rooms.seat("Ana"), rooms.seat("Bo")
    for seat in (ana, bo):
        give_clip(seat)
        (seat.root / "All.list.wsk").write_text(LIST)
    ana.window.world.open("All.list.wsk")
    rooms.enter(ana)
    rooms.enter(bo)
    rooms.until(lambda: names(bo) == ["Ann", "Bob"])
    return ana, bo


def test_characters_come_and_go_for_all_and_a_joiner_gets_its_own_back(rooms, tmp_path):
    ana, bo = rooms.seat("Ana"), rooms.seat("Bo")
    ana.window.world.open("Ann.item.wsk")[0].position = np.array([2.0, 0, -1])
    own = bo.window.world.open("Vest.gamex.glb")
    rooms.enter(ana)
    rooms.enter(bo)
    rooms.until(lambda: names(bo) == ["Ann"])
    assert actor(bo).position == pytest.approx([2, 0, -1])
    mirror = bo.feature.mirror
    assert mirror.actor_of(mirror.entity_of(actor(bo)).key) is actor(bo)
    bo.window.open(bo.root / "Bob.item.wsk", ana.root / "Shorts.gamex.glb")
    rooms.until(lambda: names(ana) == ["Ann", "Bob"] and said("outside the project"))
    assert actor(ana, "Bob").position == pytest.approx(actor(bo, "Bob").position)
    bo.window.world.remove([actor(bo), actor(bo, "Shorts")])
    rooms.until(lambda: names(ana) == ["Bob"])
    bo.feature.leave()
    rooms.run(0.3)
    assert (bo.window.world.actors, names(ana)) == (own, ["Bob"])
    ana.feature.leave()
    assert names(ana) == ["Bob"]
    assert not (actor(ana, "Bob").is_led or ana.window.player.conductor)


def test_a_missing_file_is_a_placeholder_until_it_turns_up_and_the_far_are_not_loaded(rooms):
    ana, bo = rooms.gather("Ana", "Bo")
    (bo.root / "Ann.item.wsk").unlink()
    ana.room.cast.echo("Ann.item.wsk", None, (1, 2, 0))
    ana.room.cast.echo("Bob.item.wsk", None, (500, 0, 0))
    rooms.until(lambda: bo.feature.mirror.signs.shown)
    (sign,) = bo.feature.mirror.signs.shown
    assert (sign.name, sign.x, sign.z) == ("Ann", 1, 2)
    shutil.copy(ana.root / "Ann.item.wsk", bo.root)
    rooms.until(lambda: names(bo) == ["Ann"] and not bo.feature.mirror.signs.shown)
    bo.window.view.camera.target = np.array([500.0, 0, 0])
    rooms.until(lambda: names(bo) == ["Bob"])
    assert len(ana.room.cast.entities) == 2


def test_any_transport_bar_holds_for_all(rooms, pair):
    ana, bo = pair
    choose_clip(bo, "Crouch")
    rooms.until(lambda: actor(ana).clip and actor(bo).clip)
    bo.window.transport.speed.setCurrentIndex(2)
    rooms.run(2.6)
    assert actor(ana).time == pytest.approx(actor(bo).time, abs=0.03)
    assert ana.window.transport.speed.currentIndex() == 2
    ana.window.transport.play_action.trigger()
    rooms.run(0.3)
    assert bo.window.player.is_paused
    assert actor(ana).time == actor(bo).time > 0
    bo.window.transport.slider.setValue(400)
    bo.window.transport.loop_action.trigger()
    rooms.run(0.3)
    revision = ana.room.playback.revision
    assert (actor(ana).time, ana.window.transport.loop_action.isChecked()) == (pytest.approx(0.4), False)
    cy = rooms.seat("Cy")
    give_clip(cy)
    rooms.enter(cy)
    while not names(cy):
        rooms.run(0.05)
    assert cy.window.world.actors[0].time == pytest.approx(0.4)
    assert ana.room.playback.revision == revision
    ana.window.transport.play_action.trigger()
    rooms.run(1.6)
    assert actor(bo).time == actor(bo).duration


def test_a_take_is_played_once_it_is_there_and_never_from_outside_the_project(rooms, pair):
    ana, bo = pair
    shutil.copy(ana.root / "Walk.gamex.glb", take := ana.root / "Take.gamex.glb")
    orders(ana).play([actor(ana)], Take(take))
    rooms.until(lambda: actor(ana).clip and bo.feature.mirror.signs.shown)
    shutil.copy(take, bo.root)
    rooms.until(lambda: actor(bo).clip)
    with pytest.raises(TanneryError, match="outside the project"):
        orders(bo).play([actor(bo)], Take(take))
    ana.feature.mirror.entity_of(actor(ana)).intentions.play(f"/../{ana.root.name}/Take.gamex.glb|")
    rooms.until(lambda: not actor(bo).clip and said("not inside the project"))


def test_a_run_ends_alike_for_all_and_for_a_latecomer(rooms, pair):
    ana, bo = pair
    bo.window.directing.send([actor(bo)], np.array([9.0, 0, 5]))
    rooms.until(lambda: actor(ana) in ana.window.player.runners.courses)
    rooms.run(1.3)
    cy = rooms.enter(rooms.seat("Cy"))
    rooms.until(lambda: cy.window.player.runners.courses)
    rooms.run(0.05)
    assert 1 < actor(cy).position[0] < 8.5
    assert math.dist(actor(cy).position, actor(ana).position) < 0.5
    ana.window.directing.send([actor(ana)], np.array([7.0, 0, 9]))
    rooms.run(0.3)
    rooms.until(lambda: not any(seat.window.player.runners.courses for seat in rooms.seats))
    rooms.run(0.5)
    for seat in rooms.seats:
        assert actor(seat).position == pytest.approx([7, 0, 9], abs=1e-3)
        assert actor(seat).heading == pytest.approx(actor(ana).heading, abs=1e-3)
        assert actor(seat).posed().joints == pytest.approx(actor(ana).posed().joints)


def test_looking_and_holding(rooms, pair):
    ana, bo = pair

    def facing(seat):
        return actor(seat).posed().joints[2, :3, 2]

    ana.window.world.selection = [actor(ana)]
    ana.window.frame([])
    aim, camera, ahead = ana.feature.mirror.commands.look.actions()
    aim.trigger()
    spot = ana.window.view.project(actor(ana, "Bob").position + np.array([0, 1.3, 0]))
    QTest.mouseClick(ana.window.viewport, Qt.MouseButton.LeftButton, pos=QPoint(*spot.astype(int).tolist()))
    rooms.run(0.7)
    assert facing(bo)[0] > 0.9
    # One of whom no news has come yet is where its handle says.
    unheard_of = Look(round(ana.session.now * 1000), other=Handle(7, -9000, 9000, 0))
    ana.feature.mirror.entity_of(actor(ana)).intentions.order(LOOK_AT, unheard_of)
    rooms.run(0.7)
    assert facing(bo)[0] == pytest.approx(-0.7, abs=0.1)
    ana.window.view.camera.azimuth = -45
    camera.trigger()
    rooms.run(1.2)
    assert facing(bo) == pytest.approx(facing(ana), abs=0.01)
    assert facing(bo)[0] < -0.5
    ahead.trigger()
    orders(ana).hold([actor(ana)], ana.root / "Vest.gamex.glb", "foot_l")
    choose_clip(ana, "Crouch")
    rooms.run(0.7)
    assert (names(bo), actor(bo).gaze, len(bo.room.cast.entities)) == (["Ann", "Bob", "Vest"], None, 2)
    foot = actor(bo).placement @ actor(bo).posed().joints[5, :, 3]
    assert actor(bo, "Vest").box[0, 1] == pytest.approx(foot[1], abs=0.02)
    assert actor(bo, "Vest").box[0, 2] == pytest.approx(foot[2], abs=0.02)
    with pytest.raises(TanneryError, match="hands"):
        orders(ana).hold([actor(ana)], ana.root / "Vest.gamex.glb", "left_hand")
    bo.window.world.remove(actor(bo, "Vest"))
    rooms.until(lambda: names(ana) == ["Ann", "Bob"])


def test_a_crowd_shares_costumes_and_releases_whoever_gets_an_order(rooms, pair, answers):
    ana, bo = pair

    def members(seat):
        found = seat.feature.mirror.visit.crowds.members
        return {number: one for one, (_, number) in found.items()}

    def fill(dialog):
        dialog.count.setValue(20)
        click(dialog, "Add the Crowd")

    answers.add(fill)
    ana.feature.mirror.commands.add_crowd.trigger()
    rooms.until(lambda: len(members(ana)) == len(members(bo)) == 20)
    rooms.run(3)
    for number, one in members(ana).items():
        assert one.name == members(bo)[number].name
        assert one.position == pytest.approx(members(bo)[number].position, abs=0.05)
    assert len({one.costume for one in members(bo).values()}) == 2
    first = next(one for one in members(bo).values() if not one.is_copy)
    bo.window.world.replace(bo.window.world.prepare_again([first]))
    rooms.run(0.2)
    assert {one.costume for one in members(bo).values() if one.name == first.name} == {first.costume}
    chosen, twin = members(bo)[3], members(ana)[3]
    bo.window.world.selection = [chosen]
    choose_clip(bo, "Crouch")
    rooms.until(lambda: twin.clip and chosen.clip)
    assert bo.window.world.selection == [chosen]
    assert ana.feature.mirror.entity_of(twin).key == bo.feature.mirror.entity_of(chosen).key
    bo.window.world.remove(members(bo)[5])
    rooms.run(1.5)
    assert len(names(ana)) == len(names(bo)) == 21
    bo.window.world.remove(members(bo).values())
    rooms.until(lambda: len(names(ana)) == 3)
