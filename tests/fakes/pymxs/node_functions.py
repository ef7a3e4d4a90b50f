"""Globals that make, find, select and change nodes, and the Modify panel."""

import numpy as np

from .base_objects import BipedPart, Bone, Dummy, EditableMesh, EditablePoly, XRefObject
from .bitmaps import Bitmap
from .controllers import BipedLimb, BipedRoot
from .hold import hold
from .menus import cui
from .modifier import Modifier
from .nodes import DEFAULT_LAYER, Node, SceneLayer, Stack, node_list
from .objects import ANIMATABLES, SUPERCLASSES, MaxClass, Value, expect, place
from .polygons import Polygons
from .session import GLOBALS, MaxError, Variable, function, session
from .values import BitArray, Matrix3, Name, Point3, places, point3, word

_TRI_MESH = MaxClass("TriMeshGeometry", SUPERCLASSES["GeometryClass"])


def _one(node):
    return expect(node, Node).require_alive()


@function("isValidNode")
def is_valid_node(value):
    return isinstance(value, Node) and value.alive


@function("getNodeByName")
def node_by_name(name):
    """Names repeat, and this gives the first in any letter case."""
    return next((node for node in session.nodes if node.get("name").lower() == name.lower()), None)


@function("delete")
def delete(nodes):
    for node in node_list(nodes):
        node.delete()


@function("instance")
def instance(node):
    """Everything comes along but the children: user properties and custom attributes too."""
    twin = _one(node).clone()
    twin.controller = node.controller.clone()
    twin.settings = node.settings | {"name": f"{node.get('name')}{len(session.nodes):03}"}
    twin.enter_scene()
    return twin


@function("instanceReplace")
def instance_replace(nodes, source):
    """Each keeps its own name, transform, material and object offset. Assumed: it can be undone."""
    for node in node_list(nodes):
        node.change("stack", _one(source).stack)


@function("copy")
def copy(value, destination=None):
    if isinstance(value, Bitmap):
        expect(destination, Bitmap).picture = value.picture.copy()
        return None
    twin = _cloned(value)
    # Assumed: unlike the Clone command, it leaves out the node's own custom attributes.
    twin.attributes = []
    return twin


def _cloned(node):
    twin = instance(node)
    twin.stack = node.stack.clone()
    return twin


@function("canConvertTo")
def can_convert(node, kind):
    return (
        kind in (_TRI_MESH, EditableMesh.CLASS, EditablePoly.CLASS) and _one(node).base.polygons() is not None
    )


def _collapse(node, kind, kept=0):
    polygons = _one(node).evaluate(kept)
    if polygons is None:
        return None
    stack = Stack(kind(polygons.clone().changed(is_poly=kind is EditablePoly)))
    stack.modifiers = node.stack.modifiers[:kept]
    node.change("stack", stack)
    return node


function("convertToPoly")(lambda node: _collapse(node, EditablePoly))
function("convertToMesh")(lambda node: _collapse(node, EditableMesh))


@function("mesh")
def mesh(*, vertices, faces):
    triangles = [[place(int(index), len(vertices), "Vertex") for index in face.xyz] for face in faces]
    return Node(EditableMesh(Polygons([point.xyz for point in vertices], triangles, is_poly=False)))


class TriMesh(Value):
    def __init__(self, points, face_count):
        self.points, self.face_count = points, face_count

    def get_numverts(self):
        return len(self.points)

    def get_numfaces(self):
        return self.face_count


@function("snapshotAsMesh")
def snapshot(node):
    """Posed, triangulated, and in the world."""
    polygons, rows = _one(node).evaluate(), node.object_world(session.time)
    return TriMesh(
        polygons.array() @ rows[:3, :3] + rows[3, :3], sum(len(face) - 2 for face in polygons.faces)
    )


@function("getVert")
def mesh_vertex(mesh, index):
    return point3(*expect(mesh, TriMesh).points[place(index, len(mesh.points), "Vertex")].tolist())


@function("free")
def free(mesh):
    expect(mesh, TriMesh).points = []


@function("setVertSelection")
def select_mesh_vertices(node, chosen):
    base = expect(_one(node).base, EditableMesh)
    base.change("selected", base.selected | {"vertex": places(chosen, len(base.mesh.points), "Vertex")})


@function("getVertSelection")
def selected_mesh_vertices(node):
    return BitArray(index + 1 for index in expect(_one(node).base, EditableMesh).selected["vertex"])


@function("update")
def update(node):
    _one(node)
    session.changed()


@function("addModifier")
def add_modifier(node, modifier, *, before=None):
    """`before` counts from the top, and the new modifier comes under that one."""
    stack = _one(node).stack
    if node.base.polygons() is None:
        raise MaxError("Modifier is not appropriate")
    before = 0 if before is None else place(before, len(stack.modifiers), "Modifier") + 1
    stack.change(
        "modifiers", [*stack.modifiers[:before], expect(modifier, Modifier), *stack.modifiers[before:]]
    )


@function("deleteModifier")
def delete_modifier(node, which):
    modifiers = _one(node).stack.modifiers
    doomed = modifiers[place(which, len(modifiers), "Modifier")] if type(which) is int else which
    if doomed not in modifiers:
        raise MaxError("The node does not have that modifier")
    node.stack.change("modifiers", [modifier for modifier in modifiers if modifier is not doomed])
    if session.edited is doomed:
        session.edited, session.sub_object_level = node.base, 0


@function("getUserPropBuffer")
def user_text(node):
    return _one(node).user_text


@function("setUserPropBuffer")
def set_user_text(node, text):
    """Assumed: it cannot be undone."""
    _one(node).change("user_text", expect(text, str), undoable=False)


@function("setUserProp")
def set_user_property(node, key, value):
    lines = [line for line in user_text(node).splitlines() if line.partition("=")[0].strip() != key]
    text = str(value).lower() if type(value) is bool else value
    set_user_text(node, "".join(f"{line}\r\n" for line in [*lines, f"{key} = {text}"]))


@function("group")
def group(nodes, *, name="Group001"):
    head = Dummy.create()
    head.set("name", name)
    head.set_pos(point3(*np.mean([node.get_pos().xyz for node in node_list(nodes)], axis=0).tolist()))
    head.is_group_head = True
    for node in node_list(nodes):
        set_group_member(node, True)
        if node.parent not in nodes:
            node.set_parent(head)
    return head


@function("setGroupMember")
def set_group_member(node, member):
    _one(node).change("is_group_member", expect(member, bool))


function("isGroupHead")(lambda node: _one(node).is_group_head)
function("isGroupMember")(lambda node: _one(node).is_group_member)


@function("select")
def select(nodes):
    before, chosen = session.selection, node_list(nodes)
    hold.put(lambda: setattr(session, "selection", [node for node in before if node.alive]))
    if chosen != before:
        session.selection, session.sub_object_level = chosen, 0
        _show_top()


def _show_top():
    shown = session.selection if session.panel == "modify" and len(session.selection) == 1 else []
    session.edited = next(((*node.stack.modifiers, node.base)[0] for node in shown), None)


function("clearSelection")(lambda: select([]))
function("getCommandPanelTaskMode")(lambda: Name(session.panel))


@function("setCommandPanelTaskMode")
def set_panel(mode):
    if word(mode) not in ("create", "modify", "hierarchy", "motion", "display", "utility"):
        raise MaxError(f"Unknown panel: {mode}")
    if word(mode) != session.panel:
        session.panel, session.sub_object_level = word(mode), 0
        _show_top()


def _set_level(level):
    if level and session.edited is None:
        raise MaxError("Cannot set a sub-object level: the Modify panel shows nothing")
    session.sub_object_level = expect(level, int)


class ModPanel(Value):
    def do_getcurrentobject(self):
        return session.edited

    def do_setcurrentobject(self, entry, *, node=None):
        """Assumed: it does not open the panel by itself. Only a redraw would evaluate the stack."""
        if node:
            select(node)
        stacks = [(*chosen.stack.modifiers, chosen.base) for chosen in session.selection]
        if session.panel == "modify" and len(stacks) == 1 and entry in stacks[0]:
            session.edited, session.sub_object_level = entry, 0
            if not session.redraw_blocks:
                session.selection[0].evaluate()


class MaxOps(Value):
    def do_isinnoninteractivemode(self):
        return session.is_batch

    def do_geticuimenumgr(self):
        if session.year < 2025:
            raise MaxError('Unknown property: "GetICuiMenuMgr" in maxOps')
        return cui

    def do_clonenodes(self, nodes, *, clonetype, newnodes):
        newnodes.target = list(
            map({"copy": _cloned, "instance": instance}[word(clonetype)], node_list(nodes))
        )
        return True

    def do_collapsenodeto(self, node, index, no_warning):
        """That modifier and all below it."""
        kept = place(index, len(_one(node).stack.modifiers), "Modifier")
        return bool(_collapse(node, EditablePoly if node.evaluate(kept).is_poly else EditableMesh, kept))


class InstanceManager(Value):
    def do_canmakeobjectsunique(self, nodes):
        chosen = node_list(nodes)
        return any(
            other.stack is node.stack for node in chosen for other in session.nodes if other is not node
        )

    def do_makeobjectsunique(self, nodes, option):
        if word(option) not in ("prompt", "individual", "group"):
            raise MaxError(f"Unknown option: {option}")
        for node in node_list(nodes):
            node.change("stack", node.stack.clone())
        return True


class Refs(Value):
    def do_dependentnodes(self, target):
        """Assumed: also deleted nodes that something still holds."""

        def used(node):
            bones = [
                bone.node for modifier in node.stack.modifiers for bone in getattr(modifier, "bones", ())
            ]
            position = getattr(node.controller, "parts", {}).get("position")
            return [*bones, *(other for other, _ in getattr(position, "targets", ()))]

        nodes = [item for item in ANIMATABLES.values() if type(item) is Node]
        return [node for node in nodes if _one(target) in used(node)]


class BoneSys(Value):
    def do_createbone(self, start, end, up):
        along = np.subtract(expect(end, Point3).xyz, start.xyz)
        side = np.cross(up.xyz, along)
        rows, node = np.eye(4), Bone.create()
        rows[:3, :3] = [axis / np.linalg.norm(axis) for axis in (along, side, np.cross(along, side))]
        rows[3, :3] = start.xyz
        node.set_transform(Matrix3(rows))
        node.set("length", float(np.linalg.norm(along)))
        return node


class Biped(Value):
    def do_createnew(self, height, angle, position):
        """Only the centre of mass and one chain of its parts, which have object offsets."""
        above = None
        for suffix in ("", " Pelvis", " Spine", " Neck", " Head"):
            rows, node = np.eye(4), BipedPart.create()
            rows[3, :3] = (0, 0, height / 10) if above else expect(position, Point3).xyz
            node.parent = above
            node.controller = BipedLimb(rows, above.controller.root) if above else BipedRoot(rows)
            node.set("name", f"Bip001{suffix}")
            node.set("objectoffsetpos", point3(height / 100, 0, 0))
            above = node
        return above.controller.get_rootnode()


class LayerManager(Value):
    def get_current(self):
        return session.layer

    def do_getlayer(self, index):
        """It counts from 0, and only that one is offered."""
        return [DEFAULT_LAYER][index]

    def do_newlayerfromname(self, name):
        return SceneLayer(expect(name, str))


def make_external(node):
    """For tests: the node's object now comes from another file, as after File > Reference > XRef Objects."""
    node._value.stack.base = XRefObject(node._value.base)


GLOBALS["objects"] = Variable(lambda: list(session.nodes))
GLOBALS["selection"] = Variable(lambda: list(session.selection))
GLOBALS["subobjectlevel"] = Variable(
    lambda: None if session.edited is None else session.sub_object_level, _set_level
)
GLOBALS.update(modpanel=ModPanel(), maxops=MaxOps(), instancemgr=InstanceManager(), refs=Refs())
GLOBALS.update(bonesys=BoneSys(), biped=Biped(), layermanager=LayerManager())
