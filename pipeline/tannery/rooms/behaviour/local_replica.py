"""The comparison tool: a replica in this very process, which hears everything after a set latency."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

from tannery.errors import TanneryError
from tannery.rooms.behaviour import messages
from tannery.rooms.behaviour.director import Behaviour
from tannery.rooms.behaviour.intentions import Intentions
from tannery.rooms.behaviour.messages import CHANNELS, CHARACTER, KINDS, REST, STRIDE, WALKING, Stride
from tannery.rooms.net import Session

LONGEST_LATENCY = 0.6  # seconds
_OVERHEAD = 0


class _Line:
    """A transport to one other, or to nobody."""

    overhead = _OVERHEAD

    def __init__(self, address: str, clock: Callable[[], float]) -> None:
        self.address, self.latency = address, 0.0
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
    def __init__(self, original: Intentions, latency: float) -> None: ...
