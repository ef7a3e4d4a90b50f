"""Who is in the room: joining, introductions, noticing that a peer has gone, and finding it again."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from tannery.errors import TanneryError
from tannery.rooms.net import packets
from tannery.rooms.net.channel import Channel
from tannery.rooms.net.link import Link
from tannery.rooms.net.packets import Card, CaughtUp, Hello, Message, Packet, Roster
from tannery.rooms.net.post import Post
from tannery.rooms.net.post import Transport as Transport
from tannery.rooms.net.timing import NetworkClock, Timing
from tannery.rooms.net.values import MalformedError

MAX_PEERS = 8
_MAX_REMEMBERED = 64
_TIMEOUTS_FOR_AN_ACK = 3


class Listener(Protocol):
    def link_opened(self, link: Link) -> None:
        """Sends it all that we know."""

    def link_connected(self, link: Link) -> None: ...

    def link_closed(self, link: Link, was_connected: bool) -> None: ...

    def link_acknowledged(self, link: Link) -> None: ...

    def deliver(self, link: Link, message: Message, is_early: bool) -> bool:
        """False puts an early message off until its turn."""


class Mesh:
    def __init__(
        self, card: Card, transport: Transport, clock: NetworkClock, timing: Timing, listener: Listener
    ) -> None:
        self.me, self.card = card.id, card
        self.links: dict[int, Link] = {}
        self.peers: dict[int, Card] = {}  # the connected ones
        self.post = Post(card.id, transport, self.links, clock, timing)
        self.is_joined = False
        self.failure: TanneryError | None = None
        self.refused = 0  # packets and messages
        self._transport, self._clock, self._timing, self._listener = transport, clock, timing, listener
        self._doors: Sequence[str] = ()
        self._knocked_at, self._join_by = -math.inf, math.inf
        self._roster = Roster([], [], [])
        self._listened_at, self._awake_by = math.inf, -math.inf

    @property
    def open_links(self) -> list[Link]:
        return [link for link in self.links.values() if link.channel]

    @property
    def is_settled(self) -> bool:
        """Whether we are connected to everyone whom we have heard of, or have given them up."""
        now = self._clock.local()
        others = (link for link in self.links.values() if not link.is_connected)
        return self.is_joined and not any(link.channel or now < link.expected_until for link in others)

    @property
    def is_waking(self) -> bool:
        """After this process has stalled, the others' silence is no sign that they have gone."""
        now = self._clock.local()
        return now < self._awake_by and any(
            now < link.expected_until and not link.channel for link in self.links.values()
        )

    def join(self, addresses: Sequence[str]) -> None:
        self._doors, self._join_by = addresses, self._clock.local() + self._timing.join_timeout

    def send(
        self, link: Link, message: Message, label: str, *, ordered: bool = True, urgent: bool = False
    ) -> None:
        if link.channel:
            link.channel.post(packets.encode(message), label, ordered, urgent)

    def receive(self) -> None:
        now = self._clock.local()
        if now - self._listened_at > self._timing.timeout / 2:
            self._awake_by = now + self._timing.timeout
        self._listened_at = now
        for route, data in self._transport.receive():
            try:
                if not 0 < len(data) <= packets.MAX_PACKET_BYTES:
                    raise MalformedError("a packet's size")
                if data[0] == packets.VERSION:
                    self._hear(route, packets.PACKETS.decode(data[1:]))
                else:
                    self._hear_other_version(route, data)
            except MalformedError:
                self.refused += 1
        now = self._clock.local()
        for link in self.links.values():
            if channel := link.channel:
                # One who speaks but never acknowledges cannot hear us. Only a few resends fit into one
                # timeout, so one who has heard us before gets longer.
                waited = 0 if channel.waits_since is None else now - channel.waits_since
                patience = self._timing.timeout * (_TIMEOUTS_FOR_AN_ACK if link.is_connected else 1)
                if now - link.heard_at > self._timing.timeout or waited > patience:
                    link.generation += 1
                    self._close(link)

    def transmit(self) -> None:
        now = self._clock.local()
        sought = sorted(filter(self._is_sought, self.links.values()), key=lambda link: -link.wanted_at)
        roster = Roster(
            [link.card for link in self.open_links],
            [link.peer for link in self.open_links if self.post.hears_directly(link)],
            [link.card for link in sought if link.card.address][: packets.MAX_LINKS],
        )
        if roster != self._roster:
            self._roster = roster
            for link in self.open_links:
                self.send(link, roster, "session")
        if not (self.is_joined or self.open_links):
            self._knock(now)
        for link in [*self.open_links, *sought]:
            self.post.send_due(link)

    def say_goodbye(self) -> None:
        """Nothing acknowledges it, so it is said twice. Whoever misses both finds out by the silence."""
        for link in self.open_links * 2:
            self.post.send(link, flags=packets.LEAVING)

    def _is_sought(self, link: Link) -> bool:
        is_recent = self._clock.local() - link.wanted_at < self._timing.search
        return self.is_joined and is_recent and not (link.channel or link.has_left)

    def _knock(self, now: float) -> None:
        if now > self._join_by:
            self._fail("nobody in the room answers", "Ask someone who is in it for a new invite.")
        elif now - self._knocked_at >= self._timing.heartbeat / 2:
            self._knocked_at = now
            for address in self._doors:
                self.post.knock(address)

    def _fail(self, cause: str, fix: str) -> None:
        if not (self.is_joined or self.open_links or self.failure):
            self.failure = TanneryError(cause, fix=fix)

    def _hear_other_version(self, route: str, data: bytes) -> None:
        if len(data) > 1:
            self.post.tell_version(route)
        elif data[0] > packets.VERSION:
            self._fail("the room is run by a newer Tannery", "Update yours to join it.")
        else:
            self._fail("the room is run by an older Tannery", "Ask those in it to update.")
        raise MalformedError("a packet's version")

    def _hear(self, route: str, packet: Packet) -> None:
        if packet.sender == self.me:
            return
        self._clock.check_time(packet.time, self.is_joined)
        if packet.to not in (self.me, packets.ANYONE):
            self.post.relay(packet)
        elif packet.flags & packets.FULL:
            self._fail(f"the room is full, with {MAX_PEERS} people", "Try again when someone has left.")
        elif self._admits(route, packet) and not (link := self._link_to(packet.sender)).has_left:
            self._hear_on(link, route, packet)

    def _admits(self, route: str, packet: Packet) -> bool:
        others = [link.peer for link in self.open_links]
        if packet.sender in others:
            return True
        if packet.to != packets.ANYONE:
            return len(others) < packets.MAX_LINKS
        if len(others) + 1 >= MAX_PEERS:
            self.post.signal(route, packet.sender, packets.FULL)
            return False
        return self.is_joined

    def _hear_on(self, link: Link, route: str, packet: Packet) -> None:
        now = self._clock.local()
        if not packet.flags & packets.RELAYED:
            link.route, link.heard_directly_at = route, now
        if packet.flags & packets.LEAVING:
            link.has_left = True
            self._close(link)
            return
        if packet.generation < link.generation:
            # It has yet to learn that we gave it up, which our next packet tells it.
            link.wanted_at = now
            self.post.send_due(link)
            return
        if packet.generation > link.generation:
            link.generation = packet.generation
            self._close(link)
        link.hears_me = not packet.flags & packets.DEAF
        link.measure(packet, now)
        self._clock.hear(packet.time, link.latency)
        channel = link.channel or self._open(link)
        channel.hear_ack(packet.ack, now)
        self._listener.link_acknowledged(link)
        for frame in packet.frames:
            channel.hear(frame, now, partial(self._deliver, link))

    def _deliver(self, link: Link, data: bytes, is_early: bool) -> bool:
        try:
            message = packets.MESSAGES.decode(data)
            if is_early and not isinstance(message, packets.Request | packets.Broadcast):
                return False
            if isinstance(message, Hello):
                link.card = Card(link.peer, message.card.name, message.card.address)
            elif isinstance(message, Roster):
                self._meet(link, message)
            elif not isinstance(message, CaughtUp):
                return self._listener.deliver(link, message, is_early)
            elif not link.is_connected:
                link.is_connected = self.is_joined = True
                self.peers[link.peer] = link.card
                self._listener.link_connected(link)
        except MalformedError:
            self.refused += 1
        return True

    def _meet(self, introducer: Link, roster: Roster) -> None:
        now = self._clock.local()
        # So that the sides of a partition find each other even if all who knew each other have left.
        for card in roster.sought:
            if card.id != self.me and card.id not in self.links:
                self._link_to(card.id).card = card
        for card in roster.cards:
            if card.id != self.me and card.id not in introducer.members:
                link = self._link_to(card.id)
                if not (link.channel or link.has_left):
                    link.wanted_at, link.expected_until = now, now + self._timing.timeout
            # A newcomer is listed before its card is known.
            if card.address and (known := self.links.get(card.id)) and not known.card.address:
                known.card = card
        members = {card.id for card in roster.cards}
        dropped = introducer.members - members
        introducer.members, introducer.neighbours = members, set(roster.heard)
        for peer in dropped.difference(*(link.members for link in self.open_links)) & self.links.keys():
            self.links[peer].expected_until = -math.inf

    def _link_to(self, peer: int) -> Link:
        if peer not in self.links:
            closed = [link for link in self.links.values() if not link.channel]
            if len(closed) >= _MAX_REMEMBERED:
                del self.links[min(closed, key=lambda link: link.wanted_at).peer]
            self.links[peer] = Link(peer, self._clock.local())
        return self.links[peer]

    def _open(self, link: Link) -> Channel:
        link.channel = channel = Channel()
        self.send(link, Hello(self.card), "session", urgent=True)
        self.send(link, self._roster, "session")
        self._listener.link_opened(link)
        self.send(link, CaughtUp(), "session")
        return channel

    def _close(self, link: Link) -> None:
        if link.channel:
            was_connected = link.is_connected
            link.close(self._clock.local())
            link.expected_until = -math.inf if link.has_left else self._awake_by
            self.peers.pop(link.peer, None)
            self._listener.link_closed(link, was_connected)
