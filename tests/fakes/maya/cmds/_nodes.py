"""Making, finding, arranging and selecting nodes."""

import numpy as np

from maya._engine import editing, matrices
from maya._engine.evaluation import value
from maya._engine.graph import scene
from maya._engine.node_types import BASES
from maya.cmds._command import choose, flat, items, named, nodes, undoable


@undoable
def createNode(kind, *, name=None, parent=None, skipSelect=False):
    current = scene()
    owner = parent and current.lookup(parent)
    if "shape" in BASES[kind] and not owner:
        owner = current.create("transform")
    node = current.create(kind, name, owner)
    if not skipSelect:
        choose(node)
    return current.short_name(node)


@undoable
def spaceLocator(*, name="locator1"):
    owner = scene().create("transform", name)
    scene().create("locator", f":{owner.name}Shape", owner)
    choose(owner)
    return named([owner])


@undoable
def rename(old, new):
    scene().rename(node := scene().lookup(old), new)
    return scene().short_name(node)


@undoable
def delete(*names, constructionHistory=False):
    for node in nodes(names):
        if constructionHistory:
            shape = editing.visible_shape(node)
            past = list(editing.history(shape))
            if past:
                scene().disconnect(*shape.source("inMesh"), shape, "inMesh")
            for other in (other for other in past if other.in_scene):
                editing.delete(other, False)
        elif node.in_scene:
            editing.delete(node, False)


def objExists(name):
    try:
        return bool(editing.plug(name) if "." in name else scene().matches(name))
    except ValueError:
        return False


def nodeType(name):
    return scene().lookup(name).type


def ls(*names, type="node", long=False, selection=False):
    """Unlike the other listing commands, it gives an empty list."""
    current = scene()
    found = [item[0] for item in current.state["selection"]] if selection else list(current.nodes)
    if names := flat(names):
        by_id = [node for node in current.nodes if node.uuid in names]
        found = by_id + [node for name in names for node, _ in current.matches(name)]
    return named([node for node in found if node.is_a(type)], long)


def listRelatives(
    name,
    *,
    parent=False,
    shapes=False,
    allDescendents=False,
    noIntermediate=False,
    fullPath=False,
    type="node",
):
    node = scene().lookup(name)
    found = node.parents[:1] if parent else node.shapes() if shapes else node.children
    found = list(node.below())[::-1] if allDescendents else found
    found = [n for n in found if n.is_a(type) and not (noIntermediate and value(n, "intermediateObject"))]
    paths = (other.full_name(node if node in other.parents else None) for other in found)
    return list(paths if fullPath else (other.name for other in found)) or None


def listHistory(name):
    shape = editing.visible_shape(scene().lookup(name))
    return named([shape, *editing.history(shape)])


@undoable
def select(*names, clear=False, replace=True):
    chosen = [] if clear or not flat(names) else items(names)
    scene().put(scene().state, "selection", tuple(chosen), modifies=False)


@undoable
def hilite(*names, replace=False, unHilite=False):
    old = () if replace else scene().state.get("hilite", ())
    new = [item for item in old if item not in items(names)] if unHilite else [*old, *items(names)]
    scene().put(scene().state, "hilite", tuple(new), modifies=False)


def _set_vector(node, name, numbers):
    for axis, number in zip("XYZ", numbers, strict=True):
        scene().set_value(node, node.path(name + axis), float(number))


def _parent(node, new, relative):
    current, world = scene(), value(node, "worldMatrix[0]")
    current.reparent(node, new)
    if node.is_a("joint"):
        if source := node.source("inverseScale"):
            current.disconnect(*source, node, "inverseScale")
            _set_vector(node, "inverseScale", (1, 1, 1))
        if new and new.is_a("joint"):
            current.link(new, "scale", node, "inverseScale")
    if not relative:
        # A joint takes up the difference in its orientation. Pivots and shear are not modelled here.
        local = world @ matrices.inverse(value(node, "parentMatrix[0]"))
        _set_vector(node, "translate", local[3, :3])
        _set_vector(node, "scale", np.linalg.norm(local[:3, :3], axis=1))
        if node.is_a("joint"):
            own = matrices.rotation(value(node, "rotate"), value(node, "rotateOrder"))
            _set_vector(node, "jointOrient", matrices.angles_of(own.T @ local))
        else:
            _set_vector(node, "rotate", matrices.angles_of(local, value(node, "rotateOrder")))


def _instance_shape(chosen, add, remove, is_shape, no_connections):
    current, (shape, owner, _, _) = scene(), chosen[0]
    if not (is_shape and shape.is_a("shape")) or add == remove or len(chosen) != 1 + add:
        raise RuntimeError("Only adding or removing one instance of a shape is modelled")
    if remove:
        editing.remove_instance(shape, owner)
        return None
    if (new := chosen[1][0]) in shape.parents or not new.is_a("transform"):
        raise RuntimeError(f"{shape.name} cannot be instanced under {new.name}")
    current.add_instance(shape, new)
    editing.set_shading(shape, new, {} if no_connections else shape.values.get("shading", {}).get(owner, {}))
    choose(new)
    return [shape.full_name(new)]


@undoable
def parent(
    *names, world=False, relative=False, addObject=False, removeObject=False, shape=False, noConnections=False
):
    if addObject or removeObject or shape:
        return _instance_shape(items(names), addObject, removeObject, shape, noConnections)
    children = nodes(names)
    new = None if world else children.pop()
    for node in children:
        _parent(node, new, relative)
    return named(children)


@undoable
def group(*names, name="group1", empty=False):
    members, new = [] if empty else nodes(names), scene().create("transform", name)
    for node in members:
        _parent(node, new, True)
    choose(new)
    return scene().short_name(new)


def _copy(node, name, owner):
    current = scene()
    copy = current.create(node.type, f":{name}", owner)
    for table in ("values", "dynamic", "aliases", "locks"):
        getattr(copy, table).update(getattr(node, table))
    for path in node.inputs:
        attribute = node.attribute(path)
        if attribute.kind != "message" and not attribute.children:
            copy.values[path] = value(node, path)
    if node.is_a("mesh"):
        members = copy.values.pop("shading", {}).get(node.parent)
        if members:
            editing.set_shading(copy, owner, {key: faces for key, faces in members.items() if key.in_scene})
    for child in list(node.children):
        _copy(child, child.name, copy)
    return copy


@undoable
def duplicate(*names, inputConnections=False, returnRootsOnly=False):
    """Attributes are copied. History is not: a deformed shape is frozen as it looks, beside its original."""
    copies = []
    for node in nodes(names):
        copies.append(copy := _copy(node, node.name, node.parent))
        for path, source in node.inputs.items() if inputConnections else ():
            scene().connect(*source, copy, path)
    choose(*copies)
    return named(
        copies if returnRootsOnly else [n for c in copies for n in (c, *c.below()) if not n.is_a("shape")]
    )


@undoable
def instance(name):
    node = scene().lookup(name)
    copy, shape = scene().create("transform", f":{node.name}", node.parent), editing.visible_shape(node)
    scene().add_instance(shape, copy)
    editing.set_shading(shape, copy, shape.values.get("shading", {}).get(node, {}))
    return named([copy])


@undoable
def createDisplayLayer(*names, name="layer1"):
    members, layer = nodes(names), scene().create("displayLayer", name)
    for node in members:
        scene().link(layer, "drawInfo", node, "drawOverride")
    return layer.name
