"""The first release's assets, maps, shaders and scenes open whole."""

import numpy as np
from numpy.testing import assert_allclose

import tannery
from tannery import gamex
from tannery.animation import read_motion
from tannery.automator.pose_bank import find_pose
from tannery.character.deformation import map_file
from tannery.host_kit.materials import read_back
from tannery.host_kit.shelf import Shelf
from tannery.model import Reduction
from tannery.shading.library import read_shader

JOINTS = ("root", "hips", "head", "thigh_l", "shin_l", "foot_l", "thigh_r", "shin_r", "foot_r")
FELT = {"DiffuseColor1": (0.5, 0.25, 0.125), "Roughness": 0.75, "DoubleSided": True}


def asset(stored, name):
    return gamex.read(stored.root / f"art/{name}.gamex.glb").asset


def assert_is_felt(material):
    texture = material.textures["DiffuseTexture"]
    assert material.values == FELT
    assert (material.properties, material.host_data) == ({"sound": "soft"}, {"studio": {"id": 4}})
    assert (texture.image.name, texture.uv_set, texture.wrap) == ("Paint.png", "Lumière", ("clamp", "mirror"))
    assert (texture.nearest, texture.offset, texture.scale, texture.rotation) == (
        True,
        (0.25, 0.5),
        (2, 3),
        0.5,
    )


def test_a_skeleton(stored):
    rig = asset(stored, "Rig").skeleton
    assert (rig.joints, rig.parents.tolist()) == (JOINTS, [-1, 0, 1, 1, 3, 4, 1, 6, 7])
    assert_allclose(rig.translations[1:5], [[0, 1, 0], [0, 0.6, 0], [0.1, 0, 0], [0, -0.5, 0]], atol=1e-7)
    assert_allclose(rig.lengths, 0.1)
    assert (rig.renames, rig.properties) == ({"skull": "head"}, {"species": "tube"})
    assert (rig.joint_properties, rig.host_data) == ({"head": {"socket": True}}, {"studio": {"rev": 2}})


def test_every_channel_of_a_mesh(stored):
    mesh = asset(stored, "Hat").pieces[0].mesh
    assert_allclose(
        mesh.positions[2:], [[0.2, 0.2, 0], [0, 0.2, 0], [0.1, 0.3, 0.1], [0.1, 0.4, 0.1]], atol=1e-7
    )
    assert (mesh.face_sizes.tolist(), mesh.corner_vertices.tolist()) == ([4, 3], [0, 1, 2, 3, 3, 2, 4])
    assert mesh.custom_normals
    assert_allclose(mesh.normals, [[0, 0.6, 0.8]] * 7, atol=1e-7)
    assert mesh.uv_sets["Main"][3:].tolist() == [[0, 0.5], [0, 0.25], [1, 0.25], [0.5, 0]]
    assert_allclose(mesh.uv_sets["Lumière"], mesh.uv_sets["Main"] / 2)
    assert {name: (c.domain, c.eight_bit, c.values.tolist()) for name, c in mesh.color_sets.items()} == {
        "Tint": ("corner", True, [[1, 0, 0, 1]] * 7),
        "Glow": ("vertex", False, [[2, 1, 0.5, 1]] * 6),
    }
    assert (mesh.face_materials.tolist(), mesh.flat_faces.tolist()) == ([0, 2], [False, True])
    edges = mesh.hard_edges, mesh.seams, mesh.loose_edges, mesh.edge_creases.edges
    assert np.concatenate(edges).tolist() == [[2, 3], [0, 1], [4, 5], [1, 2]]
    assert mesh.edge_creases.values.tolist() == [[0.25]]
    assert mesh.vertex_creases.values[:, 0].tolist() == [0, 0, 0, 0, 0.5, 0]
    assert (mesh.attributes["wear"].domain, mesh.attributes["wear"].values.tolist()) == ("face", [[3], [7]])
    groups, tall = mesh.groups, mesh.shapes["Tall"]
    assert (groups.names, groups.vertices.tolist(), groups.values.tolist()) == (
        ("Pinned",),
        [1, 4],
        [1, 0.25],
    )
    assert (tall.weight, tall.limits, mesh.properties) == (0.5, (-1, 2), {"kind": "felt"})
    assert_allclose(tall.deltas, mesh.positions * [0, 1, 0])


def test_an_attachment_of_two_pieces(stored, heard):
    whole = asset(stored, "Hat")
    hat, feather = whole.pieces
    assert whole.skeleton_path == stored.root / "art/Rig.gamex.glb"
    assert (hat.joint, hat.transform[:3, 3].tolist()) == ("head", [0, 0.25, 0])
    assert (hat.properties, hat.host_data) == ({"cost": 3, "label": 'a "b" ü'}, {"studio": {"rev": 1}})
    assert hat.slot_names == ("Felt", None, "Trim")
    assert_is_felt(hat.materials[0])
    assert hat.materials[0].textures["DiffuseTexture"].image.path == stored.root / "art/Paint.png"
    assert (feather.name, feather.parent, feather.transform[0, 3]) == ("Feather", "Hat", 0.125)
    assert_allclose(feather.evaluated.positions, 2 * hat.mesh.positions[:5])
    assert_allclose(feather.mesh.positions, hat.mesh.positions[:5])
    assert not heard


def test_a_skinned_part_with_a_shader_and_a_level_of_detail(stored):
    [shirt] = asset(stored, "Shirt").pieces
    [cloth], [lod], skin = shirt.materials, shirt.lods, shirt.mesh.skin
    assert ([skin.names[group] for group in skin.groups], skin.values.tolist()) == (["hips"] * 12, [1] * 12)
    assert (cloth.shader, cloth.textures["WearTexture"].channel) == ("Worn", "r")
    assert (lod.piece.name, (lod.piece.mesh.face_sizes - 2).sum()) == ("Shirt_LOD1", 10)
    assert lod.info.reduction == lod.info.origin.reduction == Reduction(0.5, "decimate", False)
    assert (lod.info.distance, lod.info.own_distance) == (12, True)


def test_a_clip(stored):
    [clip] = asset(stored, "Crouch").clips
    tracks = {(track.target, track.path): track for track in clip.tracks}
    hips, growth = tracks["hips", "translation"], tracks["head", "scale"]
    assert (clip.name, len(tracks), hips.times.tolist()) == ("Crouch", 9, [0, 0.5, 1])
    assert_allclose(hips.values[-1], [0, 0.5, 1])
    assert_allclose(tracks["shin_l", "rotation"].values[-1], [0.75**0.5, 0, 0, 0.5], atol=1e-7)
    assert (tracks["head", "rotation"].interpolation, growth.interpolation) == ("STEP", "CUBICSPLINE")
    assert growth.values[:, :, 0].tolist() == [[0, 1, 0], [0, 2, 0]]


def test_a_pose_bank(stored):
    pose = read_motion(find_pose(stored.root / "bank", "low/Crouched"))
    assert (pose.frame_count, pose.skeleton.joints) == (1, JOINTS)
    assert_allclose(pose.world.positions[0, [1, 5]], [[0, 0.5, 0], [0.1, 0, 0]], atol=1e-4)


def test_deformation_maps(stored):
    skin, robe = (map_file.read(stored.root / f"art/{name}.dmap") for name in ("Fat", "Fat_robe"))
    assert (skin.halved, skin.texels.shape, skin.cage, skin.by_place) == (True, (40, 26, 3), None, False)
    # The belly's vertices on +X and on -Z.
    uvs = np.array([[0.1 / 3, 0.5], [0.1, 0.5]])
    assert_allclose(skin.sample(uvs), [[0.1, 0, 0], [0, 0, -0.1]], atol=1e-4)
    assert_allclose(robe.sample(uvs), skin.sample(uvs), atol=1e-4)
    assert (len(robe.cage.surface.points), robe.cage.uvs.shape) == (28, (32, 3, 2))


def test_a_shader(stored):
    shader = read_shader(stored.root / "shaders/Worn.mtlx")
    paint, wear = shader.parameters.values()
    assert (paint.name, paint.default, paint.description) == ("DiffuseColor1", (0.8, 0.1, 0.1), "The paint")
    assert (wear.name, wear.default, shader.description) == ("WearTexture", None, "Paint that wears off.")


def test_what_maya_and_max_keep_of_clips_and_materials(stored):
    shelf = Shelf.of((stored.root / "scenes/clips.json").read_text())
    [hips] = shelf.clips["Crouch"].tracks
    assert (shelf.playing, shelf.shown, shelf.joints) == ("Crouch", "0123", {"hips": "id-1"})
    assert shelf.clips["Crouch"].host_data == {"": {"studio": {"take": 3}}}
    assert (hips.target, hips.path, hips.values[-1].tolist()) == ("hips", "translation", [0, 0.5, 1])
    assert_is_felt(read_back("Felt", (stored.root / "scenes/material.json").read_text(), {}, {}))


def test_a_blender_scene_knows_its_assets_and_what_was_edited(bpy, own_copy):
    """Its fingerprints still match, and in another folder than it was saved in."""
    tannery.open_project(own_copy.root)
    bpy.ops.wm.open_mainfile(filepath=str(own_copy.root / "scenes/Scene.blend"))
    for each in bpy.context.view_layer.objects:
        each.select_set(True)
    assert tannery.export_selected() == []
    [level] = (row for row in tannery.selected_lods() if row.level)
    assert (level.name, level.generated, level.stale, level.distance) == ("Shirt_LOD1", True, False, 12)

    bpy.data.objects["Hat"]["cost"] = 4
    assert tannery.export_selected() == [own_copy.root / "art/Hat.gamex.glb"]
    hat = asset(own_copy, "Hat").pieces[0]
    assert hat.properties["cost"] == 4
    assert_is_felt(hat.materials[0])
