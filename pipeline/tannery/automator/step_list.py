"""The steps of one clip, or of a job's defaults, as a list to read and to edit in the job's plain data."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tannery.automator.job import EXPORT
from tannery.automator.job_text import Table
from tannery.automator.registry import step_key


@dataclass(frozen=True)
class StepUse:
    """Names are by `step_key`, and values are as the file has them, unchecked."""

    name: str
    settings: dict[str, Any]  # all that the job gives it
    own: frozenset[str]  # those that this clip gives, and not the defaults


class StepList:
    """It follows the reader's rules of precedence. An export that is only implied is listed too."""

    def __init__(self, job: Table, clip: int | None) -> None:
        self._job, self._is_clip = job, clip is not None
        self._defaults: Table = job.get("defaults", {})
        self._table: Table = self._defaults if clip is None else job["clip"][clip]

    @property
    def is_inherited(self) -> bool:
        return self._is_clip and "steps" not in self._table

    def uses(self) -> list[StepUse]:
        uses = []
        for entry in self._entries():
            name, listed = _name(entry), _keyed(entry, "step")
            given, shared = _keyed(_get(self._table, name)), _keyed(_get(self._defaults, name))
            own = given if self.is_inherited else given | listed
            uses.append(StepUse(name, shared | listed | own, frozenset(own)))
        return uses

    def add(self, name: str) -> int:
        """Before the exports at the end, or the clip would be saved without it. Returns its position."""
        entries = self._own_entries()
        position = len(entries)
        while name != EXPORT and position and _name(entries[position - 1]) == EXPORT:
            position -= 1
        entries.insert(position, name)
        self._store(entries)
        return position

    def remove(self, position: int) -> None:
        entries = self._own_entries()
        del entries[position]
        self._store(entries)

    def move(self, position: int, to: int) -> None:
        entries = self._own_entries()
        entries.insert(to, entries.pop(position))
        self._store(entries)

    def inherit(self) -> None:
        self._table.pop("steps", None)
        self._drop_unused()

    def put(self, position: int, setting: str, value: Any) -> None:
        """None takes the value away, so that the defaults' or the step's own applies."""
        entries = self._entries()
        name = _name(entries[position])
        is_repeated = [*map(_name, entries)].count(name) > 1
        if is_repeated or (not self.is_inherited and step_key(setting) in _keyed(entries[position], "step")):
            entries = self._own_entries()
            # A value beside the list is for every use of the step, and the others keep it.
            beside = _keyed(_get(self._table, name)).get(step_key(setting))
            for at, entry in enumerate(entries):
                if at == position:
                    entries[at] = _with(entry, setting, value)
                elif _name(entry) == name and step_key(setting) not in _keyed(entry, "step"):
                    entries[at] = _with(entry, setting, beside)
            self._store(entries)
            value = None
        given = _get(self._table, name)
        given = dict(given) if isinstance(given, dict) else {}
        _put(given, setting, value)
        _put(self._table, name, given or None)
        self._attach()

    def _listed(self) -> list[Any]:
        listed = self._table.get("steps", self._defaults.get("steps", []))
        return copy.deepcopy(listed if isinstance(listed, list) else [listed])

    def _entries(self) -> list[Any]:
        listed = self._listed()
        return listed if EXPORT in map(_name, listed) else [*listed, EXPORT]

    def _own_entries(self) -> list[Any]:
        """In a clip's own list an entry beats the settings beside it, and in the defaults' it does not."""
        entries = self._entries()
        for at in range(len(entries) if self.is_inherited else 0):
            for setting in _keyed(_get(self._table, _name(entries[at]))):
                entries[at] = _with(entries[at], setting, None)
        return entries

    def _store(self, entries: list[Any]) -> None:
        exports = [entry for entry in entries if _name(entry) == EXPORT]
        is_implied = exports == entries[-1:] == [EXPORT] and EXPORT not in map(_name, self._listed())
        self._table["steps"] = entries[:-1] if is_implied else entries
        self._attach()
        self._drop_unused()

    def _attach(self) -> None:
        if self._defaults:
            self._job["defaults"] = self._defaults

    def _drop_unused(self) -> None:
        """A clip may have no settings for a step that it lacks. A misspelt "frames" is left to be mended."""
        names = {"name", "frames", "note", "steps", *map(_name, self._entries())}
        followers = [clip for clip in self._job.get("clip", []) if "steps" not in clip]
        for clip in [self._table] if self._is_clip else followers:
            for key in [key for key in clip if step_key(key) not in names and isinstance(clip[key], dict)]:
                del clip[key]


def _name(entry: Any) -> str:
    return step_key(str(entry.get("step", "") if isinstance(entry, dict) else entry))


def _keyed(table: Any, but: str = "") -> Table:
    return {step_key(key): table[key] for key in table if key != but} if isinstance(table, dict) else {}


def _get(table: Mapping[str, Any], name: str) -> Any:
    return _keyed(table).get(step_key(name))


def _put(table: Table, name: str, value: Any) -> None:
    """Under the file's own spelling of the name."""
    key = next((key for key in table if step_key(key) == step_key(name)), name)
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value


def _with(entry: Any, setting: str, value: Any) -> Any:
    table = dict(entry) if isinstance(entry, dict) else {"step": entry}
    _put(table, setting, value)
    return table["step"] if list(table) == ["step"] else table
