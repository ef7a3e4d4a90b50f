"""An artist's actions for the conformance suite. They convert units and axes by themselves."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal

import numpy as np
from maya.api import OpenMaya as om
from maya.api import OpenMayaAnim as anim

from maya import cmds
from tannery.dcc_helpers import Artist, Node
from tannery.model import Array
from tannery_maya import graph, journal, lookdev, notes, slider
from tannery_maya.host import MayaHost

_METRES = {
    "mm": 0.001,
    "cm": 0.01,
    "m": 1.0,
    "km": 1000.0,
    "in": 0.0254,
    "ft": 0.3048,
    "yd": 0.9144,
    "mi": 1609.344,
}
_CHANNELS = [name + axis for name in ("translate", "rotate", "scale") for axis in "XYZ"]


def _name(node: Node) -> str:
    return graph.command_name(graph.node_of(node))


def _shape(name: str) -> str:
    return cmds.listRelatives(name, shapes=True, noIntermediate=True, fullPath=True)[0]


def _path(name: str) -> om.MDagPath:
    path: om.MDagPath = om.MSelectionList().add(_shape(name)).getDagPath(0)
    return path


def _is_z_up() -> bool:
    return cmds.upAxis(query=True, axis=True) == "z"


def _remove_base_layer() -> None:
    """Maya makes it along with the first layer, and chooses its namespace."""
    if root := cmds.animLayer(query=True, root=True):
        cmds.delete(str(root))


class MayaArtist:
    def __init__(self, host: MayaHost) -> None:
        self._host = host

    @contextmanager
    def empty_scene(self, metres_per_unit: float) -> Iterator[None]:
        """A namespace stands for it. Nothing that happens there enters the undo queue."""
        names = (f"tannerySelfTest{number}" for number in itertools.count(1))
        name = next(name for name in names if not cmds.namespace(exists=f":{name}"))
        control, unit = (
            anim.MAnimControl,
            next(key for key, metres in _METRES.items() if metres == metres_per_unit),
        )
        with journal.undo_queue(False), ExitStack() as afterwards:
            afterwards.callback(cmds.file, modified=bool(cmds.file(query=True, modified=True)))
            afterwards.callback(om.MGlobal.setActiveSelectionList, om.MGlobal.getActiveSelectionList())
            afterwards.callback(om.MGlobal.setHiliteList, om.MGlobal.getHiliteList())
            afterwards.callback(cmds.autoKeyframe, state=bool(cmds.autoKeyframe(query=True, state=True)))
            cmds.autoKeyframe(state=False)
            afterwards.enter_context(slider.borrowed())
            if not cmds.animLayer(query=True, root=True):
                afterwards.callback(_remove_base_layer)
            afterwards.callback(control.setMinMaxTime, control.minTime(), control.maxTime())
            afterwards.callback(
                control.setAnimationStartEndTime, control.animationStartTime(), control.animationEndTime()
            )
            afterwards.callback(cmds.currentUnit, linear=cmds.currentUnit(query=True, linear=True))
            cmds.namespace(addNamespace=f":{name}")
            afterwards.callback(cmds.namespace, removeNamespace=f":{name}", deleteNamespaceContent=True)
            afterwards.callback(cmds.namespace, setNamespace=om.MNamespace.currentNamespace())
            afterwards.callback(setattr, self._host, "scope", self._host.scope)
            cmds.namespace(setNamespace=f":{name}")
            cmds.currentUnit(linear=unit)
            cmds.select(clear=True)
            om.MGlobal.setHiliteList(om.MSelectionList())
            self._host.scope = name
            yield

    def rename(self, node: Node, name: str) -> None:
        cmds.rename(_name(node), name)

    def _joint(self, skeleton: Node, joint: str) -> str:
        joints = cmds.listRelatives(_name(skeleton), allDescendents=True, type="joint", fullPath=True)
        return next(name for name in joints if name.replace("|", ":").endswith(f":{joint}"))

    def rename_joint(self, skeleton: Node, joint: str, name: str) -> None:
        cmds.rename(self._joint(skeleton, joint), name)

    def duplicate(self, node: Node) -> Node:
        """Duplicate leaves out keys and deformers, so those are copied after it, as a rigger would."""
        source = _name(node)
        copy = cmds.ls(cmds.duplicate(source, returnRootsOnly=True)[0], long=True)[0]
        for channel in _CHANNELS:
            for curve in (
                cmds.listConnections(f"{source}.{channel}", destination=False, type="animCurve") or ()
            ):
                cmds.connectAttr(f"{curve}.output", f"{copy}.{channel}")
        history = cmds.listHistory(_shape(source))
        if isinstance(history, list) and (deformers := cmds.ls(*history, type="geometryFilter")):
            shapes = cmds.listRelatives(copy, shapes=True, fullPath=True)
            original = next(shape for shape in shapes if shape != _shape(copy))
            outlet = f"{original}.worldMesh[0]"
            for deformer in sorted(deformers, key=history.index, reverse=True):
                twin = cmds.duplicate(deformer, inputConnections=True)[0]
                cmds.connectAttr(outlet, f"{twin}.input[0].inputGeometry", force=True)
                cmds.connectAttr(f"{original}.outMesh", f"{twin}.originalGeometry[0]", force=True)
                outlet = f"{twin}.outputGeometry[0]"
            cmds.connectAttr(outlet, f"{_shape(copy)}.inMesh")
            groups, faces = graph.shading_groups(_path(source))
            for place, group in enumerate(groups):
                members = [f"{_shape(copy)}.f[{face}]" for face in np.flatnonzero(faces == place)]
                cmds.sets(*members, edit=True, forceElement=graph.command_name(group))
        return graph.Handle(graph.named(copy))

    def move_vertex(
        self, node: Node, vertex: int, offset: Array, stay_in_component_mode: bool = False
    ) -> None:
        x, y, z = (offset / _METRES[str(cmds.currentUnit(query=True, linear=True))]).tolist()
        cmds.select(f"{_shape(_name(node))}.vtx[{vertex}]", replace=True)
        # Unlike `move`, this ignores soft selection and symmetry, which could reach the artist's own meshes.
        cmds.xform(translation=(x, -z, y) if _is_z_up() else (x, y, z), relative=True, objectSpace=True)
        if not stay_in_component_mode:
            cmds.select(_name(node), replace=True)

    def add_modifier(self, node: Node, kind: Literal["mirror", "subdivision"]) -> None:
        if kind == "mirror":
            cmds.polyMirrorFace(
                _name(node), axis=0, axisDirection=1, mirrorAxis=1, mergeMode=1, mergeThresholdType=1
            )
        else:
            cmds.polySmooth(_name(node), divisions=1)

    def bake(self, node: Node) -> None:
        cmds.delete(_name(node), constructionHistory=True)

    def add_constraint(self, node: Node) -> None:
        cmds.pointConstraint(cmds.createNode("transform"), _name(node))

    def turn_joint(self, skeleton: Node, joint: str, radians: float) -> None:
        in_degrees = cmds.currentUnit(query=True, angle=True) == "deg"
        angle = math.degrees(radians) if in_degrees else radians
        cmds.setAttr(f"{self._joint(skeleton, joint)}.rotateX", angle)  # type: ignore[arg-type]

    def set_time(self, seconds: float) -> None:
        anim.MAnimControl.setCurrentTime(om.MTime(seconds, om.MTime.kSeconds))

    def visible_points(self, node: Node) -> Array:
        x, y, z, _ = np.array(om.MFnMesh(_path(_name(node))).getPoints(om.MSpace.kWorld)).T / 100
        return np.stack([x, z, -y] if _is_z_up() else [x, y, z], axis=1)

    def is_visible(self, node: Node) -> bool:
        return bool(_path(_name(node)).isVisible())

    def hidden_faces(self, node: Node) -> list[int]:
        """Maya keeps a shape's in a set that it names after the shape."""
        path = _path(_name(node))
        if not cmds.getAttr(f"{path.fullPathName()}.lodVisibility"):
            return list(range(om.MFnMesh(path).numPolygons))
        faces: list[int] = []
        for group in map(graph.command_name, graph.distinct(graph.consumers(path.node()))):
            members = cmds.sets(group, query=True) if "HiddenFacesSet" in group else None
            for member in members if isinstance(members, list) else ():
                first, _, last = member.rpartition("[")[2].rstrip("]").partition(":")
                faces += range(int(first), int(last or first) + 1)
        return sorted(faces)

    def visible_color(self, node: Node, slot: int) -> Array:
        """Of the group that has the slot's faces now."""
        groups, _ = graph.shading_groups(_path(_name(node)))
        wanted = notes.read(graph.node_of(node))["slots"][slot][0]
        group = next(
            group for group in groups if notes.read(group).get("hides", graph.id_of(group)) == wanted
        )
        shader = cmds.listConnections(f"{graph.command_name(group)}.surfaceShader", destination=False)[0]
        if cmds.nodeType(shader) != "standardSurface":
            return np.array(lookdev.read_inputs(graph.named(shader))["DiffuseColor1"])
        return np.array(cmds.getAttr(f"{shader}.baseColor")[0])

    def selected_vertices(self, node: Node) -> list[int]:
        chosen, shape = om.MGlobal.getActiveSelectionList(), _shape(_name(node))
        picked = map(chosen.getComponent, range(chosen.length()))
        own = (
            part
            for path, part in picked
            if path.fullPathName() == shape and part.hasFn(om.MFn.kMeshVertComponent)
        )
        return sorted(vertex for part in own for vertex in om.MFnSingleIndexedComponent(part).getElements())


def create_artist(host: MayaHost) -> Artist:
    return MayaArtist(host)
