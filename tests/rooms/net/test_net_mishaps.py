"""Peers that stall, and peers whose clocks have gone wrong."""

import pytest

from lamps import COLOUR, LAMP, add, room
from tannery.rooms.net.packets import Change, Claim, State
from tannery.rooms.net.values import LAST_MILLISECOND


def stall(net, session):
    """For so long that the others give it up. Nothing waits for it when it wakes."""
    net.crash(session)
    net.run(8)
    net.ports[session.card.address].inbox.clear()
    net.sessions.append(session)


def test_a_peer_that_wakes_does_not_take_itself_to_be_alone():
    net, ana, bo = room(2)
    lamp = ana.create(LAMP)
    net.run(1)
    stall(net, ana)
    theirs = bo.request("lamp")
    assert theirs.is_held
    receipt, mine = lamp.set(COLOUR, 7), ana.request("lamp")
    net.until(lambda: receipt.acknowledged or mine.is_held)
    assert bo.find(lamp.key).get(COLOUR) == 7 and not mine.is_held


def test_a_peer_that_wakes_alone_goes_on():
    net, ana, bo = room(2)
    stall(net, ana)
    net.crash(bo)
    receipt, token = ana.create(LAMP).set(COLOUR, 7), ana.request("lamp")
    net.until(lambda: receipt.acknowledged and token.is_held, 6)


def test_stamps_at_their_limit_spoil_no_later_write_or_token():
    net, ana, bo, faulty = room(3)
    lamp = ana.create(LAMP)
    net.run(1)
    for link in faulty._mesh.open_links:
        change = Change(COLOUR.index, None, LAST_MILLISECOND, 0, b"\x01")
        faulty._mesh.send(link, State(lamp.key, None, [change], False), "")
        faulty._mesh.send(link, Claim("lamp", 1, LAST_MILLISECOND, 0), "")
    net.run(1)
    receipt, token = lamp.set(COLOUR, 7), ana.request("lamp")
    net.until(lambda: receipt.acknowledged and token.is_held)
    assert bo.find(lamp.key).get(COLOUR) == 7


@pytest.mark.parametrize("leap", [LAST_MILLISECOND // 2 - 10_000, LAST_MILLISECOND // 2 + 10_000])
def test_a_clock_that_leaps_by_decades_takes_no_other_along(leap):
    net, ana, faulty = room(2)
    faulty._clock.hear(leap, 0)
    net.run(12)
    late = add(net, through=ana)
    net.until(lambda: late.is_joined)
    assert ana.now < 60 and late.now == pytest.approx(ana.now, abs=0.2)
