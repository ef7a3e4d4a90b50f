"""One peer's part in a room. Nothing is sent or received but in `update`."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from tannery.errors import TanneryError
from tannery.rooms.net import packets
from tannery.rooms.net.calls import Cookie
from tannery.rooms.net.kinds import Call, Field, Kind
from tannery.rooms.net.link import Link
from tannery.rooms.net.mesh import Mesh, Transport
from tannery.rooms.net.objects import NetObject
from tannery.rooms.net.outbox import Receipt
from tannery.rooms.net.packets import Card, Message
from tannery.rooms.net.store import Store
from tannery.rooms.net.timing import NetworkClock, Timing
from tannery.rooms.net.tokens import Token, Tokens
from tannery.rooms.net.values import MAX_NAME_LENGTH
from tannery.rooms.net.watching import Watchers

T = TypeVar("T")


class Session:
    def __init__(
        self,
        transport: Transport,
        kinds: Iterable[Kind],
        name: str = "",
        clock: Callable[[], float] = time.monotonic,
        peer_id: int | None = None,
        timing: Timing | None = None,
    ) -> None:
        """An ID is for one visit, and drawn at random, since nobody is there to hand them out."""
        self.me = peer_id or 1 + secrets.randbelow(2**32 - 1)
        self.name = name[:MAX_NAME_LENGTH].encode(errors="replace").decode()
        self.timing = timing or Timing()
        self.has_left = False
        self.on_joined: list[Callable[[Card], object]] = []
        self.on_left: list[Callable[[Card], object]] = []
        self.on_update: list[Callable[[], object]] = []  # between receiving and sending
        self._watchers = Watchers()
        self.on_fault = self._watchers.on_fault
        self._clock = NetworkClock(clock)
        self.card = Card(self.me, self.name, transport.address)
        self._mesh = Mesh(self.card, transport, self._clock, self.timing, self)
        self.bandwidth = self._mesh.post.bandwidth
        self._store = Store(self._mesh, kinds, self._clock, self.timing, self._watchers)
        self._tokens = Tokens(self._mesh, self._clock, self._send_token)
        self._leave_by: float | None = None

    @property
    def now(self) -> float:
        """Network time, in seconds. It never runs backwards, and it leaps forward on joining."""
        return self._clock.now

    @property
    def peers(self) -> Mapping[int, Card]:
        """The others who are connected."""
        return self._mesh.peers

    @property
    def out_of_reach(self) -> list[Card]:
        """Those who went silent without saying goodbye, and are still looked for."""
        links = self._mesh.links.values()
        return [link.card for link in links if link.generation and not (link.is_connected or link.has_left)]

    @property
    def is_joined(self) -> bool:
        return self._mesh.is_joined

    @property
    def is_settled(self) -> bool:
        """Whether nobody is half-way in. Tokens and migration wait for it."""
        return self._mesh.is_settled

    @property
    def failure(self) -> TanneryError | None:
        """Why joining failed."""
        return self._mesh.failure

    @property
    def refused(self) -> int:
        """How many packets and messages were malformed."""
        return self._mesh.refused

    def host(self) -> None:
        self._mesh.is_joined = True

    def join(self, addresses: Sequence[str]) -> None:
        self._mesh.join(addresses)

    def leave(self) -> None:
        """Go on updating until `has_left`, so that its last writes arrive."""
        if self._leave_by is None:
            self._leave_by = self._clock.local() + self.timing.farewell
            self._tokens.release_all()

    def update(self) -> None:
        if self.has_left or self.failure:
            return
        mesh, is_leaving = self._mesh, self._leave_by is not None
        mesh.receive()
        self._store.calls.update()
        if not is_leaving:
            self._tokens.update()
            self._store.adopt_orphans()
            self._watchers.run(self.on_update)
        for link in mesh.open_links:
            if is_leaving or mesh.post.is_ready(link):
                self._store.outbox.flush(link, lazy_too=is_leaving)
        mesh.transmit()
        if self._leave_by is not None:
            is_heard = all(link.channel and link.channel.is_drained for link in mesh.open_links)
            if (is_heard and self._store.calls.is_idle) or self._clock.local() > self._leave_by:
                mesh.say_goodbye()
                self.has_left = True

    def create(self, kind: Kind, name: str | None = None) -> NetObject:
        """What is set before the next update arrives with it.

        A name gives the same key on every peer. If that object exists, it is returned, whoever its master
        is; if two peers make it at once, the two merge.
        """
        return self._store.create(kind, name)

    def objects(self, kind: Kind) -> list[NetObject]:
        return [obj for obj in self._store.objects.values() if obj.record.kind is kind]

    def find(self, key: int) -> NetObject | None:
        return self._store.objects.get(key)

    def key_for(self, kind: Kind, name: str) -> int:
        return self._store.key_for(kind, name)

    def named(self, kind: Kind, name: str) -> NetObject | None:
        return self.find(self.key_for(kind, name))

    def was_destroyed(self, key: int) -> bool:
        record = self._store.records.get(key)
        return bool(record and not record.is_alive)

    def receipt(self) -> Receipt:
        """For everything that this peer has written so far."""
        return self._store.outbox.receipt()

    def watch(
        self,
        kind: Kind,
        on_discovered: Callable[[NetObject], object] | None = None,
        on_changed: Callable[[NetObject, Field[Any], Any], object] | None = None,
        on_migrated: Callable[[NetObject], object] | None = None,
        on_removed: Callable[[NetObject], object] | None = None,
        on_overruled: Callable[[NetObject, Field[Any], Any, Any], object] | None = None,
        on_unpersisted: Callable[[NetObject, str], object] | None = None,
    ) -> None:
        """They hear of this peer's own changes too, so a new master is discovered before its values are set.

        A value of ours is overruled when a later one replaces it whose author had not seen it.
        """
        self._watchers.add(kind, "discovered", on_discovered)
        self._watchers.add(kind, "changed", on_changed)
        self._watchers.add(kind, "migrated", on_migrated)
        self._watchers.add(kind, "removed", on_removed)
        self._watchers.add(kind, "overruled", on_overruled)
        self._watchers.add(kind, "unpersisted", on_unpersisted)

    def on(self, call: Call[T], handler: Callable[[NetObject, Cookie[T]], object]) -> None:
        """A handler that returns False is tried again at each update, while its call is current."""
        self._store.calls.handlers[call].append(handler)

    def request(self, name: str, wait: bool = True) -> Token:
        """Without `wait`, it is lost as soon as another holds it. Asking again gives the same request."""
        return self._tokens.request(name, wait)

    def holder(self, name: str) -> int | None:
        return self._tokens.holder(name)

    # The rest is for the mesh.

    def link_opened(self, link: Link) -> None:
        self._store.outbox.open(link)
        self._tokens.open(link)

    def link_connected(self, link: Link) -> None:
        self._store.connect()
        self._watchers.run(self.on_joined, link.card)

    def link_closed(self, link: Link, was_connected: bool) -> None:
        self._tokens.close(link)
        self._store.close(link)
        if was_connected:
            self._watchers.run(self.on_left, link.card)

    def link_acknowledged(self, link: Link) -> None:
        self._store.outbox.hear_ack(link)

    def deliver(self, link: Link, message: Message, is_early: bool) -> bool:
        if isinstance(message, packets.Request | packets.Broadcast):
            return self._store.calls.hear(link, message, is_early)
        if isinstance(message, packets.State):
            self._store.hear(link, message)
        elif isinstance(message, packets.Claim):
            self._tokens.hear_claim(link, message)
        elif isinstance(message, packets.Seen):
            self._tokens.hear_seen(link, message)
        elif isinstance(message, packets.Done):
            self._store.calls.hear_done(message)
        return True

    def _send_token(self, link: Link, message: Message) -> None:
        self._store.outbox.flush(link)
        self._mesh.send(link, message, "tokens", urgent=True)
