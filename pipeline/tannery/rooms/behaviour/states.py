"""The active states of the four channels, in metres, radians and network seconds. None is idle."""

from __future__ import annotations

import math
from dataclasses import dataclass

from tannery.rooms.behaviour.messages import (
    ANIMATION,
    HOLD,
    LOOK_AT,
    NAVIGATION,
    Go,
    Handle,
    Hold,
    Look,
    Play,
)
from tannery.rooms.net import PeerId

# Fitted to the runs that the Stage plans with its generated gait.
_TOP_SPEED, _SPEEDING_UP, _SLOWING_DOWN = 3.33, 2.4, 1.85
_WAIT_PER_RADIAN, _TURN_RATE = 0.2, 3.5
_ON_THE_SPOT = 0.005
_HELD_ENDINGS = (".gamex.glb", ".wsk")


class Going:
    """A straight run that speeds up and slows down. All of it follows from the order."""

    def __init__(self, order: Go) -> None:
        self.start = order.at / 1000
        self.origin, self.goal = (order.x / 1000, order.z / 1000), (order.to_x / 1000, order.to_z / 1000)
        self.distance = way = math.dist(self.origin, self.goal)
        self._heading = order.heading / 1000
        bearing = math.atan2(order.to_x - order.x, order.to_z - order.z)
        self._turn = math.remainder(bearing - self._heading, math.tau) if way > _ON_THE_SPOT else 0.0
        kept = order.speed / 1000 * max(math.cos(self._turn), 0)
        self._first = first = min(kept, _TOP_SPEED, math.sqrt(2 * _SLOWING_DOWN * way))
        reachable = (2 * way + first**2 / _SPEEDING_UP) / (1 / _SPEEDING_UP + 1 / _SLOWING_DOWN)
        self._top = top = min(math.sqrt(reachable), _TOP_SPEED)
        self._sets_off = self.start + (0 if first else _WAIT_PER_RADIAN * abs(self._turn))
        self._rising, self._falling = max(top - first, 0) / _SPEEDING_UP, top / _SLOWING_DOWN
        level = way - (first + top) / 2 * self._rising - top / 2 * self._falling
        self._arrives = self._sets_off + self._rising + self._falling + (max(level, 0) / top if top else 0)
        self.end = max(self._arrives, self.start + abs(self._turn) / _TURN_RATE)

    def position(self, now: float) -> tuple[float, float]:
        since, left = now - self._sets_off, self._arrives - now
        if left <= 0 or not self.distance:
            return self.goal
        if since <= self._rising:
            done = max(since, 0) * (self._first + _SPEEDING_UP * since / 2)
        elif left <= self._falling:
            done = self.distance - _SLOWING_DOWN * left**2 / 2
        else:
            done = (self._first + self._top) / 2 * self._rising + self._top * (since - self._rising)
        (x, z), (to_x, to_z), share = self.origin, self.goal, done / self.distance
        return x + (to_x - x) * share, z + (to_z - z) * share

    def heading(self, now: float) -> float:
        turned = min(max(now - self.start, 0) * _TURN_RATE, abs(self._turn))
        return math.remainder(self._heading + math.copysign(turned, self._turn), math.tau)

    def speed(self, now: float) -> float:
        since, left = now - self._sets_off, self._arrives - now
        if since < 0 or left <= 0:
            return 0.0
        return min(self._first + _SPEEDING_UP * since, self._top, _SLOWING_DOWN * left)


@dataclass(frozen=True)
class Playing:
    start: float
    clip: str
    loop: bool
    end: float  # infinite for a loop, and for a clip whose length was not given


@dataclass(frozen=True)
class Looking:
    """At one of a point, a character and a person's camera."""

    start: float
    point: tuple[float, float, float] | None
    other: Handle | None
    peer: PeerId | None
    end: float = math.inf

    @property
    def key(self) -> int | None:
        return self.other.key if self.other else None


@dataclass(frozen=True)
class Holding:
    start: float
    asset: str  # relative to the project
    joint: str
    end: float = math.inf


Active = Going | Playing | Looking | Holding


def state_of(order: object, channel: str) -> Active | None:
    """None for an order that makes no sense, which only a faulty peer would send."""
    if isinstance(order, Go) and channel == NAVIGATION:
        return Going(order)
    if isinstance(order, Play) and channel == ANIMATION:
        end = math.inf if order.loop or not order.length else (order.at + order.length) / 1000
        return Playing(order.at / 1000, order.clip, order.loop, end)
    if isinstance(order, Look) and channel == LOOK_AT:
        point = (order.point[0] / 1000, order.point[1] / 1000, order.point[2] / 1000) if order.point else None
        has_one_target = [point, order.other, order.peer].count(None) == 2
        return Looking(order.at / 1000, point, order.other, order.peer) if has_one_target else None
    if isinstance(order, Hold) and channel == HOLD and _is_asset(order.asset):
        return Holding(order.at / 1000, order.asset, order.joint)
    return None


def _is_asset(path: str) -> bool:
    is_inside = all(part.strip(" .") for part in path.split("/")) and not {*path} & {*"\\:\0"}
    return is_inside and path.lower().endswith(_HELD_ENDINGS)
