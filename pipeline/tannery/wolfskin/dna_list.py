"""A list of approved DNAs as data."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import fold
from tannery.wolfskin.config import Config
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.problems import Problem

_ENDING = re.compile(r"(\.(item|list|generator))?\.wsk$", re.IGNORECASE)


def name_of(path: Path) -> str:
    """Of a DNA, a list or a generator."""
    return _ENDING.sub("", path.name) or path.name


@dataclass(frozen=True)
class Entry:
    path: Path
    line: int
    approved: bool  # or else it is only remembered, so that no generator draws it again
    defect: TanneryError | None = None  # why it is no DNA of the list's config

    @property
    def name(self) -> str:
        return name_of(self.path)


@dataclass(frozen=True, eq=False)
class DnaList:
    path: Path
    config: Config
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...] = ()
    blocker: TanneryError | None = None  # the first problem that makes it a guess which DNAs are approved

    @property
    def approved(self) -> list[Entry]:
        """Raises if the list is unusable. A broken DNA is among them, so that it cannot go unnoticed."""
        if self.blocker:
            raise self.blocker.with_traceback(None)
        return [entry for entry in self.entries if entry.approved]

    @property
    def dnas(self) -> list[Path]:
        return [entry.path for entry in self.approved]

    def named(self, name: str) -> Entry:
        """In any letter case, with or without its ending."""
        wanted = fold(_ENDING.sub("", name))
        found = [entry for entry in self.entries if fold(entry.name) == wanted]
        found = [entry for entry in found if entry.approved] or found
        if not found:
            fix = suggest(name, [entry.name for entry in self.entries])
            raise TanneryError(f"the list has no DNA '{name}'", self.path, fix=fix)
        if len(found) > 1:
            cause = f"'{name}' is also the name of the DNA on line {found[1].line}"
            raise TanneryError(cause, self.path, found[0].line, "Give its path instead.")
        return found[0]

    def spawn(self, seed: int | str) -> Path:
        """Each DNA rolls for the seed and the highest wins, so pruning one changes only its own seeds."""
        if not self.approved:
            raise TanneryError("the list has no DNA", self.path, fix="Add some with 'tannery generate'.")
        namesakes: Counter[str] = Counter()
        rolls = []
        for entry in self.entries:
            # Pruned ones count too, or their namesakes would inherit their rolls.
            namesakes[name := fold(entry.name)] += 1
            if entry.approved:
                rolls.append((Dice("spawn", seed, name, namesakes[name]).below(1 << 64), entry))
        _, winner = max(rolls, key=lambda roll: roll[0])
        if winner.defect:
            raise winner.defect.with_traceback(None)
        return winner.path
