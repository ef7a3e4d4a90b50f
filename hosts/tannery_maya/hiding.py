"""Faces that are only hidden, as Display > Hide does it. They stay in the mesh, so reading sees them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from maya.api import OpenMaya as om

from maya import cmds
from tannery.model import Array
from tannery.model.fingerprint import fingerprint
from tannery_maya import edits, graph, notes
from tannery_maya.mesh_reader import read_faces
from tannery_maya.rest_mesh import is_empty
from tannery_maya.slots import face_ranges


def hide_faces(node: om.MObject, faces: Array | None) -> None:
    """`faces` (F,) are those of the visible shape."""
    before, path = notes.read(node).get("hidden"), graph.mesh_path(node)
    if path is None or is_empty(path) or (faces is None and not before):
        return
    shape, whole = path.fullPathName(), graph.plug(path.node(), "lodVisibility")
    if before and before["whole"]:
        edits.set_numbers(whole, [True])
    elif before:
        # All of them, since the artist's edits may have renumbered the faces.
        edits.command(partial(cmds.showHidden, f"{shape}.f[*]"))
    note = None
    if faces is not None and faces.any():
        if faces.all():
            # Maya refuses to hide a mesh's last face, and `visibility` belongs to the choice of LOD.
            edits.set_numbers(whole, [False])
        else:
            edits.command(partial(cmds.hide, *face_ranges(shape, np.flatnonzero(faces))))
        note = {
            "faces": np.packbits(faces).tobytes().hex(),
            "of": _topology(path),
            "whole": bool(faces.all()),
        }
    notes.write(node, hidden=note)


@contextmanager
def carried_over(node: om.MObject) -> Iterator[None]:
    """Around a change of shape. The same faces are hidden afterwards, if the new shape has them."""
    before = notes.read(node).get("hidden")
    hide_faces(node, None)
    yield
    if before and (path := graph.mesh_path(node)) is not None and before["of"] == _topology(path):
        bits = np.frombuffer(bytes.fromhex(before["faces"]), np.uint8)
        hide_faces(node, np.unpackbits(bits, count=om.MFnMesh(path).numPolygons).astype(bool))


def _topology(path: om.MDagPath) -> str:
    mesh = read_faces(om.MFnMesh(path))
    return fingerprint([mesh.face_sizes, mesh.corner_vertices])
