"""--merge and --dds, from the DNA to the file."""

import json
from dataclasses import replace

import numpy as np
import pytest

from flat_scenes import pixels_of, png
from generator_files import list_text
from judges import farthest_apart, split_glb
from tannery import gamex
from tannery.assets.textures import embedded
from tannery.character.build import write_character
from tannery.character.merging.finishing import finish
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Material
from tannery.project.merge_settings import MergeSettings
from tannery.project.project import Project
from tannery.project.settings import Settings
from tube_person import Person


@pytest.fixture
def person(root, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setenv("TANNERY_CACHE", str(root / "cache"))
    person = Person(root)
    (root / "Logo.png").write_bytes(png([[(0, 255, 0)]]).data)
    person.item("Shirt", '<Layer material="Shirt" texture="Logo.png"/>')
    person.dna(Weight=1)
    return person


def points(asset):
    world = world_matrices(asset)
    return np.concatenate(
        [transform_points(world[piece.name], piece.mesh.positions) for piece in asset.pieces]
    )


def test_a_dna_and_its_list_build_alike_and_follow_the_settings(person, cli, root, monkeypatch):
    cli("build", "Dna.item.wsk", "-o", "apart.glb")
    with monkeypatch.context() as patch:
        # The first build left their results on disk.
        patch.setattr("tannery.character.covering.skin.cover", None)
        patch.setattr("tannery.character.deformation.fitting.Fit", None)
        assert "1 piece," in cli("build", "Dna.item.wsk", "-o", "one.glb", "--merge", "--dds").stdout
    apart, one = (gamex.read(root / name).asset for name in ("apart.glb", "one.glb"))
    assert farthest_apart(points(apart), points(one)) < 1e-5 and len(one.pieces[0].lods) == 1
    assert (
        (pixels_of(next(one.materials()).textures["DiffuseTexture"].image) == (0, 255, 0, 255)).all(2).any()
    )
    assert "MSFT_texture_dds" in split_glb((root / "one.glb").read_bytes())[0]["extensionsUsed"]

    def status(*options):
        result = cli("build", "All.list.wsk", "-o", "out", "--no-sheet", "--workers", 1, "--json", *options)
        return json.loads(result.stdout)["characters"][0]["status"]

    (root / "All.list.wsk").write_text(list_text('<Dna item="Dna.item.wsk"/>'))
    monkeypatch.setenv("TANNERY_CACHE", str(root / "empty"))
    assert [status("--merge", "--dds") for _ in range(2)] == ["built", "unchanged"]
    assert (root / "out/Dna.glb").read_bytes() == (root / "one.glb").read_bytes()
    (root / "tannery.toml").write_text("[merge]\ninfluences = 1")
    assert status("--merge", "--dds") == "built"
    assert "Only a .glb" in cli("build", "Dna.item.wsk", "-o", "one.fbx", "--dds", code=2).stderr


def test_the_knight_as_fbx_has_one_mesh_and_the_mean_roughness(data, root, bpy):
    knight = embedded(gamex.read(data / "kit" / "Knight.glb").asset, None)
    steel = Material("Steel", {"Roughness": 0.1, "Metallic": 1.0, "DoubleSided": True})
    pieces = (replace(each, materials=(steel,)) if "Helmet" in each.name else each for each in knight.pieces)
    knight = replace(knight, pieces=tuple(pieces), clips=())
    write_character(Project(root), finish(knight, Settings(), merge=True), root / "one.fbx")
    bpy.ops.import_scene.fbx(filepath=str(root / "one.fbx"))
    assert len(bpy.data.meshes) == 1
    inputs = bpy.data.materials["Knight"].node_tree.nodes["Principled BSDF"].inputs
    assert inputs["Base Color"].is_linked
    assert 0.1 < inputs["Roughness"].default_value < 0.49 and 0.05 < inputs["Metallic"].default_value < 0.5


def test_blender_poses_the_merged_knight_as_it_does_the_original(data, bpy, tmp_path):
    knight = embedded(gamex.read(data / "kit" / "Knight.glb").asset, None)
    knight = replace(knight, clips=knight.clips[:1])
    merged = finish(knight, Settings(merge=MergeSettings(drop_unused_joints=True)), merge=True, dds=True)
    clouds = []
    for asset in (knight, merged):
        (tmp_path / "knight.glb").write_bytes(gamex.encode(asset, tmp_path, with_source=False))
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=str(tmp_path / "knight.glb"), disable_bone_shape=True)
        bpy.context.scene.frame_set(12)
        graph = bpy.context.evaluated_depsgraph_get()
        meshes = [obj.evaluated_get(graph) for obj in bpy.data.objects if obj.type == "MESH"]
        clouds.append([obj.matrix_world @ vertex.co for obj in meshes for vertex in obj.data.vertices])
    assert len(meshes) == 1 and len(merged.skeleton.joints) < len(knight.skeleton.joints)
    assert farthest_apart(*map(np.array, clouds)) < 1e-4
