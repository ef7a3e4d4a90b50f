import pytest

from lamps import BADGE, BLINK, COLOUR, LAMP, MOOD, SPARK, TAGS, add, room, state
from tannery import TanneryError


def test_a_replica_appears_with_all_its_mementos_even_if_they_take_many_packets():
    net, ana, bo = room(2, loss=0.2)
    seen = []
    bo.watch(LAMP, on_discovered=lambda lamp: seen.append((lamp.get(COLOUR), len(lamp.rows(TAGS)))))
    lamp = ana.create(LAMP)
    for row in range(400):
        lamp.put(TAGS, f"é{row}", "x" * 1000)
    receipt = lamp.set(COLOUR, 5)
    net.until(lambda: receipt.acknowledged)
    assert seen == [(5, 400)]


def test_only_the_master_writes_and_only_what_was_declared():
    net, ana, bo = room(2)
    lamp = ana.create(LAMP)
    net.run(1)
    with pytest.raises(ValueError, match="only the master"):
        bo.find(lamp.key).set(COLOUR, 1)
    for write in (
        lambda: lamp.set(COLOUR, -1),
        lambda: lamp.put(TAGS, 3, "a"),
        lambda: lamp.put(TAGS, "r" * 600, "a"),
        lambda: lamp.put(TAGS, "\ud800", "a"),
        lambda: lamp.put(TAGS, "a", "\ud800"),
        lambda: lamp.put(TAGS, "a", "x" * 20_000),
    ):
        with pytest.raises(TanneryError, match="cannot share"):
            write()


def test_a_write_is_acknowledged_only_when_everyone_has_it():
    net, ana, bo, cy = room(3)
    lamp = ana.create(LAMP)
    net.split([ana, bo], [cy])
    receipt = lamp.set(COLOUR, 1)
    net.run(2)
    assert bo.find(lamp.key) and not receipt.acknowledged
    net.heal()
    net.until(lambda: receipt.acknowledged)
    assert cy.find(lamp.key).get(COLOUR) == 1


def test_last_words_that_reached_one_peer_reach_all_and_orphans_are_shared_out():
    net, ana, bo, cy = room(3)
    lamps = [ana.create(LAMP) for _ in range(20)]
    net.run(1)
    net.cut(ana, cy)
    for lamp in lamps:
        lamp.set(COLOUR, 9)
    net.run(0.3)
    net.crash(ana)
    net.settle()
    assert state(bo) == state(cy)
    assert {(lamp.master, lamp.get(COLOUR)) for lamp in cy.objects(LAMP)} == {(bo.me, 9), (cy.me, 9)}


def test_a_personal_object_goes_with_its_peer_and_keeps_its_last_values():
    net, ana, bo = room(2)
    last = []
    bo.watch(BADGE, on_removed=lambda badge: last.append(badge.get(MOOD)))
    ana.create(BADGE).set(MOOD, 3)
    ana.leave()
    net.until(lambda: ana.has_left)
    net.run(0.2)
    assert (last, bo.objects(BADGE), bo.out_of_reach) == ([3], [], [])


def test_after_a_partition_values_merge_one_by_one_and_the_loser_is_told():
    net, ana, bo = room(2)
    ours = ana.create(LAMP)
    ours.put(TAGS, "old", "ana")
    net.run(1)
    theirs, overruled = bo.find(ours.key), []
    for peer in (ana, bo):
        peer.watch(LAMP, on_overruled=lambda _, field, row, mine: overruled.append((row, mine)))
    net.split([ana], [bo])
    net.until(lambda: theirs.is_master)
    ours.put(TAGS, "both", "ana")
    ours.put(TAGS, "hers", "ana")
    net.run(1)
    for row in ("both", "his", "old"):
        theirs.put(TAGS, row, "bo")
    net.heal()
    net.settle()
    assert ours.rows(TAGS) == theirs.rows(TAGS) == {"both": "bo", "hers": "ana", "his": "bo", "old": "bo"}
    assert overruled == [("both", "ana")] and ours.is_master != theirs.is_master


def test_the_dead_are_not_revived_by_old_news_and_a_name_can_start_afresh():
    net, ana, bo = room(2)
    ana.create(LAMP, "desk").set(COLOUR, 4)
    net.run(1)
    net.split([ana], [bo])
    ana.named(LAMP, "desk").destroy()
    net.run(7)
    net.heal()
    net.settle()
    assert not ana.objects(LAMP) and not bo.objects(LAMP)
    bo.create(LAMP, "desk")
    net.run(1)
    assert ana.named(LAMP, "desk").get(COLOUR) == 0


def test_those_outside_the_audience_hear_late_and_once():
    net, ana, bo, cy = room(3)
    lamp, changes = ana.create(LAMP), []
    lamp.audience = {bo.me}
    net.run(0.5)
    cy.watch(LAMP, on_changed=lambda *_: changes.append(1))
    for colour in range(1, 41):
        lamp.set(COLOUR, colour)
        net.run(0.2)
        assert bo.find(lamp.key).get(COLOUR) >= colour - 1
    lamp.call(SPARK, 1)
    lamp.audience = None
    net.run(0.3)
    assert len(changes) <= 3 and cy.find(lamp.key).get(COLOUR) == 40 and (bo.heard, cy.heard) == ([1], [])


def test_a_listeners_fault_is_told_and_stops_nothing():
    net, ana, bo = room(2)
    faults = []
    bo.on_fault.append(faults.append)
    bo.watch(LAMP, on_discovered=lambda _: 1 / 0)
    ana.create(LAMP).call(BLINK, 1)
    net.run(1)
    assert [type(fault) for fault in faults] == [ZeroDivisionError] and bo.heard == [1]


def test_a_latecomer_gets_everything_from_anyone():
    net, ana, bo = room(2)
    ana.create(LAMP).set(COLOUR, 2)
    bo.create(BADGE).set(MOOD, 1)
    net.run(1)
    net.crash(ana)
    late = add(net, through=bo)
    net.settle()
    assert state(late) == state(bo) and late.objects(LAMP)[0].get(COLOUR) == 2
