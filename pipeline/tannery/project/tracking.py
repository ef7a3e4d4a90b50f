"""How long work shows its progress: it takes its steps from a front end, which may also stop it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Track(Protocol):
    def __call__(self, items: Sequence[T], label: str) -> Iterator[T]: ...


def untracked(items: Sequence[T], label: str) -> Iterator[T]:
    return iter(items)
