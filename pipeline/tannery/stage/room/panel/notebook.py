"""The notes on this Stage: the room's, or those of a file that one person reads alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QObject, Signal
from qtpy.QtGui import QColor

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.project.paths import fold
from tannery.rooms.connection import default_name
from tannery.rooms.net import Session
from tannery.rooms.review import note_file
from tannery.rooms.review.note import Note
from tannery.rooms.review.notes import Notes
from tannery.rooms.room import KINDS, Room
from tannery.stage.actor import Actor
from tannery.stage.room.panel import anchors
from tannery.stage.room.panel.anchors import Anchor
from tannery.stage.room.panel.doors import NAME_PREFERENCE
from tannery.stage.world import Prepared
from tannery.ui import preferences
from tannery.ui.guarding import guarded
from tannery.ui.waiting import wait_for

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_OF_THE_ABSENT = "#c8ccd4"
_VIEWING_DISTANCE = 3.0


@dataclass(frozen=True)
class Entry:
    key: str
    number: int
    text: str
    author: str
    colour: QColor
    about: str
    is_resolved: bool
    note: Note = field(compare=False)


class _NoLine:
    """The transport of a room of one."""

    address, overhead = "", 0

    def send(self, route: str, packet: bytes) -> None:
        pass

    def receive(self) -> list[tuple[str, bytes]]:
        return []


class Notebook(QObject):
    changed = Signal()

    def __init__(self, feature: RoomFeature) -> None:
        super().__init__(feature)
        self._feature, self._window = feature, feature.window
        self.entries: dict[str, Entry] = {}
        self.is_unsaved = False
        self._chosen: str | None = None
        self._alone: Room | None = None
        self._seen: object = None
        self._entities: dict[str, int] = {}  # the keys of the notes' characters
        feature.ticked.connect(guarded(self._look))
        for signal in (feature.entered, feature.left):
            signal.connect(guarded(self.close))

    @property
    def is_shared(self) -> bool:
        return self._feature.room is not None

    @property
    def is_open(self) -> bool:
        return self.is_shared or self._alone is not None

    @property
    def chosen(self) -> Entry | None:
        return self.entries.get(self._chosen or "")

    @contextmanager
    def notes(self) -> Iterator[Notes]:
        connection = self._feature.connection
        if not (room := self._feature.room or self._alone):
            raise TanneryError("the notes have been closed")
        with connection.lock if connection else nullcontext():
            yield room.notes
            self._look()

    def load(self, path: Path) -> int:
        """Alone, they take the place of those that were open."""
        if self.is_shared:
            return self.take_in(path)
        session = Session(_NoLine(), KINDS, name=preferences.text(NAME_PREFERENCE) or default_name())
        session.host()
        room = Room(session, self._window.library, background=False)
        count = room.notes.load(path)
        self._alone, self._seen = room, None
        self._look()
        return count

    def take_in(self, path: Path) -> int:
        """Adds them to those that are open. A slow disk does not hold up the room."""
        contents = note_file.read(self._window.project.resolve(path))
        with self.notes() as notes:
            return notes.take_in(contents)

    def save(self, path: Path, overwrite: bool = False) -> None:
        """Without the room's lock, since source control may take longer than the others wait for us."""
        with self.notes() as notes:
            snapshot = notes.snapshot(path)
        written = wait_for("Saving the notes", lambda: snapshot.write(overwrite))
        with self.notes() as notes:
            notes.remember(written)

    def close(self) -> None:
        self.entries, self._entities, self.is_unsaved = {}, {}, False
        self._alone = self._chosen = self._seen = None
        self.changed.emit()

    def choose(self, key: str | None) -> None:
        self._chosen = key
        self.changed.emit()

    def add(self, anchor: Anchor, text: str) -> None:
        """One of a crowd leaves its group first, since only then can a note name it."""
        visit = self._feature.mirror.visit if self.is_shared else None
        with self.notes():
            if visit and anchor.actor in visit.crowds.members:
                visit.orders.release(anchor.actor, lambda: self._add(anchor, text))
            else:
                self._add(anchor, text)

    def _add(self, anchor: Anchor, text: str) -> None:
        """On a file from outside the project, the pin stays in the air where it was put."""
        project, actor = self._window.project, anchor.actor
        with self.notes() as notes:
            if actor and project.contains(actor.source):
                entity = self._feature.mirror.entity_of(actor) if self.is_shared else None
                note = notes.add(text, anchor.position, entity, anchor.joint, project.relative(actor.source))
            else:
                note = notes.add(text, anchor.point)
            self._chosen = note.id

    def edit(self, entry: Entry, text: str) -> None:
        with self.notes() as notes:
            notes.edit(entry.key, text)

    def resolve(self, entry: Entry, is_resolved: bool) -> None:
        with self.notes() as notes:
            notes.resolve(entry.key, is_resolved)

    def remove(self, entry: Entry) -> None:
        with self.notes() as notes:
            notes.remove(entry.key)

    def places(self, entries: Sequence[Entry]) -> list[Array | None]:
        """In the world. None for one whose character is not on stage."""
        by_file = {fold(str(actor.source)): actor for actor in reversed(self._window.world.actors)}
        return [self._place(entry.note, by_file) for entry in entries]

    def go_to(self, entry: Entry) -> None:
        """It opens the note's character if need be."""
        window, character = self._window, entry.note.character
        if self._look_at(entry) or not character or character.seed is not None:
            return

        def show(prepared: Prepared) -> None:
            window.world.add(prepared)
            self._look_at(entry)

        path = window.project.root / character.path
        window.run(f"Opening {entry.about}", lambda task: window.world.prepare(path, task.track), show)

    def _look_at(self, entry: Entry) -> bool:
        camera, (place,) = self._window.view.camera, self.places([entry])
        if place is None and entry.key in self._entities:
            # It is too far away to be loaded, which going there mends.
            with self.notes() as notes:
                entity = notes.entity_of(entry.note)
                place = np.array([entity.place.x, 1, entity.place.z]) if entity else None
        if place is not None:
            camera.target, camera.distance = place, _VIEWING_DISTANCE
            self._window.viewport.redraw()
        return place is not None

    def _place(self, note: Note, by_file: dict[str, Actor]) -> Array | None:
        if not note.character:
            return np.array(note.position)
        if note.id in self._entities:
            actor = self._feature.mirror.actor_of(self._entities[note.id])
        else:
            actor = by_file.get(fold(str(self._window.project.root / note.character.path)))
        return anchors.locate(actor, note.joint, np.array(note.position)) if actor else None

    def _look(self) -> None:
        if not (room := self._feature.room or self._alone):
            return
        colours = {person.name: person.colour for person in room.people}
        if (seen := (room.notes.revision, colours, set(room.cast.entities))) == self._seen:
            return
        self._seen, self.is_unsaved = seen, room.notes.is_unsaved
        self._entities = {note.id: on.key for note in room.notes if (on := room.notes.entity_of(note))}
        before, self.entries = self.entries, {}
        for note in room.notes:
            colour = QColor(colours.get(note.author, _OF_THE_ABSENT))
            self.entries[note.id] = Entry(
                note.id, note.number, note.text, note.author, colour, _about(note), note.is_resolved, note
            )
        _tell_of_new_numbers(before, self.entries)
        self.changed.emit()


def _tell_of_new_numbers(before: dict[str, Entry], now: dict[str, Entry]) -> None:
    """People talk about notes by number."""
    if moved := [(old, now[key]) for key, old in before.items() if now.get(key, old).number != old.number]:
        (old, new), more = moved[0], ", and so on" * (len(moved) > 1)
        text = f"The one by {old.author} is now note {new.number}{more}."
        notify("warning", f"Two notes got the number {old.number}. {text}")


def _about(note: Note) -> str:
    if note.character:
        return Path(note.character.path).name.partition(".")[0]
    return "the Stage" if note.position[1] else "the ground"
