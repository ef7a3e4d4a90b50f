"""Keys in a job that mean nothing or hold nonsense, each with the change that mends it."""

from __future__ import annotations

import contextlib
import copy
import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tannery.automator.job_reader import SOURCES
from tannery.automator.job_text import Table, parsed, patched
from tannery.automator.registry import Step, step_key
from tannery.automator.step_list import StepList
from tannery.errors import TanneryError, closest

_Route = tuple[str | int, ...]
_MOST_PLACES_TRIED = 50


@dataclass(frozen=True)
class Repair:
    route: _Route  # from the job to the table that has the key
    key: str
    meant: str | None  # None removes the key


def repairs(job: Table, steps: Mapping[str, Step], clip: int | None) -> Iterator[Repair]:
    """Those of the whole job, and then the clip's."""
    known = ["version", *SOURCES, "defaults", "clip"]
    yield from _unknown(job, (), job.keys() - known, known)
    for key in (key for key in job if key in SOURCES):
        try:
            SOURCES[key].checked(job[key])
        except TanneryError:
            yield Repair((), key, None)
    yield from _in_steps(job.get("defaults", {}), ("defaults",), ["steps"], steps, steps)
    if clip is not None:
        used = [use.name for use in StepList(job, clip).uses()]
        own_keys = ["name", "frames", "steps", "note"]
        yield from _in_steps(job["clip"][clip], ("clip", clip), own_keys, used, steps)


def repaired(path: Path, text: str, repair: Repair) -> str:
    old = parsed(path, text)
    wanted = copy.deepcopy(old)
    table: Any = wanted
    for part in repair.route:
        table = table[part]
    value = table.pop(repair.key)
    if repair.meant:
        table[repair.meant] = value
        # Respelt where it stands, it keeps its place and its comments.
        for respelt in _respellings(text, repair.key, repair.meant):
            with contextlib.suppress(TanneryError):
                if parsed(path, respelt) == wanted:
                    return respelt
    return patched(path, text, old, wanted)


def _respellings(text: str, old: str, new: str) -> Iterator[str]:
    word = re.compile(rf"\b{re.escape(old)}\b")
    for found in itertools.islice(word.finditer(text), _MOST_PLACES_TRIED):
        yield text[: found.start()] + new + text[found.end() :]
    yield word.sub(new, text)


def _in_steps(
    table: Table, route: _Route, own_keys: list[str], used: Collection[str], steps: Mapping[str, Step]
) -> Iterator[Repair]:
    beside = {key: value for key, value in table.items() if key not in own_keys}
    strays = [key for key in beside if step_key(key) not in used or not isinstance(beside[key], dict)]
    for key in strays:
        yield from _unknown(table, route, [key], used if isinstance(beside[key], dict) else own_keys)
    places: list[tuple[_Route, Any, Any]] = [
        ((key,), key, beside[key]) for key in beside if key not in strays
    ]
    listed = table.get("steps", [])
    for at, entry in enumerate(listed if isinstance(listed, list) else [listed]):
        if isinstance(entry, dict):
            places.append((("steps", at) if listed is not entry else ("steps",), entry.get("step"), entry))
    for place, name, settings in places:
        if step := steps.get(step_key(str(name))):
            known = {*map(step_key, step.settings), *["step"] * (place[0] == "steps")}
            wrong = [key for key in settings if step_key(key) not in known]
            yield from _unknown(settings, route + place, wrong, step.settings)


def _unknown(table: Table, route: _Route, keys: Collection[str], known: Collection[str]) -> Iterator[Repair]:
    """A key is never respelt over one that has a value of its own."""
    for key in (key for key in table if key in keys):
        taken = {step_key(other) for other in table if other != key}
        yield Repair(route, key, closest(key, (name for name in known if step_key(name) not in taken)))
