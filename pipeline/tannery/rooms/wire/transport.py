"""Packets over TCP, encrypted by CURVE, among those who hold an invite."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from ipaddress import IPv4Address

import zmq

from tannery.rooms.net import MAX_PACKET_BYTES
from tannery.rooms.wire.addresses import Address, parse_address
from tannery.rooms.wire.caller import Caller, Outcome
from tannery.rooms.wire.invite import Invite
from tannery.rooms.wire.keys import Keys
from tannery.rooms.wire.listener import Listener
from tannery.rooms.wire.sockets import CURVE_BYTES, STALL_SECONDS

MAX_CALLS = 24
REDIAL_SECONDS = 0.5
_WAITING_PACKETS = 1024
_REMEMBERED_OUTCOMES = 64
_INBOUND = "#"
# ZeroMQ's flags and length, as for a frame of over 255 bytes. A shorter one takes 2.
_FRAME_BYTES = 9
# IPv4, and TCP with timestamps.
_SEGMENT_BYTES = 20 + 32


class CurveTransport:
    """`send` may be called from any thread. Everything else belongs to one thread at a time.

    With no `ip` it does not listen, and hears only those whom it calls.
    """

    # Counting an acknowledgement for every packet, which is the most that TCP sends.
    overhead = CURVE_BYTES + _FRAME_BYTES + 2 * _SEGMENT_BYTES

    def __init__(
        self,
        invite: Invite,
        ip: IPv4Address | None,
        port: int = 0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.is_local = ip.is_loopback if ip else invite.is_local
        self._keys = Keys(invite.secret)
        self._clock = clock
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._callers: dict[str, Caller] = {}
        self._ended: dict[str, tuple[Outcome, float]] = {}
        self._outbox: deque[tuple[float, str, bytes]] = deque(maxlen=_WAITING_PACKETS)
        self._inbox: deque[tuple[float, str, bytes]] = deque(maxlen=_WAITING_PACKETS)
        self._last_read = clock()
        self._poller = zmq.Poller()
        try:
            self._listener = Listener(self._context, self._keys, ip, port) if ip else None
        except BaseException:
            self._context.destroy(linger=0)
            raise
        self.address = str(self._listener.address) if self._listener else ""
        if self._listener:
            for socket in (self._listener.socket, self._listener.monitor, self._listener.door):
                self._poller.register(socket, zmq.POLLIN)

    def send(self, route: str, packet: bytes) -> None:
        if len(packet) <= MAX_PACKET_BYTES:
            self._outbox.append((self._clock(), route, packet))

    def receive(self) -> list[tuple[str, bytes]]:
        self.wait(0)
        oldest = self._clock() - STALL_SECONDS
        packets = [(route, packet) for arrived, route, packet in self._inbox if arrived >= oldest]
        self._inbox.clear()
        return packets

    def wait(self, seconds: float) -> None:
        """Sends what is due, and sleeps until something happens on a socket."""
        self._flush()
        if not self._poller.sockets:
            time.sleep(seconds)
        ready = dict(self._poller.poll(round(seconds * 1000))) if self._poller.sockets else {}
        now = self._clock()
        if listener := self._listener:
            if listener.monitor in ready or listener.door in ready:
                listener.admit(now)
            if listener.socket in ready:
                for identity, *frames in listener.messages():
                    self._take(_INBOUND + identity.hex(), frames)
        for route, caller in list(self._callers.items()):
            if caller.monitor in ready:
                caller.read_events()
            if caller.socket in ready or caller.has_ended:
                for frames in caller.messages():
                    caller.last_used = now
                    self._take(route, frames)
            caller.check_time(now)
            if caller.has_ended:
                self._hang_up(route, now)
        # After a pause, such as a laptop's sleep, all is stale until the queues have once been empty.
        if not ready or now - self._last_read <= STALL_SECONDS:
            self._last_read = now

    def reachable(self, text: str) -> Address | None:
        """A local room never calls out, and to others a loopback address means some other computer's."""
        address = parse_address(text)
        return address if address and address.ip.is_loopback == self.is_local else None

    def outcome(self, address: Address) -> Outcome | None:
        """Of the last call there that had one."""
        caller, ended = self._callers.get(str(address)), self._ended.get(str(address))
        return (caller.outcome if caller else None) or (ended[0] if ended else None)

    def close(self, linger: float = 0) -> None:
        """Waits at most `linger` seconds for the last packets to go."""
        if self._context.closed:
            return
        try:
            self._flush()
        finally:
            for caller in self._callers.values():
                caller.close(linger if caller.outcome == "open" else 0)
            if self._listener:
                self._listener.close(linger)
            self._context.term()

    def _take(self, route: str, frames: list[bytes]) -> None:
        if len(frames) == 1:
            self._inbox.append((self._last_read, route, frames[0]))

    def _flush(self) -> None:
        now = self._clock()
        for _ in range(len(self._outbox)):
            posted, route, packet = self._outbox.popleft()
            if now - posted > STALL_SECONDS:
                continue
            if route.startswith(_INBOUND):
                self._answer(route, packet)
            elif caller := self._callers.get(route) or self._call(route, now):
                caller.post(packet, now)

    def _answer(self, route: str, packet: bytes) -> None:
        try:
            identity = bytes.fromhex(route.removeprefix(_INBOUND))
        except ValueError:
            return
        if self._listener and identity:
            self._listener.send([identity, packet])

    def _call(self, route: str, now: float) -> Caller | None:
        address, ended = self.reachable(route), self._ended.get(route)
        if not address or route == self.address or len(self._callers) >= MAX_CALLS:
            return None
        if ended and now - ended[1] < REDIAL_SECONDS:
            return None
        try:
            self._callers[route] = caller = Caller(self._context, self._keys, address, now)
        except zmq.ZMQError:
            # Out of file handles. The packet is lost like any other.
            return None
        self._poller.register(caller.socket, zmq.POLLIN)
        self._poller.register(caller.monitor, zmq.POLLIN)
        return caller

    def _hang_up(self, route: str, now: float) -> None:
        caller = self._callers.pop(route)
        self._poller.unregister(caller.socket)
        self._poller.unregister(caller.monitor)
        caller.close()
        self._ended.pop(route, None)
        self._ended[route] = caller.outcome or "lost", now
        if len(self._ended) > _REMEMBERED_OUTCOMES:
            del self._ended[next(iter(self._ended))]
