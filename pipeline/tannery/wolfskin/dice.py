"""Random numbers that depend on the seed alone, on every platform and Python version.

Studios keep their seeds, so the numbers may never change. `random` promises that only for floats.
"""

from __future__ import annotations

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate


class Dice:
    """Each tuple of seed parts has a sequence of its own; 1 and "1" are different parts."""

    def __init__(self, *seed_parts: int | str) -> None:
        self._seed = hashlib.sha256(b"".join(map(_encoded, seed_parts))).digest()
        self._rolls = 0

    def below(self, n: int) -> int:
        """One of 0 to n - 1, all equally likely."""
        if n < 1:
            raise ValueError(f"there is no number from 0 below {n}")
        bits = (n - 1).bit_length()
        while True:
            self._rolls += 1
            block = hashlib.shake_256(self._seed + self._rolls.to_bytes(8, "big")).digest((bits + 7) // 8)
            if (number := int.from_bytes(block, "big") >> -bits % 8) < n:
                return number

    def pick(self, weights: Sequence[int]) -> int:
        """An index, as likely as its weight. Weights are whole, not negative and not all 0."""
        if not any(weights) or min(weights) < 0:
            raise ValueError("weights have to be 0 or more, and one more than 0")
        totals = list(accumulate(weights))
        return bisect_right(totals, self.below(totals[-1]))


def _encoded(part: int | str) -> bytes:
    text = (f"s{part}" if isinstance(part, str) else f"i{part:x}").encode(errors="surrogatepass")
    return len(text).to_bytes(8, "big") + text
