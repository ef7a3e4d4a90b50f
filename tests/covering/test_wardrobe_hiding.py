import numpy as np

from tannery.character.covering.skin import Coverage
from tannery.character.part import Part
from tannery.character.shelf import Shelf
from tannery.geometry.triangulation import triangulate
from tannery.wolfskin import SolvedMesh

WORN = ("Body/Body_MF", "Top/Tshirt_F", "Bottom/Jeans_F", "Feet/Shoes_MF")


def test_no_skin_shows_through_the_worst_outfit_and_no_hole_opens(wardrobe, bpy):
    """Blender's BVH looks at the middle of faces from all around."""
    from mathutils.bvhtree import BVHTree

    paths, shelf, coverage = (
        [wardrobe / f"characters/{name}.gamex.glb" for name in WORN],
        Shelf(8),
        Coverage(),
    )
    parts = [Part(SolvedMesh(p.parent.name, p, skin=p == paths[0]), shelf.read(p)) for p in paths]
    body, *garments = (part.asset.pieces[0].mesh for part in parts)
    hidden, tucks = coverage.hidden_skin(parts)["Body"][body], coverage.tucks(parts)["Body"][body]
    triangles, gone = body.corner_vertices[triangulate(body)], np.repeat(hidden, body.face_sizes - 2)
    cloth = np.concatenate([mesh.positions[mesh.corner_vertices[triangulate(mesh)]] for mesh in garments])

    def tree(corners):
        return BVHTree.FromPolygons(
            corners.reshape(-1, 3).tolist(), np.arange(len(corners) * 3).reshape(-1, 3).tolist()
        )

    def survey(skin):
        """The share of rays that meet skin with cloth just under it, and that meet the inside of anything."""
        scene, under, random = tree(np.r_[skin, cloth]), tree(cloth), np.random.default_rng(0)
        ways = random.normal(size=(10_000, 3))
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        starts = cloth.mean(axis=1)[random.integers(len(cloth), size=len(ways))] - 3 * ways
        through = inside = 0
        for start, way in zip(starts.tolist(), ways.tolist(), strict=True):
            point, normal, index, _ = scene.ray_cast(start, way)
            if point:
                inside += normal.dot(way) > 0
                below = under.ray_cast(point, -normal, 0.02)[1] if index < len(skin) else None
                through += bool(below and below.dot(normal) > 0.5)
        return through / len(ways), inside / len(ways)

    before, after = survey(body.positions[triangles]), survey((body.positions + tucks)[triangles[~gone]])
    assert before[0] > 0.05 and after[0] < 0.001
    assert after[1] < before[1] + 0.002
    assert hidden.mean() > 0.25
