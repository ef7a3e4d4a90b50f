"""What is allowed in a script but probably not meant. The editor shows these; `tannery check` does not."""

from __future__ import annotations

from collections.abc import Iterator

from tannery.errors import closest
from tannery.tiles.level.model import Level, Script
from tannery.tiles.scripts.checking import Problem, every_clause
from tannery.tiles.scripts.editing import named_by
from tannery.tiles.scripts.parameters import Subject
from tannery.tiles.scripts.registry import Registry


def hints_for(script: Script, level: Level, registry: Registry) -> Iterator[Problem]:
    """One about a whole list has the index -1."""
    actions = [clause for _, role, _, clause in every_clause(level.scripts) if role == "action"]
    others = (each for other in level.scripts if other.name != script.name for each in other.actions)
    starters = (each for each in others if each.name.casefold() != "enable_script")
    if not script.triggers and not any(
        script.name in named_by(registry, "action", each, Subject.SCRIPT).values() for each in starters
    ):
        yield Problem(script.name, "trigger", -1, "nothing starts this script yet", None)
    if not script.actions:
        yield Problem(script.name, "action", -1, "it does nothing yet", None)
    written = {
        str(name)
        for each in actions
        for name in named_by(registry, "action", each, Subject.VARIABLE).values()
    }
    for _, role, index, clause in every_clause([script]):
        for name in named_by(registry, role, clause, Subject.VARIABLE).values():
            if name not in written:
                match = closest(str(name), sorted(written))
                fix = f"Did you mean '{match}'?" if match else None
                yield Problem(script.name, role, index, f"no script sets '{name}'", fix)
