"""What a node has that reading it leaves out, in the artist's words."""

from __future__ import annotations

from collections.abc import Iterator

from maya.api import OpenMaya as om

from tannery.dcc_helpers.interface import BAKED_SHAPE
from tannery.geometry.topology import same_faces
from tannery_maya import (
    channels,
    drivers,
    graph,
    hierarchy,
    lookdev,
    notes,
    rest_pose,
    shapes,
    shaping,
    slots,
)
from tannery_maya.history import History, Incoming
from tannery_maya.mesh_reader import read_faces
from tannery_maya.properties import unreadable_attributes
from tannery_maya.surface_reader import is_known, wiring_of


def limitations_of(node: om.MObject) -> list[str]:
    name = notes.true_name(node)
    found = list(_rig([node, *(hierarchy.joints_of(node).values() if hierarchy.is_skeleton(node) else ())]))
    if history := History.of(node):
        found += [*_deformation(node, history), *_shading(node)]
    baked = [BAKED_SHAPE] if history and shaping.is_baked(node, history) else []
    return [f"{what} of '{name}'" for what in dict.fromkeys(found)] + baked


def _rig(members: list[om.MObject]) -> Iterator[str]:
    for member in members:
        yield from (f"the extra attribute '{name}'" for name in unreadable_attributes(member))
        yield from ("the IK handles" for _ in drivers.ik_handles(member))
        ports = [part for name in channels.KEYED.values() for part in graph.parts(graph.plug(member, name))]
        for port in filter(drivers.is_rigged, [*ports, graph.plug(member, "offsetParentMatrix")]):
            driver = graph.source_node(drivers.base_plug(port))
            is_constraint = driver is not None and (
                driver.hasFn(om.MFn.kConstraint) or graph.type_of(driver) == "pairBlend"
            )
            yield "the constraints" if is_constraint else "the expressions, driven keys and connections"


def _deformation(node: om.MObject, history: History) -> Iterator[str]:
    if len(graph.visible_shapes(node, om.MFn.kMesh)) > 1:
        yield "all but the first mesh"
    for link in history.other_deformers:
        yield f"the {graph.type_of(link.node)} deformer '{graph.name_of(link.node)}'"
    if history.stack and history.has_tweaks:
        yield "the vertices that were moved after the Mirror or Smooth (engines get them)"
    for name, target in shapes.targets_of(history).items():
        if len(target.items) > 1:
            yield f"the in-betweens in the shape '{name}'"
        if drivers.is_rigged(target.weight):
            yield f"the driver on the shape '{name}'"
    skeleton = hierarchy.skinned_to(node)
    if history.skin and skeleton is not None:
        if any(history.skin.node == stray for stray in rest_pose.rest_pose(skeleton).strays):
            yield "the pose, other than the skeleton's rest, at the binding"
        if any(
            history.links.index(link) > history.links.index(history.skin) for link in history.blend_shapes
        ):
            yield "the order, shapes after skin, in the history"
        if any(graph.type_of(link.node) == "polyMirror" for link in history.stack):
            yield "mirrored weights for the Mirror after the skin (its far half gets the nearest ones)"
        if any(
            graph.source(port) is not None
            for name in channels.KEYED.values()
            for port in graph.parts(graph.plug(node, name))
        ):
            yield "the keys on the skinned transform"
        if not all(link.deforms or link.only_groups or link in history.stack for link in history.posed):
            bound, cage = Incoming(history.skin), Incoming(history.stack[0]) if history.stack else None
            if not same_faces(
                read_faces(bound.mesh), read_faces(cage.mesh if cage else om.MFnMesh(history.path))
            ):
                yield "the modelling history after the skin (new vertices get the nearest weights)"


def _shading(node: om.MObject) -> Iterator[str]:
    for shader in (slot.shader for slot in slots.read_slots(node)[0] if slot.shader is not None):
        name, wiring = notes.true_name(shader), wiring_of(shader)
        if not is_known(shader):
            yield f"the settings in the {graph.type_of(shader)} material '{name}'"
        if lookdev.is_rewired(shader):
            yield f"the changes to the graph in the material '{name}'"
        for other in wiring.unknown:
            yield f"the {graph.type_of(other)} node in the material '{name}'"
        if any(graph.plug(output.node(), "uvTilingMode").asInt() for output in wiring.files.values()):
            yield f"the UDIM tiles in the material '{name}'"
