import math

import pytest

from cast_peers import DNA, LIST, Company
from tannery.errors import TanneryError
from tannery.rooms.cast import KINDS, Handle, Source, pool, spawning
from tannery.rooms.cast.messages import CHARACTER, ORIGIN, Origin
from tannery.rooms.net import Kind

POINTER = Kind("pointer")
POINT = POINTER.call("point", Handle)


def masters(company, key):
    return [peer for peer in company.peers if peer.cast.entities[key].obj.is_master]


def test_a_replica_enters_the_world_with_its_mementos_applied():
    company = Company(2, delay=(0.01, 0.2), loss=0.1)
    ana, bob = company.peers
    seen = []
    bob.cast.on_discovered.append(lambda entity: seen.append((entity.source, entity.place)))
    for seed in range(6):
        ana.cast.echo(LIST, seed, (seed, 2, 1))
    company.net.until(lambda: len(seen) == 6)
    assert sorted(seen) == [(Source(LIST, seed), (seed, 2, 1)) for seed in range(6)]
    late = company.join()
    company.net.until(lambda: len(late.cast.discovered) == 6)
    bob.cast.remove(bob.cast.discovered[0])
    company.until_all(lambda peer: len(peer.cast.entities) == 5)


def test_the_most_urgent_and_then_the_nearest_are_served_first_a_few_at_a_time():
    company = Company(0)
    ana = company.join(camera=(0, 2, 0))
    company.net.run(0.5)
    requests = [ana.cast.echo(DNA, place=(x, 0, 0)) for x in range(10, 0, -1)]
    urgent = ana.cast.echo(DNA, place=(50, 0, 0), urgency=1)
    ana.session.update()
    assert urgent.entity
    assert [request.entity.place.x for request in requests if request.entity] == [3, 2, 1]


def test_a_released_body_is_acquired_by_the_next_of_its_kind():
    company = Company(1)
    cast = company.peers[0].cast
    first = company.spawned(cast.echo(LIST, 1))
    first.body.built = "dressed"
    cast.remove(first)
    assert company.spawned(cast.echo(LIST, 2)).body.built is None
    assert company.spawned(cast.echo(LIST, 1)).body.built == "dressed"
    assert (cast.pool.spawned, cast.pool.acquired) == (2, 1)
    for _ in range(pool.SPARE_BODIES + 1):
        cast.pool.release(pool.Body(Source(DNA), "dressed"))
    assert sum(bool(cast.pool.acquire(Source(DNA)).built) for _ in range(99)) == pool.SPARE_BODIES


@pytest.mark.parametrize("step", ["queued", "electing", "spawned"])
def test_a_request_that_is_cancelled_at_any_step_leaves_nothing(step):
    company = Company(2)
    request = company.peers[0].cast.engine("guard", LIST)
    company.net.until(lambda: request.step == step)
    request.cancel()
    request.cancel()
    company.net.run(1.5)
    assert request.entity is None
    for peer in company.peers:
        assert not peer.cast.entities
        assert peer.session.holder("spawn guard") is None


def test_the_next_peer_spawns_what_the_first_cancelled_and_only_its_maker_can_take_it_back():
    company = Company(3)
    ana, bob, cat = company.peers
    first = ana.cast.engine("guard", LIST)
    company.net.until(lambda: first.step == "electing")
    second = bob.cast.engine("guard", LIST)
    first.cancel()
    entity = company.spawned(second)
    assert masters(company, entity.key) == [bob]
    third = cat.cast.engine("guard", LIST)
    company.spawned(third)
    third.cancel()
    company.net.run(0.5)
    assert all(entity.key in peer.cast.entities for peer in company.peers)


def test_an_entity_that_goes_while_it_waits_for_a_body_never_appears():
    company = Company(2, delay=(0.01, 0.01))
    ana = company.peers[0]
    for _ in range(24):
        ana.cast.echo(DNA)
    company.until_all(lambda peer: len(peer.cast.entities) == 24)
    late = company.join()
    company.net.until(lambda: late.cast.pool.waiting)
    waiting = next(entity for entity in late.cast.entities.values() if not entity.is_discovered)
    late.cast.remove(waiting)
    company.until_all(lambda peer: len(peer.cast.discovered) == 23)
    assert not waiting.is_discovered
    assert late.cast.pool.spawned == 23


@pytest.mark.parametrize("seed", range(4))
def test_engine_spawning_gives_one_entity_through_crashes_latecomers_and_partitions(seed):
    company = Company(4, seed, delay=(0.01, 0.15), loss=0.05)
    ana, bob, cat, dan = company.peers
    for peer in company.peers:
        peer.cast.engine("guard", LIST, (1, 2, 0))
        company.net.run(0.03 * seed)
    company.crash(ana)
    company.until_all(lambda peer: peer.cast.entities and len(peer.session.peers) == 2)
    company.split([bob], [cat, dan])
    requests = [peer.cast.engine("thief", LIST) for peer in company.peers]
    company.net.until(lambda: all(request.entity for request in requests))
    assert len(masters(company, bob.cast.key_of("thief"))) == 2
    company.net.heal()
    company.until_all(lambda peer: len(peer.session.peers) == 2)
    late = company.join()
    company.spawned(late.cast.engine("guard", LIST))
    company.net.run(2)
    assert all(peer.cast.dump() == bob.cast.dump() for peer in company.peers)
    assert set(bob.cast.entities) == {bob.cast.key_of("guard"), bob.cast.key_of("thief")}
    assert all(len(masters(company, key)) == 1 for key in bob.cast.entities)
    assert len({entity.source.seed for entity in bob.cast.entities.values()}) == 2


def test_a_latecomer_does_not_bring_back_what_was_removed():
    company = Company(2)
    ana = company.peers[0]
    ana.cast.remove(company.spawned(ana.cast.engine("guard", LIST)))
    company.until_all(lambda peer: not peer.cast.entities)
    request = company.join().cast.engine("guard", LIST)
    company.net.run(1)
    assert request.step == "cancelled"
    assert not any(peer.cast.entities for peer in company.peers)


def test_the_bubble_has_hysteresis_and_decides_the_audience():
    company = Company(2)
    ana, headless = company.peers
    bob = company.join(camera=(0, 2, 200))
    entity = company.spawned(ana.cast.echo(DNA))
    for z, inside in ((200, False), (85, False), (79, True), (85, True), (91, False), (10, True)):
        company.cameras[bob.session.me] = (0, 2, z)
        company.net.run(0.6)
        assert bob.cast.entities[entity.key].is_discovered == inside
        assert (bob.session.me in entity.obj.audience) == inside
        assert headless.session.me in entity.obj.audience and headless.cast.discovered
    assert (bob.cast.pool.spawned, bob.cast.pool.acquired) == (1, 1)


def test_a_handle_gives_position_and_sight_and_resolves_as_its_entity_comes_near():
    company = Company(1, kinds=[*KINDS, POINTER])
    ana, bob = company.peers[0], company.join(camera=(0, 2, 0))
    bearings = []
    bob.session.on(POINT, lambda _, cookie: bearings.append(bob.cast.resolve(cookie.args)))
    request = ana.cast.echo(DNA, place=(84, 0, math.pi / 2))
    company.net.until(lambda: request.entity)
    before_any_news = bob.cast.resolve(request.entity.handle)
    assert before_any_news.is_valid and before_any_news.position == (84, 0)
    ana.session.create(POINTER).call(POINT, request.entity.handle)
    company.net.until(lambda: bearings)
    company.net.run(0.5)
    (bearing,) = bearings
    assert bearing.is_valid and bearing.entity is None and bearing.position == (84, 0)
    assert bearing.sight == pytest.approx((1, 0), abs=1e-3)
    request.entity.intentions.go(75, 0)
    company.net.until(lambda: bearing.entity)
    assert bearing.position[0] <= 80
    ana.cast.remove(request.entity)
    company.net.until(lambda: not bearing.is_valid)
    assert (bearing.entity, bearing.position, bearing.sight) == (None, None, None)


BAD_PATHS = ["../Ada.item.wsk", "/Ada.item.wsk", "C:/Ada.item.wsk", "a/.. /Ada.glb", "run.exe", "", LIST]


def test_unsound_sources_are_refused_here_and_ignored_from_others():
    company = Company(2)
    ana, bob = company.peers
    for path in BAD_PATHS:
        with pytest.raises(TanneryError):
            ana.cast.echo(path)
        ana.session.create(CHARACTER).set(ORIGIN, Origin(path))
    with pytest.raises(TanneryError):
        ana.cast.echo(DNA, place=(math.nan, 0, 0))
    company.spawned(ana.cast.echo("dna\\Zoë Lee.ITEM.wsk", 4))
    company.net.run(0.5)
    assert [entity.source for entity in bob.cast.entities.values()] == [("dna/Zoë Lee.ITEM.wsk", None)]


def test_requests_past_the_limit_fail(monkeypatch):
    monkeypatch.setattr(spawning, "MAX_ENTITIES", 2)
    company = Company(1)
    cast = company.peers[0].cast
    requests = [cast.echo(DNA), cast.echo(DNA), cast.echo(DNA), cast.engine("guard", LIST)]
    company.net.run(0.5)
    assert [request.step for request in requests] == ["spawned", "spawned", "failed", "failed"]
    assert "at most 2" in str(requests[-1].failure)
