"""Intentions, on the simulated network."""

import math
import random

import pytest

from room_characters import gather, join, outline, where
from room_simulation import Network
from tannery.animation.locomotion.gait import Gait
from tannery.animation.locomotion.generated import generated_take
from tannery.animation.locomotion.planning import run_from
from tannery.animation.motion import Motion
from tannery.animation.runtime import Place
from tannery.errors import TanneryError
from tannery.rooms.behaviour import CHANNELS, CHARACTER, KINDS, Behaviour, Going
from tannery.rooms.behaviour.messages import CALLS, REST, SLOTS, Go, Handle, Hold, Look, Rest


def test_four_states_are_active_at_once_and_reach_a_latecomer():
    net = Network(1)
    ana, bo = gather(net, 2)
    bo.go(0, 20)
    bo.play("Wave", loop=False, seconds=4)
    ana.look_at_camera(bo.session.me)
    bo.hold("props\\Sword.gamex.glb", "RightHand")
    net.run(1)
    late = join(net, ana.obj.key)
    assert late.navigation.goal == (0, 20) and late.animation == ana.animation == bo.animation
    assert late.looking.peer == bo.session.me and late.holding.asset == "props/Sword.gamex.glb"
    assert late.position(5.0) == ana.position(5.0) and 0 < where(late)[1] < 20
    net.run(9)
    for its in (ana, bo, late, join(net, ana.obj.key)):
        assert where(its) == (0, 20) and not its.navigation and not its.animation and its.holding
        assert sorted(its.obj.cookies) == sorted([SLOTS["look_at"], SLOTS["hold"]])


def test_a_run_goes_on_through_a_migration_and_a_crash():
    net = Network(2)
    ana, bo, cy = gather(net, 3)
    ana.go(30, 0)
    net.run(1)
    going = cy.navigation
    bo.obj.take()
    net.run(1)
    net.crash(bo.session)
    net.run(6)
    assert cy.navigation is going
    net.run(5)
    assert outline(ana) == outline(cy) and where(cy) == (30, 0) and not cy.navigation


def test_a_replica_that_is_not_ready_tries_again():
    net, loaded = Network(3), set()
    [ana] = gather(net, 1)
    ana.play("Wave")
    bo = join(net, ana.obj.key, lambda _, state: state.clip in loaded)
    net.run(1)
    assert not bo.animation and bo.pending["animation"].clip == "Wave"
    ana.play("Bow")
    net.run(1)
    loaded.add("Wave")
    net.run(0.1)
    assert not bo.animation
    loaded.add("Bow")
    net.run(0.1)
    assert bo.animation == ana.animation and not bo.pending


def test_a_look_ends_with_its_target():
    net = Network(4)
    ana, bo = gather(net, 2)
    other = ana.session.create(CHARACTER)
    other.set(REST, Rest(1000, 2000, 300))
    net.run(0.5)
    bo.look_at(other.key)
    net.run(6)
    assert ana.looking.other == Handle(other.key, 1000, 2000, 300) and ana.looking.key == other.key
    other.destroy()
    net.run(0.5)
    assert not bo.looking


@pytest.mark.parametrize("seed", range(3))
def test_orders_from_everyone_at_once_end_the_same_everywhere(seed):
    net, dice = Network(seed, delay=(0.01, 0.3), loss=0.1, doubling=0.05, step=0.05), random.Random(seed)
    peers = gather(net, 3)
    orders = [
        lambda its: its.go(dice.uniform(-4, 4), dice.uniform(-4, 4)),
        lambda its: its.place(dice.uniform(-4, 4), 0, dice.uniform(-9, 9)),
        lambda its: its.play(dice.choice("abc"), dice.random() < 0.5, 1.0),
        lambda its: its.look_at((dice.random(), 1, 2)),
        lambda its: its.hold("Sword.gamex.glb", dice.choice("LR")),
        lambda its: its.stop(dice.choice(CHANNELS)),
        lambda its: its.obj.take(),
        lambda its: its.walk().steer(dice.uniform(-3, 3)),
        lambda its: its.walking.walker and its.walking.walker.stop(),
    ]
    for turn in range(30):
        for its in peers:
            dice.choice(orders)(its)
        net.run(dice.choice([0.05, 0.2, 0.6]))
        if turn == 10:
            peers.append(join(net, peers[0].obj.key))
        if turn == 20:
            net.crash(peers.pop(dice.randrange(4)).session)
    for its in peers:
        orders[-1](its)
    net.settle(12)
    assert outline(peers[0]) == outline(peers[1]) == outline(peers[2])
    assert not peers[0].navigation and not peers[0].is_walked


def test_a_run_is_smooth_whatever_it_interrupts():
    dice = random.Random(5)
    for _ in range(100):
        goal = [round(dice.uniform(-1, 1) * dice.choice([0, 3, 300, 9000])) for _ in "xz"]
        going = Going(Go(1000, 0, 0, dice.randint(-3142, 3142), dice.choice([0, 1000, 3300]), *goal))
        path = [going.position(0.9 + frame / 20) for frame in range(round(20 * going.end))]
        assert path[0] == (0, 0) and path[-1] == going.goal
        assert max(map(math.dist, path, path[1:])) < 3.34 / 20


def test_its_pace_is_that_of_the_stages_runs():
    take = generated_take()
    gait = Gait(Motion.at_rest(take.skeleton))
    for metres in (2, 8, 12):
        run = run_from(gait, take.pose(0), Place(0, metres)).motion
        going = Going(Go(0, 0, 0, 0, 0, 0, 1000 * metres))
        along = run.world.positions[:, gait.body.hips, 2]
        assert going.end == pytest.approx(run.duration, abs=0.3)
        assert max(abs(going.position(at / run.fps)[1] - z) for at, z in enumerate(along)) < 0.6


def test_sixty_characters_are_cheap_to_drive():
    net, dice = Network(6, step=0.05), random.Random(6)
    peers = [Behaviour(net.add(KINDS)) for _ in range(4)]
    net.settle()
    cast = [peer.of(peer.session.create(CHARACTER)) for peer in peers for _ in range(15)]
    net.run(1)
    before = peers[0].session.bandwidth.totals()["character"]
    for turn in range(120):
        cast[turn * 7 % 60].go(dice.uniform(-5, 5), dice.uniform(-5, 5))
        net.run(0.1)
    assert (peers[0].session.bandwidth.totals()["character"] - before) * 8 / 12 < 8000


@pytest.mark.parametrize(
    "order",
    [
        lambda its: its.go(math.nan, 0),
        lambda its: its.go(0, 1e9),
        lambda its: its.place(0, 0, math.inf),
        lambda its: its.play(""),
        lambda its: its.play("a" * 500),
        lambda its: its.play("a", False, -1),
        lambda its: its.look_at(-1),
        lambda its: its.hold("../Sword.gamex.glb", "Hand"),
        lambda its: its.hold("C:/Sword.gamex.glb", "Hand"),
        lambda its: its.hold("Sword.exe", "Hand"),
        lambda its: its.stop("dancing"),
    ],
)
def test_a_bad_order_is_refused(order):
    [ana] = gather(Network(), 1)
    with pytest.raises(TanneryError):
        order(ana)
    assert not ana.obj.cookies


def test_a_faulty_peers_orders_come_to_nothing():
    net = Network(7)
    ana, bo = gather(net, 2)
    bo.obj.call(CALLS["hold"], Hold(0, "/outside/a.gamex.glb", "Hand"), persist=SLOTS["hold"])
    bo.obj.call(CALLS["look_at"], Look(0), persist=SLOTS["look_at"])
    bo.obj.call(CALLS["look_at"], Look(0, (1, 2, 3)), persist=SLOTS["navigation"])
    net.checks.append(lambda: (ana.holding or ana.looking or ana.navigation) and pytest.fail("it was obeyed"))
    net.run(2)
    assert not ana.obj.cookies and not bo.obj.cookies
