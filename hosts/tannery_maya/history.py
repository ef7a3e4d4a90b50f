"""The chain of deformers and modelling operations that leads to a visible mesh."""

from __future__ import annotations

from dataclasses import dataclass

from maya.api import OpenMaya as om

from maya import cmds
from tannery_maya import edits, graph, notes

# Operations that a modeller leaves on top of a cage.
STACKED = ("polyMirror", "polySmoothFace")
# The note on a blendShape node with a target that is only shown, and that target's index. Not 0, which
# an artist's next target would get if they deleted this one.
SHOWS, SHOWN_TARGET = "shows", 100


@dataclass(frozen=True, eq=False)
class Link:
    node: om.MObject
    inlet: om.MPlug
    outlet: om.MPlug

    @staticmethod
    def deformer(node: om.MObject, index: int = 0) -> Link:
        ports = f"input[{index}].inputGeometry", f"outputGeometry[{index}]"
        return Link(node, *(graph.plug(node, port) for port in ports))

    @property
    def index(self) -> int:
        """Of this mesh, among those that a deformer has."""
        return int(self.outlet.logicalIndex())

    @property
    def deforms(self) -> bool:
        """A tweak node only holds moved vertices."""
        return bool(self.node.hasFn(om.MFn.kGeometryFilt) and not self.node.hasFn(om.MFn.kTweak))

    @property
    def only_groups(self) -> bool:
        return bool(self.node.hasFn(om.MFn.kGroupParts))

    @property
    def shows_shape(self) -> bool:
        return bool(self.node.hasFn(om.MFn.kBlendShape) and SHOWS in notes.read(self.node))

    @property
    def shown_weight(self) -> om.MPlug:
        return graph.plug(self.node, f"weight[{SHOWN_TARGET}]")

    @property
    def only_shows(self) -> bool:
        """Unless the artist has added targets of their own to it."""
        return self.shows_shape and set(graph.elements(graph.plug(self.node, "weight"))) <= {SHOWN_TARGET}

    def remove(self) -> None:
        """Its neighbours are joined."""
        source = graph.lasting(self.inlet.source())
        for target in graph.destinations(self.outlet):
            edits.connect(source, target)
        edits.disconnect(self.inlet)
        edits.delete([self.node])


@dataclass(frozen=True, eq=False)
class History:
    path: om.MDagPath
    links: list[Link]  # in the order of their work

    @staticmethod
    def of(node: om.MObject) -> History | None:
        path = graph.mesh_path(node)
        return None if path is None else History.to(path)

    @staticmethod
    def to(path: om.MDagPath) -> History:
        links, outlet = list[Link](), graph.source(graph.plug(path.node(), "inMesh"))
        while outlet is not None and (link := _link_at(outlet)):
            links.insert(0, link)
            outlet = graph.source(link.inlet)
        return History(path, links)

    @property
    def skin(self) -> Link | None:
        return next((link for link in self.links if link.node.hasFn(om.MFn.kSkinClusterFilter)), None)

    @property
    def blend_shapes(self) -> list[Link]:
        return [link for link in self.links if link.node.hasFn(om.MFn.kBlendShape) and not link.only_shows]

    @property
    def shown_shape(self) -> Link | None:
        return next((link for link in self.links if link.shows_shape), None)

    @property
    def posed(self) -> list[Link]:
        """From the first skin or blend shape on. What comes before those is part of the mesh."""
        ours = [self.skin, *self.blend_shapes]
        first = next((place for place, link in enumerate(self.links) if link in ours), len(self.links))
        return self.links[first:]

    @property
    def other_deformers(self) -> list[Link]:
        known = self.skin, self.shown_shape, *self.blend_shapes
        return [link for link in self.links if link.deforms and link not in known]

    @property
    def stack(self) -> list[Link]:
        """The mirrors and smoothings of the whole mesh that come last."""
        found: list[Link] = []
        for link in (link for link in reversed(self.links) if not link.only_groups):
            if graph.type_of(link.node) not in STACKED or not _takes_every_face(link):
                break
            found.insert(0, link)
        return found

    @property
    def has_tweaks(self) -> bool:
        """Vertices that were moved on the visible mesh, after all its history."""
        tweaks = graph.elements(graph.plug(self.path.node(), "pnts")).values()
        return any(graph.numbers(tweak).any() for tweak in tweaks)


def _link_at(outlet: om.MPlug) -> Link | None:
    node = outlet.node()
    if node.hasFn(om.MFn.kGeometryFilt) and outlet.isElement:
        return Link.deformer(node, outlet.logicalIndex())
    for name in ("inputPolymesh", "inputGeometry"):
        if not node.hasFn(om.MFn.kGeometryFilt) and graph.has(node, name):
            inlet = graph.plug(node, name)
            return None if inlet.isArray else Link(node, inlet, outlet)
    return None


def _takes_every_face(link: Link) -> bool:
    faces = cmds.getAttr(f"{graph.command_name(link.node)}.inputComponents")
    return bool(faces == ["f[*]"] or faces == [f"f[0:{Incoming(link).mesh.numPolygons - 1}]"])


class Incoming:
    """The mesh that goes into a link. A function set does not keep its data alive, so this does."""

    def __init__(self, link: Link) -> None:
        shape = graph.source_node(link.inlet)
        self._owner = shape if shape is not None and shape.hasFn(om.MFn.kMesh) else link.inlet.asMObject()
        self.mesh = om.MFnMesh(self._owner)
