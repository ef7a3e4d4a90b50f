"""Polygon commands, which add to a shape's history, and shading."""

import numpy as np

from maya._engine import editing
from maya._engine.evaluation import value
from maya._engine.graph import scene
from maya.cmds._command import choose, items, named, nodes, ui_unit, undoable


@undoable
def polyCube(*, name="pCube1", width=None, height=None, depth=None, constructionHistory=True):
    current = scene()
    owner, maker = current.create("transform", name), current.create("polyCube")
    shape = current.create("mesh", f":{owner.name}Shape", owner)
    for key, size in (("width", width), ("height", height), ("depth", depth)):
        if size:
            current.set_value(maker, key, size * ui_unit("distance"))
    current.link(maker, "output", shape, "inMesh")
    editing.set_shading(shape, owner, {current.lookup("initialShadingGroup"): None})
    choose(owner)
    if not constructionHistory:
        current.delete(maker)
    return named([owner, maker] if constructionHistory else [owner])


def original_of(shape):
    """The hidden shape that history begins at. It is made when first needed, and takes over any tweaks."""
    current = scene()
    past = list(editing.history(shape))
    if past and past[-1].is_a("mesh"):
        return past[-1]
    original = current.create("mesh", f":{shape.name}Orig", shape.parent)
    original.values |= {"intermediateObject": True, "inMesh": value(shape, "inMesh")}
    for key in [key for key in shape.values if key.startswith("pnts[")]:
        original.values[key] = shape.values[key]
        current.put(shape.values, key)
    if source := shape.source("inMesh"):
        current.disconnect(*source, shape, "inMesh")
        current.connect(*source, original, "inMesh")
    current.link(original, "worldMesh[0]", shape, "inMesh")
    return original


def _operate(kind, names, components, **settings):
    current, chosen = scene(), items(names)
    shape = editing.visible_shape(chosen[0][0])
    if not shape.source("inMesh"):
        original_of(shape)
    faces, node = editing.shading_groups(shape, shape.parent), current.create(kind)
    picked = None if chosen[0][3] is None else np.concatenate([item[3] for item in chosen])
    node.values |= settings | {"inputComponents": (components, picked)}
    editing.splice(shape, node, "inputPolymesh", "output")
    origins = value(node, "output").origins
    if origins is not None and len(set(faces)) > 1:
        editing.shade_faces(shape, shape.parent, faces[origins])
    return named([node])


@undoable
def polyMirrorFace(*names, axis=0, axisDirection=1, mirrorAxis=2, mergeMode=1, mergeThresholdType=0):
    settings = {"axisDirection": axisDirection, "mirrorAxis": mirrorAxis, "mergeMode": mergeMode}
    return _operate("polyMirror", names, "f", axis=axis, mergeThresholdType=mergeThresholdType, **settings)


@undoable
def polySmooth(*names, divisions=1):
    return _operate("polySmoothFace", names, "f", divisions=divisions, subdivisionType=2, smoothUVs=True)


@undoable
def polySoftEdge(*names, angle):
    return _operate("polySoftEdge", names, "e", angle=angle * ui_unit("angle"))


@undoable
def move(x, y, z, *names, relative, objectSpace):
    xform.__wrapped__(*names, translation=(x, y, z), relative=relative, objectSpace=objectSpace)


@undoable
def xform(*names, translation, relative, objectSpace):
    """Vertices only. The offset is a tweak: in the tweak node, or else after all the history."""
    for shape, _, kind, indices in items(names):
        if kind != "vtx" or not (relative and objectSpace):
            raise RuntimeError("Only relative moves of vertices in object space are modelled")
        tweak = shape.source("tweakLocation")
        for index in indices:
            node, path = (tweak[0], f"vlist[0].vertex[{index}]") if tweak else (shape, f"pnts[{index}]")
            for child, offset in zip(node.attribute(path).children, translation, strict=True):
                own = f"{path}.{child.name}"
                scene().set_value(node, own, value(node, own) + offset * ui_unit("distance"))


@undoable
def shadingNode(
    kind,
    *,
    name=None,
    asShader=False,
    asTexture=False,
    asUtility=False,
    isColorManaged=False,
    skipSelect=False,
):
    if asShader + asTexture + asUtility != 1:
        raise RuntimeError("One of the -as flags is required")
    node = scene().create(kind, name)
    if not skipSelect:
        choose(node)
    return node.name


def _members(group):
    """Components are named after their transform, unless that has another shape that shows."""
    found = []
    for node, kind, indices in (member for member in group.values.get("members", ()) if member[0].in_scene):
        shown = kind and [shape for shape in node.parent.shapes() if not value(shape, "intermediateObject")]
        [owner] = named([node.parent if shown == [node] else node])
        found += [f"{owner}.{run}" for run in editing.ranges(kind, np.array(indices))] if kind else [owner]
    return found or None


@undoable
def sets(
    *names,
    name="set1",
    renderable=False,
    noSurfaceShader=False,
    empty=False,
    edit=False,
    forceElement=None,
    addElement=None,
    query=False,
):
    current = scene()
    if query:
        return _members(current.lookup(*names))
    if not (forceElement or renderable):
        group = current.lookup(addElement) if addElement else current.create("objectSet", name)
        for node, _, kind, indices in () if empty else items(names):
            current.put(group.values, "members", (*group.values.get("members", ()), (node, kind, indices)))
            current.append(node, "instObjGroups[0]", group, "dagSetMembers")
        return None if addElement else group.name
    if not forceElement:
        if not (noSurfaceShader and empty):
            raise RuntimeError("Only empty shading groups are modelled")
        return current.create("shadingEngine", name).name
    group, chosen = current.lookup(forceElement), {}
    for node, parent, kind, indices in items(names):
        shape = editing.visible_shape(node)
        owner = parent if node is shape else node
        if kind:
            chosen.setdefault((shape, owner), []).extend(indices)
        else:
            editing.set_shading(shape, owner, {group: None})
    for (shape, owner), indices in chosen.items():
        faces = editing.shading_groups(shape, owner)
        faces[indices] = group
        editing.shade_faces(shape, owner, faces)
        if shape.source("inMesh"):
            editing.splice(shape, current.create("groupParts"), "inputGeometry", "outputGeometry")
    return None


def _change_hidden(names, change):
    """Faces only. A shape's hidden ones are a set of their own, which joins its history as any set does."""
    current, chosen = scene(), items(names)
    shape = chosen[0][0]
    if any(node is not shape or kind != "f" for node, _, kind, _ in chosen):
        raise RuntimeError("Only faces of one mesh are modelled")
    group = next(
        (node for node, _ in shape.targets("instObjGroups[0]") if "HiddenFacesSet" in node.name), None
    )
    if not group:
        group = current.create("objectSet", f":{shape.name}HiddenFacesSet")
        current.append(shape, "instObjGroups[0]", group, "dagSetMembers")
        if shape.source("inMesh"):
            editing.splice(shape, current.create("groupParts"), "inputGeometry", "outputGeometry")
    before = {face for _, _, faces in group.values.get("members", ()) for face in faces}
    hidden = sorted(change(before, {face for item in chosen for face in item[3]}))
    if len(hidden) == editing.component_count(shape, "f"):
        raise RuntimeError("Cannot hide all the faces of a mesh")
    current.put(group.values, "members", ((shape, "f", tuple(hidden)),) if hidden else ())


@undoable
def hide(*names):
    _change_hidden(names, set.union)


@undoable
def showHidden(*names):
    _change_hidden(names, set.difference)


@undoable
def uvLink(*, uvSet, texture):
    current = scene()
    place = nodes([texture])[0].source("uvCoord")[0]
    chooser = place.source("uvCoord")
    if not chooser:
        current.link(current.create("uvChooser"), "outUv", place, "uvCoord")
    chooser = place.source("uvCoord")[0]
    if editing.plug(uvSet) not in chooser.inputs.values():
        current.append(*editing.plug(uvSet), chooser, "uvSets")
