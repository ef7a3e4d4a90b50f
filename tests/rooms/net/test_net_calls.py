import pytest

from lamps import BLINK, LAMP, SPARK, TAG, TAGS, add, room


def lit(count, seed=0, **options):
    net, *peers = room(count, seed, **options)
    key = peers[0].create(LAMP).key
    net.until(lambda: all(peer.find(key) for peer in peers))
    return net, peers, [peer.find(key) for peer in peers]


def test_a_replicas_call_runs_at_once_and_goes_through_the_master():
    net, (ana, bo, cy), lamps = lit(3)
    net.cut(bo, cy)
    cookie = lamps[1].call(BLINK, 1)
    assert (ana.heard, bo.heard, cy.heard) == ([], [1], [])
    net.until(lambda: cookie.acknowledged, 2)
    assert ana.heard == bo.heard == cy.heard == [1]


def test_an_unordered_call_does_not_wait_for_a_lost_packet():
    net, (ana, bo), lamps = lit(2)
    net.run(1)
    net.cut(ana, bo)
    lamps[0].call(BLINK, 1)
    net.run(0.12)
    net.heal()
    lamps[0].call(BLINK, 2)
    lamps[0].call(SPARK, 3)
    net.run(3)
    assert bo.heard == [3, 1, 2]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("upset", ["crash", "migrate"])
def test_calls_run_once_and_in_order_while_the_master_changes(seed, upset):
    net, peers, lamps = lit(4, seed, loss=0.1, delay=(0.0, 0.3))
    for number in range(60):
        cookie = lamps[1].call(BLINK, number)
        net.run(0.06)
        if upset == "migrate" and number % 7 == 0:
            net.random.choice(lamps).take()
        elif upset == "crash" and number == 20:
            net.crash(peers[0])
    net.until(lambda: cookie.acknowledged)
    net.run(1)
    assert all(peer.heard == list(range(60)) for peer in net.sessions)


def test_a_request_outlives_its_master():
    net, peers, lamps = lit(3)
    net.crash(peers[0])
    cookies = [lamps[1].call(TAG, "bo"), lamps[2].call(TAG, "cy")]
    net.until(lambda: all(cookie.acknowledged for cookie in cookies))
    assert lamps[1].rows(TAGS) == lamps[2].rows(TAGS) == {"bo": "asked", "cy": "asked"}


def test_latecomers_run_what_is_still_persisted_and_know_when_it_began():
    net, (ana, bo), lamps = lit(2)
    lamps[0].call(BLINK, 1, persist="a")
    first = lamps[1].call(BLINK, 2, persist="b")
    net.run(1)
    lamps[1].call(BLINK, 3, persist="a")
    over = lamps[1].call(BLINK, 4, persist="c")
    net.run(1)
    over.unpersist()
    net.run(1)
    late = add(net)
    net.settle()
    cookie = late.objects(LAMP)[0].persisted("b")
    assert late.heard == [2, 3] and (cookie.time, cookie.caller) == (first.time, bo.me)
    assert cookie.run() and late.heard == [2, 3, 2] and ana.heard.count(2) == 1


def test_two_calls_on_a_channel_at_once_end_the_same_everywhere():
    net, peers, lamps = lit(3)
    for number, lamp in enumerate(lamps):
        lamp.call(BLINK, number, persist="a")
    net.run(2)
    assert len({peer.heard[-1] for peer in peers} | {lamp.persisted("a").args for lamp in lamps}) == 1


def test_a_handler_that_is_not_ready_is_tried_again_until_the_call_is_replaced():
    net, (_, bo), lamps = lit(2)
    ready, done = set(), []
    bo.on(BLINK, lambda _, cookie: cookie.args in ready and done.append(cookie.args))
    for number in (1, 2):
        lamps[0].call(BLINK, number, persist="a")
        net.run(1)
    ready.update((1, 2))
    net.run(1)
    assert done == [2]
