"""The demo's cast is sound geometry, its parts fit together, and its Wolfskin data matches it."""

import re
import shutil
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from PIL import Image
from scipy.spatial import KDTree

import tannery
from tannery.project.project import create_project
from tannery.wolfskin import Library
from tannery_blender.contact_sheet import render_portraits
from tannery_blender.demo import model_cast, pictures, strike_pose
from tannery_blender.demo.hats import HAT_AXIS, HAT_RIM
from tannery_blender.demo.head import CENTRE
from tannery_blender.demo.poses import POSES

pytestmark = pytest.mark.blender

CONTENT = Path(tannery.__file__).parent / "demo" / "content"


def model_afresh() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    model_cast()


@pytest.fixture
def rig() -> Iterator[bpy.types.Object]:
    """The cast at rest. It is modelled again only when another test has replaced the scene."""
    if not bpy.context.scene.get("holds the test cast"):
        model_afresh()
        bpy.context.scene["holds the test cast"] = True
    yield bpy.data.objects["Human"]
    if bpy.context.scene.get("holds the test cast"):
        for bone in bpy.data.objects["Human"].pose.bones:
            bone.matrix_basis.identity()


def read(items, name: str, width: int, dtype=np.float32) -> np.ndarray:
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def points(mesh) -> np.ndarray:
    return read(mesh.vertices, "co", 3)


def quads(mesh) -> np.ndarray:
    return read(mesh.loops, "vertex_index", 1, np.int32).reshape(-1, 4)


def uvs(mesh) -> np.ndarray:
    return read(mesh.uv_layers[0].data, "uv", 2)


def weights(mesh) -> list[list[float]]:
    return [[group.weight for group in vertex.groups] for vertex in mesh.vertices]


def shapes(mesh) -> dict[str, np.ndarray]:
    return {key.name: read(key.data, "co", 3) - points(mesh) for key in mesh.shape_keys.key_blocks[1:]}


def posed(name: str):
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def tree(*names: str) -> BVHTree:
    meshes = [posed(name) for name in names]
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    faces = np.vstack([quads(mesh) + start for mesh, start in zip(meshes, starts, strict=False)])
    return BVHTree.FromPolygons(np.vstack([points(mesh) for mesh in meshes]).tolist(), faces.tolist())


def test_every_part_is_a_clean_skinned_quad_mesh(rig):
    assert len(rig.children) > 30
    for part in rig.children:
        mesh = part.data
        assert re.fullmatch(r"[\w-]+_(M|F|MF)", part.name)
        assert part.matrix_world == Matrix.Identity(4)
        assert [modifier.object for modifier in part.modifiers] == [rig]
        assert not mesh.validate(), part.name
        assert (read(mesh.polygons, "loop_total", 1, np.int32) == 4).all(), part.name
        assert 2 * len(mesh.polygons) < 16_000, part.name
        assert read(mesh.loop_triangles, "area", 1).min() > 1e-9, part.name
        assert uvs(mesh).min() >= 0 and uvs(mesh).max() <= 1, part.name
        assert set(part.vertex_groups.keys()) <= set(rig.data.bones.keys())
        assert all(len(shares) <= 4 and abs(sum(shares) - 1) < 1e-5 for shares in weights(mesh)), part.name


def test_neighbouring_faces_agree_on_which_side_is_out(rig):
    for part in rig.children:
        faces = quads(part.data)
        sides = np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2)
        assert len(np.unique(sides, axis=0)) == len(sides), part.name


def test_both_bodies_share_topology_uvs_and_shape_keys(rig):
    male, female = (bpy.data.objects[name].data for name in ("Body_M", "Body_F"))
    assert np.array_equal(quads(male), quads(female))
    assert np.array_equal(uvs(male), uvs(female))
    assert not np.allclose(points(male), points(female))
    for mesh in (male, female):
        assert mesh.shape_keys.key_blocks.keys()[:4] == ["Basis", "Smile", "Blink", "BrowsUp"]
        for key in mesh.shape_keys.key_blocks[1:]:
            assert 0.004 < abs(read(key.data, "co", 3) - points(mesh)).max() < 0.05


@pytest.mark.parametrize("name", ["Body_M", "Body_F", "Physiques_MF", "RobeCage_MF"])
def test_shapes_are_symmetric_and_keep_to_head_or_body(rig, name):
    mesh = bpy.data.objects[name].data
    rest = points(mesh)
    distances, twins = KDTree(rest).query(rest * [-1, 1, 1])
    for shape, moves in shapes(mesh).items():
        # All but the glints in the eyes have a twin.
        assert abs(moves - moves[twins] * [-1, 1, 1])[distances < 1e-6].max() < 1e-5, shape
        heights = rest[moves.any(axis=1), 2]
        assert heights.min() > 1.24 if name.startswith("Body") else heights.max() < 1.26, shape


@pytest.mark.parametrize(
    ("name", "axis", "along"),
    [
        ("Body_F", 0, "NoseWide JawWide EyesApart MouthWide"),
        ("Body_F", 1, "NoseLong ChinForward"),
        ("Body_F", 2, "NoseHigh ChinLong BrowsHigh"),
        ("Physiques_MF", 0, "ShouldersWide WaistWide HipsWide"),
        ("Physiques_MF", 1, "ChestFull BellyRound SeatFull"),
    ],
)
def test_shapes_move_along_one_axis(rig, name, axis, along):
    moves = shapes(bpy.data.objects[name].data)
    for shape in along.split():
        assert (moves[shape][:, axis] ** 2).sum() > 0.7 * (moves[shape] ** 2).sum(), shape


def test_the_tattoo_lies_on_the_left_forearm(rig):
    [box] = set(re.findall(r'box="(.*?)"', (CONTENT / "items/Body/Body.item.wsk").read_text()))
    left, top, width, height = map(float, box.split())
    mesh = bpy.data.objects["Body_M"].data
    u, v = uvs(mesh).T
    inked = quads(mesh).ravel()[(u > left) & (u < left + width) & (1 - v > top) & (1 - v < top + height)]
    forearm = rig.data.bones["lowerarm_l"]
    middle = (forearm.head_local + forearm.tail_local) / 2
    assert np.linalg.norm(points(mesh)[inked] - middle, axis=1).max() < forearm.length / 2


def test_the_skin_has_no_cracks_below_the_neck(rig):
    mesh = bpy.data.objects["Body_M"].data
    uses = np.bincount(read(mesh.loops, "edge_index", 1, np.int32).ravel())
    open_ends = read(mesh.edges, "vertices", 2, np.int32)[uses != 2]
    assert points(mesh)[open_ends, 2].min() > 1.3


def test_modelling_again_gives_the_same_arrays(rig):
    def snapshot():
        meshes = {mesh.name: mesh for mesh in bpy.data.meshes}
        return {
            name: (points(mesh).tobytes(), quads(mesh).tobytes(), uvs(mesh).tobytes(), weights(mesh))
            for name, mesh in meshes.items()
        }, [moves.tobytes() for mesh in meshes.values() if mesh.shape_keys for moves in shapes(mesh).values()]

    first = snapshot()
    model_afresh()
    assert snapshot() == first


@pytest.mark.parametrize("gender", "MF")
def test_no_skin_shows_through_clothes_in_any_pose(rig, gender):
    body = f"Body_{gender}"
    x, _, z = points(bpy.data.objects[body].data).T
    trunk = (abs(x) < 0.2) & (z < 1.19)
    sleeves = (abs(x) > 0.1) & (abs(x) < 0.38) & (z > 0.85) & (z < 1.21)
    covered = {
        ("TShirt", "Shorts"): trunk & (z > 0.54),
        ("Hoodie", "Trousers"): (trunk & (z > 0.25)) | sleeves,
        ("Jumper", "Trousers"): (trunk & (z > 0.25)) | sleeves,
        ("Robe", "Trousers"): (trunk & (z > 0.25)) | (sleeves & (abs(x) < 0.33)),
    }
    if gender == "F":
        covered["TShirt", "Skirt"] = trunk & (z > 0.7)
    for index in range(len(POSES)):
        strike_pose(rig, index)
        skin, normals = points(posed(body)), read(posed(body).vertex_normals, "vector", 3)
        for outfit, region in covered.items():
            hidden = region & (normals[:, 2] > -0.9)  # A ray straight down can leave by the hem.
            # The body blocks rays too: from inside an elbow's crease, they run down the sleeve.
            dressed = tree(body, *(f"{garment}_{gender}" for garment in outfit))
            rays = zip((skin + 1e-4 * normals)[hidden].tolist(), normals[hidden].tolist(), strict=True)
            showing = [point for point, normal in rays if dressed.ray_cast(point, normal)[0] is None]
            assert not showing, (index, outfit)


@pytest.mark.parametrize("gender", "MF")
def test_trousers_stay_inside_the_robe_in_any_pose(rig, gender):
    for index in range(len(POSES)):
        strike_pose(rig, index)
        robe = tree(f"Robe_{gender}")
        inside = points(posed(f"Trousers_{gender}")).tolist()
        for outwards in ((1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1)):
            assert all(robe.ray_cast(point, outwards)[0] for point in inside if point[2] < 0.75), index


@pytest.mark.parametrize(
    ("cover", "versions"),
    [
        ("Beanie_MF", "Fringe|UnderHat"),
        ("Cap_MF", "Fringe|UnderHat"),
        ("WizardHat_MF", "Fringe|UnderHat"),
        ("HoodieUp_F", "Fringe"),
    ],
)
def test_no_hair_shows_through_a_hat_or_hood(rig, cover, versions):
    cloth = tree(cover)
    styles = [part for part in bpy.data.collections["Hair"].objects if re.search(versions, part.name)]
    assert styles
    for hair in styles:
        roots = points(hair.data)
        outwards = (roots - CENTRE) / np.linalg.norm(roots - CENTRE, axis=1, keepdims=True)
        if cover.startswith("Hoodie"):
            under = outwards[:, 1] > -0.3
        else:
            under = outwards @ HAT_AXIS > np.cos(np.radians(HAT_RIM - 3))
        rays = zip(roots[under].tolist(), outwards[under].tolist(), strict=True)
        assert all(cloth.ray_cast(point, direction)[0] for point, direction in rays), hair.name


def test_poses_keep_both_feet_on_the_ground(rig):
    left = points(bpy.data.objects["Boots_MF"].data)[:, 0] > 0
    for index, foot in product(range(len(POSES)), (left, ~left)):
        strike_pose(rig, index)
        assert abs(points(posed("Boots_MF"))[foot, 2].min()) < 0.012, index


def test_poses_do_not_depend_on_bone_axes(rig):
    del bpy.context.scene["holds the test cast"]
    strike_pose(rig, 2)
    expected = points(posed("Body_F"))
    bpy.ops.object.mode_set(mode="EDIT")
    for number, bone in enumerate(rig.data.edit_bones):
        bone.tail, bone.roll = bone.head + Vector((0.02, 0.03, 0.05)), number
    bpy.ops.object.mode_set(mode="OBJECT")
    strike_pose(rig, 2)
    assert np.allclose(points(posed("Body_F")), expected, atol=1e-4)


def test_the_wolfskin_data_fits_the_cast(rig, tmp_path):
    shutil.copytree(CONTENT, tmp_path, dirs_exist_ok=True)
    parts = {
        f"characters/{part.users_collection[0].name}/{part.name}.gamex.glb": part for part in rig.children
    }
    maps = [
        f"{folder}/{shape}.dmap"
        for folder, sculpt in (("maps", "Physiques_MF"), ("maps/robe", "RobeCage_MF"))
        for shape in bpy.data.objects[sculpt].data.shape_keys.key_blocks.keys()[1:]
    ]
    for name in [*parts, *maps, *(f"textures/{picture}.png" for picture in pictures())]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    library = Library(create_project(tmp_path))
    assert [problem for path in tmp_path.rglob("*.wsk") for problem in library.check(path)] == []

    worn = {}
    for dna in (tmp_path / "dna").iterdir():
        meshes = library.solve(dna).meshes
        for mesh in meshes.values():
            materials = parts[library.project.relative(mesh.path)].data.materials.keys()
            assert {override.material for override in mesh.overrides} <= set(materials), mesh.path
        worn[dna.name.split(".")[0]] = [meshes[slot].path.name.split(".")[0] for slot in ("Top", "Hair")]
    assert worn["Ada"] == ["Hoodie_F", "Ponytail_MF"]
    assert worn["Cleo"] == ["HoodieUp_F", "BobFringe_MF"]
    assert worn["Dorian"] == ["Robe_M", "TousledFringe_MF"]
    assert worn["Freya"] == ["Hoodie_F", "BobUnderHat_MF"]


@pytest.mark.parametrize("height", [0.02, 180.0])
def test_portraits_share_one_scale_whatever_the_size(tmp_path, height):
    characters = [tmp_path / "tall.glb", tmp_path / "short.glb"]
    for path, size in zip(characters, (height, height / 2), strict=True):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.mesh.primitive_cylinder_add(radius=size / 8, depth=size, location=(size, 0, 3 * size))
        black = bpy.data.materials.new("Black")
        black.diffuse_color = (0, 0, 0, 1)
        if black.node_tree:
            black.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 0, 0, 1)
        bpy.context.object.data.materials.append(black)
        bpy.ops.export_scene.gltf(filepath=str(path))
    portraits = [tmp_path / "portraits" / f"{path.stem}.png" for path in characters]

    render_portraits(characters, portraits, (40, 60))

    tall, short = (np.asarray(Image.open(path).convert("L"))[:, 20] < 90 for path in portraits)
    assert 48 < tall.sum() < 60
    assert short.sum() == pytest.approx(tall.sum() / 2, abs=3)
