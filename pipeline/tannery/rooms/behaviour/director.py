"""Keeps the intentions of all of a session's characters up to date."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tannery.rooms.behaviour import messages
from tannery.rooms.behaviour.intentions import Intentions
from tannery.rooms.behaviour.messages import CHARACTER
from tannery.rooms.behaviour.states import Active, Looking
from tannery.rooms.net import Cookie, NetObject, Session

_PATIENCE = 1.0
_GRACE = 5.0  # seconds in which word of a new target may still be on its way


class Behaviour:
    """One for each session.

    `is_ready` is asked before a clip is played or something is held, and at each update until it agrees. It
    runs on the session's thread, so it should only look up whether the file has been loaded.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.is_ready: Callable[[Intentions, Active], bool] = lambda intentions, state: True
        self.is_talking = False  # whether an order has been given since the last update
        self._all: dict[int, Intentions] = {}
        self._awake: dict[int, Intentions] = {}
        session.watch(CHARACTER, on_discovered=self._touch, on_changed=self._touch, on_removed=self._forget)
        for call in messages.CALLS.values():
            session.on(call, self._touch)
        session.on(messages.STRIDE, self._hear)
        session.on_update.append(self._update)

    @property
    def walked(self) -> list[Intentions]:
        return [each for each in self._awake.values() if each.is_walked]

    def of(self, obj: NetObject) -> Intentions:
        if (intentions := self._all.get(obj.key)) is None or intentions.obj is not obj:
            intentions = self._all[obj.key] = Intentions(self, obj)
            self.wake(intentions)
        return intentions

    def wake(self, intentions: Intentions) -> None:
        """Only those who are doing something cost time in an update."""
        self._awake[intentions.obj.key] = intentions
        intentions.refresh()

    def has_lost_target(self, state: Active) -> bool:
        session = self.session
        if not isinstance(state, Looking) or state.point or session.now < state.start + _GRACE:
            return False
        if state.key is not None:
            return session.find(state.key) is None
        return state.peer != session.me and state.peer not in session.peers

    def _touch(self, obj: NetObject, *_: Any) -> None:
        self._awake[obj.key] = self.of(obj)

    def _hear(self, obj: NetObject, cookie: Cookie[messages.Stride]) -> None:
        self._touch(obj)
        self.of(obj).walking.hear(cookie.args)

    def _forget(self, obj: NetObject) -> None:
        self._awake.pop(obj.key, None)
        if (intentions := self._all.pop(obj.key, None)) and intentions.walking.walker:
            intentions.walking.walker.give_up()

    def _update(self) -> None:
        now, mine = self.session.now, []
        for key, intentions in list(self._awake.items()):
            intentions.refresh()
            if not intentions.needs_updates:
                self._awake.pop(key, None)
            elif intentions.obj.is_master:
                mine.append(intentions)
        # Everyone knows when an order ends, so word of it can wait for a packet that goes out anyway.
        is_due = self.is_talking or any(each.end + _PATIENCE <= now for each in mine)
        for intentions in mine:
            intentions.conclude(now if is_due else -math.inf)
        self.is_talking = False
