"""One time line for everyone. Only changes travel: each peer works the time out from network time."""

from __future__ import annotations

import math
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from tannery.errors import TanneryError
from tannery.rooms.net import Kind, Session, Token
from tannery.rooms.net.values import LAST_MILLISECOND, Milliseconds

FASTEST = 100.0
_NAME = "time line"


class TimeLine(Struct, array_like=True, frozen=True):
    is_playing: bool = True
    speed: Annotated[float, Meta(ge=-FASTEST, le=FASTEST)] = 1.0
    position: Annotated[int, Meta(ge=-LAST_MILLISECOND, le=LAST_MILLISECOND)] = 0  # at `since`
    since: Milliseconds = 0
    cue: Milliseconds = 0  # when it was told to start as soon as everyone has loaded

    def at(self, now: float) -> float:
        return self.position / 1000 + self.is_playing * self.speed * (now - self.since / 1000)


PLAYBACK = Kind("playback")
TIME_LINE = PLAYBACK.memento("time line", TimeLine, TimeLine())


class Playback:
    """It plays from the start. Anyone may change it, and the last change wins.

    A peer that shows characters keeps `is_loaded` false while it is still loading some.
    """

    def __init__(self, session: Session) -> None:
        self.revision = 0
        self.is_loaded = True
        self._session = session
        self._key = session.key_for(PLAYBACK, _NAME)
        self._barrier: Token | None = None
        session.watch(PLAYBACK, on_discovered=self._stir, on_changed=self._stir, on_removed=self._stir)
        session.on_update.append(self._update)

    @property
    def line(self) -> TimeLine:
        obj = self._session.find(self._key)
        return obj.get(TIME_LINE) if obj and obj.kind is PLAYBACK else TIME_LINE.default

    @property
    def is_playing(self) -> bool:
        return self.line.is_playing

    @property
    def is_cued(self) -> bool:
        """Whether it is waiting for everyone to have loaded."""
        return bool(self.line.cue)

    @property
    def speed(self) -> float:
        return self.line.speed

    @property
    def time(self) -> float:
        """In seconds. It does not wrap, since each clip has its own length."""
        return self.line.at(self._session.now)

    def play(self) -> None:
        if not self.is_playing:
            self._change(is_playing=True, cue=0)

    def play_when_loaded(self) -> None:
        """Holds the time until nobody is loading, so that nobody misses the start. `play` does not wait."""
        self._change(is_playing=False, cue=max(1, round(self._session.now * 1000)))

    def pause(self) -> None:
        if self.is_playing or self.is_cued:
            self._change(is_playing=False, cue=0)

    def seek(self, seconds: float) -> None:
        if not math.isfinite(seconds):
            raise TanneryError(f"{seconds} is not a time", fix="Give a number of seconds.")
        self._change(position=_milliseconds(seconds))

    def set_speed(self, speed: float) -> None:
        if not abs(speed) <= FASTEST:
            raise TanneryError(f"{speed} is not a speed", fix=f"Give a number of up to {FASTEST:g}.")
        if speed != self.speed:
            self._change(speed=float(speed))

    def _change(self, **changes: Any) -> None:
        now = round(self._session.now * 1000)
        line = replace(self.line, position=_milliseconds(self.line.at(now / 1000)), since=now)
        obj = self._session.create(PLAYBACK, _NAME)
        obj.take()
        obj.set(TIME_LINE, replace(line, **changes))

    def _stir(self, *_: object) -> None:
        self.revision += 1

    def _update(self) -> None:
        """Each asks for the cue's token once it has loaded. When all have, the one who holds it starts."""
        cue = self.line.cue
        name = f"cue {cue}"
        if self._barrier and self._barrier.name != name:
            self._barrier.release()
            self._barrier = None
        if cue and self.is_loaded:
            self._barrier = self._session.request(name)
        if self._barrier and self._barrier.is_held and self._barrier.everyone_asked:
            self.play()


def _milliseconds(seconds: float) -> int:
    return round(min(max(seconds * 1000, -LAST_MILLISECOND), LAST_MILLISECOND))
