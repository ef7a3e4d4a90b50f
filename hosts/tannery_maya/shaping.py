"""A body shape that is only shown: the one target of a blendShape node of its own, ahead of the skin."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from maya.api import OpenMaya as om

from maya import cmds
from tannery.dcc_helpers.interface import VertexOffsets
from tannery.geometry.topology import same_faces
from tannery.host_kit.offsets import has_shaped_points, offsets_on, shape_note
from tannery.model import Array, Mesh
from tannery.model.fingerprint import fingerprint
from tannery.project.notifications import notify
from tannery_maya import edits, graph, notes, shapes
from tannery_maya.history import SHOWN_TARGET, SHOWS, History, Incoming, Link
from tannery_maya.mesh_reader import read_faces
from tannery_maya.rest_mesh import is_empty, read_meshes


def offset_vertices(node: om.MObject, offsets: VertexOffsets | None) -> None:
    history = History.of(node)
    if not history or is_empty(history.path):
        return
    if offsets is None and not history.shown_shape and "shaped" not in notes.read(node):
        return
    if graph.is_referenced(node) or om.MFnDagNode(history.path.node()).parentCount() > 1:
        if offsets:
            notify(
                "warning", f"'{graph.name_of(node)}' is referenced or instanced, so it is not shaped here."
            )
        return
    mesh, link = _neutral(history), history.shown_shape
    moves = offsets_on(mesh, offsets)
    shows = fingerprint(moves)
    if link and notes.read(link.node)[SHOWS] == shows and link.shown_weight.asDouble() == 1:
        return
    notes.write(node, shaped=shape_note(mesh.positions, moves, is_baked(node, history)))
    if moves is None and link not in history.blend_shapes:
        if link:
            link.remove()
        return
    link = link or _add_link(node, history)
    shapes.write_deltas(link.node, SHOWN_TARGET, np.zeros((1, 3)) if moves is None else moves)
    edits.override(link.shown_weight, 1)
    notes.write(link.node, **{SHOWS: shows})


def is_baked(node: om.MObject, history: History) -> bool:
    """By Delete History, or by Duplicate, which freezes a mesh as it looks."""
    note = notes.read(node).get("shaped", {})
    if note.get("baked") or not note or history.shown_shape or is_empty(history.path):
        return bool(note.get("baked"))
    slots = np.zeros(om.MFnMesh(history.path).numPolygons, np.int32)
    return has_shaped_points(note, read_meshes(history, {}, slots)[0].positions)


@contextmanager
def carried_over(node: om.MObject) -> Iterator[None]:
    """Around a change of mesh. The same shape shows afterwards, if the new one has the same faces."""
    history, before = History.of(node), None
    if history and (link := history.shown_shape):
        before = VertexOffsets(_neutral(history), _moves(link))
    yield
    notes.write(node, shaped=None)
    if before and (history := History.of(node)) and not is_empty(history.path):
        offset_vertices(node, before if same_faces(before.mesh, _neutral(history)) else None)


def _moves(link: Link) -> Array:
    return graph.space().points_to_model(shapes.Target(link, SHOWN_TARGET, None, (0, 1)).deltas())


def _follower(history: History) -> Link | None:
    """What a new node goes ahead of."""
    later = (*history.posed, *history.stack)
    return next((link for link in history.links if link in later), None)


def _neutral(history: History) -> Mesh:
    """What goes into the node, or would."""
    if link := history.shown_shape or _follower(history):
        incoming = Incoming(link)
        return read_faces(incoming.mesh)
    return read_faces(om.MFnMesh(history.path))


def _add_link(node: om.MObject, history: History) -> Link:
    if follower := _follower(history):
        # By hand, since the command's orders know only of deformers, and not of a Mirror or a Smooth.
        link = Link.deformer(edits.create("blendShape", "blendShape1", graph.namespace_of(node)))
        edits.connect(follower.inlet.source(), link.inlet)
        edits.connect(link.outlet, follower.inlet)
        if follower.deforms:
            original = graph.source(graph.plug(follower.node, f"originalGeometry[{follower.index}]"))
            if original is not None:
                edits.connect(original, graph.plug(link.node, "originalGeometry[0]"))
    else:
        # The command makes the original shape that a mesh without history lacks.
        edits.command(partial(cmds.blendShape, history.path.fullPathName()))
        link = History.to(history.path).blend_shapes[0]
    edits.rename(link.node, f"{graph.name_of(node)}_shapedByTannery", graph.namespace_of(node))
    return link
