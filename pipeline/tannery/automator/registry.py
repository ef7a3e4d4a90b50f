"""The steps that jobs can name: Tannery's own, and a studio's. A job file never names code."""

from __future__ import annotations

import inspect
import re
import sys
import typing
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, overload

from tannery.automator.job import EXPORT
from tannery.automator.settings import Capture, Setting, setting_of
from tannery.automator.step_code import code_digest
from tannery.errors import TanneryError
from tannery.project.studio_code import load_modules, studio_modules

MODULES_VARIABLE = "TANNERY_STEPS"
ENTRY_POINT_GROUP = "tannery.steps"
BUILT_IN = "tannery.automator.steps"
# The keys that share a table with steps' names in a job file.
RESERVED = ("name", "frames", "steps", "step", "note")

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Step:
    name: str
    function: Callable[..., Any]
    help: str
    settings: dict[str, Setting]
    structural: bool
    capture: str | None  # its parameter of that type
    module: str
    code: str  # a digest, taken when the function was defined

    @property
    def is_importable(self) -> bool:
        """Whether another process can get it. One typed into a console or a running script is only here."""
        module = sys.modules.get(self.module)
        has_file = self.module != "__main__" and getattr(module, "__spec__", None) is not None
        return has_file and "<locals>" not in self.function.__qualname__


_declared: dict[tuple[str, str], Step] = {}


@overload
def step(function: Function, /) -> Function: ...
@overload
def step(*, structural: bool = False) -> Callable[[Function], Function]: ...
def step(function: Callable[..., Any] | None = None, /, *, structural: bool = False) -> Any:
    """Makes a function a step of the same name. It takes a Motion first, and returns one or an Adjustment.

    Its other parameters are the step's settings, and its docstring is its help. A `structural` step changes
    what the clip is, as mirroring does, rather than correcting it: it goes under a host's editable layer.
    """

    def declare(function: Function) -> Function:
        declared = _described(function, structural)
        _declared[declared.module, declared.name] = declared
        return function

    return declare(function) if function else declare


def _described(function: Callable[..., Any], structural: bool) -> Step:
    name = function.__name__
    try:
        parameters = list(inspect.signature(function).parameters.values())
        hints = typing.get_type_hints(function, include_extras=True)
        if not parameters or any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise TypeError("it has to take a motion, and then only named settings")
        if name in RESERVED or "step" in (parameter.name for parameter in parameters[1:]):
            raise TypeError(f"a job file has its own use for {', '.join(RESERVED)}")
        # Python 3.10 wraps the type of a parameter that defaults to None in one more Optional.
        capture = next(
            (key for key, hint in hints.items() if Capture in (hint, *typing.get_args(hint))), None
        )
        settings = {p.name: setting_of(p, hints.get(p.name)) for p in parameters[1:] if p.name != capture}
    except (TypeError, NameError) as error:
        code = inspect.unwrap(function).__code__
        cause = f"'{name}' cannot be a step: {error}"
        raise TanneryError(cause, Path(code.co_filename), code.co_firstlineno, "Correct it.") from None
    help_text = inspect.getdoc(function) or ""
    return Step(
        name, function, help_text, settings, structural, capture, function.__module__, code_digest(function)
    )


def step_key(name: str) -> str:
    """Equal for "Lock feet", "lock-feet" and "lock_feet", and for either spelling of centre."""
    key = re.sub(r"[\s-]+", "_", name.strip().casefold())
    return {"center": "centre", "meters": "metres"}.get(key, key)


def available_steps() -> dict[str, Step]:
    """By `step_key`. Ours gives way to a studio's, so that a later release's new step breaks no job."""
    load_modules([BUILT_IN, *studio_modules(ENTRY_POINT_GROUP, MODULES_VARIABLE)], "step", MODULES_VARIABLE)
    steps: dict[str, Step] = {}
    for declared in sorted(_declared.values(), key=lambda each: each.module != BUILT_IN):
        first = steps.get(step_key(declared.name))
        if first and (first.module != BUILT_IN or first.name == EXPORT):
            cause = f"both {first.module} and {declared.module} define a step '{declared.name}'"
            raise TanneryError(cause, fix="Rename one of the functions.")
        steps[step_key(declared.name)] = declared
    return steps


def declared_step(module: str, name: str, code: str) -> Step:
    """The step that a run was planned with, in whichever process this is."""
    if (module, name) not in _declared:
        load_modules([module], "step", MODULES_VARIABLE)
    found = _declared.get((module, name))
    if not found or (module != BUILT_IN and found.code != code):
        cause = f"the worker has another version of the step '{name}' in {module}"
        raise TanneryError(
            cause, fix="Give every machine the same file, and restart the workers or the host."
        )
    return found
