"""Seeded rooms in which everything goes wrong at once. ROOM_SEEDS=500 tries more of them."""

import itertools
import os

import pytest

from lamps import BADGE, BLINK, COLOUR, LAMP, MOOD, SPARK, TAG, TAGS, add, state
from room_simulation import Network
from tannery.rooms.net import MAX_PEERS

SEEDS = sorted({*range(int(os.environ.get("ROOM_SEEDS", "10"))), 11})
NAMES = ("red", "green")


class Chaos:
    def __init__(self, seed, partitions):
        self.net = net = Network(seed, (0.0, 0.1 + seed % 3 * 0.15), seed % 4 * 0.04, 0.05, doubling=0.05)
        self.random, self.partitions = net.random, partitions
        self.serials = itertools.count(1)
        self.tokens, self.wins, self.promises, self.going = {}, 0, [], []
        for _ in range(2 + seed % 5):
            add(net)
        net.settle()
        net.sessions[0].create(LAMP, "kept")
        net.run(2)
        net.checks.append(self.check_tokens)

    def check_tokens(self):
        for name in NAMES:
            holders = [s for s in self.net.sessions if (t := self.tokens.get((s, name))) and t.is_held]
            self.wins += bool(holders)
            for one, other in itertools.combinations(holders, 2):
                assert self.partitions, "two hold a token though the network is whole"
                assert not (one.me in other.peers and other.me in one.peers)

    def upset(self):
        net, random = self.net, self.random
        joined = [session for session in net.sessions if session.is_joined and session not in self.going]
        what = random.choice(["crash", "leave", "join", "join", *["split", "cut", "heal"] * self.partitions])
        if what == "join" and len(net.sessions) < MAX_PEERS - 3:
            late = add(net, through=None if self.partitions else joined[0])
            self.tokens.update({(late, name): late.request(name) for name in NAMES})
        elif what in ("crash", "leave") and len(joined) > 2 and (self.partitions or net.is_whole()):
            victim = random.choice(joined)
            if what == "crash":
                self.last_words(victim, random.sample(joined, random.randrange(len(joined) + 1)))
                net.crash(victim)
            else:
                victim.leave()
            self.promises = [one for one in self.promises if one[0] is not victim or one[2].acknowledged]
            self.going.append(victim)
        elif what == "split":
            random.shuffle(joined)
            net.split(joined[: len(joined) // 2], joined[len(joined) // 2 :])
        elif what == "cut":
            net.cut(random.choice(joined), random.choice(joined))
        elif what == "heal":
            net.heal()

    def last_words(self, victim, deaf):
        for peer in deaf:
            self.net.cut(victim, peer)
        if kept := victim.named(LAMP, "kept"):
            kept.take()
            row = str(next(self.serials))
            self.promises.append((victim, row, kept.put(TAGS, row, "last")))
        self.net.run(0.7)

    def act(self):
        random, serial = self.random, next(self.serials)
        peer = random.choice(self.net.sessions)
        if not (kept := peer.named(LAMP, "kept")):
            return
        lamp, name = random.choice(peer.objects(LAMP)), random.choice(NAMES)
        what = random.randrange(12)
        if what == 0:
            peer.create(LAMP, random.choice([None, name])).take()
        elif what == 1 and lamp is not kept:
            lamp.take()
            lamp.destroy()
        elif what == 2:
            lamp.take()
            lamp.set(COLOUR, serial)
            lamp.put(TAGS, name, random.choice([None, str(serial)]))
        elif what == 3:
            kept.take()
            self.promises.append((peer, str(serial), kept.put(TAGS, str(serial), "written")))
        elif what == 4:
            self.promises.append((peer, str(serial), kept.call(TAG, str(serial))))
        elif what == 5:
            lamp.call(BLINK, -serial, persist=name)
        elif what == 6:
            lamp.unpersist(name)
        elif what == 7:
            kept.call(random.choice([BLINK, SPARK]), serial)
        elif what == 8:
            peer.create(BADGE, "mine").set(MOOD, serial)
        elif what == 9 and lamp.is_master and lamp is not kept:
            lamp.audience = random.choice([None, set(), set(list(peer.peers)[:1])])
        elif (token := self.tokens.pop((peer, name), None)) and not token.is_lost:
            token.release()
        else:
            self.tokens[peer, name] = peer.request(name, wait=random.random() < 0.7)

    def play(self):
        for _ in range(8):
            self.upset()
            for _ in range(self.random.randrange(5, 90)):
                self.act()
                self.net.tick()
        self.net.run(1)
        self.net.heal()
        self.net.run(6)
        self.net.sessions = [session for session in self.net.sessions if not session.failure]
        self.net.loss = 0
        self.net.settle(8)


@pytest.mark.parametrize("partitions", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_peers_converge_and_connected_ones_never_share_a_token(seed, partitions):
    chaos = Chaos(seed, partitions)
    chaos.play()
    peers = chaos.net.sessions
    assert chaos.wins
    for peer in peers:
        assert state(peer) == state(peers[0])
        assert all(lamp.master in (peer.me, *peer.peers) for lamp in peer.objects(LAMP))
        assert not peer.refused
        once = [number for number in peer.heard if number > 0]
        assert len(once) == len(set(once))
    for name in NAMES:
        wanted = [t for p in peers if (t := chaos.tokens.get((p, name))) and not t.is_lost]
        assert sum(token.is_held for token in wanted) == bool(wanted)
        assert len({peer.holder(name) for peer in peers}) == 1
    if not partitions:
        tags = peers[0].named(LAMP, "kept").rows(TAGS)
        for author, row, promise in chaos.promises:
            assert promise.acknowledged or author not in peers
            assert row in tags or not promise.acknowledged
