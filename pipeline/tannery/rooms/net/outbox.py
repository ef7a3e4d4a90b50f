"""What each peer has yet to be told of the net objects, and what it has acknowledged."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tannery.rooms.net.link import Link
from tannery.rooms.net.mesh import Mesh
from tannery.rooms.net.packets import MAX_MESSAGE_BYTES, Change, State
from tannery.rooms.net.record import Record, Slot
from tannery.rooms.net.timing import NetworkClock, Timing

_WRAPPING_BYTES = 400  # at most, around a State's changes
_CHANGE_BYTES = 32
_LAZY_TURNS = 4  # what is out of sight is told of in parts, or it would come in bursts

Dirty = dict[int, dict[Slot, None] | None]  # by key, in order; None for the whole object


class Receipt:
    """For a write, and all that this peer wrote before it."""

    def __init__(self, outbox: Outbox, ticket: int) -> None:
        self._outbox, self._ticket = outbox, ticket
        self._acknowledged = False

    @property
    def acknowledged(self) -> bool:
        """Whether every peer who is in the room has it, but for those outside its audience."""
        self._acknowledged = self._acknowledged or self._outbox.everyone_has(self._ticket)
        return self._acknowledged


@dataclass
class _Debt:
    lazy_at: float
    prompt: Dirty = field(default_factory=dict)
    lazy: Dirty = field(default_factory=dict)
    turn: int = 0
    posted: int = -1  # the last ticket
    marks: deque[tuple[int, int]] = field(default_factory=deque)  # a frame's number, and the ticket it ends


class Outbox:
    """A value that changes many times between two packets travels once."""

    def __init__(
        self, mesh: Mesh, records: Mapping[int, Record], clock: NetworkClock, timing: Timing
    ) -> None:
        self.ticket = 0  # counts what we have written
        self._mesh, self._records, self._clock, self._timing = mesh, records, clock, timing
        self._debts: dict[int, _Debt] = {}

    def receipt(self) -> Receipt:
        """For all that has been written or posted so far."""
        self.ticket += 1
        return Receipt(self, self.ticket)

    def everyone_has(self, ticket: int) -> bool:
        mesh = self._mesh
        return all(link.has_ticket >= ticket for link in mesh.open_links) and not mesh.is_waking

    def mark(self, record: Record, slot: Slot | None = None) -> None:
        for peer, debt in self._debts.items():
            if slot is None:
                debt.prompt[record.key] = None
                debt.lazy.pop(record.key, None)
                continue
            # A whole object that is about to go takes the change along.
            is_prompt = record.audience is None or peer in record.audience or record.key in debt.prompt
            if (slots := (debt.prompt if is_prompt else debt.lazy).setdefault(record.key, {})) is not None:
                slots[slot] = None

    def hasten(self, record: Record) -> None:
        """For those who have just come into its audience."""
        for peer, debt in self._debts.items():
            if (record.audience is None or peer in record.audience) and record.key in debt.lazy:
                _fold(debt.prompt, {record.key: debt.lazy.pop(record.key)})

    def open(self, link: Link) -> None:
        me = self._mesh.me
        self._debts[link.peer] = _Debt(
            self._clock.local() + self._timing.lazy / _LAZY_TURNS,
            {
                key: None
                for key, record in self._records.items()
                if record.is_whole and (not record.kind.personal or record.head.master == me)
            },
        )
        self.flush(link)

    def close(self, link: Link) -> None:
        del self._debts[link.peer]

    def flush(self, link: Link, lazy_too: bool = False) -> None:
        """It comes before any other message, so that a call or a token never overtakes a memento."""
        if not (link.channel and (debt := self._debts.get(link.peer))):
            return
        if lazy_too or self._clock.local() >= debt.lazy_at:
            debt.turn = (debt.turn + 1) % _LAZY_TURNS
            due = [key for key in debt.lazy if lazy_too or key % _LAZY_TURNS == debt.turn]
            _fold(debt.prompt, {key: debt.lazy.pop(key) for key in due})
            debt.lazy_at = self._clock.local() + self._timing.lazy / _LAZY_TURNS
        for key, slots in debt.prompt.items():
            if record := self._records.get(key):
                for state in self._states(record, slots):
                    self._mesh.send(link, state, record.kind.name)
        debt.prompt = {}
        if debt.posted < self.ticket:
            debt.posted = self.ticket
            debt.marks.append((link.channel.posted, self.ticket))
            self.hear_ack(link)

    def hear_ack(self, link: Link) -> None:
        # Not before it is connected: what it tells us until then was written without knowing of ours.
        if link.is_connected and link.channel:
            marks = self._debts[link.peer].marks
            while marks and marks[0][0] <= link.channel.acknowledged:
                link.has_ticket = marks.popleft()[1]

    def _states(self, record: Record, slots: Iterable[Slot] | None) -> Iterator[State]:
        head = record.head if slots is None else None
        changes: list[Change] = []
        size = _WRAPPING_BYTES
        for slot in list(record.slots() if slots is None else slots):
            if not (entry := record.entry(slot)):
                continue
            more = (
                len(entry.data or b"") + _CHANGE_BYTES + (4 * len(slot[1]) if isinstance(slot[1], str) else 0)
            )
            if size + more > MAX_MESSAGE_BYTES:
                yield State(record.key, head, changes, True)
                changes, size = [], _WRAPPING_BYTES
            author = 0 if entry.author == self._mesh.me else entry.author
            changes.append(Change(*slot, entry.time, author, entry.data))
            size += more
        if head or changes:
            yield State(record.key, head, changes, False)


def _fold(into: Dirty, more: Dirty) -> None:
    for key, slots in more.items():
        if slots and (known := into.setdefault(key, {})) is not None:
            known.update(slots)
