"""A walked character on a replica: played on from the master's changes of state, a little behind it."""

from __future__ import annotations

import math
from collections import deque

from tannery.rooms.behaviour.body import TICK, Body, Sample, between, stepped, unpacked
from tannery.rooms.behaviour.messages import Rest, Stride

SILENT_TICKS = 100  # with no news for so long it stops, since its walker may have crashed
SNAP = 4.0  # metres
_NOTICED = 0.02  # metres of divergence that count as one
_KEPT_PER_TICK = 0.92  # of a divergence
_MOST_RECOVERY = 2.0 * TICK  # metres in a tick
_LONGEST_LAG, _LAG_SLEW = 0.8, 0.12
_MOST_WAITING = 64


def played_on(body: Body, tick: int, heard: int) -> Body:
    """Up to `tick`, with no news since the tick `heard`."""
    while body.tick < tick and not body.is_at_rest:
        body = stepped(body._replace(way=None) if body.tick - heard >= SILENT_TICKS else body)
    return body._replace(tick=max(tick, body.tick))


class Playout:
    """It lags by about as long as news takes, so that it follows the master's own path and never overshoots.

    Late news makes it diverge. The difference is then worked off over the next steps.
    """

    def __init__(self, first: Stride, now: float) -> None:
        self.lag = 0.0
        self.divergences = self.snaps = 0
        self.ending: Rest | None = None  # where the walk has ended
        self._body = Body(int(now / TICK), first.x / 1000, first.z / 1000, first.heading / 1000)
        self._off, self._turn = 0j, 0.0  # from the body to what is shown
        self._before = self._after = self._body
        self._now = now
        self._heard = -1
        self._waiting: list[Stride] = []
        self._delays: deque[float] = deque(maxlen=9)

    @property
    def is_over(self) -> bool:
        if not self.ending or self._waiting or not self._body.is_at_rest:
            return False
        return math.dist((self._before.x, self._before.z), _spot(self.ending)) < 0.002

    def hear(self, stride: Stride, now: float) -> None:
        """In any order, and as often as it comes."""
        if stride.tick < self._heard or stride in self._waiting:
            return
        delay = now - stride.tick * TICK
        if delay < _LONGEST_LAG:
            self._delays.append(max(delay, 0))
        self._waiting = sorted([*self._waiting, stride], key=lambda each: each.tick)[-_MOST_WAITING:]

    def sample(self, now: float) -> Sample:
        self._keep_lag(max(now - self._now, 0))
        self._now = max(now, self._now)
        ticks = (self._now - self.lag) / TICK
        due = int(ticks)
        if due - self._body.tick > SILENT_TICKS:
            self._skip_to(due - SILENT_TICKS)
        while self._body.tick < due:
            self._step()
        return between(self._before, self._after, min(max(ticks - self._body.tick, 0), 1))

    def _keep_lag(self, seconds: float) -> None:
        wanted = sorted(self._delays)[len(self._delays) * 3 // 4] if self._delays else 0.0
        if not self._body.is_at_rest:
            self.lag += min(max(wanted - self.lag, -_LAG_SLEW * seconds), _LAG_SLEW * seconds)
        elif wanted != self.lag:
            # Nobody sees time jump for one who stands still.
            self.lag = wanted
            self._body = self._body._replace(tick=int((self._now + seconds - wanted) / TICK) - 1)

    def _skip_to(self, tick: int) -> None:
        self._body, self._off, self._turn = played_on(self._body, tick, self._heard), 0j, 0.0
        self._take_news(is_seen=False)

    def _step(self) -> None:
        self._body = played_on(self._body, self._body.tick + 1, self._heard)
        self._take_news(is_seen=self._heard >= 0)
        if self.ending and not self._waiting:
            self._body = self._body._replace(way=None)
            if self._body.is_at_rest:
                self._correct(Body(self._body.tick, *_spot(self.ending), self.ending.heading / 1000))
        if gap := abs(self._off):
            self._off *= max(_KEPT_PER_TICK, 1 - _MOST_RECOVERY / gap) if gap > 1e-4 else 0
        self._turn *= _KEPT_PER_TICK**2
        body, off = self._body, self._off
        shown = body._replace(x=body.x + off.real, z=body.z + off.imag, heading=body.heading + self._turn)
        self._before, self._after = self._after, shown

    def _take_news(self, is_seen: bool) -> None:
        # One from a clock that is far ahead would wait for ever.
        ahead = (self._now + _LONGEST_LAG) / TICK
        due = [each for each in self._waiting if not self._body.tick < each.tick < ahead]
        if due:
            self._waiting = [each for each in self._waiting if each not in due]
            self._heard = min(due[-1].tick, self._body.tick)
            body = played_on(unpacked(due[-1])._replace(tick=self._heard), self._body.tick, self._heard)
            if is_seen:
                self._correct(body)
            else:
                self._body = self._after = body

    def _correct(self, body: Body) -> None:
        gap = complex(self._body.x - body.x, self._body.z - body.z)
        self.divergences += abs(gap) > _NOTICED
        self._off += gap
        self._turn = math.remainder(self._turn + self._body.heading - body.heading, math.tau)
        self._body = body
        if abs(self._off) > SNAP:
            self.snaps += 1
            self._off, self._turn, self._after = 0j, 0.0, body


def _spot(rest: Rest) -> tuple[float, float]:
    return rest.x / 1000, rest.z / 1000
