"""Every net object that a peer knows: making them, merging what others say, and migration."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from tannery.errors import TanneryError
from tannery.rooms.net.calls import Calls
from tannery.rooms.net.kinds import Kind
from tannery.rooms.net.link import Link
from tannery.rooms.net.mesh import Mesh
from tannery.rooms.net.objects import NetObject
from tannery.rooms.net.outbox import Outbox, Receipt
from tannery.rooms.net.packets import PERSISTED, Head, State
from tannery.rooms.net.record import Entry, Record, Slot, entry_of
from tannery.rooms.net.timing import NetworkClock, Timing
from tannery.rooms.net.values import MalformedError
from tannery.rooms.net.watching import Watchers

# We write up to this, and accept twice as much, so that two sides of a partition can merge.
MAX_STATE_BYTES = 64 * 2**20


def key_of(*names: object) -> int:
    digest = hashlib.blake2b(repr(names).encode(errors="backslashreplace"), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 11


class Store:
    def __init__(
        self, mesh: Mesh, kinds: Iterable[Kind], clock: NetworkClock, timing: Timing, watchers: Watchers
    ) -> None:
        self.me = mesh.me
        self.records: dict[int, Record] = {}  # the dead too, so that old news cannot revive them
        self.objects: dict[int, NetObject] = {}
        self.outbox = Outbox(mesh, self.records, clock, timing)
        self.calls = Calls(self, mesh, clock, watchers)
        self._mesh, self._clock, self._watchers = mesh, clock, watchers
        self._kinds = {kind.name: kind for kind in kinds}
        self._serials = itertools.count()
        self._size = 0
        self._may_have_orphans = False

    def key_for(self, kind: Kind, name: str) -> int:
        return key_of(kind.name, name, self.me) if kind.personal else key_of(kind.name, name)

    def create(self, kind: Kind, name: str | None) -> NetObject:
        if self._kinds.get(kind.name) is not kind:
            raise ValueError(f"the session was not given the kind {kind.name}")
        key = key_of(kind.name, self.me, next(self._serials)) if name is None else self.key_for(kind, name)
        if key in self.objects:
            return self.objects[key]
        self._require_room()
        old = self.records.get(key)
        died, mastered = (old.head.died, old.head.mastered) if old else (0, 0)
        now = self._after(died, mastered)
        head = Head(kind.name, now, died, now, self.me)
        record = self._keep(old.successor(head) if old else Record(key, kind, head))
        record.is_whole = True
        self.outbox.mark(record)
        return self._reveal(record)

    def take(self, obj: NetObject) -> None:
        if obj.is_alive and not obj.is_master:
            if obj.kind.personal:
                raise ValueError(f"{obj!r} is personal")
            head = obj.record.head
            obj.record.head = replace(head, mastered=self._after(head.mastered), master=self.me)
            self.outbox.mark(obj.record)
            self._watchers.tell(obj.kind, "migrated", obj)

    def destroy(self, obj: NetObject) -> None:
        if obj.is_alive:
            self._require_master(obj)
            record = obj.record
            times = [entry.time for rows in record.fields.values() for entry in rows.values()]
            head = replace(record.head, died=self._after(record.head.born, *times))
            self.outbox.mark(self._keep(record.successor(head)))
            self._remove(obj)

    def write(self, obj: NetObject, slot: Slot, data: bytes | None, value: Any) -> Receipt:
        self._require_master(obj)
        record, receipt = obj.record, self.outbox.receipt()
        old = record.entry(slot)
        if data != (old.data if old else None):
            if not old:
                self._require_room()
            time = self._after(record.head.died, old.time if old else 0)
            self._store(record, slot, Entry(time, self.me, data, value, self.outbox.ticket))
            self.outbox.mark(record, slot)
            self._tell_of_change(obj, slot)
        return receipt

    def hear(self, link: Link, state: State) -> None:
        """All of it is checked before any is applied, and all is applied before anyone is told."""
        kind = self._kind_of(link, state)
        if head := state.head:
            self._clock.check_stamps(head.born, head.died, head.mastered)
        self._clock.check_stamps(*(one.time for one in state.changes))
        entries = [((one.field, one.row), entry_of(kind, one, link.peer)) for one in state.changes]
        if self._size + sum(entry.size for _, entry in entries) > 2 * MAX_STATE_BYTES:
            raise MalformedError("the room holds too much")
        before, known = self.objects.get(state.key), self.records.get(state.key)
        old_head = known.head if known else None
        record = self._merge_head(state, kind)
        news = [
            (slot, entry, record.entry(slot))
            for slot, entry in entries
            if entry.time > record.head.died and entry.beats(record.entry(slot))
        ]
        for slot, entry, _ in news:
            self._store(record, slot, entry)
        if news or record.head != old_head:
            record.sources.add(link.peer)
        if before and before.record is record:
            if old_head and old_head.master != record.head.master:
                record.audience = None
                self._watchers.tell(kind, "migrated", before)
            for slot, entry, old in news:
                self._tell_of_news(before, slot, entry, old)
            return
        if before:
            self._remove(before)
        if link.is_connected:
            self._reveal_if_ready(record)

    def connect(self) -> None:
        """Shows what a link has brought. It appears only now, so that objects may refer to each other."""
        self._may_have_orphans = True
        for record in list(self.records.values()):
            self._reveal_if_ready(record)

    def close(self, link: Link) -> None:
        self.outbox.close(link)
        self._may_have_orphans = True
        for record in list(self.records.values()):
            if record.kind.personal and record.head.master == link.peer:
                self._size -= self.records.pop(record.key).size
                if obj := self.objects.get(record.key):
                    self._remove(obj)
            elif link.peer in record.sources:
                # Its last words may have reached only us.
                record.sources.discard(link.peer)
                if record.is_whole:
                    self.outbox.mark(record)
        self.connect()

    def adopt_orphans(self) -> None:
        """Every peer works out the same heir for each, and they are spread evenly."""
        if self._may_have_orphans and self._mesh.is_settled:
            self._may_have_orphans = False
            peers = sorted([self.me, *self._mesh.peers])
            for obj in list(self.objects.values()):
                if obj.master not in peers and peers[obj.key % len(peers)] == self.me:
                    self.take(obj)

    def _kind_of(self, link: Link, state: State) -> Kind:
        record, head = self.records.get(state.key), state.head
        kind = self._kinds.get(head.kind) if head else record.kind if record else None
        if not kind or (record and record.kind is not kind):
            raise MalformedError("an object's kind")
        if kind.personal and any(one and one.master != link.peer for one in (head, record and record.head)):
            raise MalformedError("another's personal object")
        return kind

    def _merge_head(self, state: State, kind: Kind) -> Record:
        if not state.head:
            return self.records[state.key]
        self._may_have_orphans = True
        record = self.records.get(state.key) or self._keep(Record(state.key, kind, state.head))
        head = record.merged_head(state.head)
        if head.died > record.head.died:
            record = self._keep(record.successor(head))
            record.is_whole = False
        record.head = head
        record.is_whole |= not state.continues
        return record

    def _keep(self, record: Record) -> Record:
        old = self.records.get(record.key)
        self.records[record.key] = record
        self._size += record.size - (old.size if old else 0)
        return record

    def _store(self, record: Record, slot: Slot, entry: Entry) -> None:
        self._size -= record.size
        record.store(slot, entry)
        self._size += record.size

    def _reveal_if_ready(self, record: Record) -> None:
        is_new = record.key not in self.objects and self.records.get(record.key) is record
        has_owner = not record.kind.personal or record.head.master in self._mesh.peers
        if is_new and record.is_alive and record.is_whole and has_owner:
            self._reveal(record)

    def _reveal(self, record: Record) -> NetObject:
        self.objects[record.key] = obj = NetObject(record, self)
        cookies = self.calls.remember(obj)
        self._watchers.tell(obj.kind, "discovered", obj)
        for cookie in cookies:
            self.calls.start(cookie)
        return obj

    def _remove(self, obj: NetObject) -> None:
        obj.is_alive = False
        del self.objects[obj.key]
        self._watchers.tell(obj.kind, "removed", obj)

    def _tell_of_news(self, obj: NetObject, slot: Slot, entry: Entry, old: Entry | None) -> None:
        if not obj.is_alive or entry.data == (old.data if old else None):
            return
        self._tell_of_change(obj, slot)
        author = self._mesh.links.get(entry.author)
        if old and old.ticket and author and author.has_ticket < old.ticket and slot[0] != PERSISTED:
            self._watchers.tell(obj.kind, "overruled", obj, obj.kind.fields[slot[0]], slot[1], old.value)

    def _tell_of_change(self, obj: NetObject, slot: Slot) -> None:
        if slot[0] == PERSISTED:
            self.calls.follow(obj, str(slot[1]))
        else:
            self._watchers.tell(obj.kind, "changed", obj, obj.kind.fields[slot[0]], slot[1])

    def _after(self, *stamps: int) -> int:
        return max(self._clock.milliseconds, *(stamp + 1 for stamp in stamps))

    def _require_master(self, obj: NetObject) -> None:
        if not obj.is_master:
            raise ValueError(f"only the master of {obj!r} may change it")

    def _require_room(self) -> None:
        if self._size > MAX_STATE_BYTES:
            cause = f"the room holds over {MAX_STATE_BYTES // 2**20} MB"
            raise TanneryError(cause, fix="Save your notes and edits, and host a new room.")
