"""Faces that are only hidden: a private attribute marks them, and a last modifier leaves them out.

Blender's own hidden faces count in Edit Mode alone, and a Mask modifier would need a vertex group.
"""

from __future__ import annotations

from typing import Any

from tannery.dcc_helpers.interface import DELETED_BY_HIDING
from tannery.model import Array
from tannery_blender.journal import Journal
from tannery_blender.overlays import HIDES, Overlay

NAME = "Hidden by Tannery"


def _delete_marked(tree: Any, geometry: Any, marks: Any) -> tuple[Any, Any]:
    delete, count = map(tree.nodes.new, ("GeometryNodeDeleteGeometry", "GeometryNodeAttributeStatistic"))
    for node, flags in ((delete, "Selection"), (count, "Attribute")):
        node.domain = "FACE"
        tree.links.new(geometry, node.inputs["Geometry"])
        tree.links.new(marks, node.inputs[flags])
    return delete.outputs[0], count.outputs["Max"]


_HIDER = Overlay(
    NAME, HIDES, ".tannery_hidden", "BOOLEAN", "face", ".tannery_taken", "paired", _delete_marked
)


def hide_faces(obj: Any, faces: Array | None, journal: Journal) -> None:
    if added := _HIDER.show(obj, None if faces is None else faces[:, None], journal):
        added.use_pin_to_last = True


def hiding_limitations(obj: Any) -> list[str]:
    return [DELETED_BY_HIDING] if _HIDER.was_applied(obj) else []
