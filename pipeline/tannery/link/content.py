"""Keeps built characters in an engine's content folder up to date with the project."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tannery.assets.storing import assets_in
from tannery.character.list_build import Member, Options, build_entries
from tannery.character.list_records import Records
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError, as_tannery_error
from tannery.link.dependencies import Needs
from tannery.link.upkeep import Upkeep
from tannery.link.watching import Watcher
from tannery.project import history
from tannery.project.files import require_folder
from tannery.project.notifications import notify
from tannery.project.paths import fold
from tannery.project.project import PROJECT_FILE, Project, require_project
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import Library
from tannery.wolfskin.dna_list import Entry, name_of
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.listing import LIST_ENDING

# Up to this many are built in this process, which still has their parts. New workers would start cold.
_FEW = 8


class ContentFolder:
    """Each DNA becomes `<name>.glb`. No file there is deleted, and none by someone else is replaced.

    `options.clips` may name folders. `overwrite` holds for the first `update` only.
    """

    def __init__(
        self,
        project: Project,
        sources: Sequence[Path],
        folder: Path,
        options: Options,
        watcher: Watcher,
        overwrite: bool = False,
        workers: int | None = None,
    ) -> None:
        require_folder(folder)
        self.folder, self.workshop = folder, Workshop(store=Store.of_user())
        self._library, self._sources = Library(project), list(dict.fromkeys(sources))
        self._options, self._overwrite, self._workers = options, overwrite, workers
        self._upkeep = Upkeep[Path](self._library, watcher, "What was built before stays as it is.")
        self._entries: dict[Path, list[Entry]] = {}  # by source; a broken list keeps its last
        self._warnings: dict[Path, set[str]] = {}
        self._is_started = False

    @property
    def errors(self) -> list[TanneryError]:
        return list(self._upkeep.errors.values())

    def update(self, seconds: float | None = None, track: Track = untracked) -> list[Member]:
        """At first for all. Then it waits up to that long for a change, and sees to those that it affects."""
        due = set(self._upkeep.due(seconds) if self._is_started else self._sources)
        if not due:
            return []
        began, before = time.time(), self._characters()
        for source in self._sources:
            if source in due:
                self._read(source)
        characters = self._characters()
        for dna in before.keys() - characters.keys():
            self._upkeep.forget(dna)
            notify("info", f"{name_of(dna)} is no longer built. Its file stays in {self.folder}.")
        # One that leaves may have had the name that another is waiting for.
        due |= characters.keys() - before.keys()
        due |= self._upkeep.errors.keys() if before.keys() - characters.keys() else set()
        members = self._build([dna for dna in characters if dna in due], characters, began, track)
        self._is_started, self._overwrite = True, False
        self._warn(members)
        return members

    def _read(self, source: Path) -> None:
        if not source.name.lower().endswith(LIST_ENDING):
            self._entries[source] = [Entry(source, 1, approved=True)]
            return
        needs = self._upkeep.dependencies.of_list(source)
        try:
            self._entries[source] = read_list(self._library, source).approved
        except TanneryError as error:
            self._upkeep.failed(source, needs, error)
        else:
            self._upkeep.succeeded(source, needs)

    def _characters(self) -> dict[Path, Path]:
        """Each DNA's source: the first that has it."""
        found: dict[Path, Path] = {}
        for source in self._sources:
            for entry in self._entries.get(source, ()):
                found.setdefault(entry.path, source)
        return found

    def _build(
        self, dnas: list[Path], characters: dict[Path, Path], began: float, track: Track
    ) -> list[Member]:
        upkeep, shared = self._upkeep, self._shared_needs()
        needs = {dna: upkeep.dependencies.of(dna, self._options.morphs) | shared for dna in dnas}
        for dna in dnas:
            upkeep.expect(dna, needs[dna])
        upkeep.follow(since=began)
        owners = {fold(name_of(dna)): dna for dna in reversed(characters)}
        members, ready = [], set()
        for dna in dnas:
            member = Member(name_of(dna), dna, self.folder / f"{name_of(dna)}.glb")
            try:
                upkeep.require_files(dna, partial(needs.__getitem__, dna))
                self._require_free(member, owners[fold(member.name)])
                ready.add(dna)
            except TanneryError as error:
                members.append(replace(member, error=error))
        for source in dict.fromkeys(characters[dna] for dna in dnas if dna in ready):
            own = [dna for dna in dnas if dna in ready and characters[dna] == source]
            members += self._build_from(source, own, track)
        for member in members:
            if member.error:
                # Moving an edited output away is what mends that.
                output = Needs(optional=frozenset({member.output}))
                upkeep.failed(member.dna, needs[member.dna] | output, member.error)
            else:
                upkeep.succeeded(member.dna, needs[member.dna])
        return members

    def _build_from(self, source: Path, dnas: list[Path], track: Track) -> list[Member]:
        # A list says why a file is none of its DNAs, which may have changed without the list.
        listed = {entry.path: entry for entry in self._entries[source]}
        if any(listed[dna].defect for dna in dnas):
            self._read(source)
            listed |= {entry.path: entry for entry in self._entries[source]}
        try:
            if self._options.merge:
                self._library = Library(require_project(self._library.project.root))
            clips = dict.fromkeys(clip for path in self._options.clips for clip in assets_in(path))
            return build_entries(
                self._library,
                [listed[dna] for dna in dnas],
                source,
                self.folder,
                Records.read(self._library.project, source, self.folder),
                replace(self._options, clips=tuple(clips)),
                self._overwrite,
                1 if len(dnas) <= _FEW else self._workers,
                track,
                self.workshop,
            )
        except Exception as error:
            told = as_tannery_error(error, source, "built")
            return [
                Member(name_of(dna), dna, self.folder / f"{name_of(dna)}.glb", error=told) for dna in dnas
            ]

    def _shared_needs(self) -> Needs:
        named = self._options.clips
        folders = frozenset(path for path in named if os.path.isdir(path))  # noqa: PTH112
        clips = self._upkeep.dependencies.of_files(clip for path in named for clip in assets_in(path))
        settings = [self._library.project.root / PROJECT_FILE] if self._options.merge else []
        return clips | Needs(frozenset(settings), folders=folders)

    def _require_free(self, member: Member, owner: Path) -> None:
        if owner != member.dna:
            cause = f"it would be built into the same file as {owner}"
            raise TanneryError(cause, member.dna, fix="Rename one of them.")
        # Nobody is there to see a warning, as they are for a single build.
        is_foreign = os.path.lexists(member.output) and not history.was_made_here(
            self._library.project, member.output
        )
        if is_foreign and not self._overwrite:
            fix = "Move it away, or pass --overwrite."
            raise TanneryError("the file was not built here", member.output, fix=fix, refusal="hand_work")

    def _warn(self, members: list[Member]) -> None:
        """Once, however many characters have the part, and however often they are built."""
        told = set[str]().union(*self._warnings.values())
        sound = [member for member in members if not member.error]
        for warning in dict.fromkeys(warning for member in sound for warning in member.warnings):
            if warning not in told:
                notify("warning", warning)
        self._warnings |= {member.dna: set(member.warnings) for member in sound}


def keep_building(
    content: ContentFolder,
    on_round: Callable[[list[Member]], object],
    is_stopped: Callable[[], bool] = lambda: False,
    track: Track = untracked,
) -> None:
    while not is_stopped():
        # In short waits, since Windows lets no Ctrl+C into a long one.
        if members := content.update(0.2, track):
            on_round(members)
