"""The replication core. It has no sockets, threads or clock of its own, so that simulations can drive it."""

from tannery.rooms.net.calls import Cookie
from tannery.rooms.net.kinds import Call, Field, Kind, Memento, Table
from tannery.rooms.net.mesh import MAX_PEERS, Transport
from tannery.rooms.net.objects import NetObject
from tannery.rooms.net.outbox import Receipt
from tannery.rooms.net.packets import MAX_PACKET_BYTES, Card
from tannery.rooms.net.session import Session
from tannery.rooms.net.timing import Timing
from tannery.rooms.net.tokens import Token
from tannery.rooms.net.values import PeerId

__all__ = [
    "MAX_PACKET_BYTES",
    "MAX_PEERS",
    "Call",
    "Card",
    "Cookie",
    "Field",
    "Kind",
    "Memento",
    "NetObject",
    "PeerId",
    "Receipt",
    "Session",
    "Table",
    "Timing",
    "Token",
    "Transport",
]
