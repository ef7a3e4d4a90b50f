import random
from collections import Counter

import numpy as np
import pytest

from cast_peers import DNA, LIST, Company
from tannery.errors import TanneryError
from tannery.rooms.cast import WALKING_SPEED, Activity, Crowd, Phase, Routine
from tannery.rooms.cast.layout import Layout, roomy_side
from tannery.rooms.cast.messages import ASKS, CROWD_LIFE, STATES, Plan, State
from tannery.rooms.cast.station_logic import advance


def only(peer):
    (crowd,) = peer.stations.crowds.values()
    return crowd


def agree(company):
    first = only(company.peers[0])
    return all(
        only(peer).states == first.states and np.array_equal(only(peer).present, first.present)
        for peer in company.peers
    )


def run_by(peer):
    crowd = only(peer)
    return [peer.stations.master(crowd, index) for index in range(len(crowd.states))]


def with_crowd(peers, count, seed=0, **network):
    company = Company(peers, seed, **network)
    company.peers[0].stations.add(LIST, 7, count)
    company.until_all(lambda peer: peer.stations.crowds and None not in run_by(peer))
    return company


@pytest.mark.parametrize("count", [1, 2, 9, 61, 500])
def test_a_layout_depends_on_its_seed_alone_and_keeps_people_apart_and_in_their_area(count):
    side = roomy_side(count)
    layout, again, other = (Layout(seed, count, 10, -5, side, side) for seed in (3, 3, 4))
    assert (layout.stations, layout.seeds) == (again.stations, again.seeds)
    assert layout.stations != other.stations and len(set(layout.seeds)) == count
    ones = np.ones(len(layout.stations))
    for seconds in (0, 1, 2.5):
        places, _, _ = layout.act(ones, ones * seconds, ones > 0)
        assert places.shape == (count, 2) and np.abs(places - (10, -5)).max() <= side / 2
        assert (np.linalg.norm(places[:, None] - places, axis=2) + np.eye(count)).min() > 0.5


def test_nobody_jumps_as_stations_start_complete_abort_and_go_on():
    crowd, step = Crowd(1, Plan(LIST, 3, 90, 0, 0, 30_000, 30_000)), 0.1
    assert {station.routine for station in crowd.layout.stations} == set(Routine)
    before, phases, activities = crowd.poses(0), set(), set()
    for tick in range(1, 700):
        now = tick * step
        for index, station in enumerate(crowd.layout.stations if tick % 10 == 0 else []):
            released = 1 if now > 6 + index else 0
            crowd.learn(index, advance(station, crowd.states[index], round(now * 1000), released, 0))
            phases.add(crowd.states[index].phase)
        poses = crowd.poses(now)
        moved = np.linalg.norm(poses.positions - before.positions, axis=1)
        assert moved.max() < WALKING_SPEED * step * 1.02
        assert np.cos(poses.headings - before.headings).min() > 0.85
        standing = (poses.activities != Activity.WALKING) & (before.activities != Activity.WALKING)
        assert moved[standing].max() < 1e-3
        before = poses
        activities |= set(poses.activities)
    assert phases == set(Phase) and activities == set(Activity)
    assert sum(state.rounds > 0 for state in crowd.states) > len(crowd.states) / 2


def test_states_merge_alike_in_any_order():
    states = [
        State(3, Phase.STARTED, 5),
        State(3, Phase.STARTED, 6),
        State(2, released=1, lost=1),
        State(1, released=2),
    ]
    for seed in range(8):
        crowd = Crowd(1, Plan(LIST, 2, 20, 0, 0, 30_000, 30_000))
        for state in random.Random(seed).sample(states, 4):
            crowd.learn(0, state)
        assert crowd.states[0] == State(3, Phase.STARTED, 6, released=3, lost=1)


def test_stations_are_spread_over_peers_who_each_have_one_object_and_see_the_same():
    company = with_crowd(3, 120)
    company.net.run(7)
    company.net.until(lambda: agree(company))
    ana = company.peers[0]
    assert len(Counter(run_by(ana))) == 3 and len(ana.session.objects(CROWD_LIFE)) == 3
    poses = [peer.stations.poses(only(peer), ana.session.now) for peer in company.peers]
    assert all(np.array_equal(poses[0].positions, other.positions) for other in poses)
    assert Activity.WALKING in poses[0].activities


def test_a_member_is_released_where_it_stands_and_lost_when_it_is_removed():
    company = with_crowd(3, 20)
    ana, bob, cat = company.peers
    crowd = only(bob)
    stood, station = bob.stations.poses(crowd).positions[5], crowd.layout.station_of[5]
    size = crowd.layout.stations[station].size
    request, rival = bob.stations.release(crowd, 5), cat.stations.release(only(cat), 5)
    entity = company.spawned(request)
    assert company.spawned(rival).key == entity.key and entity.source == crowd.source(5)
    assert entity.place[:2] == pytest.approx(stood, abs=0.05)
    assert bob.stations.member_of(entity.key) == (crowd, 5)
    company.until_all(lambda peer: only(peer).states[station].phase is Phase.ABORTED)
    assert crowd.tally(station) == (size - 1, 1, 0) and not only(ana).present[5]
    ana.cast.remove(ana.cast.entities[entity.key])
    company.until_all(lambda peer: only(peer).tally(station) == (size - 1, 1, 1))
    late = company.join()
    company.net.until(lambda: late.stations.crowds and not only(late).present[5])
    again = late.stations.release(only(late), 5)
    company.net.run(0.5)
    assert again.step == "cancelled" and not late.cast.entities


def test_others_finish_a_release_whose_asker_crashed_and_a_cancelled_one_leaves_the_member():
    company = with_crowd(3, 20, delay=(0.05, 0.05))
    ana, bob, _ = company.peers
    bob.stations.release(only(bob), 2).cancel()
    company.net.run(0.1)
    request = ana.stations.release(only(ana), 1)
    company.net.until(lambda: any(obj.rows(ASKS) for obj in bob.session.objects(CROWD_LIFE)))
    assert request.is_pending
    company.crash(ana)
    company.until_all(lambda peer: peer.cast.entities)
    company.net.run(1)
    assert all(peer.stations.dump()[0]["released"] == [1] for peer in company.peers)


@pytest.mark.parametrize("seed", range(3))
def test_stations_go_on_from_their_last_state_through_crashes_latecomers_and_partitions(seed):
    company, dice = with_crowd(4, 40, seed, delay=(0.01, 0.15), loss=0.05), random.Random(seed)
    ana, bob, cat, dan = company.peers
    company.net.run(6)
    before = list(only(bob).states)
    company.crash(ana)
    late = company.join()
    company.until_all(lambda peer: len(peer.session.peers) == 3)
    company.split([bob, late], [cat, dan])
    members = dice.sample(range(40), 3)
    asked = ((bob, members[0]), (cat, members[0]), (late, members[1]), (dan, members[2]))
    requests = [peer.stations.release(only(peer), member) for peer, member in asked]
    company.net.until(lambda: all(request.entity for request in requests))
    company.net.run(4)
    company.net.heal()
    company.until_all(lambda peer: len(peer.session.peers) == 3)
    company.net.run(3)
    company.net.until(lambda: agree(company) and all(run_by(peer) == run_by(bob) for peer in company.peers))
    assert set(run_by(bob)) <= {peer.session.me for peer in company.peers}
    assert all(now.serial >= then.serial > 0 for now, then in zip(only(late).states, before, strict=True))
    assert sum(state.released.bit_count() for state in only(late).states) == 3
    for peer in company.peers:
        assert peer.stations.dump()[0]["released"] == sorted(members)
        assert peer.cast.dump() == bob.cast.dump() and len(peer.cast.entities) == 3


def test_removing_one_of_two_crowds_frees_its_tokens_and_rows():
    company = with_crowd(2, 20)
    ana, bob = company.peers
    gone, kept = only(bob), bob.stations.add(LIST, 7, 10, (40, 0), (20, 10))
    company.spawned(bob.stations.release(gone, 0))
    bob.stations.remove(gone)
    company.net.run(4)
    assert list(ana.stations.crowds) == [kept.key] and len(ana.cast.entities) == 1
    assert all(ana.stations.master(gone, index) is None for index in range(len(gone.states)))
    assert sum(len(obj.rows(STATES)) for obj in ana.session.objects(CROWD_LIFE)) == len(kept.states)
    with pytest.raises(TanneryError, match="no longer"):
        bob.stations.release(gone, 1)


def test_crowds_past_the_limits_are_refused():
    stations = Company(1).peers[0].stations
    for wrong in ((DNA, 0, 5), (LIST, 0, 0), (LIST, 0, 1001), (LIST, 2**70, 5), (LIST, 0, 5, (0, 0), (0, 5))):
        with pytest.raises(TanneryError):
            stations.add(*wrong)
    for seed in range(8):
        stations.add(LIST, seed, 2)
    with pytest.raises(TanneryError, match="at most 8 crowds"):
        stations.add(LIST, 9, 2)
