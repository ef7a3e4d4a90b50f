"""The CURVE keys that follow from a room's secret.

Every peer has both pairs: one to listen with and one to call with. They only prove who holds the invite.
Traffic is encrypted with keys that CURVE makes for each connection and then forgets.
"""

from __future__ import annotations

import hmac

import zmq
from zmq.utils import z85


class Keys:
    def __init__(self, secret: bytes) -> None:
        self._listener_public, self._listener_secret = _pair(secret, b"listener")
        self._caller_public, self._caller_secret = _pair(secret, b"caller")

    def secure_listener(self, socket: zmq.Socket[bytes]) -> None:
        socket.curve_server = True
        socket.curve_secretkey = self._listener_secret
        socket.zap_domain = b"room"

    def secure_caller(self, socket: zmq.Socket[bytes]) -> None:
        socket.curve_serverkey = self._listener_public
        socket.curve_publickey = self._caller_public
        socket.curve_secretkey = self._caller_secret

    def is_invited(self, public_key: bytes) -> bool:
        return hmac.compare_digest(public_key, z85.decode(self._caller_public))


def _pair(secret: bytes, role: bytes) -> tuple[bytes, bytes]:
    private = z85.encode(hmac.digest(secret, b"tannery room " + role, "sha256"))
    return zmq.curve_public(private), private
