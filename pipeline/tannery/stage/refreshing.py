"""Keeps a World's actors as their files are. No Qt: a front end gives it a thread.

Unsaved shaping is not lost to a reload: `shaping.drafts` lays it over whatever an actor is given.
"""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from tannery import gamex
from tannery.errors import TanneryError, as_tannery_error
from tannery.link.dependencies import Needs
from tannery.link.upkeep import Upkeep
from tannery.link.watching import Watcher
from tannery.project import notifications
from tannery.project.files import require_file
from tannery.project.notifications import not_repeating, notify
from tannery.stage.actor import Actor
from tannery.stage.scene.costume import Costume
from tannery.stage.scene.drafting import Drafts
from tannery.stage.scene.preparing import Member, Prepared, library_for
from tannery.stage.scene.repainting import Repaints
from tannery.stage.world import World
from tannery.wolfskin.list_reader import read_list

# A crowd is refined a few at a time, so that the next export need not wait for all of it.
_SLICE_SECONDS = 0.1


@dataclass(frozen=True)
class _Absent:
    """A DNA of a list that has no actor yet."""

    list_path: Path
    dna: Path


_Subject = Actor | _Absent | Path  # a path is a list's


class Refresher:
    """Call `step` in a loop, on one thread. `on_main` runs a function on the main one, and waits for it."""

    def __init__(
        self, world: World, watcher: Watcher, on_main: Callable[[Callable[[], object]], object]
    ) -> None:
        self.reloads = self.drafts = 0  # how many actors have had each
        self._world, self._watcher, self._on_main = world, watcher, on_main
        self._upkeep = Upkeep[_Subject](world.library, watcher, "The Stage keeps showing what it had.")
        self._pending: dict[_Subject, None] = {}
        self._followed: set[Actor] = set()
        self._drafted: dict[Actor, tuple[Member, Costume]] = {}  # the last good state, and its draft
        self._listed: dict[Path, list[Path]] = {}
        self._warned = {said for said in notifications.history() if said.level == "warning"}

    @property
    def is_idle(self) -> bool:
        return not self._pending and self._followed == set(self._originals())

    def step(self, seconds: float | None = None) -> None:
        """With nothing to do, it waits up to that long for a change, or until the watcher is woken."""
        self._adopt()
        due = self._upkeep.due(0 if self._pending else seconds)
        self._pending |= dict.fromkeys(due)
        self._draft([subject for subject in due if isinstance(subject, Actor)])
        if self._pending:
            with not_repeating(self._warned) as heard:
                self._refine(heard)

    def _originals(self) -> list[Actor]:
        return [actor for actor in list(self._world.actors) if not actor.is_copy]

    def _adopt(self) -> None:
        actors = self._originals()
        lists = {actor.list_path: None for actor in actors if actor.list_path}
        kept = {*actors, *lists}
        for subject in [*self._upkeep.subjects, *self._pending]:
            if (subject.list_path if isinstance(subject, _Absent) else subject) not in kept:
                self._forget(subject)
        written = functools.cache(_written)
        for actor in actors:
            if actor not in self._followed:
                self._followed.add(actor)
                self._upkeep.succeeded(actor, needs := self._needs(actor))
                # Saved while it was being opened.
                if any(written(path) > actor.read_at for path in needs.files):
                    self._pending[actor] = None
        for path in lists.keys() - self._listed.keys():
            self._listed[path] = [actor.source for actor in actors if actor.list_path == path]
            self._pending[path] = None

    def _forget(self, subject: _Subject) -> None:
        self._upkeep.forget(subject)
        self._pending.pop(subject, None)
        if isinstance(subject, Actor):
            self._followed.discard(subject)
            self._drafted.pop(subject, None)
        elif isinstance(subject, Path):
            self._listed.pop(subject, None)

    def _draft(self, actors: list[Actor]) -> None:
        worn = dict.fromkeys(file for actor in actors for file in actor.files)
        painted = dict.fromkeys(file for actor in actors for file in actor.costume.textures)
        drafts: list[Drafts | Repaints] = []
        for file in filter(self._upkeep.changes.has, worn | painted):
            # Refining says what is wrong with it.
            with contextlib.suppress(Exception):
                draft = Drafts(file) if file in worn else Repaints(file, self._world.stock)
                # The slow share is done here, so that the main thread has only to swap.
                for actor in actors:
                    draft.on(_shown(actor))
                drafts.append(draft)
        if drafts:
            self._on_main(lambda: self._show_drafts(actors, drafts))

    def _show_drafts(self, actors: list[Actor], drafts: list[Drafts | Repaints]) -> None:
        members = []
        for actor in actors:
            shown = _shown(actor)
            draft = functools.reduce(lambda member, each: each.on(member), drafts, shown)
            if draft is not shown:
                self._drafted[actor] = self._last_good(actor) or shown, draft.costume
                members.append(draft)
        self.drafts += len(self._world.replace(Prepared(members)))

    def _last_good(self, actor: Actor) -> Member | None:
        """If it is showing a draft."""
        good, draft = self._drafted.get(actor, (None, None))
        return good if draft is actor.costume else None

    def _refine(self, heard: list[notifications.Notification]) -> None:
        began, end = time.time(), time.monotonic() + _SLICE_SECONDS
        changes: list[Callable[[], object]] = []
        prepared, before = Prepared(), dict[Actor, object]()
        while self._pending and time.monotonic() < end:
            del self._pending[subject := next(iter(self._pending))]
            if isinstance(subject, Actor):
                before[subject] = subject.solution
                if member := self._reloaded(subject) or self._last_good(subject):
                    prepared.members.append(member)
            elif change := self._arrival(subject) if isinstance(subject, _Absent) else self._recast(subject):
                changes.append(change)
            self._warned.update(said for said in heard if said.level == "warning")
        if prepared.members:
            changes.append(lambda: self._show(prepared, before))
        if changes:
            self._on_main(lambda: [change() for change in changes])
        self._upkeep.follow(since=began)

    def _show(self, prepared: Prepared, before: dict[Actor, object]) -> None:
        # Shaped meanwhile, so that what was prepared is out of date.
        late = {actor.id: actor for actor, solution in before.items() if actor.solution is not solution}
        self._pending |= dict.fromkeys(late.values())
        members = [member for member in prepared.members if member.replaces not in late]
        for actor in self._world.replace(Prepared(members)):
            self._drafted.pop(actor, None)

    def _reloaded(self, actor: Actor) -> Member | None:
        def wanted() -> Needs:
            return self._upkeep.dependencies.of(actor.source, None)

        try:
            if (clip := actor.clip) and (playing := actor.clips.files.get(clip.name)):
                require_file(playing, gamex.MAX_FILE_BYTES)
            self._upkeep.require_files(actor, wanted)
            prepared = self._world.prepare_again([actor])
            if prepared.errors:
                raise prepared.errors[0]
        except TanneryError as error:
            # An item that is shown outside the config's defaults has more than its own solve names.
            self._upkeep.failed(actor, wanted() | self._needs(actor), error)
            return None
        member, self.reloads = prepared.members[0], self.reloads + 1
        self._upkeep.succeeded(actor, self._needs(member))
        if (solution := member.costume.solution) and actor.solution:
            old = set(map(str, actor.solution.warnings))
            for warning in (warning for warning in solution.warnings if str(warning) not in old):
                notify("warning", warning)
        return member

    def _needs(self, holder: Actor | Member) -> Needs:
        """With every slider's maps, since any may be dragged."""
        dependencies, costume = self._upkeep.dependencies, holder.costume
        if costume.solution:
            return dependencies.of_solution(costume.solution, None) | _clip_needs(holder)
        return dependencies.of_files([costume.source]) | _clip_needs(holder)

    def _recast(self, path: Path) -> Callable[[], object] | None:
        """An actor that the user took off the Stage stays off."""
        needs = self._upkeep.dependencies.of_list(path)
        try:
            dnas = read_list(library_for(self._world.library, path), path).dnas
        except TanneryError as error:
            self._upkeep.failed(path, needs, error)
            return None
        self._upkeep.succeeded(path, needs)
        before, self._listed[path] = set(self._listed.get(path, ())), dnas
        self._pending |= {_Absent(path, dna): None for dna in dnas if dna not in before}
        if not (left := before - set(dnas)):
            return None
        for dna in left:
            self._forget(_Absent(path, dna))
        leaving = [actor for actor in self._followed if actor.list_path == path and actor.source in left]
        joining = [self._arrival(_Absent(path, dna)) for dna in dnas if dna not in before]

        def recast() -> None:
            # In one step, or a list with a whole new cast would leave the Stage with its last actor.
            self._world.remove(leaving)
            for arrive in filter(None, joining):
                arrive()

        return recast

    def _arrival(self, absent: _Absent) -> Callable[[], object] | None:
        self._pending.pop(absent, None)
        try:
            member = self._world.prepare(absent.dna).members[0]
        except Exception as error:
            needs = self._upkeep.dependencies.of(absent.dna, None)
            self._upkeep.failed(absent, needs, as_tannery_error(error, absent.dna, "shown"))
            return None
        self._upkeep.forget(absent)
        return lambda: self._world.add(Prepared([replace(member, list_path=absent.list_path)]))


def _shown(actor: Actor) -> Member:
    return Member(actor.costume, actor.form, actor.clips, replaces=actor.id)


def _clip_needs(holder: Actor | Member) -> Needs:
    clips = holder.clips
    return Needs(frozenset(), frozenset(clips.files.values()), frozenset(filter(None, [clips.folder])))


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
