"""A net object's data. Everything in it has a stamp and the later wins, so merging works in any order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tannery.rooms.net.kinds import Kind
from tannery.rooms.net.packets import INVOCATIONS, PERSISTED, Change, Head
from tannery.rooms.net.values import MAX_NAME_LENGTH, MalformedError, Row

Slot = tuple[int, Row]  # a field's index, and a row

_ENTRY_BYTES = 256  # about what Python needs around a value


@dataclass(frozen=True, slots=True)
class Entry:
    time: int
    author: int
    data: bytes | None  # None for a row that was taken away
    value: Any
    ticket: int = 0  # if we wrote it

    @property
    def size(self) -> int:
        return _ENTRY_BYTES + len(self.data or b"")

    def beats(self, other: Entry | None) -> bool:
        return other is None or (self.time, -self.author) > (other.time, -other.author)


def entry_of(kind: Kind, change: Change, sender: int) -> Entry:
    """Raises MalformedError unless it is as the kind declares."""
    value = None
    if change.field != PERSISTED:
        field = kind.field_at(change.field)
        field.check_row(change.row)
        if change.value is not None:
            value = field.codec.decode(change.value)
    elif not isinstance(change.row, str) or len(change.row) > MAX_NAME_LENGTH:
        raise MalformedError("a persisted call's channel")
    elif change.value is not None:
        value = INVOCATIONS.decode(change.value)
        call = kind.call_at(value.call)
        call.codec.decode(value.args)
        if call.master_only:
            raise MalformedError(f"{call.name} is not for replicas")
    return Entry(change.time, change.author or sender, change.value, value)


class Record:
    def __init__(self, key: int, kind: Kind, head: Head) -> None:
        self.key, self.kind, self.head = key, kind, head
        self.fields: dict[int, dict[Row, Entry]] = defaultdict(dict)
        self.size = _ENTRY_BYTES
        self.is_whole = False  # a large one arrives in several messages
        self.sources: set[int] = set()  # peers who have told us news of it
        self.audience: frozenset[int] | None = None

    @property
    def is_alive(self) -> bool:
        return self.head.born > self.head.died

    def slots(self) -> Iterator[Slot]:
        return ((field, row) for field, rows in self.fields.items() for row in rows)

    def entry(self, slot: Slot) -> Entry | None:
        return self.fields[slot[0]].get(slot[1])

    def store(self, slot: Slot, entry: Entry) -> None:
        old = self.entry(slot)
        self.fields[slot[0]][slot[1]] = entry
        self.size += entry.size - (old.size if old else 0)

    def merged_head(self, other: Head) -> Head:
        own = self.head
        ruling = max(own, other, key=lambda head: (head.mastered, -head.master))
        born, died = max(own.born, other.born), max(own.died, other.died)
        return Head(own.kind, born, died, ruling.mastered, ruling.master)

    def successor(self, head: Head) -> Record:
        """What is left after a death. This one keeps its values, for those who are told of the removal."""
        record = Record(self.key, self.kind, head)
        record.is_whole, record.sources = self.is_whole, self.sources
        for field, rows in self.fields.items():
            for row, entry in rows.items():
                if entry.time > head.died:
                    record.store((field, row), entry)
        return record
