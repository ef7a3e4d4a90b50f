"""Declares kinds of net object: what each remembers, and the calls that it takes. Nothing else is accepted.

Fields and calls travel as their place in the declaration, so reordering them needs a new `packets.VERSION`.
"""

from __future__ import annotations

from typing import Any, Generic, TypeVar, overload

import msgspec

from tannery.rooms.net.values import Codec, MalformedError, Row

T = TypeVar("T")
K = TypeVar("K")

_ROWS = msgspec.msgpack.Decoder(Row)


class Field(Generic[T]):
    def __init__(self, kind: Kind, name: str, declared: Any, row_type: Any) -> None:
        self.kind, self.name, self.index = kind, name, len(kind.fields)
        self.declared, self.row_type = declared, row_type
        self.codec: Codec[T] = Codec(declared, f"{kind.name} {name}")
        kind.fields.append(self)

    def check_row(self, row: object) -> None:
        try:
            msgspec.convert(_ROWS.decode(msgspec.msgpack.encode(row)), self.row_type)
        except (msgspec.MsgspecError, ValueError, OverflowError) as error:
            raise MalformedError(f"a row of {self.kind.name} {self.name}: {error}") from None


class Memento(Field[T]):
    """One value, which goes from the master to the replicas."""

    def __init__(self, kind: Kind, name: str, declared: Any, default: T) -> None:
        super().__init__(kind, name, declared, None)
        self.default = default


class Table(Field[T], Generic[K, T]):
    """Mementos by an int or a str. Each row travels and merges by itself."""


class Call(Generic[T]):
    def __init__(self, kind: Kind, name: str, declared: Any, ordered: bool, master_only: bool) -> None:
        self.kind, self.name, self.index, self.declared = kind, name, len(kind.calls), declared
        self.ordered, self.master_only = ordered, master_only
        self.codec: Codec[T] = Codec(declared, f"{kind.name} {name}")
        kind.calls.append(self)


class Kind:
    def __init__(self, name: str, personal: bool = False) -> None:
        """A personal object is one peer's own: it never migrates, and it goes when that peer does."""
        self.name, self.personal = name, personal
        self.fields: list[Field[Any]] = []
        self.calls: list[Call[Any]] = []

    @overload
    def memento(self, name: str, declared: type[T], default: T) -> Memento[T]: ...

    @overload
    def memento(self, name: str, declared: Any, default: Any) -> Memento[Any]: ...

    def memento(self, name: str, declared: Any, default: Any) -> Memento[Any]:
        return Memento(self, name, declared, default)

    @overload
    def table(self, name: str, row_type: Any, declared: type[T]) -> Table[Any, T]: ...

    @overload
    def table(self, name: str, row_type: Any, declared: Any) -> Table[Any, Any]: ...

    def table(self, name: str, row_type: Any, declared: Any) -> Table[Any, Any]:
        return Table(self, name, declared, row_type)

    @overload
    def call(self, name: str, declared: type[T], ordered: bool = ..., master_only: bool = ...) -> Call[T]: ...

    @overload
    def call(self, name: str, declared: Any, ordered: bool = ..., master_only: bool = ...) -> Call[Any]: ...

    def call(self, name: str, declared: Any, ordered: bool = True, master_only: bool = False) -> Call[Any]:
        """One that only the master runs may run again on the next master, if the first one crashes."""
        return Call(self, name, declared, ordered, master_only)

    def field_at(self, index: int) -> Field[Any]:
        if not 0 <= index < len(self.fields):
            raise MalformedError(f"a {self.name} has no field {index}")
        return self.fields[index]

    def call_at(self, index: int) -> Call[Any]:
        if not 0 <= index < len(self.calls):
            raise MalformedError(f"a {self.name} has no call {index}")
        return self.calls[index]
