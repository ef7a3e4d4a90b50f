"""Blender's undo steps: one for each thing that the artist did, however many transactions it took."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tannery_blender import rna
from tannery_blender.calls import in_window

_waiting: list[list[str]] = []


def push(label: str) -> None:
    if _waiting:
        _waiting[-1].append(label)
    elif not rna.BACKGROUND:
        with in_window():
            if rna.ops.ed.undo_push.poll():
                rna.ops.ed.undo_push(message=label)


@contextmanager
def one_step() -> Iterator[None]:
    """It has the name of its first transaction. There is none if the scene did not change."""
    _waiting.append([])
    try:
        yield
    finally:
        if labels := _waiting.pop():
            push(labels[0])
