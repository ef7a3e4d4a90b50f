"""The triggers, conditions and actions that scripts can name: Tannery's own, and a studio's."""

from __future__ import annotations

import inspect
import os
import re
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from tannery.errors import TanneryError, suggest
from tannery.project.studio_code import load_modules, studio_modules
from tannery.tiles.level.model import Clause, Script
from tannery.tiles.scripts.parameters import Parameter, parameter_of

MODULES_VARIABLE = "TANNERY_SCRIPTS"
ENTRY_POINT_GROUP = "tannery.scripts"
NOT = "not"  # every condition takes it; being a keyword, it is no function's own parameter
_BUILT_IN = "tannery.tiles.scripts.built_in"
_NEGATION = Parameter(NOT, "flag", required=False, default=False, help="Holds when the opposite is true.")

Role = Literal["trigger", "condition", "action"]
# The word that a level's file and the editor have for each list of a script.
ROLES: dict[Role, str] = {"trigger": "when", "condition": "if", "action": "do"}
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Entry:
    role: Role
    name: str
    label: str
    group: str  # its submenu
    help: str
    parameters: dict[str, Parameter]
    function: Callable[..., Any]

    def bound(self, clause: Clause) -> tuple[dict[str, Any], list[TanneryError]]:
        """The clause's sound arguments as the function takes them, and what is wrong with the rest."""
        arguments, faults = {}, []
        for key, value in clause.arguments.items():
            try:
                if key not in self.parameters:
                    fix = suggest(key, self.parameters) if self.parameters else "It has none: remove it."
                    raise TanneryError(f"'{self.name}' has no setting '{key}'", fix=fix)
                arguments[key] = self.parameters[key].checked(value)
            except TanneryError as error:
                faults.append(error)
        for key, parameter in self.parameters.items():
            if parameter.required and key not in clause.arguments:
                faults.append(TanneryError(f"'{key}' is not set", fix="Give it a value."))
        return arguments, faults


Registry = Mapping[Role, Mapping[str, Entry]]
_declared: dict[tuple[str, Role, str], Entry] = {}


def trigger(label: str, *, group: str = "Studio", name: str = "") -> Callable[[Function], Function]:
    """Declares an event. The function is never called: its parameters are what the event tells."""
    return _declaring("trigger", label, group, name)


def condition(label: str, *, group: str = "Studio", name: str = "") -> Callable[[Function], Function]:
    """Declares a question. The function takes a `Run` and its settings, and returns whether it holds."""
    return _declaring("condition", label, group, name)


def action(label: str, *, group: str = "Studio", name: str = "") -> Callable[[Function], Function]:
    """Declares something to do. The function takes a `Run` and its settings."""
    return _declaring("action", label, group, name)


def _declaring(role: Role, label: str, group: str, name: str) -> Callable[[Function], Function]:
    if not isinstance(label, str):
        raise TanneryError(f"@{role} has no label", fix=f'Write @{role}("Its name in the menu").')

    def declare(function: Function) -> Function:
        key = name or function.__name__
        try:
            if not re.fullmatch(r"[a-z][a-z0-9_.]*", key):
                raise TypeError("a name has only small letters, digits, dots and underscores")
            parameters = _parameters(role, function)
        except (TypeError, NameError) as error:
            code = inspect.unwrap(function).__code__
            cause = f"the {role} '{key}' cannot be declared: {error}"
            raise TanneryError(cause, Path(code.co_filename), code.co_firstlineno, "Correct it.") from None
        help_text = " ".join((inspect.getdoc(function) or "").split())
        entry = Entry(role, key, label, group, help_text, parameters, function)
        _declared[function.__module__, role, key] = entry
        return function

    return declare


def _parameters(role: Role, function: Callable[..., Any]) -> dict[str, Parameter]:
    own = list(inspect.signature(function).parameters.values())
    if role != "trigger":
        if not own:
            raise TypeError("it has to take a Run first")
        del own[0]
    if any(each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) for each in own):
        raise TypeError("it can only take named settings")
    if any(each.name == role for each in own):
        raise TypeError(f"a level's file has its own use for '{role}'")
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = {each.name: parameter_of(each, hints.get(each.name)) for each in own}
    return {**parameters, NOT: _NEGATION} if role == "condition" else parameters


@cache
def _load(_listed: str) -> None:
    """Once for each value of the variable, as looking through the installed packages is slow."""
    modules = studio_modules(ENTRY_POINT_GROUP, MODULES_VARIABLE)
    load_modules([_BUILT_IN, *modules], "script", MODULES_VARIABLE)


def available() -> Registry:
    """Tannery's own come first. One of them gives way to a studio's of the same name, so that a later
    release cannot change what a studio's levels do."""
    _load(os.environ.get(MODULES_VARIABLE, ""))
    registry: dict[Role, dict[str, Entry]] = {role: {} for role in ROLES}
    owners: dict[tuple[Role, str], str] = {}
    for module, role, name in sorted(_declared, key=lambda key: key[0] != _BUILT_IN):
        if (owner := owners.get((role, name), _BUILT_IN)) != _BUILT_IN:
            raise TanneryError(f"both {owner} and {module} declare the {role} '{name}'", fix="Rename one.")
        owners[role, name], registry[role][name] = module, _declared[module, role, name]
    return registry


def entry_of(registry: Registry, role: Role, clause: Clause) -> Entry | None:
    return registry[role].get(clause.name.casefold())


def clauses_of(script: Script, role: Role) -> tuple[Clause, ...]:
    return {"trigger": script.triggers, "condition": script.conditions, "action": script.actions}[role]
