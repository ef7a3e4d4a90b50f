"""Tells the rest of a room what happens to net objects. One listener's fault never stops the room."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Literal

from tannery.rooms.net.kinds import Kind

Event = Literal["discovered", "changed", "migrated", "removed", "overruled", "unpersisted"]


class Watchers:
    def __init__(self) -> None:
        self.on_fault: list[Callable[[Exception], object]] = []  # with none, a fault is raised
        self._listeners: dict[tuple[Kind, Event], list[Callable[..., object]]] = defaultdict(list)

    def add(self, kind: Kind, event: Event, listener: Callable[..., object] | None) -> None:
        if listener:
            self._listeners[kind, event].append(listener)

    def tell(self, kind: Kind, event: Event, *arguments: Any) -> None:
        self.run(self._listeners[kind, event], *arguments)

    def run(self, listeners: Iterable[Callable[..., object]], *arguments: Any) -> list[object]:
        answers = []
        for listener in list(listeners):
            try:
                answers.append(listener(*arguments))
            except Exception as fault:
                if not self.on_fault:
                    raise
                for told in self.on_fault:
                    told(fault)
        return answers
