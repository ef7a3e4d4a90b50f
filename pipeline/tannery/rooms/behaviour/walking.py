"""One character's being walked, as this peer has a part in it: as its walker, or as one who watches."""

from __future__ import annotations

from collections.abc import Callable

from tannery.rooms.behaviour.body import TICK, Sample, packed, unpacked
from tannery.rooms.behaviour.messages import NAVIGATION, REST, SLOTS, STRIDE, WALKING, Stride
from tannery.rooms.behaviour.playout import SILENT_TICKS, Playout, played_on
from tannery.rooms.behaviour.walker import Walker, rest_of, token_name
from tannery.rooms.net import NetObject, PeerId, Session


class Walking:
    def __init__(self, session: Session, obj: NetObject) -> None:
        self.walker: Walker | None = None
        self.playout: Playout | None = None
        self.on_stride: list[Callable[[Stride], object]] = []
        self._session, self._obj = session, obj
        self._last: Stride | None = None

    @property
    def person(self) -> PeerId | None:
        """Who walks it."""
        return self._session.holder(token_name(self._obj))

    @property
    def stride(self) -> Stride | None:
        """The latest, while it is walked."""
        cookie = self._obj.persisted(WALKING)
        return cookie.args if cookie and isinstance(cookie.args, Stride) else None

    @property
    def is_taken(self) -> bool:
        return self.stride is not None

    @property
    def is_shown(self) -> bool:
        """A replica goes on a little longer than its master."""
        return bool(self.playout) or self._is_mine

    @property
    def needs_updates(self) -> bool:
        return bool(self.walker or self.playout or self.stride)

    def ask(self) -> Walker:
        if self.walker and not self.walker.is_over:
            self.walker.go_on()
        else:
            self.walker = Walker(self._session, self._obj)
        return self.walker

    def sample(self, now: float) -> Sample | None:
        if self.walker and self.walker.is_walking:
            return self.walker.sample(now)
        return self.playout.sample(now) if self.playout else None

    def hear(self, stride: Stride) -> None:
        """Each one counts, and not only the latest: a replica has yet to play it."""
        for listener in self.on_stride:
            listener(stride)
        if not self._is_mine and (self.playout or self.is_taken):
            self._watch(stride)

    def refresh(self, motion: Callable[[], tuple[float, float, float, float]], is_sent: bool) -> None:
        """`motion` gives x, z, heading and speed. `is_sent` is whether it has an order to go somewhere."""
        if walker := self.walker:
            if walker.may_begin:
                walker.begin(*motion())
                self.playout = None
            walker.update()
            self.walker = None if walker.is_over else walker
        if self._is_mine:
            # A walk ends any run, even one that was ordered before word of the walk had come.
            self._obj.unpersist(SLOTS[NAVIGATION])
            return
        if (stride := self.stride) and self._obj.is_master and self.person is None:
            self._halt(stride)
        if (stride := self.stride) and (stride != self._last or not self.playout):
            self._watch(stride)
        if playout := self.playout:
            playout.ending = None if stride else self._obj.get(REST)
            playout.sample(self._session.now)
            if playout.is_over or (is_sent and not stride):
                self.playout = None

    @property
    def _is_mine(self) -> bool:
        return bool(self.walker and self.walker.is_walking)

    def _watch(self, stride: Stride) -> None:
        now, self._last = self._session.now, stride
        self.playout = self.playout or Playout(stride, now)
        self.playout.hear(stride, now)

    def _halt(self, stride: Stride) -> None:
        """Its walker has gone, so the new master makes the final decision."""
        tick = int(self._session.now / TICK)
        body = unpacked(stride)._replace(tick=min(stride.tick, tick))
        body = played_on(body, tick, body.tick)._replace(way=None)
        self._obj.call(STRIDE, packed(body))
        self._obj.set(REST, rest_of(played_on(body, tick + SILENT_TICKS, tick)))
        self._obj.unpersist(WALKING)
