"""Reads `Name.job.toml`. Anything unknown is an error: a misspelt setting would silently change a clip."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tannery.automator.job import EXPORT, VERSION, Call, Clip, Job, Sources, job_name
from tannery.automator.job_lines import JobLines, Region
from tannery.automator.registry import Step, step_key
from tannery.automator.settings import Between, Setting
from tannery.errors import TanneryError, suggest
from tannery.project.toml_file import TomlFile

SOURCES = {
    setting.name: setting
    for setting in (
        *(Setting(name, "file") for name in ("take", "delivery", "rig", "mapping", "poses")),
        Setting("animation", "text"),
        Setting("unit", "number", limits=Between(1e-6, 1e3)),
        Setting("keep_distance", "flag"),
    )
}
# What every clip goes through before its own steps, and how a job asks for it.
OPENING_STEPS = {
    "find": 'Finds the newest delivery of the take. Write take = "NAME" and delivery = "FOLDER" at the top.',
    "retarget": 'Moves the take onto the newest rig. Write rig = "PATH" at the top.',
    "cut": "Keeps a range of the take's frames. Write frames = [FIRST, LAST] in the clip.",
}
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:-|\u2013|\.\.|:|to)\s*([0-9]{1,9})\s*")


@dataclass(frozen=True)
class _Listed:
    step: Step
    settings: dict[str, Any]
    line: int | None


def read_job(path: Path, steps: Mapping[str, Step], text: str | None = None) -> Job:
    """`text` stands in for the file's own, as when it is being edited."""
    return _Reader(path, steps, text).job()


def read_sources(path: Path, text: str | None = None) -> Job:
    """Without its clips, which may be written wrongly."""
    return _Reader(path, {}, text).sources()


def frames_of(value: object) -> tuple[int, int]:
    typed = _RANGE.fullmatch(value) if isinstance(value, str) else None
    numbers = [int(number) for number in typed.groups()] if typed else value
    first, last = Setting("frames", "integer", container=tuple, count=2).checked(numbers)
    if not 0 <= first <= last:
        fix = "Write [FIRST, LAST], the smaller number first and counting from 0."
        raise TanneryError(f"{first} to {last} is not a range of frames", fix=fix)
    return first, last


class _Reader:
    def __init__(self, path: Path, steps: Mapping[str, Step], text: str | None) -> None:
        self.path, self.steps = path, steps
        file = TomlFile(path, VERSION, text=text)
        self.document, self.lines = file.document, JobLines(file.text)

    def sources(self) -> Job:
        whole = self.lines.whole
        given = {key: value for key, value in self.document.items() if key in SOURCES}
        if "take" not in given:
            raise self._error(whole, "the job names no take", 'Write take = "PATH" above the first heading.')
        values = {key: self._value(SOURCES[key], value, whole.key(key)) for key, value in given.items()}
        return Job(self.path, Sources(**values), {key: whole.key(key).line for key in given})

    def job(self) -> Job:
        known = ["version", *SOURCES, "defaults", "clip"]
        for key in (key for key in self.document if key not in known):
            raise self._error(self.lines.whole.key(key), f"a job has no '{key}'", suggest(key, known))
        region = self.lines.defaults
        defaults = self._table(self.document.get("defaults", {}), "defaults", region)
        shared = self._step_tables(defaults, ["steps"], region)
        usual = self._listed(defaults.get("steps", []), region.key("steps"))
        job, tables = self.sources(), self.document.get("clip", [{"name": job_name(self.path)}])
        if not tables or not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
            fix = "Start each clip with [[clip]], in double brackets."
            raise self._error(self.lines.whole.key("clip"), "'clip' is not a list of clips", fix)
        clips = []
        for index, table in enumerate(tables):
            region = self.lines.clip(index)
            try:
                clips.append(self._clip(table, region, usual, shared))
            except TanneryError as error:
                clips.append(Clip(str(table.get("name") or f"clip {index + 1}"), region.line, error=error))
        return replace(job, clips=tuple(clips))

    def _clip(
        self, table: dict[str, Any], region: Region, usual: list[_Listed], shared: dict[str, dict[str, Any]]
    ) -> Clip:
        own = self._step_tables(table, ["name", "frames", "steps", "note"], region)
        name = self._value(Setting("name", "text"), table.get("name", ""), region.key("name"))
        # A name pasted from a shot list may hold no-break spaces, which would go into the file's name.
        name = " ".join(name.split())
        if not name:
            raise self._error(region, "the clip has no name", 'Write name = "Walk" under its heading.')
        listed = self._listed(table["steps"], region.key("steps")) if "steps" in table else usual
        if all(entry.step.name != EXPORT for entry in listed):
            listed = [*listed, _Listed(self.steps[EXPORT], {}, region.key(EXPORT).line)]
        for unused in (step for step in own if all(entry.step.name != step for entry in listed)):
            cause = f"'{name}' has settings for '{unused}', which is not among its steps"
            raise self._error(region.key(unused), cause, f'Add "{unused}" to steps, or remove the settings.')
        calls = []
        for entry in listed:
            step, is_own = entry.step, "steps" in table
            # The clip's word beats the defaults', and beside that the more specific place wins.
            layers = (own.get(step.name, {}), entry.settings)
            settings = shared.get(step.name, {}) | (
                layers[0] | layers[1] if is_own else layers[1] | layers[0]
            )
            line = entry.line if is_own else region.key(step.name).line
            for missing in (s for s in step.settings.values() if s.required and s.name not in settings):
                fix = f"Write {step.name}.{missing.name} = ... in the clip, with {missing.expected}."
                raise TanneryError(f"the step '{step.name}' needs '{missing.name}'", self.path, line, fix)
            calls.append(Call(step.name, step.module, step.code, settings, line))
        at_frames = region.key("frames")
        frames = self._frames(table["frames"], at_frames) if "frames" in table else None
        return Clip(name, region.line, frames, at_frames.line, tuple(calls), str(table.get("note", "")))

    def _frames(self, value: object, region: Region) -> tuple[int, int]:
        try:
            return frames_of(value)
        except TanneryError as error:
            raise self._error(region, error.cause, error.fix) from None

    def _listed(self, entries: object, region: Region) -> list[_Listed]:
        listed, seen = [], list[str]()
        for entry in entries if isinstance(entries, list) else [entries]:
            settings = dict(entry) if isinstance(entry, dict) else {"step": entry}
            name = settings.pop("step", None)
            if not isinstance(name, str):
                fix = 'Write a name such as "mirror", or { step = "turn_to", degrees = 90 }.'
                raise self._error(region, f"{entry!r} is not a step", fix)
            place = region.text(name, seen.count(name))
            seen.append(name)
            step = self._step(name, place)
            listed.append(_Listed(step, self._settings(step, settings, place), place.line))
        return listed

    def _step_tables(
        self, table: dict[str, Any], others: Collection[str], region: Region
    ) -> dict[str, dict[str, Any]]:
        """The settings by step, from every key but the `others`."""
        found = {}
        for key in (key for key in table if key not in others):
            place = region.key(key)
            step = self._step(key, place, others)
            found[step.name] = self._settings(step, self._table(table[key], key, place), place)
        return found

    def _step(self, name: str, region: Region, others: Collection[str] = ()) -> Step:
        key = step_key(name)
        if key in self.steps:
            return self.steps[key]
        if key in OPENING_STEPS:
            raise self._error(region, f"'{name}' always comes first, and is not listed", OPENING_STEPS[key])
        if others and key in SOURCES:
            raise self._error(region, f"'{name}' is for the whole job", "Move it above the first heading.")
        cause = f"there is no {'key or ' if others else ''}step '{name}'"
        raise self._error(region, cause, f"{suggest(name, [*others, *self.steps])} See 'tannery steps'.")

    def _settings(self, step: Step, table: dict[str, Any], region: Region) -> dict[str, Any]:
        known = {step_key(name): setting for name, setting in step.settings.items()}
        values = {}
        for key, value in table.items():
            if not (setting := known.get(step_key(key))):
                cause = f"the step '{step.name}' has no setting '{key}'"
                raise self._error(region.key(key), cause, suggest(key, step.settings))
            values[setting.name] = self._value(setting, value, region.key(key))
        return values

    def _table(self, value: object, name: str, region: Region) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._error(region, f"'{name}' is not a table", f"Write {name}.SETTING = VALUE.")
        return value

    def _value(self, setting: Setting, value: object, region: Region) -> Any:
        try:
            return setting.checked(value)
        except TanneryError as error:
            raise self._error(region, error.cause, error.fix) from None

    def _error(self, region: Region, cause: str, fix: str | None) -> TanneryError:
        return TanneryError(cause, self.path, region.line, fix)
