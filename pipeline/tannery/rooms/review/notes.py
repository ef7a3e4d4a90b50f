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
from tannery.project.paths import PathLike, fold
from tannery.project.project import Project
from tannery.rooms.cast import Cast, Entity, Source
from tannery.rooms.net import Kind, NetObject, Receipt, Session
from tannery.rooms.net.values import Key, Milliseconds, Name
from tannery.rooms.review import note_file
from tannery.rooms.review.note import (
    LONGEST_AUTHOR,
    LONGEST_JOINT,
    LONGEST_NOTE,
    MAX_NOTES,
    Note,
    checked_text,
)
from tannery.rooms.review.people import People
from tannery.rooms.review.shared_paths import SharedPath, is_safe, share
from tannery.rooms.review.units import Spot, one_line, plain, to_point, to_spot


class Pin(Struct, array_like=True, frozen=True):
    id: Name
    author: Annotated[str, Meta(max_length=LONGEST_AUTHOR)]
    peer: Annotated[int, Meta(ge=0, lt=2**32)]
    order: Milliseconds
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


class Notes:
    """Iterates from the oldest. Anyone may change any note, and the last change of each part wins."""

    def __init__(self, session: Session, project: Project | None, people: People, cast: Cast) -> None:
        self.revision = 0
        self.path: Path | None = None  # that was last saved or loaded
        self._session, self._project, self._people, self._cast = session, project, people, cast
        self._notes: dict[str, Note] | None = None
        self._stored: dict[Path, tuple[str | None, dict[str, Note]]] = {}  # a file's digest, and its notes
        self._entrances: dict[int, tuple[float, float]] = {}
        self._added = self._last_order = 0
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
        self._require_room(1)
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
        self._create(note)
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
        return self._all() != (self._stored[self.path][1] if self.path else {})

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        """Only over a file that is as this peer last loaded or saved it, unless told to `overwrite`."""
        project, file = self._file(path)
        known, stored = self._stored.get(file, (None, None))
        notes = dict(self._all())
        written = note_file.save(project, file, list(notes.values()), known, overwrite, notes == stored)
        self.path, self._stored[file] = file, (written, notes)
        self._stir()
        return file

    def load(self, path: PathLike | None = None) -> int:
        """Gives how many were new. Where both the room and the file have changed a note, the room's stays."""
        _, file = self._file(path)
        found, notes = note_file.read(file)
        here, before = dict(self._all()), self._stored.get(file, (None, {}))[1]
        new = [note for note in notes if note.id not in here]
        self._require_room(len(new))
        stored = {note.id: note for note in notes}
        for note in notes:
            if note.id not in here:
                self._create(note)
            elif here[note.id] == before.get(note.id):
                self._replace(note)
            elif note not in (here[note.id], before.get(note.id)):
                # The file's words were not taken in, so saving has to ask.
                found = ""
                del stored[note.id]
        self.path, self._stored[file] = file, (found, stored)
        self._stir()
        return len(new)

    def _file(self, path: PathLike | None) -> tuple[Project, Path]:
        if not self._project:
            raise TanneryError("notes are kept in a project", fix="Join the room from one.")
        return self._project, self._project.resolve(path or self.path or note_file.DEFAULT_NAME)

    def _require_room(self, more: int) -> None:
        if len(self) + more > MAX_NOTES:
            raise TanneryError(f"a room holds at most {MAX_NOTES:,} notes", fix="Delete the resolved ones.")

    def _create(self, note: Note) -> None:
        self._last_order = max(round(self._session.now * 1000), self._last_order + 1)
        pin = _pin(note, self._last_order)
        self._write(self._session.create(NOTE, note.id), pin, note)

    def _replace(self, note: Note) -> None:
        if note != self._all()[note.id]:
            obj = self._taken(note.id)
            old = obj.get(PIN)
            self._write(obj, _pin(replace(note, peer=old.peer), old.order), note)

    def _write(self, obj: NetObject, pin: Pin, note: Note) -> None:
        obj.take()
        obj.set(PIN, pin)
        obj.set(TEXT, note.text)
        obj.set(RESOLVED, note.is_resolved)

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
            pinned.sort(key=lambda each: (each[0].order, each[0].id))
            self._notes = {pin.id: _note(pin, obj) for pin, obj in pinned}
        return self._notes


def _pin(note: Note, order: int) -> Pin:
    path, seed = note.character or ("", None)
    position, stood = to_spot(note.position), to_spot((note.stood[0], 0, note.stood[1]))
    pin = Pin(note.id, note.author, note.peer, order, position, path, seed, note.joint, stood, note.entity)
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
        pin.entity,
        pin.peer,
    )
