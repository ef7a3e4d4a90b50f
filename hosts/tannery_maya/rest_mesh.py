"""A mesh as it is without its pose, which Maya shows only once every deformer is off."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from maya.api import OpenMaya as om

from tannery.geometry import transfer
from tannery.geometry.topology import same_faces
from tannery.model import Array, Json, Mesh, Shape
from tannery_maya import edits, graph, journal, shapes, skins
from tannery_maya.history import History, Incoming
from tannery_maya.mesh_reader import read_faces, read_mesh, read_points


def is_empty(path: om.MDagPath) -> bool:
    try:
        return not om.MFnMesh(path).numPolygons
    except (RuntimeError, ValueError):
        return True


def read_meshes(history: History, noted: Json, face_slots: Array) -> tuple[Mesh, Mesh | None]:
    """The mesh, and what its stack makes of it. `face_slots` are those of the visible faces."""
    if not (shown := history.shown_shape):
        return _read_meshes(history, noted, face_slots)
    with journal.transaction(keep=False):
        edits.override(shown.shown_weight, 0)
        return _read_meshes(history, noted, face_slots)


def _read_meshes(history: History, noted: Json, face_slots: Array) -> tuple[Mesh, Mesh | None]:
    if is_empty(history.path):
        return Mesh(np.zeros((0, 3), np.float32), np.zeros(0, np.int32), np.zeros(0, np.int32)), None
    posed, stack = history.posed, history.stack
    if (
        posed
        and not stack
        and not history.has_tweaks
        and all(link.deforms or link.only_groups for link in posed)
    ):
        incoming = Incoming(posed[0])
        return _shaded(_read(history, lambda: incoming.mesh, noted), face_slots), None
    # Edits that were made after binding are only in the visible mesh.
    with journal.transaction(keep=False):
        for link in (link for link in posed if link.deforms):
            edits.override(graph.plug(link.node, "envelope"), 0)
        final = _shaded(_read(history, lambda: om.MFnMesh(history.path), noted), face_slots)
        if not stack:
            return final, None
        held: list[Incoming] = []

        def cage_now() -> om.MFnMesh:
            held[:] = [Incoming(stack[0])]
            return held[0].mesh

        cage = _read(history, cage_now, noted)
    return _shaded(cage, transfer.carried_faces(face_slots, final, cage)), final


def _shaded(mesh: Mesh, face_slots: Array) -> Mesh:
    return replace(mesh, face_materials=face_slots.astype(np.int32) if face_slots.any() else None)


def _read(history: History, now: Callable[[], om.MFnMesh], noted: Json) -> Mesh:
    mesh, skin, space = read_mesh(now(), noted), skins.read_skin(history), graph.space()
    if skin and history.skin:
        incoming = Incoming(history.skin)
        skin = transfer.carried_weights(skin, read_faces(incoming.mesh), mesh)
    fitting = []
    for link in history.blend_shapes:
        incoming = Incoming(link)
        fitting += [link] if same_faces(read_faces(incoming.mesh), mesh) else []
    found, targets = {}, shapes.targets_of(history)
    for name, target in targets.items():
        deltas = target.deltas() if target.link in fitting else _evaluated(target, targets, now)
        found[name] = Shape(
            space.points_to_model(deltas).astype(np.float32), target.rest_weight, target.limits
        )
    return replace(mesh, skin=skin, shapes=found)


def _evaluated(
    target: shapes.Target, every: dict[str, shapes.Target], now: Callable[[], om.MFnMesh]
) -> Array:
    """What the shape does through later history. Nothing, if it changes how many vertices that makes."""
    before = read_points(now())
    with journal.transaction(keep=False):
        for other in every.values():
            edits.override(other.weight, other is target)
        edits.override(graph.plug(target.link.node, "envelope"), 1)
        after = read_points(now())
    return after - before if after.shape == before.shape else np.zeros_like(before)
