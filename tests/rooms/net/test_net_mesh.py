import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lamps import BADGE, BLINK, COLOUR, LAMP, MOOD, TAGS, add, room, state
from room_simulation import Network
from tannery.rooms.net import MAX_PACKET_BYTES, MAX_PEERS, packets


def test_eight_get_in_and_the_ninth_is_told_why_not():
    net, first, *_ = room(MAX_PEERS, step=0.05)
    ninth = add(net, through=first)
    net.run(1)
    assert "full" in str(ninth.failure) and len(first.peers) == MAX_PEERS - 1


def test_nobody_there():
    net, ana = room(1, step=0.2)
    late = add(net)
    net.crash(ana)
    net.run(11)
    assert "nobody in the room answers" in str(late.failure)


@pytest.mark.parametrize(
    ("version", "word"), [(packets.VERSION + 1, "newer"), (packets.VERSION - 1, "older")]
)
def test_another_version_is_refused_clearly(version, word):
    net, ana = room(1)
    late = add(net)
    net.crash(ana)
    net.carry(ana.card.address, late.card.address, bytes([version]))
    net.run(1)
    assert f"{word} Tannery" in str(late.failure)


def test_a_peer_answers_another_version_with_its_own():
    net, ana, bo = room(2)
    net.crash(bo)
    net.carry(bo.card.address, ana.card.address, bytes([packets.VERSION + 1]) + b"anything")
    net.run(0.5)
    assert bytes([packets.VERSION]) in [data for _, data in net.ports[bo.card.address].receive()]


def test_network_time_agrees_and_keeps_pace():
    net = Network(3, delay=(0.05, 0.08))
    host = add(net)
    net.run(20)
    peers = [host, add(net), add(net)]
    net.settle(5)
    began, real = host.now, net.time
    net.run(20)
    times = [peer.now for peer in peers]
    assert max(times) - min(times) < 0.04 and host.now - began == pytest.approx(net.time - real, abs=0.1)


@pytest.mark.parametrize("both_ways", [False, True])
def test_two_who_cannot_reach_each_other_are_relayed_by_a_third(both_ways):
    net, ana, bo, cy = room(3)
    left = []
    for peer in (ana, cy):
        peer.on_left.append(left.append)
    net.cut(ana, cy)
    if both_ways:
        net.cut(cy, ana)
    ana.create(LAMP).set(COLOUR, 1)
    net.run(10)
    assert not left and cy.objects(LAMP)[0].get(COLOUR) == 1 and bo.bandwidth.rates()["relayed"]
    net.heal()
    net.run(7)
    assert "relayed" not in bo.bandwidth.rates()


def test_bandwidth_adds_up_to_what_was_sent():
    net = Network()
    sent, carry = [], net.carry
    net.carry = lambda source, to, data: (sent.append((source, len(data))), carry(source, to, data))
    ana, _ = add(net), add(net)
    net.settle()
    ana.create(LAMP).put(TAGS, "a", "x" * 5000)
    ana.request("t")
    net.run(1)
    totals = ana.bandwidth.totals()
    assert sum(totals.values()) == sum(size + 140 for source, size in sent if source == ana.card.address)
    assert 5000 < totals["lamp"] < 5100 and totals["tokens"] < 50 and ana.bandwidth.peak > 40_000


def say(net, sender, to, messages):
    """As an invited peer whose program has gone wrong."""
    link = sender._mesh.links[to.me]
    for message in messages:
        link.channel.post(message, "junk", True, True)
    net.run(0.4)


def test_junk_packets_are_counted_and_change_nothing():
    net, ana, bo = room(2)
    ana.create(LAMP).set(COLOUR, 1)
    version = bytes([packets.VERSION])
    junk = [
        b"",
        version + b"\x91" * 60_000,
        version + b"\xdd\xff\xff\xff\xff",
        version * (MAX_PACKET_BYTES + 1),
    ]
    junk += [version + net.random.randbytes(net.random.randrange(1, 80)) for _ in range(300)]
    for data in junk:
        net.carry(bo.card.address, ana.card.address, data)
    net.run(1)
    assert ana.refused == len(junk) and net.is_whole() and state(ana) == state(bo)


def test_undeclared_messages_are_refused_whole_and_the_link_goes_on():
    net, ana, bo = room(2)
    lamp, badge = ana.create(LAMP), ana.create(BADGE)
    net.run(1)
    before, time, one = state(ana), 10**6, packets.encode(1)
    good = packets.Change(COLOUR.index, None, time, 0, one)
    mastered = lamp.record.head.mastered
    messages = [
        packets.State(1, packets.Head("os.system", 1, 0, 1, bo.me), [], False),
        packets.State(2, None, [good], False),
        packets.State(lamp.key, packets.Head("badge", 1, 0, 1, bo.me), [], False),
        packets.State(badge.key, None, [packets.Change(MOOD.index, None, time, 0, one)], False),
        *(
            packets.State(lamp.key, None, [good, packets.Change(field, row, time, 0, value)], False)
            for field, row, value in (
                (9, None, one),
                (COLOUR.index, "row", one),
                (COLOUR.index, None, packets.encode(-1)),
                (TAGS.index, "a", one),
                (packets.PERSISTED, "a", one),
            )
        ),
        packets.Broadcast(lamp.key, packets.Invocation(9, bo.me, 1, 0, one)),
        packets.Request(lamp.key, mastered, packets.Invocation(BLINK.index, bo.me, 2, 0, b"\xa1x"), None),
        packets.Request(lamp.key, mastered, packets.Invocation(BLINK.index, 77, 3, 0, one), "a"),
    ]
    say(net, bo, ana, map(packets.encode, messages))
    assert (ana.refused, state(ana), ana.heard) == (len(messages), before, [])
    bo.find(lamp.key).call(BLINK, 5)
    net.run(1)
    assert ana.heard == [5]


def test_no_message_of_any_shape_raises():
    net, ana, bo = room(2, delay=(0, 0), step=0.2)
    lamp = ana.create(LAMP)
    net.run(1)
    atoms = st.sampled_from(
        [None, True, -1, 0, 1, 2, 2**42, lamp.key, ana.me, bo.me, "lamp", "", b"\x01", []]
    )
    parts = st.recursive(atoms, lambda inner: st.lists(inner, max_size=5), max_leaves=12)

    @settings(max_examples=60, deadline=None, derandomize=True)
    @given(st.lists(st.tuples(st.integers(0, 9), st.lists(parts, max_size=4)), max_size=5))
    def check(shapes):
        say(net, bo, ana, [msgspec.msgpack.encode([tag, *rest]) for tag, rest in shapes])
        assert bo.me in ana.peers

    check()
    assert ana.refused
