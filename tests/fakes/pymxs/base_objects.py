"""What is at the bottom of a modifier stack. Calling one of these classes makes a node."""

from .nodes import Node
from .objects import max_class
from .parameters import Parametric
from .polygons import MapChannel, Polygons
from .subdivision import subdivided
from .values import point3


class BaseObject(Parametric):
    @classmethod
    def create(cls):
        return Node(cls())

    def polygons(self):
        return None


class Editable(BaseObject):
    def __init__(self, mesh=None):
        super().__init__()
        self.mesh, self.selected = mesh or Polygons(is_poly=False), {"vertex": [], "face": []}

    def polygons(self):
        return self.mesh

    def clone(self):
        twin = super().clone()
        twin.mesh = self.mesh.clone()
        return twin


@max_class("Editable_mesh", "GeometryClass")
class EditableMesh(Editable):
    """Its polygons stand for triangles that are joined by invisible edges."""


@max_class("Editable_Poly", "GeometryClass", creatable=False)
class EditablePoly(Editable):
    """With Use NURMS Subdivision, what goes up the stack is not its own mesh."""

    FIELDS = {"surfsubdivide": False}

    def polygons(self):
        return subdivided(self.mesh).changed(is_poly=True) if self.fields["surfsubdivide"] else self.mesh


BaseObject.TRIANGLES = EditableMesh.CLASS


def _box(low, high):
    """With Max's own vertex order, a smoothing group for each side, and its material IDs."""
    xs, ys, zs = zip(low, high, strict=True)
    mesh = Polygons([(float(x), float(y), float(z)) for z in zs for y in ys for x in xs], is_poly=False)
    faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6]]
    for side, (face, material_id) in enumerate(zip(faces, (2, 1, 5, 4, 6, 3), strict=True)):
        mesh.add_face(face, 2 << side, material_id)
    return mesh


@max_class("Box", "GeometryClass")
class Box(BaseObject):
    FIELDS = {"length": 25.0, "width": 25.0, "height": 25.0, "mapcoords": False}

    def polygons(self):
        length, width, height, mapped = map(self.get, self.FIELDS)
        mesh = _box((-width / 2, -length / 2, 0), (width / 2, length / 2, height))
        if mapped:
            square = [(0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (1.0, 1.0, 0.0), (0.0, 1.0, 0.0)]
            mesh.maps[1] = MapChannel(square, [[0, 1, 2, 3]] * 6)
        return mesh


@max_class("BoneGeometry", "GeometryClass", creatable=False)
class Bone(BaseObject):
    """A bone is geometry too, along its X axis."""

    FIELDS = {"length": 10.0}

    def polygons(self):
        return _box((0, -1, -1), (self.fields["length"], 1, 1))


@max_class("Biped_Object", "GeometryClass", creatable=False)
class BipedPart(BaseObject):
    def polygons(self):
        return _box((0, -1, -1), (5, 1, 1))


@max_class("XRefObject", "GeometryClass", creatable=False)
class XRefObject(BaseObject):
    def __init__(self, source):
        super().__init__()
        self.source = source

    def polygons(self):
        return self.source.polygons()


@max_class("Targetobject", "GeometryClass")
class Target(BaseObject):
    """Geometry by its superclass, with no mesh."""


@max_class("Dummy", "helper")
class Dummy(BaseObject):
    FIELDS = {"boxsize": point3(10, 10, 10)}


@max_class("Point", "helper")
class Point(BaseObject):
    FIELDS = {"size": 20.0, "cross": True, "box": False, "axistripod": False}


@max_class("Omnilight", "light")
class Light(BaseObject):
    pass
