"""One connection to another peer. It is never mended: a new one starts with an empty queue."""

from __future__ import annotations

from typing import Literal

import zmq

from tannery.rooms.wire.addresses import Address
from tannery.rooms.wire.keys import Keys
from tannery.rooms.wire.listener import BUSY
from tannery.rooms.wire.sockets import HANDSHAKE_SECONDS, STALL_SECONDS, WatchedSocket

# "absent": nothing listens. "refused": something hung up on our keys. "silent": no answer at all.
Outcome = Literal["open", "absent", "refused", "busy", "silent", "lost"]
IDLE_SECONDS = 30
# With reconnection switched off, ZeroMQ would drop the last packets of a peer that says goodbye and hangs up.
_NEVER_MILLISECONDS = 3_600_000
_EVENTS = (
    zmq.EVENT_CONNECT_RETRIED
    | zmq.EVENT_DISCONNECTED
    | zmq.EVENT_HANDSHAKE_SUCCEEDED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
)


class Caller(WatchedSocket):
    def __init__(
        self, context: zmq.Context[zmq.Socket[bytes]], keys: Keys, address: Address, now: float
    ) -> None:
        super().__init__(context, zmq.DEALER, _EVENTS)
        self.outcome: Outcome | None = None
        self.last_used = self._started = now
        self._full_since: float | None = None
        keys.secure_caller(self.socket)
        self.socket.reconnect_ivl = _NEVER_MILLISECONDS
        # Ours runs out first, so that silence is not taken for a refusal.
        self.socket.handshake_ivl = 2 * HANDSHAKE_SECONDS * 1000
        self.socket.connect(f"tcp://{address}")

    def post(self, packet: bytes, now: float) -> None:
        self.last_used = now
        if self.send([packet]):
            self._full_since = None
        elif self._full_since is None:
            self._full_since = now

    def read_events(self) -> None:
        for event, value in self.events():
            if self.has_ended:
                continue
            if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
                self.outcome = "open"
            elif self.outcome == "open":
                self.outcome = "lost"
            elif event == zmq.EVENT_CONNECT_RETRIED:
                self.outcome = "absent"
            else:
                is_busy = event == zmq.EVENT_HANDSHAKE_FAILED_AUTH and value == BUSY
                self.outcome = "busy" if is_busy else "refused"

    def check_time(self, now: float) -> None:
        is_stalled = self._full_since is not None and now - self._full_since > STALL_SECONDS
        if self.outcome is None and now - self._started > HANDSHAKE_SECONDS:
            self.outcome = "silent"
        elif self.outcome == "open" and (is_stalled or now - self.last_used > IDLE_SECONDS):
            self.outcome = "lost"

    @property
    def has_ended(self) -> bool:
        return self.outcome not in (None, "open")
