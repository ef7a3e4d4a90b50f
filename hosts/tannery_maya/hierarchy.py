"""Which of Maya's transforms are nodes to the pipeline, and which joints make one skeleton.

A skeleton that Tannery made is a marked group of joints. Any other is known by its top joint.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from maya.api import OpenMaya as om
from maya.api import OpenMayaAnim as anim

from tannery.dcc_helpers import Node, NodeInfo
from tannery.model.asset import UniqueNames
from tannery_maya import graph, notes
from tannery_maya.graph import Handle
from tannery_maya.history import History
from tannery_maya.sharing import Sharing

_STARTUP_CAMERAS = ("|persp", "|top", "|front", "|side")


def is_joint(node: om.MObject) -> bool:
    return bool(node.hasFn(om.MFn.kJoint))


def is_skeleton_group(node: om.MObject) -> bool:
    return not is_joint(node) and "skeleton" in notes.read(node)


def skeleton_of(node: om.MObject) -> om.MObject | None:
    """The one that it is part of, or is below."""
    top = None
    for candidate in (node, *graph.ancestors(node)):
        if is_skeleton_group(candidate):
            return candidate
        top = candidate if is_joint(candidate) else top
    return top


def is_skeleton(node: om.MObject) -> bool:
    return is_skeleton_group(node) or (is_joint(node) and graph.is_same(skeleton_of(node), node))


def _joints_from(node: om.MObject) -> Iterator[om.MObject]:
    if is_joint(node):
        yield node
    for child in graph.children_of(node, om.MFn.kTransform):
        if not is_skeleton_group(child):
            yield from _joints_from(child)


def joints_of(skeleton: om.MObject) -> dict[str, om.MObject]:
    """Parents first, by names that are unique. They come in their file's order, and then any new ones."""
    names = UniqueNames()
    found = {names.take(notes.true_name(joint)): joint for joint in _joints_from(skeleton)}
    places: dict[Handle, float] = {}
    for joint in found.values():
        parent = joint_above(joint)
        least = 0 if parent is None else places.get(Handle(parent), 0)
        places[Handle(joint)] = max(notes.read(joint).get("place", float("inf")), least)
    return dict(sorted(found.items(), key=lambda entry: places[Handle(entry[1])]))


def joint_above(node: om.MObject) -> om.MObject | None:
    holder = next(
        (above for above in graph.ancestors(node) if is_joint(above) or is_skeleton_group(above)), None
    )
    return holder if holder is not None and is_joint(holder) else None


def holder_of(node: om.MObject) -> om.MObject | None:
    """The joint that a rigid piece hangs from, or its skeleton if that lacks the joint."""
    joint = joint_above(node)
    return skeleton_of(node) if joint is None and "joint" in notes.read(node) else joint


def bound_skeleton(skin: om.MObject) -> om.MObject | None:
    """That of its first joint."""
    influences = (path.node() for path in anim.MFnSkinCluster(skin).influenceObjects())
    return next((skeleton_of(node) for node in influences if is_joint(node)), None)


def skinned_to(node: om.MObject) -> om.MObject | None:
    history = History.of(node)
    return bound_skeleton(history.skin.node) if history and history.skin else None


def owner_of(node: om.MObject) -> om.MObject | None:
    """The pipeline's node for a shape, a constraint, a joint or a transform."""
    if not node.hasFn(om.MFn.kTransform) or node.hasFn(om.MFn.kConstraint):
        parent = graph.parent_of(node)
        return None if parent is None else owner_of(parent)
    return skeleton_of(node) if is_joint(node) else node


def kind_of(node: om.MObject) -> Literal["mesh", "group", "skeleton", "other"]:
    if is_skeleton(node):
        return "skeleton"
    if graph.visible_shapes(node, om.MFn.kMesh):
        return "mesh"
    plain = graph.type_of(node) in ("transform", "lodGroup")
    shows = any(not shape.hasFn(om.MFn.kLocator) for shape in graph.visible_shapes(node, om.MFn.kShape))
    is_in_skeleton = skeleton_of(node) is not None and any(True for _ in _joints_from(node))
    return "group" if plain and not shows and not is_in_skeleton else "other"


def listed(namespace: str | None) -> list[om.MObject]:
    """All of the pipeline's nodes, or those of one namespace."""
    return [
        node
        for node in graph.transforms()
        if namespace in (None, graph.namespace_of(node))
        and graph.is_same(owner_of(node), node)
        and graph.command_name(node) not in _STARTUP_CAMERAS
        and "helper" not in notes.read(node)
    ]


def owner_above(node: om.MObject) -> om.MObject | None:
    parent = graph.parent_of(node)
    return None if parent is None else owner_of(parent)


def handle_of(node: om.MObject | None) -> Node:
    return None if node is None else Handle(node)


def info_of(node: om.MObject, sharing: Sharing) -> NodeInfo:
    key, parent = notes.read(node).get("placed"), handle_of(owner_above(node))
    source = None if key is None else handle_of(sharing.source_of(node))
    if source is not None or (key is not None and kind_of(node) != "mesh"):
        return NodeInfo(notes.true_name(node), "other", parent, placed=key, source=source)
    kind, skeleton = kind_of(node), skinned_to(node)
    skinned = skeleton is not None
    if not skinned and kind != "skeleton" and (holder := holder_of(node)) is not None:
        skeleton = skeleton_of(holder)
    layers = (
        graph.source_node(graph.plug(member, "drawOverride")) for member in (node, *graph.ancestors(node))
    )
    folder = [
        graph.name_of(layer) for layer in layers if layer is not None and layer.hasFn(om.MFn.kDisplayLayer)
    ]
    return NodeInfo(notes.true_name(node), kind, parent, handle_of(skeleton), skinned, tuple(folder[:1]), key)


def dependants(node: om.MObject) -> list[om.MObject]:
    """Follows its values through deformers and utility nodes to the transforms that they end at."""
    members = [
        node,
        *graph.children_of(node, om.MFn.kShape),
        *(_joints_from(node) if is_skeleton(node) else ()),
    ]
    seen, waiting, found = set(map(Handle, members)), members, list[om.MObject]()
    while waiting:
        for user in graph.consumers(waiting.pop()):
            # A set is connected both ways to its members, which do not depend on each other.
            if Handle(user) not in seen and not user.hasFn(om.MFn.kSet):
                seen.add(Handle(user))
                (found if user.hasFn(om.MFn.kDagNode) else waiting).append(user)
    owners = (owner for user in found if (owner := owner_of(user)) is not None and owner != node)
    return graph.distinct([*owners, *Sharing().instances_of(node)])
