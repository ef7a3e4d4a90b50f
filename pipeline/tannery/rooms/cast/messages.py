"""All that travels about who is on stage, in millimetres, milliradians and network milliseconds."""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

from tannery.rooms.behaviour import CHARACTER
from tannery.rooms.net import Kind

MAX_ENTITIES = 512
MAX_CROWDS = 8
MAX_MEMBERS = 1000  # of one crowd
LONGEST_PATH = 240
LONGEST_CLIENT = 64
LONGEST_SIDE = 1000.0  # metres

_Length = Annotated[int, Meta(ge=-10_000_000, le=10_000_000)]
_Side = Annotated[int, Meta(ge=1000, le=1_000_000)]
_Time = Annotated[int, Meta(ge=0, le=2**48)]
_Count = Annotated[int, Meta(ge=0, le=2**40)]
_Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
_Path = Annotated[str, Meta(max_length=LONGEST_PATH)]
_Seats = Annotated[int, Meta(ge=0, le=255)]  # a bit for each


class Origin(Struct, array_like=True, frozen=True):
    """What an entity is made from. It is empty until the master's has arrived."""

    path: _Path = ""
    seed: _Seed | None = None


class Plan(Struct, array_like=True, frozen=True):
    """All that travels of a crowd's stations and members."""

    path: _Path
    seed: _Seed
    count: Annotated[int, Meta(ge=1, le=MAX_MEMBERS)]
    x: _Length
    z: _Length
    width: _Side
    depth: _Side


class Phase(IntEnum):
    ACTIVE = 0  # its members stand ready
    STARTED = 1  # a round of its routine runs
    COMPLETED = 2  # they rest after it
    ABORTED = 3  # it lost a member, and the others have stopped where they were


class State(Struct, array_like=True, frozen=True, order=True):
    """Of a station. Of two, the greater is the later."""

    serial: _Count = 0
    phase: Phase = Phase.ACTIVE
    since: _Time = 0  # a little ahead when it is written, so that all peers change at once
    rounds: _Count = 0  # those completed
    done: _Count = 0  # milliseconds of the next round, at `since`
    released: _Seats = 0  # the members that became entities
    lost: _Seats = 0  # those of them that have been removed since


class Ask(Struct, array_like=True, frozen=True):
    """That a member be released."""

    at: _Time


ORIGIN = CHARACTER.memento("origin", Origin, Origin())

CROWD = Kind("crowd")
PLAN = CROWD.memento("plan", Plan, Plan("", 0, 1, 0, 0, 1000, 1000))

# Rows are numbered by `row_of`.
CROWD_LIFE = Kind("crowd life", personal=True)
STATES = CROWD_LIFE.table("states", int, State)
ASKS = CROWD_LIFE.table("asks", int, Ask)

KINDS = [CHARACTER, CROWD, CROWD_LIFE]

_TAGS = 1 << 22


def tag_of(crowd_key: int) -> int:
    """Short enough to keep a row's number in 32 bits."""
    return crowd_key % _TAGS


def row_of(crowd_key: int, index: int) -> int:
    """Of a crowd's station or member."""
    return tag_of(crowd_key) << 10 | index


def split_row(row: int) -> tuple[int, int]:
    """A crowd's tag, and a station or member."""
    return divmod(row, 1 << 10)
