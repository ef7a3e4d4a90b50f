"""How often peers speak, and the time that they agree on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tannery.rooms.net.values import LAST_MILLISECOND, MalformedError

_JITTER = 0.005
_LONGEST_LEAP = 365 * 24 * 3600 * 1000  # a peer whose computer slept is behind by as long as it slept
_FURTHEST_AHEAD = 3600 * 1000  # of a stamp; several writes in one millisecond run a little ahead


@dataclass(frozen=True)
class Timing:
    """In seconds. A packet's wrapping outweighs most messages, so they wait to travel together."""

    pace: float = 0.1  # between packets to one peer, but for tokens
    link_rate: float = 24_000  # bits a second to one peer, to keep to which the pace slows to a third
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
        if behind > _JITTER:
            self._offset += behind

    def check_time(self, milliseconds: int, is_joined: bool) -> None:
        """Another's clock must not take ours so far that stamps would pass their limit."""
        leap = milliseconds - self.milliseconds
        if milliseconds >= LAST_MILLISECOND // 2 or (is_joined and leap > _LONGEST_LEAP):
            raise MalformedError("a packet's time")

    def check_stamps(self, *stamps: int) -> None:
        """Whatever follows a stamp has to be later still, so one at the limit could never be followed."""
        if max(stamps, default=0) > self.milliseconds + _FURTHEST_AHEAD:
            raise MalformedError("a stamp from the future")
