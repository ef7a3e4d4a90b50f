"""Noticing that the scene or its selection has changed."""

from __future__ import annotations

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from tannery_blender import rna

_HANDLERS = ("depsgraph_update_post", "load_post", "undo_post", "redo_post")
_has_changed = False


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _note(*_arguments: Any) -> None:
    """It does no more, since a render calls it from a thread of its own."""
    global _has_changed
    _has_changed = True


def take() -> bool:
    """Whether there was a change since the last time of asking."""
    global _has_changed
    answer, _has_changed = _has_changed, False
    return answer


def watch(is_on: bool) -> None:
    for handlers in (getattr(bpy.app.handlers, name) for name in _HANDLERS):
        if _note in handlers:
            handlers.remove(_note)
        if is_on:
            handlers.append(_note)


# bpy as a module never exits while it holds a handler.
atexit.register(watch, False)


@contextmanager
def unnoticed() -> Iterator[None]:
    """Reading a mesh poses its rig and puts it back. A window that heard of that would read for ever."""
    global _has_changed
    if _note not in bpy.app.handlers.depsgraph_update_post:
        yield
        return
    rna.context.view_layer.update()
    before = _has_changed
    try:
        yield
    finally:
        rna.context.view_layer.update()
        _has_changed = before
