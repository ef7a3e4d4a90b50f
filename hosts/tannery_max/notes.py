"""What Tannery keeps on nodes and materials. It is saved with the scene, and copies take it along."""

from __future__ import annotations

import functools
from typing import Literal

import pymxs
from pymxs import runtime as rt

from tannery.host_kit.stored_notes import notes_in, notes_text
from tannery.model import Json

Field = Literal["notes", "metadata", "clips", "weights"]


@functools.cache
def definition() -> pymxs.AttributeDefinition:
    return rt.tanneryDefinition()


def find(owner: pymxs.MaxObject) -> pymxs.Notes | None:
    # On the base object they would be shared by instances, and lost in a collapse.
    return rt.custAttributes.get(owner, definition(), baseObject=False)


def block(owner: pymxs.MaxObject) -> pymxs.Notes:
    if find(owner) is None:
        rt.custAttributes.add(owner, definition(), baseObject=False)
    found = find(owner)
    assert found is not None
    return found


def text(owner: pymxs.MaxObject, field: Field) -> str:
    found = find(owner)
    return "" if found is None else getattr(found, f"tannery_{field}") or ""


def set_text(owner: pymxs.MaxObject, field: Field, value: str) -> None:
    if value != text(owner, field):
        setattr(block(owner), f"tannery_{field}", value)


def read(owner: pymxs.MaxObject) -> Json:
    return notes_in(text(owner, "notes"))


def update(owner: pymxs.MaxObject, **changes: object) -> None:
    """None removes an entry."""
    kept = {key: value for key, value in (read(owner) | changes).items() if value is not None}
    set_text(owner, "notes", notes_text(kept) if kept else "")


def read_metadata(node: pymxs.Node) -> Json | None:
    """It names its node's handle, which is saved with the scene and which no copy shares."""
    stored = notes_in(text(node, "metadata"))
    return stored["content"] if stored and stored["owner"] == node.inode.handle else None


def write_metadata(node: pymxs.Node, content: Json | None) -> None:
    stored = "" if content is None else notes_text({"owner": node.inode.handle, "content": content})
    set_text(node, "metadata", stored)
