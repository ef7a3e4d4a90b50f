"""What a peer sends, by type."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable

_REMEMBERED = 10.0


class Bandwidth:
    """A type is a net object's kind, "tokens", "session", "relayed", or "overhead" around the messages."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.peak = 0.0  # bits, in the busiest second
        self._clock = clock
        self._totals: Counter[str] = Counter()
        self._recent: deque[tuple[float, str, int]] = deque()
        self._last_second: deque[tuple[float, int]] = deque()
        self._in_last_second = 0

    def count(self, what: str, size: int) -> None:
        now = self._clock()
        self._totals[what] += size
        self._recent.append((now, what, size))
        while self._recent[0][0] <= now - _REMEMBERED:
            self._recent.popleft()
        self._last_second.append((now, size))
        self._in_last_second += size
        while self._last_second[0][0] <= now - 1:
            self._in_last_second -= self._last_second.popleft()[1]
        self.peak = max(self.peak, 8.0 * self._in_last_second)

    def totals(self) -> dict[str, int]:
        """Bytes, the most first."""
        return dict(self._totals.most_common())

    def rates(self, seconds: float = 3.0) -> dict[str, float]:
        """Bits a second over the last `seconds`, which are at most 10."""
        since = self._clock() - seconds
        sizes: Counter[str] = Counter()
        for time, what, size in self._recent:
            if time > since:
                sizes[what] += size
        return {what: 8 * size / seconds for what, size in sizes.most_common()}
