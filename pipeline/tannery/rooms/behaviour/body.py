"""A walked character's state machine. Master and replicas step the same one, on ticks of network time."""

from __future__ import annotations

import enum
import math
from typing import NamedTuple

from tannery.rooms.behaviour.messages import FURTHEST, Stride, millimetres, milliradians

TICK = 0.02
WALKING_SPEED, RUNNING_SPEED = 1.35, 3.3
_SPEEDING_UP, _SLOWING_DOWN = 5.0, 7.0
_TURN_RATE, _PIVOT_RATE = 6.0, 9.0  # radians a second
_SHARP, _FACING = math.radians(110), math.radians(25)
_CROUCH_TICKS, _AIR_TICKS, _LANDING_TICKS = 5, 28, 9
_GRAVITY = 12.0
_OLDEST = 127


class State(enum.IntEnum):
    IDLE = 0
    WALK = 1
    RUN = 2
    TURN = 3
    JUMP = 4
    LAND = 5


class Body(NamedTuple):
    tick: int
    x: float
    z: float
    heading: float
    speed: float = 0.0
    state: State = State.IDLE
    age: int = 0
    way: float | None = None  # the heading that it is steered to
    is_running: bool = False

    @property
    def is_at_rest(self) -> bool:
        return self.state is State.IDLE and self.way is None

    @property
    def can_jump(self) -> bool:
        return self.state not in (State.JUMP, State.LAND)

    @property
    def height(self) -> float:
        if self.state is not State.JUMP:
            return 0.0
        flown = min(max(self.age - _CROUCH_TICKS, 0), _AIR_TICKS)
        return _GRAVITY / 2 * flown * (_AIR_TICKS - flown) * TICK**2

    @property
    def is_about_to_jump(self) -> bool:
        return self.state is State.JUMP and self.age < _CROUCH_TICKS


class Sample(NamedTuple):
    """A walked character as it is shown at one moment."""

    x: float
    z: float
    height: float
    heading: float
    speed: float
    state: State
    is_about_to_jump: bool = False


def stepped(body: Body) -> Body:
    """One tick later."""
    state, heading, speed = _next_state(body), body.heading, body.speed
    if state is not State.JUMP:
        goal = 0.0
        if body.way is not None:
            most = (_PIVOT_RATE if state is State.TURN else _TURN_RATE) * TICK
            heading += min(max(math.remainder(body.way - heading, math.tau), -most), most)
            if state is not State.TURN:
                goal = RUNNING_SPEED if body.is_running else WALKING_SPEED
        speed += min(max(goal - speed, -_SLOWING_DOWN * TICK), _SPEEDING_UP * TICK)
    x = min(max(body.x + math.sin(heading) * speed * TICK, -FURTHEST), FURTHEST)
    z = min(max(body.z + math.cos(heading) * speed * TICK, -FURTHEST), FURTHEST)
    age = min(body.age + 1, _OLDEST) if state is body.state else 0
    return Body(body.tick + 1, x, z, heading, speed, state, age, body.way, body.is_running)


def between(before: Body, after: Body, share: float) -> Sample:
    return Sample(
        before.x + (after.x - before.x) * share,
        before.z + (after.z - before.z) * share,
        before.height + (after.height - before.height) * share,
        before.heading + math.remainder(after.heading - before.heading, math.tau) * share,
        before.speed + (after.speed - before.speed) * share,
        after.state,
        after.is_about_to_jump,
    )


def packed(body: Body) -> Stride:
    way = None if body.way is None else milliradians(body.way)
    place = millimetres(body.x), millimetres(body.z), milliradians(body.heading)
    return Stride(
        body.tick, int(body.state), body.age, *place, round(body.speed * 1000), way, body.is_running
    )


def unpacked(stride: Stride) -> Body:
    way = None if stride.way is None else stride.way / 1000
    motion = stride.x / 1000, stride.z / 1000, stride.heading / 1000, stride.speed / 1000
    return Body(stride.tick, *motion, State(stride.state), stride.age, way, stride.is_running)


def _next_state(body: Body) -> State:
    if body.state is State.JUMP:
        return State.JUMP if body.age + 1 < _CROUCH_TICKS + _AIR_TICKS else State.LAND
    if body.state is State.LAND and body.age < _LANDING_TICKS:
        return State.LAND
    if body.way is None:
        return State.IDLE if body.speed <= 0 else State.WALK if body.state is State.IDLE else body.state
    off = abs(math.remainder(body.way - body.heading, math.tau))
    if off > (_FACING if body.state is State.TURN else _SHARP):
        return State.TURN
    return State.RUN if body.is_running else State.WALK
