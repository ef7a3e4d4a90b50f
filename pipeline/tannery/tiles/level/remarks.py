"""What people have written in a level file that is no part of the level: comments and unknown keys."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tannery.tiles.level.model import Clause, Level
from tannery.tiles.level.outline import Address, Spot
from tannery.tiles.level.reading import LevelFile
from tannery.tiles.level.sections import clauses_of, names_of


@dataclass(frozen=True)
class Remarks:
    """Their addresses have names in place of indices, so they hold while entries come and go."""

    comments: Mapping[Address, Spot] = field(default_factory=dict)
    unknown: Mapping[Address, Mapping[str, Any]] = field(default_factory=dict)
    newline: str = "\n"

    @staticmethod
    def of(file: LevelFile) -> Remarks:
        names = names_of(file.level)
        labels = {
            (script.name, key): clause_labels(clauses)
            for script in file.level.scripts
            for key, clauses in clauses_of(script).items()
        }

        def by_name(address: Address) -> Address:
            if len(address) < 2 or not isinstance(index := address[1], int) or address[0] not in names:
                return address
            name, rest = names[str(address[0])][index], address[2:]
            own = labels.get((name, str(rest[0]))) if address[0] == "script" and len(rest) > 1 else None
            if own and isinstance(row := rest[1], int):
                rest = (rest[0], *own[row], *rest[2:])
            return (address[0], name, *rest)

        spots = file.source.outline.spots if "#" in file.source.text else {}
        comments = {by_name(address): spot for address, spot in spots.items() if spot.above or spot.beside}
        unknown = {
            (entry.address[0], entry.values["name"]) if _is_listed(entry.address) else entry.address: keys
            for entry in file.entries
            if (keys := entry.unknown())
        }
        return Remarks(comments, unknown, file.newline)

    def following(self, before: Level, after: Level) -> Remarks:
        """After one edit. If that renamed something, its remarks go along."""
        if not (self.comments or self.unknown):
            return self
        remarks, now = self, names_of(after)
        for section, old in names_of(before).items():
            gone, new = set(old) - set(now[section]), set(now[section]) - set(old)
            if len(gone) == len(new) == 1:
                remarks = remarks._swapped((section, gone.pop()), (section, new.pop()))
        return remarks

    def _swapped(self, one: Address, other: Address) -> Remarks:
        def moved(address: Address) -> Address:
            return {one: other, other: one}.get(address[:2], address[:2]) + address[2:]

        return replace(
            self,
            comments={moved(address): spot for address, spot in self.comments.items()},
            unknown={moved(address): keys for address, keys in self.unknown.items()},
        )


def clause_labels(clauses: Sequence[Clause]) -> list[Address]:
    """Each one's name, and its number among those of that name."""
    counts: Counter[str] = Counter()
    labels: list[Address] = []
    for clause in clauses:
        labels.append((clause.name, counts[clause.name]))
        counts[clause.name] += 1
    return labels


def _is_listed(address: Address) -> bool:
    return bool(address) and address[0] not in ("kit", "start")
