"""The paths in Automator jobs, levels and tannery.toml. A job also finds takes, rigs and poses by name."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tannery import gamex
from tannery.automator import finding, job
from tannery.automator.pose_bank import find_pose
from tannery.automator.registry import step_key
from tannery.errors import TanneryError
from tannery.project import level_files, paths, settings
from tannery.references.links import CannotFollow, Link, Linked, Relocation, like
from tannery.references.toml_text import Text, TomlText


def settings_links(file: Path, relocation: Relocation) -> Linked:
    toml = TomlText(file, settings.FORMAT_VERSION)
    text = _table(toml.document.get("export")).get("asset_folder")
    if not isinstance(text, Text) or not text.value:
        return Linked([], lambda: toml.edited({}, {}))
    link = relocation.link(file, text.line, text.value, relocation.beside(file))
    return Linked([link], lambda: toml.edited({text: link.rewritten}, {}))


def level_links(file: Path, relocation: Relocation) -> Linked:
    toml = TomlText(file, level_files.VERSION, level_files.MAX_BYTES)
    folder, links = relocation.beside(file), {}
    for section, key in level_files.PATH_KEYS.items():
        entries = toml.document.get(section)
        for entry in _table(entries).values() if section == "kit" else _listed(entries):
            if isinstance(text := _table(entry).get(key), Text) and text.value:
                links[text] = relocation.link(file, text.line, text.value, folder)
    changes = {text: link.rewritten for text, link in links.items() if link.rewritten != link.written}
    return Linked(list(links.values()), lambda: toml.edited(changes, {}))


def job_links(file: Path, relocation: Relocation) -> Linked:
    return _Job(file, relocation).linked()


class _Job:
    def __init__(self, file: Path, relocation: Relocation) -> None:
        self._file, self._folder, self._relocation = file, relocation.beside(file), relocation
        self._toml = TomlText(file, job.VERSION)
        self._top = {key: text for key, text in self._toml.document.items() if _is_text(text)}
        self._links: list[Link] = []
        self._changes: dict[Text, str] = {}
        self._new_keys: dict[str, str] = {}

    def linked(self) -> Linked:
        for key in ("delivery", "mapping", "poses"):
            if key in self._top:
                self._add(self._top[key], self._path(self._top[key]))
        if "rig" in self._top:
            self._newest(self._top["rig"])
        if "take" in self._top:
            (self._delivered if "delivery" in self._top else self._newest)(self._top["take"])
        bank = self._bank()
        steps = self._relocation.step_settings
        for step, name, text in self._step_settings():
            known = steps.get(step, {})
            kind = next((setting.kind for key, setting in known.items() if step_key(key) == name), None)
            if (step, name) == (job.EXPORT, "folder"):
                self._output(text)
            elif kind == "pose":
                self._pose(text, bank)
            # A studio's step may be unknown on this machine.
            elif kind == "file" or (kind is None and self._path(text).target.is_file()):
                self._add(text, self._path(text))
        self._default_output(steps[job.EXPORT]["folder"].default)
        return Linked(self._links, lambda: self._toml.edited(self._changes, self._new_keys))

    def _path(self, text: Text, written: str | None = None) -> Link:
        return self._relocation.link(self._file, text.line, written or text.value, self._folder)

    def _add(self, text: Text, link: Link) -> None:
        self._links.append(replace(link, written=text.value))
        if link.rewritten != text.value:
            self._changes[text] = link.rewritten

    def _newest(self, text: Text) -> None:
        """A file, or else a folder, a pattern or a name that stands for the newest version."""
        link, relocation = self._path(text), self._relocation
        with contextlib.suppress(TanneryError):
            found = finding.find_file(link.target, "file").path
            if relocation.moves(found) and not relocation.moves(link.target):
                moved = relocation.after(found)
                way = relocation.way(found, self._folder)
                if finding.answers_to(found, link.target.name) and finding.answers_to(
                    moved, link.target.name
                ):
                    way = Path(way).with_name(link.target.name).as_posix()
                link = replace(link, rewritten=like(text.value, way))
            link = replace(link, target=found)
        self._add(text, link)

    def _delivered(self, text: Text) -> None:
        relocation, delivery = self._relocation, self._path(self._top["delivery"]).target
        *within, name = text.value.replace("\\", "/").split("/")
        folder = relocation.resolve("/".join(within) or ".", delivery)
        try:
            found = finding.find_named(name, folder, "take").path
        except TanneryError:
            return
        moved, searched = relocation.after(found), relocation.after(folder)
        searched = searched if moved.is_relative_to(searched) else moved.parent
        new_name = name if finding.answers_to(moved, name) else gamex.asset_name(moved)
        way = paths.relative(searched / new_name, relocation.after(delivery))
        is_same = way == paths.relative(folder / name, delivery)
        self._add(
            text, Link(self._file, text.line, found, "", text.value if is_same else like(text.value, way))
        )

    def _bank(self) -> Path:
        if "poses" in self._top:
            return self._path(self._top["poses"]).target
        link = self._relocation.link(self._file, "the default poses", job.Sources.poses, self._folder)
        if link.target.is_dir() and link.rewritten != link.written:
            self._links.append(link)
            self._new_keys["poses"] = link.rewritten
        return link.target

    def _pose(self, text: Text, bank: Path) -> None:
        try:
            found = find_pose(bank, text.value)
        except TanneryError:
            return
        moved, rewritten = self._relocation.after(found), text.value
        if self._relocation.changes(found, self._relocation.within(bank)):
            if not moved.is_relative_to(new_bank := self._relocation.after(bank)):
                cause = f"its pose '{text.value}' would no longer be found"
                raise CannotFollow(
                    cause, self._file, text.line, f"Keep it within {bank}, or move that folder."
                )
            rewritten = paths.relative(moved.with_name(gamex.asset_name(moved)), new_bank)
        self._add(text, Link(self._file, text.line, found, "", rewritten))

    def _output(self, text: Text) -> None:
        """Only the folders before the first {word} are the same for every clip."""
        fixed, rest = _split_at_first_word(text.value)
        link = self._path(text, fixed or ".")
        if link.rewritten == link.written:
            self._add(text, replace(link, rewritten=text.value))
        else:
            self._add(
                text,
                replace(link, rewritten=like(text.value, "/".join(filter(None, [link.rewritten, rest])))),
            )

    def _default_output(self, name: str) -> None:
        """The folder that clips go to unless the job says otherwise has to be spelled out once it differs."""
        link = self._relocation.link(self._file, "the default export folder", name, self._folder)
        defaults = self._toml.document.get("defaults")
        is_named = any(step == job.EXPORT and key == "folder" for step, key, _ in self._step_settings())
        if is_named or link.rewritten == link.written or not link.target.is_dir():
            return
        if defaults is not None:
            cause = f"its clips go to '{name}' by default, which would be another folder afterwards"
            raise CannotFollow(
                cause, self._file, fix=f'Write export.folder = "{name}" under [defaults] first.'
            )
        self._links.append(link)
        self._new_keys["defaults.export.folder"] = link.rewritten

    def _step_settings(self) -> Iterator[tuple[str, str, Text]]:
        """Each text with the keys of its step and its setting."""
        document = self._toml.document
        for table in map(_table, [document.get("defaults"), *_listed(document.get("clip"))]):
            calls = [(name, _table(values)) for name, values in table.items() if name != "steps"]
            for entry in map(_table, _listed(table.get("steps"))):
                if _is_text(entry.get("step")):
                    calls.append((entry["step"].value, {key: entry[key] for key in entry if key != "step"}))
            for step, values in calls:
                for name, value in values.items():
                    yield from ((step_key(step), step_key(name), t) for t in _listed(value) if _is_text(t))


def _split_at_first_word(folder: str) -> tuple[str, str]:
    parts = re.split(r"[/\\]", folder)
    count = next((index for index, part in enumerate(parts) if "{" in part), len(parts))
    return "/".join(parts[:count]), "/".join(parts[count:])


def _is_text(value: object) -> bool:
    return isinstance(value, Text) and bool(value.value)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
