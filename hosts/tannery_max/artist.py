"""An artist's actions for the conformance suite. They convert axes by themselves, to check the adapter's."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal, cast
from xml.etree import ElementTree

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers import Artist, Node
from tannery.model import Array
from tannery_max import bridge, journal, slots, view
from tannery_max.host import MaxHost
from tannery_max.outline import node_of
from tannery_max.stack import Stack, insert


def _metres() -> float:
    return bridge.METRES[str(rt.units.SystemType).lower()] * rt.units.SystemScale


class MaxArtist:
    def __init__(self, host: MaxHost) -> None:
        self._host = host

    @contextmanager
    def empty_scene(self, metres_per_unit: float) -> Iterator[None]:
        """The host sees only new nodes, and one cancelled transaction takes them away again."""
        host, units = self._host, rt.units
        settings: list[tuple[object, str]] = [
            (host, "ignored"),
            (units, "SystemType"),
            (units, "SystemScale"),
        ]
        settings += [(rt, "sliderTime"), (rt, "animationRange"), (rt, "frameRate")]
        with ExitStack() as restore:
            restore.callback(rt.redrawViews)
            restore.callback(rt.setSaveRequired, rt.getSaveRequired())
            for owner, name in settings:
                restore.callback(setattr, owner, name, getattr(owner, name))
            # New nodes go in the current layer, which may be hidden, and whose name would be their folder.
            restore.callback(setattr, rt.LayerManager.current, "current", True)
            rt.LayerManager.getLayer(0).current = True
            host.ignored = frozenset(rt.tanneryHandles(rt.objects))
            kind = next((name for name, size in bridge.METRES.items() if size == metres_per_unit), "meters")
            units.SystemType, units.SystemScale = rt.Name(kind), metres_per_unit / bridge.METRES[kind]
            rt.frameRate = 30
            rt.animationRange = rt.Interval(0, 100)
            rt.sliderTime = 0
            with journal.transaction("Self-test", keep=False):
                view.select([])
                yield

    def rename(self, node: Node, name: str) -> None:
        node_of(node).name = name

    def rename_joint(self, skeleton: Node, joint: str, name: str) -> None:
        self._joint(skeleton, joint).name = name

    def duplicate(self, node: Node) -> Node:
        """As the Clone command does, which MAXScript's own `copy` only resembles."""
        nodes = rt.Array(node_of(node))
        _, made = rt.maxOps.cloneNodes(nodes, cloneType=rt.Name("copy"), newNodes=pymxs.byref(None))
        return rt.getHandleByAnim(journal.created(made[0]))

    def move_vertex(
        self, node: Node, vertex: int, offset: Array, stay_in_component_mode: bool = False
    ) -> None:
        """A Morpher's targets do not follow an edit below it, so an Edit Poly goes above it."""
        target, (x, y, z) = node_of(node), (offset / _metres()).tolist()
        stack, chosen = Stack(target), rt.tanneryBits(rt.Array(vertex + 1))
        if stack.morphers:
            editor = rt.Edit_Poly()
            insert(target, editor, len(stack.classes) - stack.classes.index("morpher") - 1)
            view.show(target, editor)
            rt.subObjectLevel = 1
            editor.SetSelection(rt.Name("Vertex"), chosen)
            editor.SetOperation(rt.Name("Transform"))
            editor.MoveSelection(rt.Point3(x, -z, y))
            editor.Commit()
        else:
            view.show(target, target.baseObject)
            rt.subObjectLevel = 1
            old = rt.polyop.getVert(target.baseObject, vertex + 1)
            rt.polyop.setVert(target.baseObject, chosen, rt.Point3(old.x + x, old.y - z, old.z + y))
            rt.update(target)
        if not stay_in_component_mode:
            rt.subObjectLevel = 0

    def add_modifier(self, node: Node, kind: Literal["mirror", "subdivision"]) -> None:
        view.select([])
        modifier = rt.Mirror(mirror_axis=0, copy=True) if kind == "mirror" else rt.TurboSmooth(iterations=1)
        rt.addModifier(node_of(node), modifier)

    def bake(self, node: Node) -> None:
        view.select([])
        rt.convertToPoly(node_of(node))

    def add_constraint(self, node: Node) -> None:
        rt.setPropertyController(node_of(node).controller, "Position", rt.Position_Constraint())

    def turn_joint(self, skeleton: Node, joint: str, radians: float) -> None:
        node, cosine, sine = self._joint(skeleton, joint), math.cos(radians), math.sin(radians)
        rows = (1, 0, 0), (0, cosine, sine), (0, -sine, cosine), (0, 0, 0)
        turn = rt.Matrix3(*(rt.Point3(*row) for row in rows))
        node.transform = rt.tanneryProduct(turn, node.transform)

    def set_time(self, seconds: float) -> None:
        rt.sliderTime = seconds * rt.frameRate

    def visible_points(self, node: Node) -> Array:
        mesh, metres = rt.snapshotAsMesh(node_of(node)), _metres()
        points = [rt.getVert(mesh, index + 1) for index in range(mesh.numVerts)]
        rt.free(mesh)
        return np.array([np.multiply((point.x, point.z, -point.y), metres) for point in points])

    def is_visible(self, node: Node) -> bool:
        return not node_of(node).isHiddenInVpt

    def hidden_faces(self, node: Node) -> list[int]:
        return [index - 1 for index in rt.tanneryIndices(rt.polyop.getHiddenFaces(node_of(node).baseObject))]

    def visible_color(self, node: Node, slot: int) -> Array:
        material = slots.shown_slots(node_of(node))[slot]
        assert material is not None
        if bridge.class_name(material).replace("_", "") == "physicalmaterial":
            color = cast("pymxs.Physical", material).base_color
            return np.array([color.r / 255, color.g / 255, color.b / 255])
        document = ElementTree.parse(cast("pymxs.MaterialX", material).MaterialXFile)
        port = next(
            port for port in document.iterfind(".//input[@name='DiffuseColor1']") if port.get("value")
        )
        return np.array(port.attrib["value"].split(","), float)

    def selected_vertices(self, node: Node) -> list[int]:
        edited = rt.modPanel.getCurrentObject()
        if edited is None or rt.subObjectLevel != 1:
            return []
        if bridge.class_name(edited) == "edit_poly":
            chosen = cast("pymxs.EditPoly", edited).GetSelection(rt.Name("Vertex"))
        else:
            chosen = rt.polyop.getVertSelection(node_of(node).baseObject)
        return [index - 1 for index in rt.tanneryIndices(chosen)]

    def _joint(self, skeleton: Node, name: str) -> pymxs.Node:
        return self._host.outline().rig(skeleton).joints[name].node


def create_artist(host: MaxHost) -> Artist:
    return MaxArtist(host)
