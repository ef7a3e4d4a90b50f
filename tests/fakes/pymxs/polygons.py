"""The mesh that flows up a modifier stack. Indices start at 0 in here."""

import copy
import functools
from typing import NamedTuple

import numpy as np


class MapChannel(NamedTuple):
    """It has its own vertices, and a face for each of the mesh's."""

    vertices: list
    faces: list


class Polygons:
    has_isolines = False
    hidden = frozenset()

    def __init__(self, points=(), faces=(), is_poly=True):
        self.points, self.faces, self.is_poly = list(points), [], is_poly
        self.smoothing, self.material_ids, self.edges, self.sides = [], [], [], set()
        self.maps, self.vertex_data, self.edge_data = {}, {}, {}
        self.explicit_normals = {}  # by face and corner
        for face in faces:
            self.add_face(face)

    def add_face(self, face, smoothing=0, material_id=1):
        for side in sides_of(face):
            if side[::-1] not in self.sides:
                self.edges.append(side)
            self.sides.add(side)
        self.faces.append(list(face))
        self.smoothing.append(smoothing)
        self.material_ids.append(material_id)

    def changed(self, **parts):
        """It shares the rest."""
        result = copy.copy(self)
        vars(result).update(parts)
        return result

    @functools.cached_property
    def points(self):
        """Only a deformed mesh gets here, and only once somebody looks."""
        return list(zip(*self.deformed().astype(np.float32).T.tolist(), strict=True))

    def array(self):
        return np.array(self.points, np.float64).reshape(-1, 3)

    def moved_to(self, points):
        """They may be given as a function."""
        result = self.changed(deformed=points if callable(points) else lambda: points)
        vars(result).pop("points", None)
        return result

    def clone(self):
        parts = {"points": self.points} | vars(self)
        result = self.changed(**{name: copy.copy(part) for name, part in parts.items()})
        result.maps = {number: MapChannel(*map(list, channel)) for number, channel in self.maps.items()}
        result.vertex_data = {number: list(values) for number, values in self.vertex_data.items()}
        result.edge_data = {number: list(values) for number, values in self.edge_data.items()}
        return result


def sides_of(face):
    return list(zip(face, [*face[1:], face[0]], strict=True))
