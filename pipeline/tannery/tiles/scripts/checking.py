"""What is wrong with a level's scripts, found without playing them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from tannery.errors import TanneryError, closest, suggest
from tannery.tiles.level.model import Clause, Level, Script
from tannery.tiles.scripts.parameters import Subject, names_in
from tannery.tiles.scripts.registry import (
    MODULES_VARIABLE,
    ROLES,
    Registry,
    Role,
    clauses_of,
    entry_of,
)

_MOST_SUGGESTIONS = 20  # each compares a name with every other


@dataclass(frozen=True)
class Problem:
    script: str
    role: Role
    index: int
    cause: str
    fix: str | None

    def as_error(self) -> TanneryError:
        place = f"script '{self.script}', {ROLES[self.role]} {self.index + 1}"
        return TanneryError(self.cause, place=place, fix=self.fix)


def problems_in(level: Level, registry: Registry) -> list[Problem]:
    names = {subject: dict.fromkeys(each) for subject, each in names_in(level).items()}
    found: list[Problem] = []
    for script, role, index, clause in every_clause(level.scripts):
        for fault in _faults(registry, role, clause, names, len(found) < _MOST_SUGGESTIONS):
            found.append(Problem(script.name, role, index, fault.cause, fault.fix))
    return found


def every_clause(scripts: Collection[Script]) -> Iterator[tuple[Script, Role, int, Clause]]:
    for script in scripts:
        for role in ROLES:
            for index, clause in enumerate(clauses_of(script, role)):
                yield script, role, index, clause


def _faults(
    registry: Registry, role: Role, clause: Clause, names: Mapping[Subject, Collection[str]], suggests: bool
) -> Iterator[TanneryError]:
    if not (entry := entry_of(registry, role, clause)):
        yield TanneryError(f"there is no {role} '{clause.name}'", fix=_fix(registry, role, clause, suggests))
        return
    arguments, faults = entry.bound(clause)
    yield from faults
    for key, value in arguments.items():
        subject = entry.parameters[key].subject
        if subject and subject in names and value not in names[subject]:
            fix = suggest(value, names[subject]) if suggests and names[subject] else "Add it to the level."
            yield TanneryError(f"the level has no {subject.value} '{value}'", fix=fix)


def _fix(registry: Registry, role: Role, clause: Clause, suggests: bool) -> str:
    if other := next((each for each in ROLES if entry_of(registry, each, clause)), None):
        return f"It belongs under '{ROLES[other]}'."
    if suggests and (match := closest(clause.name, registry[role])):
        return f"Did you mean '{match}'?"
    return f"If it is your studio's, name its module in {MODULES_VARIABLE}."
