"""A level that is being edited, with its sculpted assets and its undo steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level

_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Step:
    label: str
    level: Level
    kit: Kit
    gesture: object = None


class Draft:
    """An `Art` of the kit that has no digest has been sculpted or made here, and is not in its file."""

    def __init__(self, path: Path, level: Level, kit: Kit) -> None:
        self.path, self.level, self.kit = path, level, kit
        self.done: list[Step] = []  # each with what there was before it
        self.undone: list[Step] = []
        self.on_change: list[Callable[[], object]] = []

    def edit(
        self, label: str, level: Level | None = None, kit: Kit | None = None, gesture: object = None
    ) -> None:
        """Edits in a row with the same `gesture`, such as one drag, are one undo step."""
        if gesture is None or not self.done or self.done[-1].gesture is not gesture:
            self.done = [*self.done[1 - _MOST_STEPS :], Step(label, self.level, self.kit, gesture)]
        self.undone.clear()
        self._become(self.level if level is None else level, self.kit if kit is None else kit)

    def undo(self) -> None:
        self._step(self.done, self.undone)

    def redo(self) -> None:
        self._step(self.undone, self.done)

    def _step(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(Step(step.label, self.level, self.kit))
            self._become(step.level, step.kit)

    def _become(self, level: Level, kit: Kit) -> None:
        self.level, self.kit = level, kit
        for listener in list(self.on_change):
            listener()
