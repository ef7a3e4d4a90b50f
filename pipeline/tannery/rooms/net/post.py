"""Puts a link's messages into packets when they are due, and finds them a way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from tannery.rooms.net.bandwidth import Bandwidth
from tannery.rooms.net.channel import Parcel
from tannery.rooms.net.link import Link, short_clock
from tannery.rooms.net.packets import ANYONE, DEAF, MAX_PACKET_BYTES, RELAYED, VERSION, Packet, pack
from tannery.rooms.net.timing import NetworkClock, Timing

_HEADER_BYTES = 64
_FRAME_BYTES = 12
_MISSED_HEARTBEATS = 2.5
_MOST_BEATS = 8
_MOST_PACES = 3


class Transport(Protocol):
    """Datagrams, which may be lost, late, doubled or out of order."""

    @property
    def address(self) -> str:
        """Where others reach us."""

    @property
    def overhead(self) -> int:
        """Bytes on the wire around each packet."""

    def send(self, route: str, packet: bytes, /) -> None:
        """Never blocks or raises. The route is an address, or one that `receive` gave."""

    def receive(self) -> list[tuple[str, bytes]]:
        """Each packet, after the route to answer it on."""


class Post:
    def __init__(
        self, me: int, transport: Transport, links: Mapping[int, Link], clock: NetworkClock, timing: Timing
    ) -> None:
        self.bandwidth = Bandwidth(clock.local)
        self._me, self._transport, self._links = me, transport, links
        self._clock, self._timing = clock, timing

    def hears_directly(self, link: Link) -> bool:
        return self._clock.local() - link.heard_directly_at < _MISSED_HEARTBEATS * self._timing.heartbeat

    def is_ready(self, link: Link) -> bool:
        """Whether new messages would leave now."""
        is_urgent = bool(link.channel and link.channel.is_urgent)
        timing = self._timing
        stretched = min(8 * link.sent_bytes / timing.link_rate, _MOST_PACES * timing.pace)
        return is_urgent or self._clock.local() - link.sent_at >= max(timing.pace, stretched)

    def send_due(self, link: Link) -> None:
        now, timing, channel = self._clock.local(), self._timing, link.channel
        if not self.is_ready(link):
            return
        parcels, owes_ack = [], False
        if channel:
            parcels = channel.take(now, 2 * link.round_trip + timing.ack_delay + 2 * timing.pace)
            owes_ack = channel.owes_ack_since is not None and now - channel.owes_ack_since >= timing.ack_delay
        # One who was lost long ago is called less and less often.
        beats = 1 if channel else min(1 + (now - link.wanted_at) / (4 * timing.timeout), _MOST_BEATS)
        if parcels or owes_ack or now - link.sent_at >= beats * timing.heartbeat:
            for batch in _batches(parcels):
                self.send(link, batch)

    def send(self, link: Link, parcels: Sequence[Parcel] = (), flags: int = 0) -> None:
        link.sent_at = now = self._clock.local()
        hears = self.hears_directly(link)
        packet = replace(
            self._blank(link.peer, flags | (0 if hears else DEAF)),
            generation=link.generation,
            echo=link.echo(now),
            ack=link.channel.received if link.channel else 0,
            frames=[parcel.frame for parcel in parcels],
        )
        if link.channel:
            link.channel.owes_ack_since = None
        routes = [link.route]
        if not (hears and link.hears_me):
            routes.append(link.card.address)
            for other in self._links.values():
                if link.peer in other.neighbours and other.hears_me and self.hears_directly(other):
                    routes.append(other.route)
                    break
        data = pack(packet)
        link.sent_bytes = len(data) + self._transport.overhead
        for route in filter(None, dict.fromkeys(routes)):
            for parcel in parcels:
                self.bandwidth.count(parcel.label, len(parcel.frame.message))
            self._transmit(route, data, "overhead", sum(len(parcel.frame.message) for parcel in parcels))

    def knock(self, address: str) -> None:
        self.signal(address, ANYONE, 0)

    def signal(self, route: str, to: int, flags: int) -> None:
        """To one with whom there is no link."""
        self._transmit(route, pack(self._blank(to, flags)), "overhead")

    def tell_version(self, route: str) -> None:
        """The one packet that every version understands."""
        self._transmit(route, bytes([VERSION]), "overhead")

    def relay(self, packet: Packet) -> None:
        """For two who cannot reach each other. A packet takes at most one such step."""
        link = self._links.get(packet.to)
        if link and link.channel and not packet.flags & RELAYED:
            self._transmit(link.route, pack(replace(packet, flags=packet.flags | RELAYED)), "relayed")

    def _blank(self, to: int, flags: int) -> Packet:
        return Packet(
            self._me, to, flags, 0, self._clock.milliseconds, short_clock(self._clock.local()), None, 0, []
        )

    def _transmit(self, route: str, data: bytes, label: str, counted: int = 0) -> None:
        self.bandwidth.count(label, len(data) + self._transport.overhead - counted)
        self._transport.send(route, data)


def _batches(parcels: Sequence[Parcel]) -> Iterator[list[Parcel]]:
    """At least one, which may be empty."""
    batch: list[Parcel] = []
    size = _HEADER_BYTES
    for parcel in parcels:
        more = len(parcel.frame.message) + _FRAME_BYTES
        if size + more > MAX_PACKET_BYTES:
            yield batch
            batch, size = [], _HEADER_BYTES
        batch.append(parcel)
        size += more
    yield batch
