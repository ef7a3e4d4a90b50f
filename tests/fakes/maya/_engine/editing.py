"""Edits that both commands and the API make."""

import re

import numpy as np

from maya._engine.evaluation import influences, value
from maya._engine.graph import scene

_COMPONENT = re.compile(r"(vtx|e|f)\[(\*|\d+)(?::(\d+))?\]")


def visible_shape(node):
    shapes = (
        [node] if node.is_a("shape") else [s for s in node.shapes() if not value(s, "intermediateObject")]
    )
    if len(shapes) != 1:
        raise RuntimeError(f"{node.name} has {len(shapes)} shapes")
    return shapes[0]


def component_count(shape, kind):
    data = value(shape, "outMesh")
    return len({"vtx": data.points, "e": data.topology.edges, "f": data.topology.counts}[kind])


def item(name):
    """(node, the parent that it was named through, kind of component, indices)"""
    current, (owner, _, part) = scene(), name.partition(".")
    node = current.lookup(owner)
    parent = current.matches(owner)[0][1]
    if not part:
        return node, parent, None, None
    if not (found := _COMPONENT.fullmatch(part)):
        raise ValueError(f"No object matches name: {name}")
    shape = visible_shape(node)
    count = component_count(shape, found[1])
    indices = range(count) if found[2] == "*" else range(int(found[2]), int(found[3] or found[2]) + 1)
    if indices[-1] >= count:
        raise ValueError(f"No object matches name: {name}")
    return shape, parent if node is shape else node, found[1], tuple(indices)


def plug(name):
    owner, _, text = name.partition(".")
    node = scene().lookup(owner)
    for candidate in (node, *node.shapes()):
        if path := candidate.find(text):
            return candidate, path
    raise ValueError(f"No object matches name: {name}")


def ranges(kind, indices):
    runs = np.split(indices, np.flatnonzero(np.diff(indices) != 1) + 1) if len(indices) else []
    return [f"{kind}[{run[0]}]" if len(run) == 1 else f"{kind}[{run[0]}:{run[-1]}]" for run in runs]


def join(source, own, target, path):
    """An angle reaches a plain number through a unit conversion."""
    current = scene()
    if source.attribute(own).kind == "angle" and target.attribute(path).kind in ("float", "double"):
        current.connect(source, own, source := current.create("unitConversion"), "input")
        own = "output"
    current.connect(source, own, target, path)


def splice(shape, node, inlet, outlet):
    """Puts the node last in the shape's history."""
    current = scene()
    source = shape.source("inMesh")
    current.disconnect(*source, shape, "inMesh")
    current.link(*source, node, inlet)
    current.link(node, outlet, shape, "inMesh")


def history(shape):
    """Last first, up to and with the shape or the node that it begins at."""
    source = shape.source("inMesh")
    while source:
        yield (node := source[0])
        inlets = ("input[0].inputGeometry", "inputGeometry", "inputPolymesh")
        source = next((node.source(inlet) for inlet in inlets if node.find(inlet)), None)


def shading_groups(shape, parent):
    """The group of each face, or None."""
    faces = np.full(component_count(shape, "f"), None, object)
    for group, indices in shape.values.get("shading", {}).get(parent, {}).items():
        if group.in_scene:
            faces[slice(None) if indices is None else indices[indices < len(faces)]] = group
    return faces


def set_shading(shape, parent, members):
    """`members` has each group's faces, or None for the whole object."""
    current, own = scene(), f"instObjGroups[{shape.parents.index(parent)}]"
    current.put(shape.values, "shading", shape.values.get("shading", {}) | {parent: members})
    for target in (target for target in shape.targets(own) if target[0].is_a("shadingEngine")):
        current.disconnect(shape, own, *target)
    for path in [path for path in shape.inputs if path.startswith("objectGrpColor")]:
        current.disconnect(*shape.inputs[path], shape, path)
    for group, faces in members.items():
        current.append(shape, own, group, "dagSetMembers")
        if faces is not None:
            current.append(group, "memberWireframeColor", shape, "objectGrpColor")


def remove_instance(shape, parent):
    """The last one takes the shape with it. The instances after it move up."""
    if len(shape.parents) == 1:
        delete(shape, False)
        return
    later = shape.parents[shape.parents.index(parent) :]
    members = shape.values.get("shading", {})
    for owner in later:
        set_shading(shape, owner, {})
    scene().remove_instance(shape, parent)
    for owner in later[1:]:
        set_shading(
            shape, owner, {key: faces for key, faces in members.get(owner, {}).items() if key.in_scene}
        )


def shade_faces(shape, parent, faces):
    groups = dict.fromkeys(group for group in faces if group)
    set_shading(shape, parent, {group: np.flatnonzero(faces == group) for group in groups})


def delete(node, with_empty_parent):
    """As in Maya, what only served the node goes with it, and a deformer's neighbours are joined."""
    current, parent = scene(), node.parent
    doomed = [node, *node.below()]
    feeding = [source for member in doomed for source, _ in member.inputs.values()]
    skins = [
        t for member in doomed for _, t, _ in member.outputs if t.is_a("skinCluster") and member.is_a("joint")
    ]
    if node.is_a("geometryFilter") and (source := node.source("input[0].inputGeometry")):
        for target in node.targets("outputGeometry[0]"):
            current.disconnect(node, "outputGeometry[0]", *target)
            current.connect(*source, *target)
    current.delete(node)
    for other in feeding:
        served = (
            "geometryFilter",
            "polyBase",
            "groupParts",
            "animCurve",
            "animBlendNodeBase",
            "unitConversion",
        )
        needed = any(own != "message" for own, _, _ in other.outputs)
        if other.in_scene and any(map(other.is_a, served)) and not needed:
            delete(other, False)
    for skin in skins:
        if skin.in_scene and not influences(skin):
            delete(skin, False)
    if with_empty_parent and parent and parent.type == "transform" and not parent.children:
        delete(parent, True)
