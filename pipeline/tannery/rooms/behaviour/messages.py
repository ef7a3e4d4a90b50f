"""All that travels about a character's behaviour, in millimetres, milliradians and network milliseconds."""

from __future__ import annotations

import math
from typing import Annotated, Any

from msgspec import Meta, Struct

from tannery.errors import TanneryError
from tannery.rooms.net import Kind
from tannery.rooms.net.values import Key, Milliseconds, PeerId

FURTHEST = 10_000.0  # metres from the origin
LONGEST_NAME, LONGEST_PATH = 120, 240
CHANNELS = NAVIGATION, ANIMATION, LOOK_AT, HOLD = "navigation", "animation", "look_at", "hold"
# What each is persisted under. The name travels with every order and again with its end, so it is short.
SLOTS = {NAVIGATION: "n", ANIMATION: "a", LOOK_AT: "l", HOLD: "h"}
WALKING = "w"

_Length = Annotated[int, Meta(ge=-10_000_000, le=10_000_000)]
_Angle = Annotated[int, Meta(ge=-3142, le=3142)]
_Speed = Annotated[int, Meta(ge=0, le=10_000)]
_Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]


class Rest(Struct, array_like=True, frozen=True):
    """Where it stands while it goes nowhere."""

    x: _Length = 0
    z: _Length = 0
    heading: _Angle = 0


class Go(Struct, array_like=True, frozen=True):
    at: Milliseconds
    x: _Length
    z: _Length
    heading: _Angle
    speed: _Speed
    to_x: _Length
    to_z: _Length


class Play(Struct, array_like=True, frozen=True):
    at: Milliseconds
    clip: _Name
    loop: bool
    length: Milliseconds  # 0 if it is not known


class Handle(Struct, array_like=True, frozen=True):
    """A character as it travels in a call, with where its sender last saw it. `Cast.resolve` reads it."""

    key: Key
    x: _Length
    z: _Length
    heading: _Angle


class Look(Struct, array_like=True, frozen=True):
    at: Milliseconds
    point: tuple[_Length, _Length, _Length] | None = None
    other: Handle | None = None
    peer: PeerId | None = None


class Hold(Struct, array_like=True, frozen=True):
    at: Milliseconds
    asset: Annotated[str, Meta(min_length=1, max_length=LONGEST_PATH)]
    joint: _Name


class Stride(Struct, array_like=True, frozen=True):
    """A walked character on one tick: a change of state, a final decision or a correction."""

    tick: Milliseconds
    state: Annotated[int, Meta(ge=0, le=5)]
    age: Annotated[int, Meta(ge=0, le=127)]  # ticks in that state
    x: _Length
    z: _Length
    heading: _Angle
    speed: _Speed
    way: _Angle | None  # where it is steered
    is_running: bool


CHARACTER = Kind("character")
REST = CHARACTER.memento("rest", Rest, Rest())
CALLS: dict[str, Any] = {
    NAVIGATION: CHARACTER.call("go", Go),
    ANIMATION: CHARACTER.call("play", Play),
    LOOK_AT: CHARACTER.call("look", Look),
    HOLD: CHARACTER.call("hold", Hold),
}
STRIDE = CHARACTER.call("stride", Stride, ordered=False)
KINDS = [CHARACTER]


def millimetres(metres: float) -> int:
    if not abs(metres) <= FURTHEST:
        raise TanneryError(
            f"the spot is not within {FURTHEST / 1000:.0f} km of the Stage's middle",
            fix="Choose a nearer one.",
        )
    return round(metres * 1000)


def milliradians(angle: float) -> int:
    if not math.isfinite(angle):
        raise TanneryError(f"{angle} is no heading", fix="Give an angle in radians.")
    return round(math.remainder(angle, math.tau) * 1000)
