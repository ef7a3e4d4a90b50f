"""A seeded network for rooms, with its own time: delay, reordering, loss, crashes and partitions."""

import heapq
import itertools
import random

from tannery.rooms.net import Session


class Port:
    """One peer's Transport."""

    overhead = 140

    def __init__(self, network, address):
        self.address = address
        self.network = network
        self.inbox = []

    def send(self, route, packet):
        self.network.carry(self.address, route, packet)

    def receive(self):
        arrived = []
        while self.inbox and self.inbox[0][0] <= self.network.time:
            arrived.append(heapq.heappop(self.inbox)[2:])
        return arrived


class Network:
    def __init__(self, seed=0, delay=(0.01, 0.1), loss=0.0, step=0.02, doubling=0.0, timing=None):
        self.random = random.Random(seed)
        self.delay, self.loss, self.step, self.doubling, self.timing = delay, loss, step, doubling, timing
        self.time = 0.0
        self.sessions = []  # the living
        self.ports = {}
        self.cuts = set()  # (from, to) addresses
        self.checks = []  # run after every step
        self._order = itertools.count()

    def add(self, kinds, name="", through=None, peer_id=None):
        """The first hosts. Later ones knock at `through`, or else at everyone."""
        port = Port(self, f"peer{len(self.ports)}")
        self.ports[port.address] = port
        # No two machines' clocks agree, or run quite as fast.
        offset, rate = self.random.uniform(0, 1e5), 1 + self.random.uniform(-1e-4, 1e-4)
        session = Session(
            port,
            kinds,
            name or port.address,
            clock=lambda: offset + rate * self.time,
            peer_id=peer_id or self.random.randrange(1, 2**32),
            timing=self.timing,
        )
        if self.sessions:
            session.join([other.card.address for other in ([through] if through else self.sessions)])
        else:
            session.host()
        self.sessions.append(session)
        return session

    def carry(self, source, target, packet):
        if (source, target) in self.cuts or target not in self.ports or self.random.random() < self.loss:
            return
        for _ in range(1 + (self.random.random() < self.doubling)):
            arrival = self.time + self.random.uniform(*self.delay)
            heapq.heappush(self.ports[target].inbox, (arrival, next(self._order), source, packet))

    def tick(self):
        self.time += self.step
        for session in list(self.sessions):
            session.update()
            if session.has_left:
                self.sessions.remove(session)
        for check in self.checks:
            check()

    def run(self, seconds):
        for _ in range(round(seconds / self.step)):
            self.tick()

    def until(self, condition, seconds=30.0):
        deadline = self.time + seconds
        while not condition():
            assert self.time < deadline, f"it did not happen in {seconds} simulated seconds"
            self.tick()

    def is_whole(self):
        everyone = {session.me for session in self.sessions}
        return all(one.is_settled and {one.me, *one.peers} == everyone for one in self.sessions)

    def settle(self, seconds=1.0):
        """Until the living are connected to just each other, and `seconds` more."""
        self.until(self.is_whole)
        self.run(seconds)

    def crash(self, session):
        """What it has sent may still arrive."""
        self.sessions = [other for other in self.sessions if other is not session]

    def cut(self, source, target):
        """One way only."""
        self.cuts.add((source.card.address, target.card.address))

    def split(self, *sides):
        for side, other in itertools.permutations(sides, 2):
            for source, target in itertools.product(side, other):
                self.cut(source, target)

    def heal(self):
        self.cuts.clear()
