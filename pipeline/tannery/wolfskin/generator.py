"""A generator as data: weighted choices for each slot."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.config import Config
from tannery.wolfskin.dna import Space
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.ranges import Ranges

WEIGHT_DECIMALS = 6


@dataclass(frozen=True)
class Choice:
    value: SlotValue | None  # None leaves the slot empty
    weight: int  # in millionths, so that no float decides a draw
    line: int
    overrides: Mapping[str, SlotValue]  # what a folder's item puts in the slots below it


@dataclass(frozen=True, eq=False)
class Generator:
    path: Path
    config: Config
    choices: Mapping[str, tuple[Choice, ...]]  # the readable ones, by slot, in the config's order
    problems: tuple[Problem, ...] = ()
    blocker: TanneryError | None = None  # the first problem that rules out drawing
    ranges: Ranges = field(default_factory=Ranges)

    def at_most(self, wanted: int) -> int:
        """How many of them it could draw. With sliders, the choices may repeat."""
        return wanted if self.ranges.vary else min(wanted, self.possible)

    @cached_property
    def drawable(self) -> dict[str, tuple[Choice, ...]]:
        """The choices with a weight above 0. Raises if the generator is unusable."""
        if self.blocker:
            raise self.blocker.with_traceback(None)
        return {slot: tuple(one for one in found if one.weight) for slot, found in self.choices.items()}

    @property
    def space(self) -> Space:
        options = {slot: tuple(choice.value for choice in found) for slot, found in self.drawable.items()}
        return Space(self.config, options)

    @cached_property
    def possible(self) -> int:
        """How many DNAs its choices allow, solvable or not. Overridden slots and sliders add none."""
        slots = self.config.slots
        children: dict[str, list[str]] = {name: [] for name in slots}
        for slot in slots.values():
            if slot.folders:
                children[slot.folders[-1]].append(slot.name)
        counted: dict[tuple[str, frozenset[str]], int] = {}

        def count(name: str, overridden: frozenset[str]) -> int:
            overridden = frozenset(other for other in overridden if slots[other].is_within(slots[name]))
            if (name, overridden) not in counted:
                choices = () if name in overridden else self.drawable.get(name, ())
                counted[name, overridden] = sum(
                    math.prod(count(child, below) for child in children[name])
                    for below in [overridden.union(choice.overrides) for choice in choices] or [overridden]
                )
            return counted[name, overridden]

        return count(self.config.top, frozenset())
