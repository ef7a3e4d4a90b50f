"""Who is in the room, as of the last tick, so that painting needs no lock. It also tells of changes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QObject, Signal
from qtpy.QtGui import QColor

from tannery.model import Array
from tannery.project.notifications import notify
from tannery.rooms.review.people import POINTING_SECONDS, Person
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature


@dataclass(frozen=True, eq=False)
class Guest:
    id: int
    name: str
    colour: QColor
    is_me: bool
    view: tuple[Array, Array] | None  # the eye and its target
    pointer: Array | None
    is_here: bool = True


class Company(QObject):
    changed = Signal()

    def __init__(self, feature: RoomFeature) -> None:
        super().__init__(feature)
        self._feature = feature
        self.guests: dict[int, Guest] = {}  # with those who are out of reach
        self.is_cut_off = False
        self._seen: object = None
        self._pointer: Array | None = None
        self._pointed = 0.0
        feature.ticked.connect(guarded(self._look))
        feature.left.connect(guarded(self._forget))

    @property
    def others(self) -> list[Guest]:
        return [guest for guest in self.guests.values() if guest.is_here and not guest.is_me]

    def tell_camera(self, eye: Array, target: Array) -> None:
        if room := self._feature.room:
            room.people.set_camera(eye, target)

    def tell_pointer(self, at: Array | None) -> None:
        if (room := self._feature.room) and (at is not None or self._pointer is not None):
            self._pointer, self._pointed = at, room.session.now
            room.people.point(at)

    def _forget(self) -> None:
        self.guests, self.is_cut_off, self._seen, self._pointer = {}, False, None, None
        self.changed.emit()

    def _look(self) -> None:
        if not (connection := self._feature.connection):
            return
        people, session = connection.room.people, connection.room.session
        if session.now - self._pointed > POINTING_SECONDS / 2:
            self.tell_pointer(self._pointer)
        lost = {card.id for card in session.out_of_reach}
        if connection.has_ended:
            lost |= session.peers.keys()
        if (seen := (people.revision, lost, set(session.peers))) == self._seen:
            return
        before, self._seen = self.guests, seen
        here = [one for one in people if one.is_me or (one.id in session.peers and one.id not in lost)]
        self.guests = {person.id: _guest(person) for person in here}
        # Whoever has crashed and joined again is a new peer with the old name.
        names = {person.name for person in here}
        for peer, guest in before.items():
            if (
                peer not in self.guests
                and guest.name not in names
                and (peer in lost or peer in session.peers)
            ):
                self.guests[peer] = replace(guest, view=None, pointer=None, is_here=False)
        was_cut_off, self.is_cut_off = self.is_cut_off, len(here) == 1 and len(self.guests) > 1
        if before:
            self._tell(before)
        if self.is_cut_off and not was_cut_off:
            notify("warning", "You are cut off from the room: your line is down, or all the others are gone.")
        self.changed.emit()

    def _tell(self, before: dict[int, Guest]) -> None:
        for peer, guest in (before | self.guests).items():
            old = before.get(peer)
            if not old:
                notify("info", f"{guest.name} has come into the room.")
            elif peer not in self.guests and old.is_here:
                notify("info", f"{guest.name} has left the room.")
            elif guest.is_here and not old.is_here:
                notify("info", f"{guest.name} is back.")
            elif old.is_here and not guest.is_here and not self.is_cut_off:
                notify("warning", f"{guest.name} is out of reach.")


def _guest(person: Person) -> Guest:
    view = (np.array(person.camera.eye), np.array(person.camera.target)) if person.camera else None
    pointer = np.array(person.pointer) if person.pointer else None
    return Guest(person.id, person.name, QColor(person.colour), person.is_me, view, pointer)
