"""What one character is doing: four concurrent states, each of which is idle or active."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tannery.errors import TanneryError, suggest
from tannery.rooms.behaviour import messages
from tannery.rooms.behaviour.body import Sample
from tannery.rooms.behaviour.messages import (
    ANIMATION,
    CHANNELS,
    CHARACTER,
    HOLD,
    LOOK_AT,
    NAVIGATION,
    REST,
    SLOTS,
    Go,
    Handle,
    Hold,
    Look,
    Play,
    Rest,
    millimetres,
    milliradians,
)
from tannery.rooms.behaviour.states import Active, Going, Holding, Looking, Playing, state_of
from tannery.rooms.behaviour.walker import Walker
from tannery.rooms.behaviour.walking import Walking
from tannery.rooms.net import NetObject, PeerId, Session

if TYPE_CHECKING:
    from tannery.rooms.behaviour.director import Behaviour


class Intentions:
    """Anyone may give orders. `navigation`, `animation`, `looking` and `holding` are None while idle.

    An order is a remote call that is persisted on its channel until it is done. Each peer acts on whichever
    is persisted, so of two orders at once the same one wins everywhere.
    """

    def __init__(self, behaviour: Behaviour, obj: NetObject) -> None:
        self.obj = obj
        self.revision = 0  # rises with each transition, and when the resting place changes
        self.walking = Walking(behaviour.session, obj)
        self.pending: dict[str, Active] = {}  # by channel: what this peer is not ready for
        self._behaviour, self._session = behaviour, behaviour.session
        self._orders: dict[str, object] = {}
        self._states: dict[str, Any] = {}
        self._seen: tuple[Rest, bool] | None = None

    @property
    def navigation(self) -> Going | None:
        return self._states.get(NAVIGATION)

    @property
    def animation(self) -> Playing | None:
        return self._states.get(ANIMATION)

    @property
    def looking(self) -> Looking | None:
        return self._states.get(LOOK_AT)

    @property
    def holding(self) -> Holding | None:
        return self._states.get(HOLD)

    @property
    def is_walked(self) -> bool:
        """By anyone's keys. Then `stride` tells how."""
        return self.walking.is_shown

    @property
    def session(self) -> Session:
        return self._session

    @property
    def needs_updates(self) -> bool:
        return bool(self._orders) or self.walking.needs_updates

    @property
    def handle(self) -> Handle:
        x, z, heading, _ = self._motion()
        return Handle(self.obj.key, millimetres(x), millimetres(z), milliradians(heading))

    def position(self, now: float) -> tuple[float, float]:
        """x and z."""
        if stride := self.stride(now):
            return stride.x, stride.z
        if going := self.navigation:
            return going.position(now)
        rest = self.obj.get(REST)
        return rest.x / 1000, rest.z / 1000

    def heading(self, now: float) -> float:
        if stride := self.stride(now):
            return stride.heading
        return going.heading(now) if (going := self.navigation) else self.obj.get(REST).heading / 1000

    def speed(self, now: float) -> float:
        if stride := self.stride(now):
            return stride.speed
        return going.speed(now) if (going := self.navigation) else 0.0

    def stride(self, now: float) -> Sample | None:
        """While it is walked. Its future is not known and its past is not kept: `now` is the present."""
        return self.walking.sample(now)

    def go(self, x: float, z: float) -> bool:
        """False while someone walks it."""
        now, goal = self._session.now, (millimetres(x), millimetres(z))
        here, speed = self.position(now), round(self.speed(now) * 1000)
        start = millimetres(here[0]), millimetres(here[1]), milliradians(self.heading(now))
        return self._navigate(Go(self._at, *start, speed, *goal))

    def place(self, x: float, z: float, heading: float = 0.0) -> bool:
        """At once. False while someone walks it."""
        rest = Rest(millimetres(x), millimetres(z), milliradians(heading))
        if self.obj.is_master and not self.navigation and not self.walking.is_taken:
            self.obj.set(REST, rest)
            self._behaviour.wake(self)
            return True
        return self._navigate(Go(self._at, rest.x, rest.z, rest.heading, 0, rest.x, rest.z))

    def play(self, clip: str, loop: bool = True, seconds: float = 0.0) -> None:
        """One that does not loop is done after its `seconds`. Without them, it lasts until it is stopped."""
        if not 0 <= seconds < 1e6:
            raise TanneryError(f"a clip cannot last {seconds} s", fix="Give its length in seconds.")
        self.order(ANIMATION, Play(self._at, _name(clip, "clip"), loop, math.ceil(seconds * 1000)))

    def look_at(self, target: Sequence[float] | int) -> None:
        """A point, or another character by its key. That one travels as a handle."""
        if isinstance(target, int):
            other = self._session.find(target)
            if not other or other.kind is not CHARACTER:
                raise TanneryError("that character is not in the room", fix="Choose another to look at.")
            self.order(LOOK_AT, Look(self._at, other=self._behaviour.of(other).handle))
        else:
            x, y, z = map(millimetres, target)
            self.order(LOOK_AT, Look(self._at, (x, y, z)))

    def look_at_camera(self, peer: PeerId) -> None:
        """Until that person leaves."""
        self.order(LOOK_AT, Look(self._at, peer=peer))

    def hold(self, asset: str, joint: str) -> None:
        """`asset` is relative to the project."""
        order = Hold(self._at, asset.replace("\\", "/"), _name(joint, "joint"))
        if len(asset) > messages.LONGEST_PATH or not state_of(order, HOLD):
            raise TanneryError(
                f"'{asset}' cannot be held", fix="Choose an asset or a DNA inside the project."
            )
        self.order(HOLD, order)

    def stop(self, channel: str) -> None:
        """One who runs stays where it has got to."""
        if channel not in CHANNELS:
            raise TanneryError(f"there is no channel '{channel}'", fix=suggest(channel, CHANNELS))
        if channel != NAVIGATION:
            self.order(channel, None)
        elif self.navigation:
            self.place(*self.position(now := self._session.now), self.heading(now))

    def walk(self) -> Walker:
        """Asks to walk it by keys."""
        walker = self.walking.ask()
        self._behaviour.wake(self)
        return walker

    def order(self, channel: str, order: Go | Play | Look | Hold | None) -> None:
        if order:
            self.obj.call(messages.CALLS[channel], order, persist=SLOTS[channel])
        else:
            self.obj.unpersist(SLOTS[channel])
        self._behaviour.is_talking |= order is not None
        self._behaviour.wake(self)

    def refresh(self) -> None:
        """Takes up what has been persisted and unpersisted, and tries again what it was not ready for."""
        for channel in CHANNELS:
            cookie = self.obj.persisted(SLOTS[channel])
            order = cookie.args if cookie else None
            if order != self._orders.get(channel):
                self._change(channel, order)
            if (state := self.pending.get(channel)) and self._behaviour.is_ready(self, state):
                self._states[channel] = self.pending.pop(channel)
                self.revision += 1
        self.walking.refresh(self._motion, is_sent=bool(self.navigation))
        if (seen := (self.obj.get(REST), self.is_walked)) != self._seen:
            self._seen = seen
            self.revision += 1

    @property
    def end(self) -> float:
        """When the first of its states is done."""
        return min(
            (state.end for state in (*self._states.values(), *self.pending.values())), default=math.inf
        )

    def conclude(self, now: float) -> None:
        """The master returns to idle whatever is done by then."""
        for channel in list(self._orders):
            state = self._states.get(channel) or self.pending.get(channel)
            if isinstance(state, Going) and now >= state.end:
                x, z = map(millimetres, state.goal)
                self.obj.set(REST, Rest(x, z, milliradians(state.heading(math.inf))))
            if not state or now >= state.end or self._behaviour.has_lost_target(state):
                self.order(channel, None)

    @property
    def _at(self) -> int:
        return max(round(self._session.now * 1000), 0)

    def _motion(self) -> tuple[float, float, float, float]:
        now = self._session.now
        return *self.position(now), self.heading(now), self.speed(now)

    def _navigate(self, order: Go) -> bool:
        if self.walking.is_taken:
            return False
        self.order(NAVIGATION, order)
        return True

    def _change(self, channel: str, order: object) -> None:
        for held in (self._orders, self._states, self.pending):
            held.pop(channel, None)
        self.revision += 1
        if order is not None:
            self._orders[channel] = order
        if state := state_of(order, channel):
            (self.pending if channel in (ANIMATION, HOLD) else self._states)[channel] = state


def _name(text: str, what: str) -> str:
    if not 0 < len(text) <= messages.LONGEST_NAME:
        raise TanneryError(
            f"a room cannot share the {what} '{text[:40]}'",
            fix=f"Give it a name of 1 to {messages.LONGEST_NAME} letters.",
        )
    return text
