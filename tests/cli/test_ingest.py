import json
import os
import stat
import sys

import numpy as np
import pytest

import tannery
from blender_scenes import (
    arm,
    cube,
    material_on,
    new_scene,
    select,
    skinned_ball,
    texture_node,
    visible_points,
)
from judges import assert_valid, farthest_apart
from tannery import gamex
from tannery.assets.scene_dump import dump_scene

pytestmark = pytest.mark.blender


def assets(folder):
    return sorted(
        path.relative_to(folder).as_posix().removesuffix(".gamex.glb") for path in folder.rglob("*.gamex.glb")
    )


def save(bpy, path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def test_a_blend_becomes_one_asset_a_mesh_in_its_collections_folders(bpy, cli, root, tmp_path):
    props, small = bpy.data.collections.new("Props: é"), bpy.data.collections.new("Small")
    bpy.context.scene.collection.children.link(props)
    props.children.link(small)
    skinned_ball(bpy, arm(bpy))
    for name in ("Crate", "crate"):
        obj = cube(bpy, name)
        obj.users_collection[0].objects.unlink(obj)
        small.objects.link(obj)
    obj.constraints.new("COPY_SCALE")
    tree, surface = material_on(bpy, obj)
    image = bpy.data.images.new("Glow", 2, 2, float_buffer=True)
    image.pack()
    texture_node(tree, image, surface.inputs["Base Color"])
    for name, breakable in (("Vase", True), ("Layout", False)):
        bpy.ops.object.empty_add(location=(0, 0, 3))
        group = bpy.context.object
        group.name, group["breakable"] = name, breakable
        for index in range(2):
            cube(bpy, f"{name}{index}", location=(index, 0, 0)).parent = group
    bpy.ops.object.camera_add()
    wanted = visible_points(bpy)

    result = cli("ingest", save(bpy, tmp_path / "Old scene.blend"), "--to", root)
    assert assets(root) == [
        "Arm",
        "Layout0",
        "Layout1",
        "Props_ é/Small/Crate",
        "Props_ é/Small/crate_2",
        "Sleeve",
        "Vase",
    ]
    assert sorted(path.name for path in (root / "textures").iterdir()) == ["Glow.exr", "Glow.png"]
    assert "'Camera' is not a mesh" in result.stderr
    assert "constraint 'Copy Scale'" in result.stderr
    assert_valid(*root.rglob("*.glb"))
    new_scene(bpy)
    tannery.import_assets(root)
    assert farthest_apart(visible_points(bpy), wanted) < 1e-5


@pytest.mark.parametrize("ending", [".fbx", ".obj", ".glb", ".gltf"])
def test_exchange_formats_are_split_too(bpy, cli, root, tmp_path, ending):
    rig = arm(bpy)
    skinned_ball(bpy, rig)
    cube(bpy, "Crate", location=(3, 0, 1))
    for frame in (1, 9):
        rig.pose.bones["upper"].keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "Idle"
    wanted, path = visible_points(bpy), tmp_path / f"Scène{ending}"
    select(bpy)
    if ending == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False)
    elif ending == ".obj":
        bpy.ops.wm.obj_export(filepath=str(path))
    else:
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_format="GLB" if ending == ".glb" else "GLTF_SEPARATE"
        )
    cli("ingest", path, "--to", root)
    assert assets(root) == (
        ["Crate", "Sleeve"] if ending == ".obj" else ["Arm", "Arm_clips/Idle", "Crate", "Sleeve"]
    )
    assert_valid(*root.rglob("*.glb"))
    new_scene(bpy)
    tannery.import_assets(root)
    assert farthest_apart(visible_points(bpy), wanted) < 1e-4


def test_ingest_never_overwrites_unasked(bpy, cli, root, tmp_path):
    obj, scene, asset = cube(bpy, "Crate"), tmp_path / "a.glb", root / "Crate.gamex.glb"
    bpy.ops.export_scene.gltf(filepath=str(scene))
    cli("ingest", scene, "--to", root)
    first = asset.read_bytes()
    assert json.loads(cli("ingest", scene, "--to", root, "--json").stdout)["unchanged"] == [str(asset)]
    obj.location.x = 1
    cube(bpy, "Barrel")
    bpy.ops.export_scene.gltf(filepath=str(scene))
    assert "--overwrite" in cli("ingest", scene, "--to", root, code=1).stderr
    assert (asset.read_bytes(), assets(root)) == (first, ["Barrel", "Crate"])
    cli("ingest", scene, "--to", root, "--overwrite")
    assert asset.read_bytes() != first
    assert "backup" in cli("restore", asset).stdout
    cli("restore", asset, 1)
    assert asset.read_bytes() == first


def test_unrelated_rigs_of_one_name_stay_apart(bpy, cli, root, tmp_path):
    rig = arm(bpy, "Armature")
    obj = skinned_ball(bpy, rig)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "Dwarf.glb"))
    obj.name = "Tall"
    rig.data.transform(type(rig.matrix_world).Scale(3, 4))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "Giant.glb"))
    cli("ingest", tmp_path / "Dwarf.glb", tmp_path / "Giant.glb", "--to", root)
    assert gamex.read(root / "Tall.gamex.glb").asset.skeleton_path == root / "Giant_Armature.gamex.glb"
    assert assets(root) == ["Armature", "Giant_Armature", "Sleeve", "Tall"]


@pytest.mark.once
def test_bad_scenes_are_named_and_stop_no_other(bpy, cli, root, tmp_path):
    cube(bpy, "Crate")
    good = save(bpy, tmp_path / "good.blend")
    bad = {
        "cut.blend": good.read_bytes()[:2000],
        "noise.fbx": b"\x00noise",
        "empty.obj": b"",
        "notes.txt": b"x",
    }
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    result = cli(
        "ingest", *(tmp_path / name for name in (*bad, "absent.blend")), good, "--to", root, "--json", code=1
    )
    problems = [problem["message"] for problem in json.loads(result.stdout)["problems"]]
    assert [
        name in text and "Traceback" not in text
        for name, text in zip((*bad, "absent.blend"), problems, strict=True)
    ] == [True] * 5
    assert assets(root) == ["Crate"]


def test_a_blends_own_scripts_do_not_run(bpy, cli, root, tmp_path):
    cube(bpy, "Crate")
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    cli("ingest", save(bpy, tmp_path / "a.blend"), "--to", root)
    assert not (tmp_path / "ran").exists()


def test_an_installed_blender_needs_only_its_own_numpy(bpy, cli, root, tmp_path, monkeypatch):
    """Real bpy behind the application's command line, with our other dependencies out of reach."""
    (tmp_path / "blender.py").write_text(
        "import runpy, sys\n"
        "sys.modules.update(dict.fromkeys(['PIL', 'lxml', 'click', 'scipy']))\n"
        "assert sys.argv[1:4] == ['--background', '--factory-startup', '--disable-autoexec']\n"
        "runpy.run_path(sys.argv[sys.argv.index('--python') + 1], run_name='__main__')\n"
    )
    program = tmp_path / ("blender.bat" if os.name == "nt" else "blender")
    call = f'"{sys.executable}" "{tmp_path / "blender.py"}"'
    program.write_text(f"@{call} %*" if os.name == "nt" else f'#!/bin/sh\nexec {call} "$@"')
    program.chmod(stat.S_IRWXU)
    cube(bpy, "Crate")
    scene = save(bpy, tmp_path / "a.blend")
    monkeypatch.setenv("TANNERY_BLENDER", str(program))
    cli("ingest", scene, "--to", root)
    assert np.ptp(gamex.read(root / "Crate.gamex.glb").asset.pieces[0].mesh.positions) == 2
    monkeypatch.setenv("TANNERY_BLENDER", str(tmp_path / "absent"))
    assert "TANNERY_BLENDER" in cli("ingest", scene, "--to", root, code=1).stderr


def test_a_default_take_is_named_after_its_file(bpy, cli, root, tmp_path):
    rig = arm(bpy)
    for frame in (1, 9):
        rig.pose.bones["upper"].keyframe_insert("location", frame=frame)
    bpy.context.scene.name = "Take 001"
    for name in ("Walk", "Run"):
        bpy.ops.export_scene.fbx(
            filepath=str(tmp_path / f"{name}.fbx"),
            bake_anim_use_all_actions=False,
            bake_anim_use_nla_strips=False,
        )
    cli("ingest", tmp_path / "*.fbx", "--to", root)
    assert assets(root) == ["Arm", "Arm_clips/Run", "Arm_clips/Walk"]


def test_what_blender_skips_in_an_obj_is_reported_from_any_folder(cli, root, tmp_path, monkeypatch):
    (tmp_path / "a.obj").write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng Lid\nf 1 2 3\nf 1 2 9\n")
    (tmp_path / "json.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    messages = cli("ingest", "a.obj", "--to", root).stderr
    assert ("'gone.mtl' does not exist" in messages, "1 of 2" in messages) == (True, True)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [("a.fbx", b"; FBX 7.4.0 project file\n", "binary FBX"), ("a.obj", b"v 0 0 0\rf 1 1 1\r", "CRLF")],
)
def test_forms_that_blender_cannot_read_name_the_way_out(cli, root, tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    assert words in cli("ingest", tmp_path / name, "--to", root, code=1).stderr


def test_a_node_that_the_host_cannot_read_stops_no_other(bpy, tmp_path):
    from tannery_blender.host import BlenderHost

    class Failing(BlenderHost):
        def read_piece(self, node, *others):
            if self.nodes()[node].name == "Bad":
                raise tannery.TanneryError("it is odd")
            return super().read_piece(node, *others)

    for name in ("Bad", "Good"):
        cube(bpy, name)
    [details] = dump_scene(Failing(), tmp_path)["files"]
    assert (list(details["pieces"]), details["failures"]) == (["Good"], [["Bad", "it is odd"]])
