"""Drawing sliders and archetype blends, for generators, randomising and breeding.

Only exactly rounded arithmetic is used, so a seed means the same on every platform.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tannery.wolfskin.dice import Dice

if TYPE_CHECKING:
    from tannery.wolfskin.config import Config

STEPS = 1000
_SHARE_DECIMALS = 3
_SQUARINGS = 12

Suits = Callable[[Collection[str]], bool]


@dataclass(frozen=True)
class Range:
    """A <Range>: even, or with a `spread` a bell around `mean` that is cut off at the ends."""

    low: float
    high: float
    mean: float | None = None
    spread: float | None = None  # the standard deviation
    tags: tuple[str, ...] = ()  # of the characters that it is for
    weight: float = 1
    line: int = field(default=0, compare=False)

    def draw(self, dice: Dice) -> float:
        if self.low == self.high:
            return self.low
        step = dice.below(STEPS + 1) if self.mean is None and not self.spread else dice.pick(_bell(self))
        return tidy(self.low + (self.high - self.low) * step / STEPS, self.low, self.high)


@dataclass(frozen=True)
class Ranges:
    by_slot: Mapping[str, tuple[Range, ...]] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)  # of the archetypes in a blend, by its folder

    @property
    def vary(self) -> bool:
        several = any(len(found) > 1 or found[0].low < found[0].high for found in self.by_slot.values())
        return several or bool(self.counts)

    def draw(self, config: Config, suits: Suits, *seed: int | str) -> dict[str, float]:
        """Each slot has dice of its own, so that adding a slider changes no other."""
        drawn = {}
        for name in self.by_slot:
            dice = Dice("slider", *seed, name)
            if not config.blend_of(name) and (found := self._pick(name, suits, dice)):
                drawn[name] = found.draw(dice)
        for folder, names in config.blends.items():
            drawn |= self._blend(folder, names, suits, Dice("blend", *seed, folder))
        return drawn

    def _pick(self, name: str, suits: Suits, dice: Dice) -> Range | None:
        """The ranges with tags that suit beat those with none."""
        suiting = [found for found in self.by_slot.get(name, ()) if suits(found.tags)]
        suiting = [found for found in suiting if found.tags] or suiting
        weights = _whole_weights(suiting)
        return suiting[dice.pick(weights)] if any(weights) else None

    def _blend(self, folder: str, names: Sequence[str], suits: Suits, dice: Dice) -> dict[str, float]:
        if any(name in self.by_slot for name in names):
            pool = {name: found for name in names if (found := self._pick(name, suits, dice))}
        else:
            pool = dict.fromkeys(names if folder in self.counts else (), Range(1 / STEPS, 1.0))
        amounts = {}
        for _ in range(min(self.counts.get(folder, len(pool)), len(pool))):
            name = list(pool)[dice.pick(_whole_weights(list(pool.values())))]
            amounts[name] = pool.pop(name).draw(dice)
        return shares(amounts)


def shares(amounts: Mapping[str, float]) -> dict[str, float]:
    """Rounded for a file, and without those that come to nothing."""
    total = math.fsum(amounts.values()) or 1.0
    return {name: share for name, one in amounts.items() if (share := round(one / total, _SHARE_DECIMALS))}


def tidy(value: float, low: float, high: float) -> float:
    """Within the range, and with no more decimals than tell its steps apart."""
    decimals = next((count for count in range(12) if (high - low) * 10**count >= STEPS), 12)
    return min(max(round(value, decimals), low), high) + 0.0


def _whole_weights(ranges: Sequence[Range]) -> list[int]:
    return [math.ceil(found.weight * 1_000_000) for found in ranges]


@functools.lru_cache(maxsize=512)
def _bell(of: Range) -> list[int]:
    """A weight for each step. `math.exp` differs between platforms, so (1 - x/n)^n stands in for it."""
    width = of.high - of.low
    centre = STEPS / 2 if of.mean is None else (of.mean - of.low) / width * STEPS
    spread = max(of.spread / width * STEPS if of.spread else STEPS / 6, 0.25)
    weights = []
    for step in range(STEPS + 1):
        away = (step - centre) / spread
        height = max(1 - away * away / 2 / 2**_SQUARINGS, 0.0)
        for _ in range(_SQUARINGS):
            height *= height
        weights.append(int(height * 2**30))
    return weights
