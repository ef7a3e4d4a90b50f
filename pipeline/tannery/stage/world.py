"""The actors on the Stage. A World needs neither a window nor a GPU."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tannery.character.workshop import Workshop
from tannery.errors import as_tannery_error
from tannery.project.notifications import notify
from tannery.project.paths import PathLike
from tannery.project.tracking import Track, untracked
from tannery.stage.actor import Actor
from tannery.stage.scene.placing import line_up
from tannery.stage.scene.preparing import Member, library_for, list_entries, member_of
from tannery.stage.scene.preparing import Prepared as Prepared
from tannery.stage.scene.stock import Stock
from tannery.wolfskin import Library


class World:
    """`prepare` and `prepare_again` may run on any thread. All else is for the main one."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.actors: list[Actor] = []
        self.on_change: list[Callable[[], object]] = []  # told when actors or the selection have changed
        self._selection: list[Actor] = []
        self._stock = Stock()
        self._ids = itertools.count(1)

    @property
    def stock(self) -> Stock:
        return self._stock

    @property
    def workshop(self) -> Workshop:
        """The one that the actors' meshes are from. Hold `lock` while using it."""
        return self._stock.workshop

    @property
    def lock(self) -> threading.RLock:
        return self._stock.lock

    @property
    def selection(self) -> list[Actor]:
        return list(self._selection)

    @selection.setter
    def selection(self, actors: Iterable[Actor]) -> None:
        if (chosen := [one for one in dict.fromkeys(actors) if one in self.actors]) != self._selection:
            self._selection = chosen
            self._changed()

    def prepare(self, path: PathLike, track: Track = untracked) -> Prepared:
        """Raises if nothing can be shown. A list's broken member is told of, and left out."""
        path = self.library.project.resolve(path)
        library = library_for(self.library, path)
        with self.lock:
            entries = list_entries(library, path)
        if entries is None:
            return Prepared([member_of(self._stock, library, path)])
        prepared = Prepared()
        for entry in track(entries, "Dressing"):
            try:
                if entry.defect:
                    raise entry.defect
                prepared.members.append(replace(member_of(self._stock, library, entry.path), list_path=path))
            except Exception as error:
                prepared.errors.append(as_tannery_error(error, entry.path, "shown"))
        with self.lock:
            self.workshop.tidy()
        if not prepared.members:
            raise prepared.errors[0]
        for failure in prepared.errors:
            notify("error", failure)
        return prepared

    def add(self, prepared: Prepared) -> list[Actor]:
        """They stand in rows, beside those who are there."""
        new = [self.recruit(member) for member in prepared.members]
        line_up(new, self.actors)
        self.enter(new)
        return new

    def recruit(self, member: Member, library: Library | None = None) -> Actor:
        """Off stage until it enters. `library` saves finding the project that its file is in."""
        library = library or library_for(self.library, member.costume.source)
        return Actor(next(self._ids), member, self._stock, library)

    def enter(self, actors: Iterable[Actor]) -> None:
        """Where they stand."""
        self.actors += actors
        self._changed()

    def open(self, path: PathLike) -> list[Actor]:
        return self.add(self.prepare(path))

    def remove(self, actors: Actor | Iterable[Actor]) -> None:
        gone = {actors} if isinstance(actors, Actor) else set(actors)
        self.actors = [actor for actor in self.actors if actor not in gone]
        self._selection = [actor for actor in self._selection if actor not in gone]
        # Not while another thread prepares, which is about to need the files.
        if not self.actors and self.lock.acquire(blocking=False):
            self._stock.forget()
            self.lock.release()
        self._changed()

    def prepare_again(self, actors: Sequence[Actor], track: Track = untracked) -> Prepared:
        """As their files are now. An actor whose files are broken has one of `errors`, and no member."""
        prepared = Prepared()
        for actor in track(actors, "Reloading"):
            try:
                member = member_of(self._stock, library_for(self.library, actor.source), actor.source)
                if actor.clip and actor.clip.name in member.clips:
                    # Read here rather than on the main thread; a broken clip is a broken reload.
                    member.clips.get(actor.clip.name)
                prepared.members.append(replace(member, replaces=actor.id))
            except Exception as error:
                prepared.errors.append(as_tannery_error(error, actor.source, "shown"))
        return prepared

    def replace(self, prepared: Prepared) -> list[Actor]:
        """Gives the actors that changed. Those that have left meanwhile stay away."""
        by_id: dict[int | None, Actor] = {actor.id: actor for actor in self.actors}
        changed = []
        for member in prepared.members:
            if actor := by_id.get(member.replaces):
                actor.wear(member)
                changed.append(actor)
        if changed:
            self._changed()
        return changed

    def advance(self, seconds: float) -> bool:
        """Whether anything moved."""
        playing = [actor for actor in self.actors if actor.is_playing and not actor.is_led]
        for actor in playing:
            actor.advance(seconds)
        return bool(playing)

    def _changed(self) -> None:
        for listener in list(self.on_change):
            listener()
