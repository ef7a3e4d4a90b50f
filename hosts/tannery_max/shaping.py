"""A body shape that is only shown: the one channel of a Morpher of its own, just below Skin."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers.interface import VertexOffsets
from tannery.errors import TanneryError
from tannery.geometry.editing import transformed
from tannery.geometry.topology import same_faces
from tannery.host_kit.offsets import has_shaped_points, offsets_on, shape_note
from tannery.model import Array, Mesh
from tannery.project.notifications import notify
from tannery_max import bridge, mesh_reader, notes, view
from tannery_max.offsets import object_offset
from tannery_max.stack import SHOWN_SHAPE, Stack, insert

NAME = "Shaped by Tannery"
# A channel pulls towards its target's points, so at 100 it would hide every edit and shape below it.
# A target this many times too far, at as small a share, adds the same offsets and lets those through.
_REACH = 1000


def offset_vertices(node: pymxs.Node, offsets: VertexOffsets | None) -> None:
    stack = Stack(node)
    if offsets is None and stack.shown_shape is None and "shaped" not in notes.read(node):
        return
    if stack.shown_shape is not None and has_added_channels(stack.shown_shape):
        cause = f"'{node.name}' keeps its last body shape, since channels were added to its '{NAME}'"
        notify("warning", f"{cause}. Move them to a Morpher of their own.")
        return
    height, was_baked, offset = _height(stack), is_baked(node), object_offset(node)
    with view.preserved():
        with view.reading():
            below = mesh_reader.read_faces(node, height)
        mesh = transformed(below, offset)
        moves = offsets_on(mesh, offsets)
        if stack.shown_shape is not None and _packed(moves) == notes.text(stack.shown_shape, "weights"):
            return
        notes.update(node, shaped=shape_note(mesh.positions, moves, was_baked))
        # A new one each time, since Max cannot undo the change of a channel.
        view.select([])
        for modifier, kind in zip(stack.modifiers, stack.classes, strict=True):
            if kind == SHOWN_SHAPE:
                rt.deleteModifier(node, modifier)
        if moves is not None:
            target = below.positions + moves @ np.linalg.inv(offset[:3, :3]).T * _REACH
            _add_morpher(node, target, _packed(moves))


def has_added_channels(shown: pymxs.Modifier) -> bool:
    return any(index != 1 for index in rt.tanneryChannels(cast("pymxs.Morpher", shown)))


def is_baked(node: pymxs.Node) -> bool:
    """By collapsing the stack, or by Convert To."""
    note, stack = notes.read(node).get("shaped", {}), Stack(node)
    if note.get("baked") or not note or stack.shown_shape is not None:
        return bool(note.get("baked"))
    return has_shaped_points(note, _neutral(node).positions)


@contextmanager
def carried_over(node: pymxs.Node) -> Iterator[None]:
    """Around a change of base object. The same shape shows afterwards, if the new one has the same faces."""
    before = None
    if (shown := Stack(node).shown_shape) is not None:
        moves = np.frombuffer(base64.b64decode(notes.text(shown, "weights")), np.float32).reshape(-1, 3)
        before = VertexOffsets(_neutral(node), moves)
    yield
    notes.update(node, shaped=None)
    if before:
        fits = len(before.moves) == before.mesh.vertex_count and same_faces(before.mesh, _neutral(node))
        offset_vertices(node, before if fits else None)


def _packed(moves: Array | None) -> str:
    return "" if moves is None else base64.b64encode(moves.tobytes()).decode()


def _height(stack: Stack) -> int:
    """How many modifiers come before it."""
    return stack.cut if stack.skin_place is None else stack.skin_place


def _neutral(node: pymxs.Node) -> Mesh:
    with view.reading():
        return transformed(mesh_reader.read_faces(node, _height(Stack(node))), object_offset(node))


def _add_morpher(node: pymxs.Node, points: Array, packed: str) -> None:
    stack, morpher = Stack(node), rt.Morpher()
    with view.unrecorded():
        morpher.name = NAME
        notes.update(morpher, role=SHOWN_SHAPE)
        notes.set_text(morpher, "weights", packed)
    insert(node, morpher, len(stack.modifiers) - _height(stack))
    with view.unrecorded(), view.scratch(lambda: rt.convertToPoly(rt.Editable_mesh())) as target:
        # A target needs nothing but the right number of vertices.
        rt.tanneryBuild(
            target.baseObject, bridge.array(bridge.space().points_to_host(points)), rt.Array(), rt.Array()
        )
        rt.update(target)
        # It takes no target until it has been evaluated.
        rt.classOf(node)
        if not rt.WM3_MC_BuildFromNode(morpher, 1, target):
            fix = "Convert the mesh to an Editable Poly."
            raise TanneryError("a Morpher does not take its body shape", place=f"mesh '{node.name}'", fix=fix)
        rt.WM3_MC_SetName(morpher, 1, "Body shape")
        rt.tannerySetChannel(morpher, 1, 100 / _REACH)
