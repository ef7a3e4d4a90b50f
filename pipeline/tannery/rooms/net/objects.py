"""A net object as the rest of a room sees it: the master on one peer, and a replica on each other."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, TypeVar

from tannery.errors import TanneryError
from tannery.rooms.net.kinds import Call, Field, Kind, Memento, Table
from tannery.rooms.net.outbox import Receipt
from tannery.rooms.net.record import Record
from tannery.rooms.net.values import MalformedError

if TYPE_CHECKING:
    from tannery.rooms.net.calls import Cookie
    from tannery.rooms.net.store import Store

T = TypeVar("T")
K = TypeVar("K")


class NetObject:
    def __init__(self, record: Record, store: Store) -> None:
        self.record = record
        self.is_alive = True  # once removed, it keeps its last values
        self.cookies: dict[str, Cookie[Any]] = {}  # of persisted calls, by channel
        self._store = store

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.key}>"

    @property
    def key(self) -> int:
        return self.record.key

    @property
    def kind(self) -> Kind:
        return self.record.kind

    @property
    def master(self) -> int:
        return self.record.head.master

    @property
    def is_master(self) -> bool:
        return self.is_alive and self.master == self._store.me

    @property
    def audience(self) -> frozenset[int] | None:
        """Who hears of changes at once; None for everyone. The others miss calls that are not persisted."""
        return self.record.audience

    @audience.setter
    def audience(self, peers: Collection[int] | None) -> None:
        audience = None if peers is None else frozenset(peers)
        if audience != self.record.audience:
            self.record.audience = audience
            self._store.outbox.hasten(self.record)

    def take(self) -> None:
        """Migrates it here at once. The old master's last writes still count, if ours are not later."""
        self._store.take(self)

    def destroy(self) -> None:
        self._store.destroy(self)

    def get(self, memento: Memento[T]) -> T:
        entry = self.record.entry((memento.index, None))
        value: T = entry.value if entry and entry.data is not None else memento.default
        return value

    def set(self, memento: Memento[T], value: T) -> Receipt:
        return self._write(memento, None, *memento.codec.checked(value))

    def rows(self, table: Table[K, T]) -> dict[K, T]:
        entries: dict[Any, Any] = self.record.fields[table.index]
        return {row: entry.value for row, entry in entries.items() if entry.data is not None}

    def row(self, table: Table[K, T], row: Any) -> T | None:
        entry = self.record.entry((table.index, row))
        return entry.value if entry else None

    def put(self, table: Table[K, T], row: K, value: T | None) -> Receipt:
        """None takes the row away."""
        try:
            table.check_row(row)
        except MalformedError as error:
            raise TanneryError(f"the room cannot share this ({error})") from None
        return self._write(table, row, *((None, None) if value is None else table.codec.checked(value)))

    def call(self, call: Call[T], args: T, persist: str | None = None) -> Cookie[T]:
        """Runs it here, and then on the others by way of the master. Latecomers run a persisted call,
        until another takes its channel or it is unpersisted."""
        return self._store.calls.call(self, call, args, persist)

    def persisted(self, channel: str) -> Cookie[Any] | None:
        return self.cookies.get(channel)

    def unpersist(self, channel: str) -> None:
        self._store.calls.unpersist(self, channel)

    def _write(self, field: Field[Any], row: Any, data: bytes | None, value: Any) -> Receipt:
        if field.kind is not self.kind:
            raise ValueError(f"{field.name} is not a field of {self!r}")
        return self._store.write(self, (field.index, row), data, value)
