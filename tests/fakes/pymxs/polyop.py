"""The polyop struct.

Given a node, it reads the top of the stack and writes the base object, in world coordinates. Given a base
object, it uses that object's own. Assumed: nothing here can be undone, as is true of the map functions.
"""

import numpy as np

from .algebra import inverted
from .base_objects import EditablePoly
from .hold import hold
from .nodes import Node
from .objects import Value, expect, float32, place
from .polygons import MapChannel, sides_of
from .session import GLOBALS, MaxError, session
from .values import BitArray, Point3, places


def _read(poly):
    poly = poly.require_alive().base if _is_bare(poly) else poly
    mesh = poly.evaluate() if type(poly) is Node else expect(poly, EditablePoly).mesh
    if mesh is None or not mesh.is_poly:
        raise MaxError("Poly operation on non-Editable Poly")
    return mesh


def _is_bare(poly):
    return type(poly) is Node and not poly.stack.modifiers and type(poly.base) is EditablePoly


def _base(poly):
    base = poly.require_alive().base if type(poly) is Node else poly
    if type(base) is not EditablePoly:
        raise MaxError("Poly operation on non-Editable Poly")
    session.changed()
    return base


def _through(poly, points, inward=False):
    if type(poly) is not Node or not points:
        return points
    if ((rows := poly.object_world(session.time)) == np.eye(4)).all():
        return points
    rows = inverted(rows) if inward else rows
    return list(map(tuple, (np.array(points) @ rows[:3, :3] + rows[3, :3]).astype(np.float32).tolist()))


def _map(mesh, channel):
    if channel not in mesh.maps:
        raise MaxError(f"Map support not enabled for specified map channel: {channel}")
    return mesh.maps[channel]


def _data(channels, channel):
    if channel not in channels:
        raise MaxError(f"Data support not enabled for channel: {channel}")
    return channels[channel]


def _from_one(indices):
    return [index + 1 for index in indices]


class PolyOp(Value):
    def do_getnumverts(self, poly):
        return len(_read(poly).points)

    def do_getnumfaces(self, poly):
        return len(_read(poly).faces)

    def do_getnumedges(self, poly):
        return len(_read(poly).edges)

    def do_getvert(self, poly, index):
        return self.do_getverts(poly, expect(index, int))[0]

    def do_getverts(self, poly, chosen):
        points = _read(poly).points
        return list(map(Point3, _through(poly, [points[at] for at in places(chosen, len(points), "Vertex")])))

    def do_setvert(self, poly, chosen, positions):
        points = _base(poly).mesh.points
        targets = places(chosen, len(points), "Vertex")
        positions = positions if type(positions) is list else [positions] * len(targets)
        if len(positions) != len(targets):
            raise MaxError("The vertex and position arrays are not the same size")
        local = _through(poly, [expect(position, Point3).xyz for position in positions], inward=True)
        for at, point in zip(targets, local, strict=True):
            points[at] = point

    def do_createvert(self, poly, position):
        mesh = _base(poly).mesh
        mesh.points += _through(poly, [expect(position, Point3).xyz], inward=True)
        for values in mesh.vertex_data.values():
            values.append(0.0)
        return len(mesh.points)

    def do_createpolygon(self, poly, vertices):
        """A face that does not fit its neighbours is turned over, or else refused."""
        mesh = _base(poly).mesh
        if hold.do_holding():
            raise MaxError("Each call would put a copy of the mesh's topology on the undo stack")
        face = [place(index, len(mesh.points), "Vertex") for index in expect(vertices, list)]
        for attempt in (face, face[::-1]):
            if len(set(face)) == len(face) > 2 and mesh.sides.isdisjoint(sides_of(attempt)):
                mesh.add_face(attempt)
                for channel in mesh.maps.values():
                    channel.faces.append([0] * len(face))
                for values in mesh.edge_data.values():
                    values += [0.0] * (len(mesh.edges) - len(values))
                return len(mesh.faces)
        return None

    def do_getfaceverts(self, poly, face):
        faces = _read(poly).faces
        return _from_one(faces[place(face, len(faces), "Face")])

    def do_getedgeverts(self, poly, edge):
        edges = _read(poly).edges
        return _from_one(edges[place(edge, len(edges), "Edge")])

    def do_getfacesmoothgroup(self, poly, face):
        """Signed, so that group 32 makes it negative."""
        groups = _read(poly).smoothing
        return (groups[place(face, len(groups), "Face")] + 2**31) % 2**32 - 2**31

    def do_setfacesmoothgroup(self, poly, chosen, bits):
        groups = _base(poly).mesh.smoothing
        if not -(2**31) <= expect(bits, int) < 2**31:
            raise MaxError(f"Assumed: {bits} does not fit an Integer")
        for at in places(chosen, len(groups), "Face"):
            groups[at] = bits % 2**32

    def do_getfacematid(self, poly, face):
        ids = _read(poly).material_ids
        return ids[place(face, len(ids), "Face")]

    def do_setfacematid(self, poly, chosen, material_id):
        ids = _base(poly).mesh.material_ids
        for at in places(chosen, len(ids), "Face"):
            ids[at] = place(material_id, 65535, "Material") + 1

    def do_getnummaps(self, poly):
        """It counts from channel 0, unused ones too."""
        return max([1, *_read(poly).maps]) + 1

    def do_getmapsupport(self, poly, channel):
        place(channel + 3, 102, "Map channel")
        return channel in _read(poly).maps

    def do_setmapsupport(self, poly, channel, support):
        mesh = _base(poly).mesh
        place(channel + 3, 102, "Map channel")
        if not expect(support, bool):
            mesh.maps.pop(channel, None)
        elif channel not in mesh.maps:
            mesh.maps[channel] = MapChannel([(1.0, 1.0, 1.0)] * len(mesh.points), list(mesh.faces))

    def do_getnummapverts(self, poly, channel):
        return len(_map(_read(poly), channel).vertices)

    def do_setnummapverts(self, poly, channel, count, *, keep=False):
        vertices = _map(_base(poly).mesh, channel).vertices
        vertices[:] = ((vertices if keep else []) + [(np.nan,) * 3] * count)[:count]

    def do_getmapvert(self, poly, channel, index):
        vertices = _map(_read(poly), channel).vertices
        return Point3(vertices[place(index, len(vertices), "Map vertex")])

    def do_setmapvert(self, poly, channel, index, value):
        vertices = _map(_base(poly).mesh, channel).vertices
        vertices[place(index, len(vertices), "Map vertex")] = expect(value, Point3).xyz

    def do_getmapface(self, poly, channel, face):
        faces = _map(_read(poly), channel).faces
        return _from_one(faces[place(face, len(faces), "Map face")])

    def do_setmapface(self, poly, channel, face, indices):
        vertices, faces = _map(_base(poly).mesh, channel)
        at = place(face, len(faces), "Map face")
        if len(expect(indices, list)) != len(faces[at]):
            raise MaxError("A map face of another degree corrupts the mesh")
        faces[at] = [place(index, len(vertices), "Map vertex") for index in indices]

    def do_getvdatachannelsupport(self, poly, channel):
        return place(channel, 100, "Vertex data channel") + 1 in _read(poly).vertex_data

    def do_setvdatachannelsupport(self, poly, channel, support):
        mesh = _base(poly).mesh
        _support(mesh.vertex_data, place(channel, 100, "Vertex data channel") + 1, support, len(mesh.points))

    def do_getvdatavalue(self, poly, channel, vertex):
        values = _data(_read(poly).vertex_data, channel)
        return values[place(vertex, len(values), "Vertex")]

    def do_setvdatavalue(self, poly, channel, chosen, value):
        _fill(_data(_base(poly).mesh.vertex_data, channel), chosen, value)

    def do_getedatachannelsupport(self, poly, channel):
        return place(channel, 10, "Edge data channel") + 1 in _read(poly).edge_data

    def do_setedatachannelsupport(self, poly, channel, support):
        mesh = _base(poly).mesh
        _support(mesh.edge_data, place(channel, 10, "Edge data channel") + 1, support, len(mesh.edges))

    def do_getedatavalue(self, poly, channel, edge):
        values = _data(_read(poly).edge_data, channel)
        return values[place(edge, len(values), "Edge")]

    def do_setedatavalue(self, poly, channel, chosen, value):
        _fill(_data(_base(poly).mesh.edge_data, channel), chosen, value)

    def do_gethiddenfaces(self, poly):
        return BitArray(_from_one(sorted(_read(poly).hidden)))

    def do_sethiddenfaces(self, poly, chosen):
        """Assumed: faces that were hidden stay so."""
        mesh = _base(poly).mesh
        mesh.hidden |= frozenset(places(chosen, len(mesh.faces), "Face"))

    def do_unhideallfaces(self, poly):
        _base(poly).mesh.hidden = frozenset()

    def do_getvertselection(self, poly):
        return BitArray(_from_one(expect(getattr(poly, "base", poly), EditablePoly).selected["vertex"]))

    def do_getfaceselection(self, poly):
        return BitArray(_from_one(expect(getattr(poly, "base", poly), EditablePoly).selected["face"]))

    def do_setvertselection(self, poly, chosen):
        base = _base(poly)
        base.selected = base.selected | {"vertex": places(chosen, len(base.mesh.points), "Vertex")}

    def do_setfaceselection(self, poly, chosen):
        base = _base(poly)
        base.selected = base.selected | {"face": places(chosen, len(base.mesh.faces), "Face")}


def _support(channels, channel, support, count):
    """Assumed: a new channel's values are not zero."""
    if expect(support, bool):
        channels.setdefault(channel, [1.0] * count)
    else:
        channels.pop(channel, None)


def _fill(values, chosen, value):
    for at in places(chosen, len(values), "Sub-object"):
        values[at] = float32(value)


GLOBALS["polyop"] = PolyOp()
