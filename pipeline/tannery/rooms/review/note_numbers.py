"""The numbers that people call notes by. They are given with no wait, so two peers can give the same one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from tannery.rooms.net import Kind, NetObject, Session
from tannery.rooms.net.kinds import Memento
from tannery.rooms.net.values import Milliseconds
from tannery.rooms.review.note import LAST_NUMBER, next_number

_Number = Annotated[int, Meta(ge=0, le=LAST_NUMBER)]


class Label(Struct, array_like=True, frozen=True):
    number: _Number  # 0 until it has one
    since: Milliseconds


NUMBERING = Kind("numbering")
# Only written once no note has it, so that a latecomer does not give a deleted note's number again.
HIGHEST = NUMBERING.memento("highest", _Number, 0)
_NAME = "notes"


class Numbering:
    def __init__(self, session: Session, kind: Kind, label: Memento[Label]) -> None:
        self._session, self._kind, self._label = session, kind, label
        self._highest = 0
        self._is_stirred = False
        for each in (kind, NUMBERING):
            hear = self._hear
            session.watch(each, on_discovered=hear, on_changed=hear, on_migrated=hear, on_removed=hear)
        session.on_update.append(self._update)

    def give(self, notes: Sequence[tuple[NetObject, int]]) -> None:
        """Each new note gets the number that it asks for if that is free, and otherwise the next."""
        taken = set(map(self._number, self._session.objects(self._kind)))
        left = []
        for obj, wanted in notes:
            if wanted and wanted not in taken:
                taken.add(wanted)
                self._set(obj, wanted)
            else:
                left.append(obj)
        for obj in left:
            taken.add(number := next_number(self._highest, taken))
            self._set(obj, number)

    def _number(self, obj: NetObject) -> int:
        return obj.get(self._label).number

    def _set(self, obj: NetObject, number: int) -> None:
        obj.set(self._label, Label(number, max(round(self._session.now * 1000), 0)))

    def _hear(self, obj: NetObject, *_: object) -> None:
        self._is_stirred = True
        number = obj.get(HIGHEST) if obj.kind is NUMBERING else self._number(obj)
        self._highest = max(self._highest, number)

    def _update(self) -> None:
        if self._is_stirred and self._session.is_joined:
            self._is_stirred = False
            self._part_twins()
            self._remember_highest()

    def _part_twins(self) -> None:
        """The one that had a number first keeps it. Every peer works out the same, and writes its own."""
        holders: dict[int, NetObject] = {}
        notes = sorted(self._session.objects(self._kind), key=lambda o: (o.get(self._label).since, o.key))
        later = [o for o in notes if not self._number(o) or holders.setdefault(self._number(o), o) is not o]
        number = self._highest
        for obj in later:
            holders[number := next_number(number, holders)] = obj
            if obj.is_master:
                self._set(obj, number)

    def _remember_highest(self) -> None:
        known = list(map(self._number, self._session.objects(self._kind)))
        if counter := self._session.named(NUMBERING, _NAME):
            known.append(counter.get(HIGHEST))
        if self._highest > max(known, default=0):
            counter = self._session.create(NUMBERING, _NAME)
            counter.take()
            counter.set(HIGHEST, self._highest)
