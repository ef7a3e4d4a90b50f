"""The wardrobe through its maps, judged by its own shape keys and by Blender's BVH."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from shaped_bodies import mesh_of
from tannery import gamex
from tannery.character.deformation.bake_files import Bakery
from tannery.character.deformation.fitting import Body
from tannery.geometry.normals import corner_normals
from tannery.geometry.topology import corner_edges
from tannery.geometry.triangulation import triangulate
from tannery.model import Mesh
from tannery.wolfskin.sliders import DeformationMap

pytestmark = pytest.mark.blender

SUMS = [
    {"Male": 1, "Muscular": 1},
    {"Female": 1, "Heavy": 1},
    {"Heavy": 1, "Belly": 1, "HipsWide": 1},
    {"Female": 0.7, "Thin": 0.5, "ShouldersNarrow": 1},
]


class Dressed:
    def __init__(self, wardrobe, folder):
        files = {gamex.asset_name(path): path for path in (wardrobe / "characters").glob("*/*.glb")}
        for name, size, robe in (("Body_MF", 1024, False), ("RobeCage", 256, True)):
            bakery = Bakery(files[name], size, robe)
            bakery.write(bakery.shapes(), folder / name, several=True)
        self.garments = {name: gamex.read(path).asset for name, path in files.items()}
        self.asset, cage = self.garments.pop("Body_MF"), self.garments.pop("RobeCage")
        self.cage, self.on_cage = mesh_of(cage), Body([cage]).fit(self.garments["Formal_F"])
        self.skin, self.body = mesh_of(self.asset), Body([self.asset])
        self.fits = {name: self.body.fit(asset) for name, asset in self.garments.items()}
        self.maps = {
            name: DeformationMap(folder / "Body_MF" / f"{name}.dmap", folder / "RobeCage" / f"{name}.dmap")
            for name in self.skin.shapes
        }

    def offsets(self, garment, weights):
        fit, mesh = self.fits[garment], mesh_of(self.garments[garment])
        return sum(weight * fit.offsets(self.maps[shape])[mesh] for shape, weight in weights.items())


@pytest.fixture(scope="module")
def dressed(wardrobe, tmp_path_factory):
    return Dressed(wardrobe, tmp_path_factory.mktemp("maps"))


def test_the_body_through_a_map_is_its_shape_key(dressed):
    fit = dressed.body.fit(dressed.asset)
    assert len(dressed.maps) == 17
    for name, effect in dressed.maps.items():
        found, wanted = fit.offsets(effect)[dressed.skin], dressed.skin.shapes[name].deltas
        errors = np.linalg.norm(found - wanted, axis=1)
        assert np.percentile(errors, 99) < 0.001, name
        assert errors.max() < 0.0035, name
        assert not found[~wanted.any(axis=1)].any(), name


def test_a_body_split_at_every_edge_has_no_cracks(dressed):
    skin = dressed.skin
    corners = np.arange(len(skin.corner_vertices), dtype=np.int32)
    split = Mesh(skin.positions[skin.corner_vertices], skin.face_sizes, corners, uv_sets=skin.uv_sets)
    asset = replace(dressed.asset, pieces=(replace(dressed.asset.pieces[0], mesh=split),))
    found = Body([asset]).fit(asset).offsets(dressed.maps["Male"])[split]
    by_vertex = np.zeros_like(skin.positions)
    by_vertex[skin.corner_vertices] = found
    assert np.array_equal(found, by_vertex[skin.corner_vertices])
    assert np.abs(by_vertex - skin.shapes["Male"].deltas).max() < 0.0035


def stretch(mesh, offsets):
    first, second = corner_edges(mesh).T
    edges = mesh.positions[first] - mesh.positions[second]
    return (
        np.linalg.norm(edges + offsets[first] - offsets[second], axis=1) / np.linalg.norm(edges, axis=1)
    ).max()


def test_the_skirt_stretches_no_more_than_its_cage(dressed):
    skirt = mesh_of(dressed.garments["Formal_F"])
    for name, effect in dressed.maps.items():
        most = stretch(dressed.cage, dressed.cage.shapes[name].deltas) + 1e-4
        assert stretch(skirt, dressed.on_cage.offsets(DeformationMap(effect.robe))[skirt]) <= most, name
        if name == "Muscular":
            # The cage's key is empty while the thighs grow, so on the body the skirt has to make room.
            assert not dressed.cage.shapes[name].deltas.any()
            most = 1.2
        assert stretch(skirt, dressed.offsets("Formal_F", {name: 1})) <= most, name


def test_only_the_skirt_takes_the_robe_map(dressed):
    plain = DeformationMap(dressed.maps["Heavy"].path)
    robes = [
        name
        for name, asset in dressed.garments.items()
        if (dressed.fits[name].offsets(plain)[mesh_of(asset)] != dressed.offsets(name, {"Heavy": 1})).any()
    ]
    assert robes == ["Formal_F"]


def sunk(tree, points):
    """(N,) flags for over 1 mm inside. Rays confirm it, since the nearest face misleads behind an ear."""
    flags = np.zeros(len(points), bool)
    for index, point in enumerate(points.tolist()):
        place, normal, _, distance = tree.find_nearest(point)
        if distance > 0.001 and normal.dot(place) > normal.dot(point):
            ways = (1, 0.1, 0.2), (-0.7, 0.1, 0.7), (-0.3, 0.2, -1)
            hits = ((tree.ray_cast(point, way)[1], way) for way in ways)
            flags[index] = sum(face is not None and face.dot(way) > 0 for face, way in hits) > 1
    return flags


def test_no_shape_pushes_a_garment_into_the_body(dressed):
    import bpy  # noqa: F401, since it brings mathutils
    from mathutils.bvhtree import BVHTree

    skin = dressed.skin
    triangles = skin.corner_vertices[triangulate(skin)].tolist()
    neutral = BVHTree.FromPolygons(skin.positions.tolist(), triangles)
    left_behind = 0
    for weights in [*({name: 1} for name in dressed.maps), *SUMS]:
        deltas = sum(weight * skin.shapes[name].deltas for name, weight in weights.items())
        tree = BVHTree.FromPolygons((skin.positions + deltas).tolist(), triangles)
        vertices, normals = (
            KDTree(skin.positions + deltas, balanced_tree=False, compact_nodes=False),
            np.zeros_like(deltas),
        )
        normals[skin.corner_vertices] = corner_normals(replace(skin, positions=vertices.data, normals=None))
        moving = skin.positions[deltas.any(axis=1)]
        for name, asset in dressed.garments.items():
            points, offsets = mesh_of(asset).positions, dressed.offsets(name, weights)
            reach = moving.min(axis=0) - 0.1, moving.max(axis=0) + 0.1
            near = offsets.any(axis=1) | ((points > reach[0]) & (points < reach[1])).all(axis=1)
            # Only to save time: what is well above its nearest vertex is outside.
            moved = (points + offsets)[near]
            nearest = vertices.query(moved)[1]
            low = ((moved - vertices.data[nearest]) * normals[nearest]).sum(axis=1) < 0.002
            inside = points[near][low][sunk(tree, moved[low])]
            assert (~sunk(neutral, inside)).sum() <= 0.001 * len(points), (name, weights)
            if weights == {"Belly": 1} and name == "Shirt_M":
                left_behind = sunk(tree, points).sum() - sunk(neutral, points).sum()
    assert left_behind > 20, "the judge sees a shirt that does not follow"
