"""Which transforms are placed instances, and of what."""

from __future__ import annotations

from collections.abc import Iterator

from maya.api import OpenMaya as om

from tannery_maya import graph, notes
from tannery_maya.graph import Handle


class Sharing:
    """It remembers each mesh's source, and so is only good until the scene changes."""

    def __init__(self) -> None:
        self._sources: dict[Handle, om.MObject] = {}

    def source_of(self, node: om.MObject) -> om.MObject | None:
        source = self._source(node) if _is_marked(node) else None
        return None if graph.is_same(source, node) else source

    def instances_of(self, node: om.MObject) -> list[om.MObject]:
        if not graph.is_same(self._source(node), node):
            return []
        return [other for other in _users(node) if other != node and _is_marked(other)]

    def _source(self, node: om.MObject) -> om.MObject | None:
        """By the rule of `host_kit.instances`, without reading thousands of notes for one answer."""
        if not (shapes := graph.visible_shapes(node, om.MFn.kMesh)):
            return None
        if (shape := Handle(shapes[0])) not in self._sources:
            unmarked = (other for other in _users(node) if not _is_marked(other))
            self._sources[shape] = next(unmarked, next(_users(node)))
        return self._sources[shape]


def _is_marked(node: om.MObject) -> bool:
    return "placed" in notes.read(node)


def _users(node: om.MObject) -> Iterator[om.MObject]:
    """The transforms that have its mesh, itself among them."""
    shape = om.MFnDagNode(graph.visible_shapes(node, om.MFn.kMesh)[0])
    return map(shape.parent, range(shape.parentCount()))
