"""Remote calls. The caller runs one, then the master, then everyone else.

A caller keeps its call until the master says that everyone has it, and sends it again to a new master.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tannery.rooms.net.kinds import Call
from tannery.rooms.net.link import Link
from tannery.rooms.net.mesh import Mesh
from tannery.rooms.net.objects import NetObject
from tannery.rooms.net.outbox import Receipt
from tannery.rooms.net.packets import (
    NO_CALL,
    PERSISTED,
    Broadcast,
    Done,
    Invocation,
    Message,
    Request,
    encode,
)
from tannery.rooms.net.timing import NetworkClock
from tannery.rooms.net.values import Codec, MalformedError, Name
from tannery.rooms.net.watching import Watchers

if TYPE_CHECKING:
    from tannery.rooms.net.store import Store

T = TypeVar("T")

_REMEMBERED = 20_000  # calls, so that none runs twice
_MAX_RETRIES = 2_000  # cookies that wait at once
_CHANNELS: Codec[str | None] = Codec(Name | None, "a channel")


class Cookie(Generic[T]):
    """One call, which can be run again later."""

    def __init__(self, calls: Calls, obj: NetObject, invocation: Invocation, channel: str | None) -> None:
        self.obj, self.invocation, self.channel = obj, invocation, channel
        self.call: Call[T] = obj.kind.call_at(invocation.call)
        self.args: T = self.call.codec.decode(invocation.args)
        self.caller = invocation.caller
        self.time = invocation.time / 1000  # network time, at the caller
        self.acknowledged = False  # for the caller: everyone has it, or what it did
        self._calls = calls

    @property
    def is_current(self) -> bool:
        return self.obj.is_alive and (self.channel is None or self.obj.cookies.get(self.channel) is self)

    def run(self) -> bool:
        """On this peer alone. False if a handler was not ready."""
        return self._calls.run(self)

    def unpersist(self) -> None:
        """Unless another call has taken its channel."""
        if self.channel is not None and self.is_current:
            self.obj.unpersist(self.channel)


@dataclass
class _Outgoing:
    obj: NetObject
    invocation: Invocation
    channel: str | None
    cookie: Cookie[Any] | None  # None for one that unpersists
    sent_to: tuple[int, int, int] | None = None  # a master, since when, and the link's generation
    receipt: Receipt | None = None  # if we were that master


class _Recent:
    """Calls by their caller and number."""

    def __init__(self) -> None:
        self._calls: dict[tuple[int, int], None] = {}

    def __contains__(self, invocation: Invocation) -> bool:
        return (invocation.caller, invocation.number) in self._calls

    def add(self, invocation: Invocation) -> bool:
        """Whether it is new."""
        if invocation in self:
            return False
        self._calls[invocation.caller, invocation.number] = None
        if len(self._calls) > _REMEMBERED:
            del self._calls[next(iter(self._calls))]
        return True


class Calls:
    def __init__(self, store: Store, mesh: Mesh, clock: NetworkClock, watchers: Watchers) -> None:
        self.handlers: dict[Call[Any], list[Callable[[NetObject, Cookie[Any]], object]]] = defaultdict(list)
        self._store, self._mesh, self._clock, self._watchers = store, mesh, clock, watchers
        self._numbers = itertools.count(1)
        self._outgoing: dict[int, _Outgoing] = {}
        self._owed: list[tuple[Receipt, Link, int]] = []  # requests that are to be called done
        self._retries: list[Cookie[Any]] = []
        self._ran, self._persisted = _Recent(), _Recent()

    @property
    def is_idle(self) -> bool:
        return not self._outgoing

    def call(self, obj: NetObject, call: Call[T], args: T, channel: str | None) -> Cookie[T]:
        if call.kind is not obj.kind or (call.master_only and channel is not None):
            raise ValueError(f"{call.name} cannot be called like that on {obj!r}")
        invocation = self._invocation(call.index, call.codec.checked(args)[0])
        cookie: Cookie[T] = Cookie(self, obj, invocation, channel)
        self._send_out(_Outgoing(obj, invocation, channel, cookie))
        return cookie

    def unpersist(self, obj: NetObject, channel: str) -> None:
        if channel in obj.cookies:
            self._send_out(_Outgoing(obj, self._invocation(NO_CALL, b""), channel, None))

    def run(self, cookie: Cookie[Any]) -> bool:
        answers = self._watchers.run(self.handlers[cookie.call], cookie.obj, cookie)
        return not any(answer is False for answer in answers)

    def start(self, cookie: Cookie[Any]) -> None:
        if cookie.is_current and not cookie.run() and len(self._retries) < _MAX_RETRIES:
            self._retries.append(cookie)

    def remember(self, obj: NetObject) -> list[Cookie[Any]]:
        """Gives a new replica the cookies of its persisted calls. Returns them to start, the oldest first."""
        for channel, entry in obj.record.fields[PERSISTED].items():
            if entry.value:
                self._persisted.add(entry.value)
                obj.cookies[str(channel)] = Cookie(self, obj, entry.value, str(channel))
        return sorted(obj.cookies.values(), key=lambda cookie: (cookie.time, cookie.invocation.number))

    def follow(self, obj: NetObject, channel: str) -> None:
        """Runs what is now persisted there, unless a call of ours is about to replace it."""
        entry = obj.record.entry((PERSISTED, channel))
        invocation: Invocation | None = entry.value if entry else None
        if invocation:
            self._persisted.add(invocation)
        if any(
            out.obj is obj and out.channel == channel and out.invocation not in self._persisted
            for out in self._outgoing.values()
        ):
            return
        if invocation != (cookie.invocation if (cookie := obj.cookies.get(channel)) else None):
            self._show(obj, channel, Cookie(self, obj, invocation, channel) if invocation else None)

    def update(self) -> None:
        for out in list(self._outgoing.values()):
            self._pursue(out)
        owed, self._owed = self._owed, []
        for receipt, link, number in owed:
            if receipt.acknowledged:
                self._post(link, Done(number), "session")
            elif link.channel:
                self._owed.append((receipt, link, number))
        retries, self._retries = self._retries, []
        for cookie in retries:
            self.start(cookie)

    def hear_done(self, done: Done) -> None:
        if out := self._outgoing.get(done.number):
            self._finish(out)

    def hear(self, link: Link, message: Request | Broadcast, is_early: bool) -> bool:
        obj, invocation = self._store.objects.get(message.key), message.invocation
        if not obj:
            return not is_early
        if isinstance(message, Broadcast):
            cookie: Cookie[Any] = Cookie(self, obj, invocation, None)
            if cookie.call.master_only:
                raise MalformedError(f"{cookie.call.name} is not for replicas")
            if self._ran.add(invocation):
                self.start(cookie)
        elif invocation.caller != link.peer:
            raise MalformedError("a call in another's name")
        # Otherwise the caller has yet to hear of a migration, and sends it again when it does.
        elif obj.is_master and message.mastered == obj.record.head.mastered:
            self._serve(obj, invocation, message.channel)
            self._owed.append((self._store.outbox.receipt(), link, invocation.number))
        return True

    def _invocation(self, index: int, args: bytes) -> Invocation:
        return Invocation(index, self._mesh.me, next(self._numbers), self._clock.milliseconds, args)

    def _send_out(self, out: _Outgoing) -> None:
        _CHANNELS.checked(out.channel)
        if not out.obj.is_alive:
            return
        self._outgoing[out.invocation.number] = out
        if out.channel is not None:
            self._show(out.obj, out.channel, out.cookie)
        elif out.cookie and not (out.cookie.call.master_only or out.obj.is_master):
            self._ran.add(out.invocation)
            self.start(out.cookie)
        # Earlier ones go first, in case the master has changed since.
        for each in [each for each in self._outgoing.values() if each.obj is out.obj]:
            self._pursue(each)

    def _pursue(self, out: _Outgoing) -> None:
        obj, head = out.obj, out.obj.record.head
        if not obj.is_alive:
            self._outgoing.pop(out.invocation.number, None)
        elif out.receipt and out.receipt.acknowledged:
            self._finish(out)
        elif obj.is_master:
            if out.sent_to != (sent_to := (head.master, head.mastered, 0)):
                out.sent_to = sent_to
                self._serve(obj, out.invocation, out.channel)
                out.receipt = self._store.outbox.receipt()
        elif out.receipt and (not out.cookie or out.channel is not None or out.cookie.call.master_only):
            return  # what it did is in our own writes, which travel whoever is master now
        elif (link := self._mesh.links.get(head.master)) and link.is_connected:
            sent_to = (head.master, head.mastered, link.generation)
            if out.sent_to != sent_to:
                out.sent_to, out.receipt = sent_to, None
                request = Request(obj.key, head.mastered, out.invocation, out.channel)
                self._post(link, request, obj.kind.name, not out.cookie or out.cookie.call.ordered)

    def _finish(self, out: _Outgoing) -> None:
        if self._outgoing.pop(out.invocation.number, None):
            if out.cookie:
                out.cookie.acknowledged = True
            if out.channel is not None and out.obj.is_alive:
                self.follow(out.obj, out.channel)

    def _serve(self, obj: NetObject, invocation: Invocation, channel: str | None) -> None:
        if channel is not None:
            is_call = invocation.call != NO_CALL
            if is_call and Cookie(self, obj, invocation, channel).call.master_only:
                raise MalformedError("a call that cannot be persisted")
            if self._persisted.add(invocation):
                data, value = (encode(invocation), invocation) if is_call else (None, None)
                self._store.write(obj, (PERSISTED, channel), data, value)
            return
        cookie: Cookie[Any] = Cookie(self, obj, invocation, None)
        # Sent before it is run, so that calls which its handler makes come after it everywhere.
        if not cookie.call.master_only:
            for link in self._mesh.open_links:
                if link.peer != invocation.caller and (obj.audience is None or link.peer in obj.audience):
                    self._post(link, Broadcast(obj.key, invocation), obj.kind.name, cookie.call.ordered)
        if self._ran.add(invocation):
            own = self._outgoing.get(invocation.number) if invocation.caller == self._mesh.me else None
            self.start(own.cookie if own and own.cookie else cookie)

    def _show(self, obj: NetObject, channel: str, cookie: Cookie[Any] | None) -> None:
        if cookie:
            obj.cookies[channel] = cookie
            self.start(cookie)
        elif obj.cookies.pop(channel, None):
            self._watchers.tell(obj.kind, "unpersisted", obj, channel)

    def _post(self, link: Link, message: Message, label: str, ordered: bool = True) -> None:
        self._store.outbox.flush(link)
        self._mesh.send(link, message, label, ordered=ordered)
