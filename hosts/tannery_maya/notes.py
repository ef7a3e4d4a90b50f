"""What Tannery knows about a node and Maya has no place for, as text in hidden attributes."""

from __future__ import annotations

from maya.api import OpenMaya as om

from tannery.host_kit import names
from tannery.host_kit.stored_notes import notes_in, notes_text
from tannery.model import Json
from tannery_maya import edits, graph

PREFIX = "tannery"
_NOTES, _METADATA = "tanneryNotes", "tanneryMetadata"


def read_text(node: om.MObject, attribute: str) -> str | None:
    return (graph.plug(node, attribute).asString() or None) if graph.has(node, attribute) else None


def write_text(node: om.MObject, attribute: str, text: str) -> None:
    if text == (read_text(node, attribute) or ""):
        return
    if not graph.has(node, attribute):
        functions = om.MFnTypedAttribute()
        new = functions.create(attribute, attribute, om.MFnData.kString)
        functions.hidden = True
        edits.add_attribute(node, new)
    edits.set_value(graph.plug(node, attribute), text)


def read(node: om.MObject) -> Json:
    """A duplicate has the same."""
    return notes_in(read_text(node, _NOTES))


def write(node: om.MObject, **changes: object) -> None:
    """None removes one."""
    kept = {key: value for key, value in (read(node) | changes).items() if value is not None}
    write_text(node, _NOTES, notes_text(kept) if kept else "")


def read_metadata(node: om.MObject) -> Json | None:
    stored = notes_in(read_text(node, _METADATA))
    # A duplicate gets every attribute, but a UUID of its own.
    return dict(stored["data"]) if stored and stored["owner"] == graph.id_of(node) else None


def write_metadata(node: om.MObject, data: Json | None) -> None:
    write_text(
        node, _METADATA, "" if data is None else notes_text({"owner": graph.id_of(node), "data": data})
    )


def true_name(node: om.MObject) -> str:
    return names.true_name(read(node).get("name"), graph.name_of(node))


def keep_name(node: om.MObject, name: str) -> None:
    """Whatever Maya has made of it."""
    write(node, name=names.name_note(name, graph.name_of(node)))


def rename(node: om.MObject, name: str) -> None:
    if name != graph.name_of(node) and not graph.is_referenced(node):
        edits.rename(node, name, graph.namespace_of(node))
    keep_name(node, name)


def reparent(node: om.MObject, parent: om.MObject | None) -> None:
    """Maya numbers a node that meets a namesake under its new parent."""
    if not graph.is_same(graph.parent_of(node), parent):
        name = true_name(node)
        edits.require_own(node)
        edits.reparent(node, parent)
        keep_name(node, name)
