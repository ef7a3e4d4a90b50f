"""The comparison tool: a replica in this very process, which hears everything after a set latency."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from tannery.errors import TanneryError
from tannery.rooms.behaviour.body import TICK
from tannery.rooms.behaviour.director import Behaviour
from tannery.rooms.behaviour.intentions import Intentions
from tannery.rooms.behaviour.messages import CALLS, CHARACTER, KINDS, REST, SLOTS, STRIDE, WALKING, Stride
from tannery.rooms.net import Session

LONGEST_LATENCY = 0.6  # seconds
_STEP = 0.02
_MOST_STRIDES = 64
_STALL = 2.0  # seconds without an update, after which it joins anew
_HEAD_START = 1e5  # seconds, so that an order which is under way began after their time did
_TRAIL = 3.0  # seconds


class _Line:
    """A transport to one other, or to nobody."""

    overhead = 0

    def __init__(self, address: str, clock: Callable[[], float], latency: float = 0.0) -> None:
        self.address, self.latency = address, latency
        self.other: _Line | None = None
        self._clock = clock
        self._coming: deque[tuple[float, str, bytes]] = deque()

    def send(self, route: str, packet: bytes) -> None:
        if self.other:
            self.other._coming.append((self._clock() + self.latency, self.address, packet))

    def receive(self) -> list[tuple[str, bytes]]:
        now, come = self._clock(), []
        while self._coming and self._coming[0][0] <= now:
            come.append(self._coming.popleft()[1:])
        return come


def solo(clock: Callable[[], float]) -> Behaviour:
    """In a session of one, for walking and comparing outside a room. Update its `session`."""
    session = Session(_Line("solo", clock), KINDS, name="Solo", clock=clock, peer_id=1)
    behaviour = Behaviour(session)
    session.host()
    return behaviour


class LocalReplica:
    """Two sessions of its own: one repeats what the original's master says, and the other hears it late.

    The original's room knows nothing of them. Call `update` for each frame, and `close` at the end.
    """

    def __init__(self, original: Intentions, latency: float) -> None:
        """`latency` is in seconds, one way."""
        if not 0 <= latency <= LONGEST_LATENCY:
            cause = f"a replica cannot have a latency of {latency * 1000:g} ms"
            raise TanneryError(cause, fix=f"Choose from 0 to {LONGEST_LATENCY * 1000:.0f} ms.")
        self.original, self.latency = original, latency
        self._trail: deque[tuple[float, complex]] = deque()
        self._connect()
        original.walking.on_stride.append(self._note)

    @property
    def seen(self) -> Intentions | None:
        """The replica's own, once it has been discovered. Ask it about the time `now`."""
        obj = self._replica.session.find(self._twin.key)
        return self._replica.of(obj) if obj else None

    @property
    def now(self) -> float:
        return self._replica.session.now

    @property
    def distance(self) -> float:
        """Metres between the two at this moment. Most of it is the replica's being behind."""
        return abs(self._spot() - self._trail[-1][1]) if self._trail else 0.0

    @property
    def off_path(self) -> float:
        """Metres from the replica to the way that the original has lately gone."""
        if len(self._trail) < 2:
            return self.distance
        path = np.array([spot for _, spot in self._trail]) - self._spot()
        starts, moves = path[:-1], np.diff(path)
        shares = np.clip(-(starts * moves.conj()).real / np.maximum(np.abs(moves) ** 2, 1e-12), 0, 1)
        return float(np.abs(starts + shares * moves).min())

    @property
    def bits_a_second(self) -> float:
        """Of the character's own messages to one peer, without the packets around them."""
        return self._source.bandwidth.rates().get(CHARACTER.name, 0.0)

    def update(self) -> None:
        now = self.original.session.now
        if now + self._shift * TICK - self._time > _STALL:
            self._connect()
        if stride := self.original.walking.stride:
            self._note(stride)
        # Each goes out when it was made, however slow the frames are.
        while self._strides:
            tick = max((stride := self._strides.popleft()).tick + self._shift, 0)
            self._run_to(min(tick * TICK, now + self._shift * TICK))
            self._twin.call(STRIDE, replace(stride, tick=tick), persist=WALKING)
            self._source.update()
        self._run_to(now + self._shift * TICK)
        self._repeat()
        self._source.update()
        self._trail.append((now, complex(*self.original.position(now))))
        while self._trail[0][0] < now - _TRAIL:
            self._trail.popleft()

    def close(self) -> None:
        if self._note in (listeners := self.original.walking.on_stride):
            listeners.remove(self._note)

    def _spot(self) -> complex:
        return complex(*seen.position(self.now)) if (seen := self.seen) else self._trail[-1][1]

    def _connect(self) -> None:
        """On a clock of their own, so that joining takes no time."""
        self._time = 0.0
        here, there = (_Line(name, lambda: self._time, self.latency) for name in ("master", "replica"))
        here.other, there.other = there, here
        self._source = Session(here, KINDS, clock=lambda: self._time, peer_id=1)
        self._replica = Behaviour(Session(there, KINDS, clock=lambda: self._time, peer_id=2))
        self._time = _HEAD_START
        self._source.host()
        self._replica.session.join([here.address])
        self._run_to(self._time + 1 + 8 * self.latency)
        self._shift = math.ceil((self._time - self.original.session.now) / TICK)  # ticks that they are ahead
        self._twin = self._source.create(CHARACTER)
        self._repeated: dict[str, object] = {}
        self._strides: deque[Stride] = deque(maxlen=_MOST_STRIDES)

    def _run_to(self, time: float) -> None:
        while self._time < time:
            self._time = min(self._time + _STEP, time)
            self._source.update()
            self._replica.session.update()

    def _repeat(self) -> None:
        obj, twin = self.original.obj, self._twin
        if twin.get(REST) != obj.get(REST):
            twin.set(REST, obj.get(REST))
        for channel, slot in SLOTS.items():
            order = cookie.args if (cookie := obj.persisted(slot)) and cookie.call is CALLS[channel] else None
            if order is None:
                twin.unpersist(slot)
            elif order != self._repeated.get(slot):
                at = max(order.at + round(self._shift * TICK * 1000), 0)
                twin.call(CALLS[channel], replace(order, at=at), persist=slot)
            self._repeated[slot] = order
        if not self.original.walking.stride:
            twin.unpersist(WALKING)

    def _note(self, stride: Stride) -> None:
        if stride != self._repeated.get(WALKING):
            self._repeated[WALKING] = stride
            self._strides.append(stride)
