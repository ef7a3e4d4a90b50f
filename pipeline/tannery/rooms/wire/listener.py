"""The socket that others call, and the check at its door."""

from __future__ import annotations

import errno
from collections import deque
from ipaddress import IPv4Address

import zmq

from tannery.errors import TanneryError
from tannery.rooms.wire.addresses import Address
from tannery.rooms.wire.keys import Keys
from tannery.rooms.wire.sockets import HANDSHAKE_SECONDS, WatchedSocket

MAX_CALLERS = 32
# The answers of ZAP, which is ZeroMQ's RFC 27. A caller is never told of 300, "try later".
ADMITTED, NOT_INVITED, BUSY = 200, 400, 500
# One for each context, which is why each room has a context of its own.
_ZAP_ENDPOINT = "inproc://zeromq.zap.01"


class Listener(WatchedSocket):
    def __init__(
        self, context: zmq.Context[zmq.Socket[bytes]], keys: Keys, ip: IPv4Address, port: int
    ) -> None:
        super().__init__(context, zmq.ROUTER, zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._keys = keys
        self._accepted: dict[int, float] = {}
        self._admitted: deque[float] = deque(maxlen=MAX_CALLERS)
        # Before the first caller can come: with nobody at this door, ZeroMQ lets everyone in.
        self.door = context.socket(zmq.REP)
        self.door.bind(_ZAP_ENDPOINT)
        keys.secure_listener(self.socket)
        try:
            # On Windows ZeroMQ binds with SO_EXCLUSIVEADDRUSE, so no other program can take the port over.
            self.socket.bind(f"tcp://{ip}:{port or '*'}")
        except zmq.ZMQError as error:
            self.close()
            raise _cannot_listen(error, ip, port) from error
        self.address = Address(ip, int(self.socket.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2]))

    def admit(self, now: float) -> None:
        """Answers whoever is at the door."""
        for event, descriptor in self.events():
            if event == zmq.EVENT_ACCEPTED:
                self._accepted[descriptor] = now
            else:
                self._accepted.pop(descriptor, None)
        while self.door.poll(0):
            version, request, _domain, _ip, _identity, mechanism, *credentials = self.door.recv_multipart()
            if mechanism != b"CURVE" or len(credentials) != 1 or not self._keys.is_invited(credentials[0]):
                status = NOT_INVITED
            elif self._callers(now) >= MAX_CALLERS:
                status = BUSY
            else:
                status = ADMITTED
                self._admitted.append(now)
            self.door.send_multipart([version, request, b"%d" % status, b"", b"", b""])

    def _callers(self, now: float) -> int:
        """Strangers must not count, or they could fill the room. None outlasts the time for a handshake."""
        lately = now - HANDSHAKE_SECONDS - 1
        new = sum(time > lately for time in self._accepted.values())
        # One of the new ones is the caller who is asking.
        return len(self._accepted) - new + min(new - 1, sum(time > lately for time in self._admitted))

    def close(self, linger: float = 0) -> None:
        super().close(linger)
        self.door.close(linger=0)


def _cannot_listen(error: zmq.ZMQError, ip: IPv4Address, port: int) -> TanneryError:
    # Windows says "access denied" of a port that another program holds exclusively.
    if port and error.errno in (zmq.EADDRINUSE, errno.EACCES):
        cause = f"port {port} of {ip} is in use, or is reserved"
        return TanneryError(cause, fix="Name another port, or none to get a free one.")
    cause = f"the room cannot listen on {ip} ({zmq.strerror(error.errno or 0)})"
    return TanneryError(cause, fix="Check that this network is connected, or name another interface.")
