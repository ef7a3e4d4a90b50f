"""Walked characters and the local replica, on the simulated network."""

import itertools
import math
import random

import pytest

from room_characters import gather, join, outline, where
from room_simulation import Network
from tannery.errors import TanneryError
from tannery.rooms.behaviour import LocalReplica
from tannery.rooms.behaviour.body import State
from tannery.rooms.behaviour.messages import Stride
from tannery.rooms.behaviour.playout import Playout


def walking(net, intentions):
    walker = intentions.walk()
    net.until(lambda: walker.is_walking)
    return walker


def roam(net, walker, dice, seconds):
    for _ in range(seconds):
        walker.steer(dice.choice([None, *(turn * math.pi / 4 for turn in range(8))]), dice.random() < 0.5)
        net.run(0.5)
        if dice.random() < 0.2:
            walker.jump()
        net.run(0.5)


def test_a_replica_goes_through_the_masters_states():
    net, states = Network(1, delay=(0.05, 0.05)), ([], [])
    ana, bo = gather(net, 2)
    walker = walking(net, bo)
    net.run(0.5)
    assert bo.obj.is_master and ana.walking.person == bo.session.me and not ana.go(1, 1)
    for its, seen in zip((ana, bo), states, strict=True):
        net.checks.append(lambda its=its, seen=seen: seen.append(its.stride(its.session.now).state))
    net.run(0.1)
    for way, run, jump in (
        (0, False, False),
        (0, True, False),
        (0, True, True),
        (3, False, False),
        (None,) * 3,
    ):
        walker.steer(way, run)
        if jump:
            walker.jump()
        net.run(1.5)
    expected = [
        State[name] for name in ["IDLE", "WALK", "RUN", "JUMP", "LAND", "RUN", "TURN", "WALK", "IDLE"]
    ]
    assert [[state for state, _ in itertools.groupby(seen)] for seen in states] == [expected] * 2
    assert walker.changes < 12 and walker.corrections < 8
    assert where(ana) == pytest.approx(where(bo), abs=0.001)


@pytest.mark.parametrize("seed", range(2))
def test_a_bad_line_never_makes_a_replica_jump(seed):
    net, path = Network(seed, delay=(0.02, 0.2), loss=0.05, doubling=0.05), []
    ana, bo = gather(net, 2)
    walker = walking(net, ana)
    net.until(lambda: bo.is_walked)
    playout = bo.walking.playout
    net.checks.append(lambda: path.append((bo.session.now, where(bo))))
    roam(net, walker, random.Random(seed), 12)
    late = join(net, ana.obj.key)
    net.run(0.5)
    assert late.is_walked and math.dist(where(late), where(ana)) < 2.5
    walker.stop()
    net.run(4)
    assert playout.divergences and not playout.snaps
    assert max(math.dist(a, b) / (end - start) for (start, a), (end, b) in itertools.pairwise(path)) < 6
    assert outline(ana) == outline(bo) == outline(late) and not bo.is_walked and bo.go(0, 0)


def test_a_replica_that_is_far_off_snaps():
    playout = Playout(first := Stride(0, 0, 0, 0, 0, 0, 0, None, False), 0)
    playout.hear(first, 0)
    playout.sample(1)
    playout.hear(Stride(50, 0, 0, 1000, 0, 0, 0, None, False), 1)
    assert 0 < playout.sample(1.1).x < 0.3 and playout.sample(3).x == pytest.approx(1, abs=0.002)
    playout.hear(Stride(150, 0, 0, 9000, 0, 0, 0, None, False), 3)
    assert playout.sample(3.1).x == 9 and playout.snaps == 1


def test_only_one_walks_it():
    net = Network(2)
    peers = gather(net, 3)
    peers[0].go(0, 9)
    net.run(1.5)
    walkers = [its.walk() for its in peers]
    net.run(3)
    assert sorted((one.is_walking, one.was_refused) for one in walkers) == [(0, 1), (0, 1), (1, 0)]
    assert all(not its.navigation and 2 < where(its)[1] < 6 for its in peers)


@pytest.mark.parametrize("goes", [Network.crash, lambda _, session: session.leave()])
def test_it_is_left_standing_and_free_when_its_walker_goes(goes):
    net = Network(3)
    ana, bo, cy = gather(net, 3)
    walking(net, ana).steer(0, run=True)
    net.run(2)
    last = where(ana)
    goes(net, ana.session)
    net.run(8)
    assert outline(bo) == outline(cy) and not bo.is_walked and math.dist(where(bo), last) < 8
    walking(net, cy).steer(math.pi / 2)
    net.run(2)
    assert where(bo)[0] > 1


def test_the_first_walker_keeps_it_when_a_partition_heals():
    net = Network(4, step=0.05)
    ana, bo = gather(net, 2)
    first = walking(net, ana)
    net.split([ana.session], [bo.session])
    first.steer(0)
    net.run(7)
    first.steer(None)
    (second := walking(net, bo)).steer(2)
    net.run(1)
    net.heal()
    net.settle(3)
    assert second.was_refused and first.is_walking and ana.obj.is_master
    assert where(bo) == pytest.approx(where(ana), abs=0.002)


@pytest.mark.parametrize("latency", [0, 0.3, 0.6])
def test_a_local_replica_is_behind_by_its_latency_and_stays_on_the_path(latency):
    net = Network(5)
    [ana] = gather(net, 1)
    replica, walker = LocalReplica(ana, latency), walking(net, ana)
    net.checks.append(replica.update)
    net.run(1)
    walker.steer(1, run=True)
    net.run(3)
    assert 3.3 * latency <= replica.distance < 3.3 * (latency + 0.18) and replica.off_path < 0.05
    assert 0 < replica.bits_a_second < 1500 and not ana.session.peers
    walker.stop()
    net.run(2.5)
    assert replica.distance == 0 and not replica.seen.is_walked


def test_a_local_replica_catches_up_with_an_order():
    net = Network(6)
    [ana] = gather(net, 1)
    ana.go(20, 0)
    net.run(3)
    replica = LocalReplica(ana, 0.2)
    net.checks.append(replica.update)
    net.run(0.5)
    assert replica.seen.navigation and replica.distance < 0.01
    ana.go(0, 0)
    net.run(0.18)
    assert replica.distance > 0.4
    net.run(0.3)
    assert replica.distance < 0.01
    with pytest.raises(TanneryError, match="latency"):
        LocalReplica(ana, 5)
