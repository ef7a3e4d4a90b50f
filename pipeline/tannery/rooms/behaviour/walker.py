"""The master's side of a character that one person walks."""

from __future__ import annotations

import math

from tannery.rooms.behaviour import messages
from tannery.rooms.behaviour.body import TICK, Body, Sample, State, between, packed, stepped, unpacked
from tannery.rooms.behaviour.messages import REST, STRIDE, WALKING, Rest
from tannery.rooms.behaviour.playout import SILENT_TICKS, played_on
from tannery.rooms.net import NetObject, Session

# A correction goes out once replicas would be this far off, and when they have heard nothing for a while.
_DRIFT, _VEER = 0.06, math.radians(20)
_SOONEST_TICKS, _LATEST_TICKS = 5, SILENT_TICKS // 2


def token_name(obj: NetObject) -> str:
    return f"walk {obj.key}"


def rest_of(body: Body) -> Rest:
    stride = packed(body)
    return Rest(stride.x, stride.z, stride.heading)


class Walker:
    """Made by `Intentions.walk`. It may be steered at once, and moves as soon as it has won the token."""

    def __init__(self, session: Session, obj: NetObject) -> None:
        self.is_over = False
        self.was_refused = False  # someone else walks it
        self.changes = self.corrections = 0  # how many of each it has sent
        self._session, self._obj = session, obj
        self._token = session.request(token_name(obj), wait=False)
        self._way: float | None = None
        self._is_running = self._wants_to_jump = self._is_stopping = False
        self._before = self._body = self._shadow = Body(-1, 0, 0, 0)  # the shadow is what replicas believe
        self._told = 0

    @property
    def is_walking(self) -> bool:
        return self._body.tick >= 0 and not self.is_over

    @property
    def may_begin(self) -> bool:
        return self._body.tick < 0 and not self.is_over and self._token.is_held

    def steer(self, way: float | None, run: bool = False) -> None:
        """Towards a heading, or with None to a halt."""
        way = None if way is None else messages.milliradians(way) / 1000
        if not self._is_stopping:
            self.update()
            self._way, self._is_running = way, way is not None and run

    def jump(self) -> None:
        self.update()
        self._wants_to_jump = self.is_walking and not self._is_stopping and self._body.state is not State.JUMP

    def stop(self) -> None:
        """It comes to a halt, and is then free for anyone."""
        self.steer(None)
        self._is_stopping = True
        if not self.is_walking:
            self.give_up()

    def halt(self) -> None:
        """On the spot, and it is free for anyone."""
        if self.is_walking and self._obj.is_master:
            self._obj.set(REST, rest_of(self._body))
            self._obj.unpersist(WALKING)
        self.give_up()

    def go_on(self) -> None:
        """After a `stop` that it has not finished."""
        self._is_stopping = False

    def give_up(self) -> None:
        """At once, and without a word to the replicas."""
        if not self.is_over:
            self.is_over = True
            self._token.release()

    def begin(self, x: float, z: float, heading: float, speed: float) -> None:
        self._obj.take()
        state = State.WALK if speed else State.IDLE
        self._before = self._body = Body(int(self._session.now / TICK), x, z, heading, speed, state)
        self._tell()

    def sample(self, now: float) -> Sample:
        self.update()
        return between(self._before, self._body, min(max(now / TICK - self._body.tick, 0), 1))

    def update(self) -> None:
        if self._token.is_lost or (self.is_walking and not self._token.is_held):
            self.was_refused = self._token.is_lost
            self.give_up()
        if not self.is_walking:
            return
        cookie = self._obj.persisted(WALKING)
        if not (self._obj.is_master and cookie and cookie.caller == self._session.me):
            # The other side of a partition took us for gone.
            self._obj.take()
            self._tell()
        tick = int(self._session.now / TICK)
        if tick - self._body.tick > SILENT_TICKS:
            # This process has stalled, and the replicas have stopped the character meanwhile.
            self._before = self._body = played_on(self._shadow, tick - 1, self._told)
        while self._body.tick < tick:
            self._step()
        if self._is_stopping and self._body.is_at_rest:
            self.halt()

    def _step(self) -> None:
        body = self._body._replace(way=self._way, is_running=self._is_running)
        if self._wants_to_jump and body.can_jump:
            body, self._wants_to_jump = body._replace(state=State.JUMP, age=0), False
        self._before, self._body = self._body, (body := stepped(body))
        self._shadow = shadow = played_on(self._shadow, body.tick, self._told)
        silent = body.tick - self._told
        if _outline(body) != _outline(self._before):
            self.changes += 1
            self._tell()
            if body.is_at_rest:
                self._obj.set(REST, rest_of(body))
        elif not body.is_at_rest and silent >= (_SOONEST_TICKS if _differ(body, shadow) else _LATEST_TICKS):
            self.corrections += 1
            self._tell()

    def _tell(self) -> None:
        stride = packed(self._body)
        # It goes on from the rounded values, as the replicas do.
        self._body = self._shadow = unpacked(stride)
        self._told = stride.tick
        self._obj.call(STRIDE, stride, persist=WALKING)


def _outline(body: Body) -> tuple[State, bool, bool]:
    return body.state, body.way is None, body.is_running


def _differ(body: Body, shadow: Body) -> bool:
    veer = abs(math.remainder((body.way or 0) - (shadow.way or 0), math.tau))
    return veer > _VEER or math.hypot(body.x - shadow.x, body.z - shadow.z) > _DRIFT
