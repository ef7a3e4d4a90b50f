"""Everything that peers say to each other. A packet is one byte of version, then MessagePack."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tannery.rooms.net.values import Codec, Count, Encoded, Key, Milliseconds, Name, PeerId, Row, Text

VERSION = 1
MAX_PACKET_BYTES = 64 * 1024
MAX_MESSAGE_BYTES = 40 * 1024
MAX_LINKS = 15  # more than a room holds, since two people may be let in at once at different peers
CLOCK_WRAP = 2**16

# A packet's flags.
DEAF = 1  # the sender does not hear the receiver directly
RELAYED = 2
LEAVING = 4
FULL = 8

ANYONE = 0  # whom a newcomer addresses
PERSISTED = -1  # the field whose rows are persisted calls
NO_CALL = -1  # what is persisted in order to unpersist

Index = Annotated[int, Meta(ge=-1, le=255)]
ShortClock = Annotated[int, Meta(ge=0, lt=CLOCK_WRAP)]


class _Data(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    pass


class Card(_Data, frozen=True):
    id: PeerId
    name: Name
    address: Name


class Frame(_Data, frozen=True):
    number: Count
    is_ordered: bool
    message: Annotated[bytes, Meta(max_length=MAX_MESSAGE_BYTES)]


class Packet(_Data, frozen=True):
    sender: PeerId
    to: Count
    flags: Annotated[int, Meta(ge=0, lt=16)]
    generation: Count  # of the link; it rises whenever either end gives the link up
    time: Milliseconds  # network time
    clock: ShortClock  # the sender's own, for the receiver to echo
    echo: ShortClock | None
    ack: Count  # every frame up to this one has arrived
    frames: list[Frame]


class Hello(_Data, frozen=True, tag=0):
    card: Card


class Roster(_Data, frozen=True, tag=1):
    """Whom the sender is linked to, which of them it hears directly, and whom it still looks for."""

    cards: Annotated[list[Card], Meta(max_length=MAX_LINKS)]
    heard: Annotated[list[PeerId], Meta(max_length=MAX_LINKS)]
    sought: Annotated[list[Card], Meta(max_length=MAX_LINKS)]


class CaughtUp(_Data, frozen=True, tag=2):
    """All that the sender knew when the link opened has been sent."""


class Claim(_Data, frozen=True, tag=3):
    name: Text
    number: Count
    time: Milliseconds
    state: Literal[0, 1, 2]  # tokens.ASKING, HOLDING or DONE


class Seen(_Data, frozen=True, tag=4):
    """The answer to the claim of that number."""

    number: Count


class Head(_Data, frozen=True):
    kind: Name
    born: Milliseconds
    died: Milliseconds
    mastered: Milliseconds  # when the master took it
    master: PeerId


class Change(_Data, frozen=True):
    field: Index
    row: Row
    time: Milliseconds
    author: Count  # 0 for the sender
    value: Encoded | None


class State(_Data, frozen=True, tag=5):
    """With a head, the whole object; without, what has changed."""

    key: Key
    head: Head | None
    changes: list[Change]
    continues: bool


class Invocation(_Data, frozen=True):
    call: Index
    caller: PeerId
    number: Count
    time: Milliseconds
    args: Encoded


class Request(_Data, frozen=True, tag=6):
    """A call on its way to the master."""

    key: Key
    mastered: Milliseconds
    invocation: Invocation
    channel: Name | None


class Broadcast(_Data, frozen=True, tag=7):
    """A call on its way from the master."""

    key: Key
    invocation: Invocation


class Done(_Data, frozen=True, tag=8):
    """Everyone has what the request of that number did."""

    number: Count


Message = Hello | Roster | CaughtUp | Claim | Seen | State | Request | Broadcast | Done

PACKETS: Codec[Packet] = Codec(Packet, "packet")
MESSAGES: Codec[Message] = Codec(Message, "message")
INVOCATIONS: Codec[Invocation] = Codec(Invocation, "call")
encode = msgspec.msgpack.encode


def pack(packet: Packet) -> bytes:
    return bytes([VERSION]) + encode(packet)
