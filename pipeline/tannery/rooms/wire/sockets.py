"""A ZeroMQ socket with a room's limits, and the monitor that tells what happens to its connections."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence

import zmq
from zmq.utils.monitor import recv_monitor_message

from tannery.rooms.net import MAX_PACKET_BYTES

# Packets for each connection and direction.
QUEUE_LENGTH = 64
HANDSHAKE_SECONDS = 4
# A connection that takes nothing for so long is dropped with what it holds, which is out of date by then.
STALL_SECONDS = 5
# A command name, a nonce, a flag and an authenticator.
CURVE_BYTES = 8 + 8 + 1 + 16
_KERNEL_BUFFER_BYTES = 256 * 1024
_EVENTS_AT_ONCE = 2000
_monitors = itertools.count()


class WatchedSocket:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]], kind: int, events: int) -> None:
        self.socket = socket = context.socket(kind)
        # Now, not on closing: a refused connection would otherwise wait for ever to send its queue.
        socket.linger = 0
        socket.maxmsgsize = MAX_PACKET_BYTES + CURVE_BYTES
        socket.sndhwm = socket.rcvhwm = QUEUE_LENGTH
        socket.sndbuf = socket.rcvbuf = _KERNEL_BUFFER_BYTES
        socket.handshake_ivl = HANDSHAKE_SECONDS * 1000
        socket.tcp_maxrt = STALL_SECONDS * 1000
        # For a computer that was unplugged. ZeroMQ's own heartbeats would cost traffic on every connection.
        socket.tcp_keepalive = 1
        socket.tcp_keepalive_idle = 30
        socket.tcp_keepalive_intvl = 5
        try:
            self.monitor = socket.get_monitor_socket(events, f"inproc://monitor-{next(_monitors)}")
        except zmq.ZMQError:
            socket.close()
            raise

    def events(self) -> Iterator[tuple[int, int]]:
        """Each with its value. They must be read: ZeroMQ stops when thousands are waiting."""
        for _ in range(_EVENTS_AT_ONCE):
            if not self.monitor.poll(0):
                return
            message = recv_monitor_message(self.monitor)
            yield message["event"], message["value"]

    def messages(self) -> Iterator[list[bytes]]:
        """No more than a queue's worth, so that a flood cannot keep the caller here."""
        with contextlib.suppress(zmq.Again):
            for _ in range(QUEUE_LENGTH):
                yield self.socket.recv_multipart(zmq.DONTWAIT)

    def send(self, frames: Sequence[bytes]) -> bool:
        try:
            self.socket.send_multipart(frames, zmq.DONTWAIT)
        except zmq.Again:
            return False
        return True

    def close(self, linger: float = 0) -> None:
        # In this order, or ZeroMQ waits for ever to tell a monitor that is full or has gone.
        list(self.events())
        self.socket.disable_monitor()
        self.monitor.close(linger=0)
        self.socket.close(linger=round(linger * 1000))
