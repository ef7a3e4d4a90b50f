"""Edits of a level's scripts. Each gives a new level or script."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from tannery.errors import TanneryError
from tannery.tiles.level.model import Clause, Level, Script, Value
from tannery.tiles.scripts.checking import every_clause
from tannery.tiles.scripts.parameters import Subject, names_in
from tannery.tiles.scripts.registry import ROLES, Entry, Registry, Role, available, clauses_of, entry_of


def with_references_renamed(level: Level, subject: Subject, old: str, new: str) -> Level:
    """The scripts follow a volume, art object, trile or script to its new name."""
    if not level.scripts:
        return level
    registry, scripts = available(), []
    for script in level.scripts:
        for role in ROLES:
            clauses = []
            for clause in clauses_of(script, role):
                named = named_by(registry, role, clause, subject)
                changes = {key: new for key, value in named.items() if value == old}
                clauses.append(replace(clause, arguments={**clause.arguments, **changes}))
            script = with_clauses(script, role, clauses)
        scripts.append(script)
    return replace(level, scripts=tuple(scripts))


def named_by(registry: Registry, role: Role, clause: Clause, subject: Subject) -> dict[str, Value]:
    """Of a clause that is not installed here, only a setting that is called as Tannery's own are."""
    keys = [subject.name.lower()]
    if entry := entry_of(registry, role, clause):
        keys = [key for key, parameter in entry.parameters.items() if parameter.subject is subject]
    return {key: clause.arguments[key] for key in keys if key in clause.arguments}


def with_clauses(script: Script, role: Role, clauses: Iterable[Clause]) -> Script:
    if role == "trigger":
        return replace(script, triggers=tuple(clauses))
    if role == "condition":
        return replace(script, conditions=tuple(clauses))
    return replace(script, actions=tuple(clauses))


def with_script(level: Level, script: Script) -> Level:
    """In place of the one of its name."""
    return replace(
        level, scripts=tuple(script if each.name == script.name else each for each in level.scripts)
    )


def with_script_renamed(level: Level, old: str, new: str) -> Level:
    if not new or not new.isprintable():
        raise TanneryError("a script needs a name on one line", fix="Type one.")
    if new != old and any(script.name == new for script in level.scripts):
        raise TanneryError(f"the level already has a script '{new}'", fix="Choose another name.")
    scripts = tuple(replace(each, name=new) if each.name == old else each for each in level.scripts)
    return with_references_renamed(replace(level, scripts=scripts), Subject.SCRIPT, old, new)


def free_name(level: Level, wanted: str) -> str:
    taken, stem = {script.name for script in level.scripts}, wanted.rstrip("0123456789").strip() or "Script"
    numbered = (f"{stem} {number}" for number in count(2))
    return next(name for name in numbered if name not in taken) if wanted in taken else wanted


def choices_in(level: Level, registry: Registry) -> dict[Subject, list[str]]:
    """What a form offers. The variables are those that any script names."""
    variables = {
        str(name)
        for _, role, _, clause in every_clause(level.scripts)
        for name in named_by(registry, role, clause, Subject.VARIABLE).values()
    }
    return {**names_in(level), Subject.VARIABLE: sorted(variables)}


def new_clause(entry: Entry, level: Level, registry: Registry) -> Clause:
    """With a first value for each setting that needs one, where there is one to offer."""
    choices, arguments = choices_in(level, registry), dict[str, Value]()
    for key, parameter in entry.parameters.items():
        if not parameter.required:
            continue
        offered = choices.get(parameter.subject, ()) if parameter.subject else parameter.choices
        if offered:
            arguments[key] = offered[0]
        elif parameter.kind == "flag":
            arguments[key] = False
        elif parameter.kind in ("integer", "number"):
            limits = parameter.limits
            arguments[key] = min(max(0, limits.low), limits.high) if limits else 0
    return Clause(entry.name, arguments)


def mentions(script: Script, registry: Registry) -> set[tuple[Subject, Value]]:
    """The volumes and art objects that it names."""
    return {
        (subject, name)
        for _, role, _, clause in every_clause([script])
        for subject in (Subject.VOLUME, Subject.ART)
        for name in named_by(registry, role, clause, subject).values()
    }
