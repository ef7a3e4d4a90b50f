"""What one peer knows of another, and of the way there."""

from __future__ import annotations

import math

from tannery.rooms.net.channel import Channel
from tannery.rooms.net.packets import CLOCK_WRAP, Card, Packet

_GUESSED_ROUND_TRIP = 0.3


def short_clock(seconds: float) -> int:
    return int(seconds * 1000) % CLOCK_WRAP


class Link:
    """It is open while it has a channel, and connected once the other end has said all that it knows."""

    def __init__(self, peer: int, now: float) -> None:
        self.peer = peer
        self.card = Card(peer, "", "")
        self.generation = 0
        self.channel: Channel | None = None
        self.is_connected = False
        self.has_left = False
        self.route = ""  # the one that it was last heard on
        self.hears_me = True
        self.has_ticket = -1  # the last of our writes that it is known to have
        self.members: set[int] = set()  # whom it is linked to
        self.neighbours: set[int] = set()  # whom it hears directly
        self.heard_at = self.wanted_at = now
        self.heard_directly_at = self.sent_at = self.expected_until = -math.inf
        self.sent_bytes = 0  # in the last packet, with its wrapping
        self.round_trip = _GUESSED_ROUND_TRIP
        self._best_round_trip: float | None = None
        self._their_clock: tuple[int, float] | None = None  # and when we heard it

    @property
    def latency(self) -> float:
        """One way. The least that was seen, so that clocks do not push each other forward."""
        return (self._best_round_trip or 0.0) / 2

    def measure(self, packet: Packet, now: float) -> None:
        self.heard_at, self._their_clock = now, (packet.clock, now)
        if packet.echo is None:
            return
        # Rounding may make the shortest trips a little less than nothing.
        trip = max((short_clock(now) - packet.echo + 2) % CLOCK_WRAP - 2, 0) / 1000
        self.round_trip += (min(trip, 2.0) - self.round_trip) / 4
        if trip < (2.0 if self._best_round_trip is None else self._best_round_trip):
            self._best_round_trip = trip

    def echo(self, now: float) -> int | None:
        if not self._their_clock or not self.channel:
            return None
        clock, heard_at = self._their_clock
        return (clock + round((now - heard_at) * 1000)) % CLOCK_WRAP

    def close(self, now: float) -> None:
        self.channel, self.is_connected = None, False
        self.members, self.neighbours = set(), set()
        self.wanted_at = now
