"""Notes pinned to a character or to the ground. Each is a net object, so it outlives its author."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tannery.errors import TanneryError
from tannery.project.files import digest
from tannery.project.notifications import notify
from tannery.project.paths import PathLike, fold
from tannery.project.project import Project
from tannery.rooms.cast import Cast, Entity, Source
from tannery.rooms.net import Kind, NetObject, Receipt, Session
from tannery.rooms.net.values import Key, Name
from tannery.rooms.review import note_file
from tannery.rooms.review.note import (
    LONGEST_AUTHOR,
    LONGEST_JOINT,
    LONGEST_NOTE,
    MAX_LOADED,
    MAX_NOTES,
    Note,
    checked_text,
)
from tannery.rooms.review.note_file import Contents, Snapshot
from tannery.rooms.review.note_numbers import Label, Numbering
from tannery.rooms.review.people import People
from tannery.rooms.review.shared_paths import SharedPath, is_safe, share
from tannery.rooms.review.units import Spot, one_line, plain, to_point, to_spot


class Pin(Struct, array_like=True, frozen=True):
    id: Name
    author: Annotated[str, Meta(max_length=LONGEST_AUTHOR)]
    peer: Annotated[int, Meta(ge=0, lt=2**32)]
    position: Spot
    character: SharedPath
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None
    joint: Annotated[str, Meta(max_length=LONGEST_JOINT)]
    stood: Spot
    entity: Key | None


NOTE = Kind("note")
PIN = NOTE.memento("pin", Pin | None, None)
TEXT = NOTE.memento("text", Annotated[str, Meta(max_length=LONGEST_NOTE)], "")
RESOLVED = NOTE.memento("resolved", bool, False)
LABEL = NOTE.memento("label", Label, Label(0, 0))


class Notes:
    """Iterates by number. Anyone may change any note, and the last change of each part wins."""

    def __init__(self, session: Session, project: Project | None, people: People, cast: Cast) -> None:
        self.revision = 0
        self.path: Path | None = None  # that was last saved or loaded
        self._session, self._project, self._people, self._cast = session, project, people, cast
        self._notes: dict[str, Note] | None = None
        self._stored: dict[Path, Contents] = {}
        self._entrances: dict[int, tuple[float, float]] = {}
        self._added = 0
        self._numbering = Numbering(session, NOTE, LABEL)
        session.watch(NOTE, on_discovered=self._stir, on_changed=self._stir, on_removed=self._stir)

    def __iter__(self) -> Iterator[Note]:
        return iter(list(self._all().values()))

    def __len__(self) -> int:
        return len(self._all())

    def get(self, note_id: str) -> Note | None:
        return self._all().get(note_id)

    def add(
        self,
        text: str,
        position: Iterable[float],
        on: Entity | Source | None = None,
        joint: str = "",
        file: str = "",
    ) -> Note:
        """`position` is in the world, or else in the space of the character or of its joint.

        `file` is the DNA that a list has spawned as `on`, by which the note finds it outside this room.
        """
        self._require_room(1, MAX_NOTES)
        source = Source(file) if file else on.source if isinstance(on, Entity) else on
        self._added += 1
        note = Note(
            digest(f"{self._session.me} {self._session.now} {self._added}".encode())[:12],
            checked_text(text),
            self._people.me.name,
            to_point(to_spot(position)),
            Source(share(self._project, source.path), source.seed) if source else None,
            joint if source else "",
            (on.place.x, on.place.z) if isinstance(on, Entity) else (0.0, 0.0),
            entity=on.key if isinstance(on, Entity) else None,
            peer=self._session.me,
        )
        self._create([note])
        return self._all()[note.id]

    def edit(self, note_id: str, text: str) -> Receipt:
        text = checked_text(text)
        return self._taken(note_id).set(TEXT, text)

    def resolve(self, note_id: str, is_resolved: bool = True) -> Receipt:
        return self._taken(note_id).set(RESOLVED, is_resolved)

    def remove(self, note_id: str) -> None:
        if self.get(note_id):
            self._taken(note_id).destroy()

    def entity_of(self, note: Note) -> Entity | None:
        """The one it was pinned to; or else, of those from the same file, the nearest to where that stood."""
        if not note.character:
            return None
        if note.entity is not None and (entity := self._cast.entities.get(note.entity)):
            return entity
        wanted = fold(note.character.path), note.character.seed
        alike = [e for e in self._cast.entities.values() if (fold(e.source.path), e.source.seed) == wanted]
        # By where it was first seen, or the note would jump between twins as they walk.
        for entity in alike:
            self._entrances.setdefault(entity.key, entity.place[:2])
        return min(alike, key=lambda e: (math.dist(self._entrances[e.key], note.stood), e.key), default=None)

    @property
    def is_unsaved(self) -> bool:
        return set(self) != set(self._stored[self.path].notes if self.path else ())

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        written = self.snapshot(path).write(overwrite)
        self.remember(written)
        return written.path

    def snapshot(self, path: PathLike | None = None) -> Snapshot:
        """For saving without the room's lock. Give `remember` what it has written."""
        project, file = self._file(path)
        return Snapshot(project, file, tuple(self), self._stored.get(file))

    def remember(self, contents: Contents) -> None:
        self.path, self._stored[contents.path] = contents.path, contents
        self._stir()

    def load(self, path: PathLike | None = None) -> int:
        return self.take_in(note_file.read(self._file(path)[1]))

    def take_in(self, file: Contents) -> int:
        """Gives how many were new. Where both the room and the file have changed a note, the room's stays."""
        here, last = dict(self._all()), self._stored.get(file.path)
        before = {note.id: note for note in last.notes} if last else {}
        new = [note for note in file.notes if note.id not in here]
        if new:
            self._require_room(len(new), MAX_LOADED)
        disputed = set()
        for note in file.notes:
            if not (own := here.get(note.id)) or _is_alike(own, note):
                continue
            if _is_alike(own, before.get(note.id)):
                self._replace(own, note)
            elif not _is_alike(note, before.get(note.id)):
                disputed.add(note.id)
        self._create(new)
        if disputed:
            # The file's words were not taken in, so saving has to ask.
            file = Contents(file.path, "", tuple(note for note in file.notes if note.id not in disputed))
        self.remember(file)
        if moved := [note for note in new if note.number != self._all()[note.id].number]:
            first = f"note {moved[0].number} of {file.path.name} is note {self._all()[moved[0].id].number}"
            notify("warning", f"Its number was taken, so {first} here{', and so on' * (len(moved) > 1)}.")
        return len(new)

    def _file(self, path: PathLike | None) -> tuple[Project, Path]:
        if not self._project:
            raise TanneryError("notes are kept in a project", fix="Join the room from one.")
        return self._project, self._project.resolve(path or self.path or note_file.DEFAULT_NAME)

    def _require_room(self, more: int, most: int) -> None:
        if len(self) + more > most:
            raise TanneryError(f"a room holds at most {MAX_NOTES:,} notes", fix="Delete the resolved ones.")

    def _create(self, notes: list[Note]) -> None:
        made = []
        for note, pin in [(note, _pin(note)) for note in notes]:
            _write(obj := self._session.create(NOTE, note.id), pin, note)
            made.append((obj, note.number))
        self._numbering.give(made)

    def _replace(self, old: Note, note: Note) -> None:
        is_on_the_same = (old.character, old.stood) == (note.character, note.stood)
        pin = _pin(replace(note, peer=old.peer, entity=old.entity if is_on_the_same else None))
        _write(self._taken(note.id), pin, note)

    def _taken(self, note_id: str) -> NetObject:
        if not (obj := self._session.named(NOTE, note_id)):
            raise TanneryError("the note has been deleted", fix="Pin a new one.")
        obj.take()
        return obj

    def _stir(self, *_: object) -> None:
        self._notes = None
        self.revision += 1

    def _all(self) -> dict[str, Note]:
        if self._notes is None:
            pinned = [
                (pin, obj)
                for obj in self._session.objects(NOTE)
                if (pin := obj.get(PIN))
                and self._session.key_for(NOTE, pin.id) == obj.key
                and (not pin.character or is_safe(pin.character))
            ]
            pinned.sort(key=lambda each: (each[1].get(LABEL).number, each[0].id))
            self._notes = {pin.id: _note(pin, obj) for pin, obj in pinned}
        return self._notes


def _is_alike(note: Note, other: Note | None) -> bool:
    """But for the number, which a file never changes in a room."""
    return other is not None and replace(note, number=other.number) == other


def _write(obj: NetObject, pin: Pin, note: Note) -> None:
    obj.take()
    obj.set(PIN, pin)
    obj.set(TEXT, note.text)
    obj.set(RESOLVED, note.is_resolved)


def _pin(note: Note) -> Pin:
    path, seed = note.character or ("", None)
    position, stood = to_spot(note.position), to_spot((note.stood[0], 0, note.stood[1]))
    pin = Pin(note.id, note.author, note.peer, position, path, seed, note.joint, stood, note.entity)
    checked: Pin = PIN.codec.checked(pin)[1]
    return checked


def _note(pin: Pin, obj: NetObject) -> Note:
    return Note(
        pin.id,
        plain(obj.get(TEXT)),
        one_line(pin.author),
        to_point(pin.position),
        Source(pin.character, pin.seed) if pin.character else None,
        pin.joint,
        to_point(pin.stood)[::2],
        obj.get(RESOLVED),
        obj.get(LABEL).number,
        pin.entity,
        pin.peer,
    )
