"""How often peers speak, and the time that they agree on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tannery.rooms.net.values import LAST_MILLISECOND

_JITTER = 0.005


@dataclass(frozen=True)
class Timing:
    """In seconds. A packet's wrapping outweighs most messages, so they wait to travel together."""

    pace: float = 0.1  # between packets to one peer, but for tokens
    link_rate: float = 24_000  # bits a second to one peer, to keep to which the pace slows by up to half
    ack_delay: float = 0.25  # how long an acknowledgement waits for company
    heartbeat: float = 1.0
    timeout: float = 5.0  # of silence, after which a peer counts as gone
    lazy: float = 4.0  # between updates for those outside an object's audience
    join_timeout: float = 10.0
    farewell: float = 2.0  # how long a leaver waits for its last words to be acknowledged
    search: float = 3600.0  # how long a lost peer is looked for


class NetworkClock:
    """Every peer catches up with the one that is furthest ahead, so that time never runs backwards."""

    def __init__(self, local: Callable[[], float]) -> None:
        self.local = local
        self._offset = -local()

    @property
    def now(self) -> float:
        return self.local() + self._offset

    @property
    def milliseconds(self) -> int:
        return int(self.now * 1000)

    def hear(self, milliseconds: int, latency: float) -> None:
        behind = milliseconds / 1000 + latency - self.now
        # Not so far that stamps would pass their limit.
        if behind > _JITTER and milliseconds < LAST_MILLISECOND // 2:
            self._offset += behind
