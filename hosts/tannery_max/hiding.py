"""Faces that are only hidden, as an Editable Poly's Hide Selected does it. Reading still sees them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.geometry.editing import transformed
from tannery.geometry.topology import same_faces
from tannery.geometry.transfer import carried_faces
from tannery.model import Array, Mesh
from tannery.project.notifications import notify
from tannery_max import bridge, journal, mesh_reader, notes
from tannery_max.offsets import object_offset


def hide_faces(node: pymxs.Node, faces: Array | None) -> None:
    """`faces` (F,) are those of the cage."""
    if faces is None and not notes.read(node).get("hiding"):
        return
    if _is_poly(node):
        _hide_only(node, np.zeros(0, int) if faces is None else np.flatnonzero(_on_base(node, faces)))
    elif faces is not None:
        notify("warning", f"'{node.name}' shows whole: only an Editable Poly's faces are hidden in Max.")
    notes.update(node, hiding=True if faces is not None and _is_poly(node) else None)


@contextmanager
def carried_over(node: pymxs.Node) -> Iterator[None]:
    """Around a change of base object. The same faces are hidden afterwards, if the new one has them."""
    if not (notes.read(node).get("hiding") and _is_poly(node)):
        yield
        return
    old, hidden = _base_mesh(node), _hidden(node.baseObject)
    yield
    if same_faces(old, _base_mesh(node)):
        _hide_only(node, hidden)


def _is_poly(node: pymxs.Node) -> bool:
    return bridge.class_name(node.baseObject) == "editable_poly"


def _on_base(node: pymxs.Node, faces: Array) -> Array:
    """An Edit Poly above the base object may have added or removed some."""
    if rt.polyop.getNumFaces(node.baseObject) == len(faces):
        return faces
    base = transformed(_base_mesh(node), object_offset(node))
    return carried_faces(faces, mesh_reader.read_meshes(node, None)[0], base)


def _base_mesh(node: pymxs.Node) -> Mesh:
    points = bridge.floats(rt.tanneryNumbers(rt.tanneryPoints(node.baseObject)), 3)
    sizes, corners, _, _ = rt.tanneryFaces(node.baseObject)
    return Mesh(bridge.space().points_to_model(points), bridge.integers(sizes), bridge.indices(corners))


def _hidden(base: pymxs.BaseObject) -> Array:
    return bridge.indices(rt.tanneryIndices(rt.polyop.getHiddenFaces(base)))


def _hide_only(node: pymxs.Node, faces: Array) -> None:
    base = node.baseObject

    def hide(chosen: Array) -> None:
        if rt.isValidNode(node):
            rt.polyop.unHideAllFaces(base)
            if len(chosen):
                rt.polyop.setHiddenFaces(base, rt.tanneryBits(bridge.array(chosen + 1)))
            rt.update(node)

    if not np.array_equal(before := _hidden(base), faces):
        journal.on_failure(lambda: hide(before))
        hide(faces)
