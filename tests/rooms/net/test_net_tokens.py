import pytest

from lamps import COLOUR, LAMP, add, room


@pytest.mark.parametrize("seed", range(4))
def test_the_earliest_request_wins_though_it_arrives_last(seed):
    net, low, middle, high = room(3, seed, delay=(0.01, 0.01))
    net.delay = (0.6, 0.6)
    first = high.request("t")
    net.run(0.06)
    net.delay = (0.01, 0.02)
    second = middle.request("t")
    net.run(0.06)
    third = low.request("t")
    for token, waiting in ((first, [second, third]), (second, [third]), (third, [])):
        net.until(lambda token=token: token.is_held)
        net.run(0.5)
        assert not any(other.is_held for other in waiting)
        token.release()


def test_at_the_same_time_the_lower_id_wins():
    net, low, high = room(2)
    theirs, ours = high.request("t"), low.request("t")
    while theirs.time != ours.time:  # only the one whose clock is behind waits
        theirs.release()
        ours.release()
        behind, ahead = sorted((low, high), key=lambda peer: peer.now)
        behind._clock._offset += ahead.now - behind.now
        theirs, ours = high.request("t"), low.request("t")
    net.run(1)
    assert (ours.is_held, theirs.is_held, high.holder("t")) == (True, False, low.me)


def test_one_who_will_not_wait_is_told_that_it_lost():
    net, ana, bo, cy = room(3)
    held = ana.request("t")
    net.run(0.2)
    racing = bo.request("t", wait=False)
    net.run(1)
    late = cy.request("t", wait=False)
    held.release()
    net.run(1)
    assert racing.is_lost and late.is_lost and cy.holder("t") is None


def test_the_next_holder_has_the_last_ones_writes():
    net, ana, bo = room(2, loss=0.3)
    lamp, held = ana.create(LAMP), ana.request("t")
    net.until(lambda: held.is_held)
    waiting = bo.request("t")
    net.run(2)
    lamp.set(COLOUR, 7)
    held.release()
    net.until(lambda: waiting.is_held)
    assert bo.find(lamp.key).get(COLOUR) == 7


def test_a_crashed_holders_token_goes_to_the_next():
    net, ana, bo, cy = room(3)
    ana.request("t")
    net.run(1)
    waiting = bo.request("t")
    net.crash(ana)
    net.run(3)
    assert not waiting.is_held
    net.settle()
    assert waiting.is_held and cy.holder("t") == bo.me


def test_a_latecomer_cannot_take_what_a_peer_it_has_not_met_holds():
    net, ana, bo = room(2)
    held = bo.request("t")
    net.run(1)
    late = add(net, through=ana)
    token = late.request("t")
    net.checks.append(lambda: token.is_held and pytest.fail("both hold it"))
    net.settle()
    assert held.is_held and late.holder("t") == bo.me


def test_each_side_of_a_partition_may_hold_it_and_the_earlier_keeps_it_afterwards():
    net, ana, bo, cy = room(3)
    early = cy.request("t")
    net.run(1)
    net.split([ana, bo], [cy])
    later = ana.request("t")
    net.until(lambda: later.is_held)
    assert early.is_held and cy.me not in ana.peers
    net.heal()
    net.settle()
    assert early.is_held and later.is_lost and not later.is_held and bo.holder("t") == cy.me


def test_a_barrier_opens_when_all_have_come_even_if_the_first_through_lets_go():
    net, *peers = room(4, loss=0.2)
    tokens = [peer.request("loaded") for peer in peers[:3]]
    net.run(3)
    assert not any(token.everyone_asked for token in tokens)
    tokens.append(peers[3].request("loaded"))
    net.checks.append(lambda: [token.release() for token in tokens if token.everyone_asked])
    net.until(lambda: all(token.everyone_asked for token in tokens))


def test_a_barrier_does_not_wait_for_the_dead():
    net, ana, bo = room(2)
    token = ana.request("loaded")
    net.crash(bo)
    assert not token.everyone_asked
    net.settle()
    assert token.everyone_asked


def test_a_latecomer_still_waits_for_the_others_when_the_one_who_let_it_in_leaves():
    net, ana, bo = room(2)
    held = bo.request("t")
    late = add(net, through=ana)
    net.split([late], [bo])
    token = late.request("t")
    net.until(lambda: late.is_joined)
    ana.leave()
    net.cut(ana, bo)
    net.run(3)
    assert ana.has_left and held.is_held and not token.is_held
