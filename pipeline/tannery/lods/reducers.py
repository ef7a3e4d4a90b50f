"""The reducers that settings can name: Tannery's own, and a studio's."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from tannery.errors import TanneryError, suggest
from tannery.lods.surface import Surface
from tannery.model import Array
from tannery.project.batch_tasks import explained
from tannery.project.studio_code import load_modules, studio_modules

MODULES_VARIABLE = "TANNERY_REDUCERS"
ENTRY_POINT_GROUP = "tannery.reducers"
_BUILT_IN = "tannery.lods.built_in"

Reducer = Callable[[Surface, int], "Array | tuple[Array, Array]"]
Function = TypeVar("Function", bound=Reducer)

_declared: dict[tuple[str, str], Reducer] = {}


def reducer(function: Function) -> Function:
    """Makes `function(surface, triangles)` a reducer of the same name. `triangles` is how many to aim for.

    It returns triangles (T, 3) over the surface's N vertices. To add vertices, it returns the triangles and
    the new positions (M, 3), which are numbered from N on.
    """
    _declared[function.__module__, function.__name__] = function
    return function


def available_reducers() -> dict[str, Reducer]:
    """Ours gives way to a studio's of the same name, so that a later release's new one breaks nothing."""
    modules = [_BUILT_IN, *studio_modules(ENTRY_POINT_GROUP, MODULES_VARIABLE)]
    load_modules(modules, "reducer", MODULES_VARIABLE)
    found: dict[str, Reducer] = {}
    for (module, name), function in sorted(_declared.items(), key=lambda each: each[0][0] != _BUILT_IN):
        if (first := found.get(name.casefold())) and first.__module__ != _BUILT_IN:
            cause = f"both {first.__module__} and {module} define a reducer '{name}'"
            raise TanneryError(cause, fix="Rename one of the functions.")
        found[name.casefold()] = function
    return found


def chosen_reducer(name: str) -> str:
    """The known name for `name`; for an empty one, the best that is installed."""
    known = available_reducers()
    if not name:
        try:
            importlib.import_module("meshoptimizer")
        except (ImportError, OSError):
            return "decimate"
        return "meshoptimizer"
    if name.casefold() not in known:
        raise TanneryError(f"there is no reducer '{name}'", fix=suggest(name, known))
    return name.casefold()


def run_reducer(name: str, surface: Surface, target: int) -> tuple[Array, Array]:
    """Its triangles, and all the positions that they count through."""
    try:
        result = available_reducers()[name](surface, target)
        triangles, added = result if isinstance(result, tuple) else (result, ())
        positions = np.concatenate([surface.positions, np.asarray(added, np.float32).reshape(-1, 3)])
        triangles = np.asarray(triangles)
        if triangles.size and (triangles.dtype.kind not in "iu" or triangles.shape[1:] != (3,)):
            raise ValueError("it has to return rows of three vertex numbers")
        if triangles.size and not 0 <= triangles.min() <= triangles.max() < len(positions):
            raise ValueError("it returned a vertex number that does not exist")
        if not np.isfinite(positions).all():
            raise ValueError("it returned positions that are not numbers")
    except TanneryError:
        raise
    except Exception as error:
        cause = f"the reducer '{name}' failed: {explained(error)}"
        raise TanneryError(cause, fix="Repair it, or choose another.") from error
    return triangles.astype(np.int32).reshape(-1, 3), positions
