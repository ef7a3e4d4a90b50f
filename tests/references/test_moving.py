import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tannery
from tannery import TanneryError, gamex
from tannery.automator.registry import available_steps
from tannery.model import Asset, Image, Material, Mesh, Piece, Texture
from tannery.project import history
from tannery.project.project import create_project, project_for
from tannery.project.toml_file import TomlFile
from tannery.references import apply_move, move, plan_move, where_used
from tannery.references.toml_text import TomlText
from tannery.shading.library import BUILT_IN
from wolfskin_files import CONFIG, RULES, Studio, version

JOB = """# Keep "this" comment
take = 'Walk'
delivery = '..\\deliveries'
rig = "../rigs/Hero"  # the newest
[[clip]]
name = "Walk"
steps = [{ step = "export", folder = "../out/{job}" }]
"""
DYING_MOVE = """import os, pathlib
from tannery.project import files, moves, project
root, pathlib.Path.rename = pathlib.Path.cwd(), lambda *_: os._exit(9)
edits = {path: moves.Edit(files.file_digest(path), bytes) for path in root.rglob("Hat.*")}
moves.move_files(project.project_for(root), root / "textures", root / "maps", edits)
"""
steps_found_once = cache(available_steps)


def hat_bytes(path, texture, shader="Felt"):
    mesh = Mesh(np.eye(3, dtype=np.float32), np.array([3], np.int32), np.arange(3, dtype=np.int32))
    material = Material("Cloth", textures={"DiffuseTexture1": Texture(Image.at(texture))}, shader=shader)
    return gamex.encode(Asset("Hat", (Piece("Hat", mesh, (material,)),)), path.parent)


@pytest.fixture
def studio(root, monkeypatch):
    monkeypatch.setattr("tannery.references.links.available_steps", steps_found_once)
    studio = Studio(root)
    studio.project = project_for(root)
    studio.config(*RULES, hints='<SlotFolderHint defaultFolder="meshes" slot="Hat"/>')
    override = '<Override material="Cloth" parameter="DiffuseTexture1" value="textures/Felt.png"/>'
    hat = studio.item("items/Hat", "Hat", version("Hat", "Male Female", override))
    studio.dna(Hat=hat)
    (root / "textures/Felt.png").write_bytes(b"\x89PNG\r\n\x1a\nIEND\xaeB`\x82")
    (mesh := root / "meshes/Hat.gamex.glb").write_bytes(hat_bytes(mesh, root / "textures/Felt.png"))
    studio.write(
        "Crowd.generator.wsk", f'<G version="1" config="{CONFIG}">\n<C item="items/Hat.item.wsk"/></G>'
    )
    studio.write("Crowd.list.wsk", '<L version="1" generator="Crowd.generator.wsk"/>')
    port = '<input name="Map" type="filename" value="Felt.png"/>'
    studio.write("shaders/Felt.mtlx", f'<materialx fileprefix="../textures/">{port}</materialx>')
    studio.write("jobs/Walk.job.toml", JOB)
    for name in ("deliveries/day1/Walk_v2.bvh", "rigs/Hero_v3.bvh"):
        studio.touch(name)
    return studio


def contents(root):
    paths = (path for path in root.rglob("*") if ".tannery" not in path.parts)
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def users(studio, path, **options):
    return [(use.file.name, use.place, use.depth) for use in where_used(studio.project, path, **options)]


def test_direct_and_indirect_uses(studio):
    assert users(studio, "TEXTURES\\felt.png") == [
        ("Hat.item.wsk", 2, 1),
        ("Hat.gamex.glb", "material 'Cloth', DiffuseTexture1", 1),
        ("Felt.mtlx", 1, 1),
    ]
    assert users(studio, "meshes/Hat.gamex.glb", indirect=True) == [
        ("Hat.item.wsk", 2, 1),
        ("Crowd.generator.wsk", 2, 2),
        ("Dna.item.wsk", 2, 2),
        ("Crowd.list.wsk", 1, 3),
    ]
    assert users(studio, "deliveries/day1/Walk_v2.bvh") == [("Walk.job.toml", 2, 1)]
    assert users(studio, "Dna.item.wsk") == []
    with pytest.raises(TanneryError, match="does not exist"):
        users(studio, "Dan.item.wsk")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("meshes/Hat.gamex.glb", "a/b/Chapeau é & co.gamex.glb"),
        ("meshes/Hat.gamex.glb", "meshes/HAT.gamex.glb"),
        ("meshes", "Meshes"),
        ("meshes", "art/hats"),
        ("textures/Felt.png", "textures/#1.png"),
        ("items/Hat.item.wsk", "Cap.item.wsk"),
        (CONFIG, "configs/People.config.wsk"),
        ("Crowd.generator.wsk", "items/Mob.generator.wsk"),
        ("shaders/Felt.mtlx", "shaders/cloth/Wool.mtlx"),
        ("jobs", "motion/jobs"),
        ("jobs/Walk.job.toml", "a/b/Walk.job.toml"),
        ("deliveries", "mocap"),
    ],
)
def test_every_link_follows_and_moving_back_restores_every_byte(studio, source, target):
    root, before, used = studio.root, contents(studio.root), users(studio, source)
    planned = move(studio.project, source, target, dry_run=True)
    assert contents(root) == before
    plan = move(studio.project, source, target)
    assert plan.changes == planned.changes and plan.changes
    assert target in contents(root) and source not in contents(root)
    assert users(studio, target) == used
    assert len(users(studio, "rigs/Hero_v3.bvh")) == 1
    assert studio.library.check("Dna.item.wsk") == []
    mesh = studio.library.solve("Dna.item.wsk").meshes["Hat"].path
    texture, shader = (plan.after(root / name) for name in ("textures/Felt.png", "shaders/Felt.mtlx"))
    assert mesh.read_bytes() == hat_bytes(mesh, texture, shader.stem)
    assert ("Felt.mtlx" if "shaders" not in source else "Wool.mtlx", 1, 1) in users(studio, texture)
    move(studio.project, target, source)
    after = contents(root)
    assert all(
        after[name] == data for name, data in before.items() if "shaders" not in source or ".mtlx" not in name
    )


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_its_encoding_line_endings_quotes_and_slashes(studio, codec):
    text = "<WolfskinItem version='1'>\r\n\t<!-- é -->\r\n\t<Version  mesh = 'MESHES\\hat.gamex.glb' />"
    text += "\r\n</WolfskinItem>"
    (file := studio.root / "Odd.item.wsk").write_bytes(text.encode(codec))
    move(studio.project, "meshes/Hat.gamex.glb", "new/")
    assert file.read_bytes() == text.replace("MESHES\\hat", "new\\Hat").encode(codec)


def test_a_job_follows_what_it_finds_by_name(studio):
    job = studio.root / "jobs/Walk.job.toml"
    studio.touch("jobs/poses/Idle.bvh")
    studio.touch("out/Walk/Walk.bvh")
    move(studio.project, "deliveries/day1/Walk_v2.bvh", "deliveries/day2/")
    assert job.read_text() == JOB
    move(studio.project, "deliveries/day2/Walk_v2.bvh", "Stroll.bvh")
    move(studio.project, "rigs/Hero_v3.bvh", "cast/")
    move(studio.project, "out", "clips")
    move(studio.project, "jobs/poses", "bank")
    expected = JOB.replace("take = 'Walk'", "poses = \"../bank\"\ntake = '../Stroll'")
    assert job.read_text() == expected.replace("../rigs", "../cast").replace("../out", "../clips")


def test_the_projects_asset_folder_follows(studio):
    studio.touch("assets/notes.txt")
    move(studio.project, "assets", "art")
    assert project_for(studio.root).settings.asset_folder == "art"


@settings(max_examples=30)
@given(st.lists(st.text("a#'\"\\=[é .\n", max_size=6), min_size=2, max_size=2))
def test_one_toml_string_changes_and_no_other(tmp_path_factory, texts):
    old, new = texts
    file = tmp_path_factory.getbasetemp() / "any.toml"
    quoted = json.dumps(old)
    file.write_text(f"k = [{quoted}, '''x\n'y''']  # it's\n[{quoted}.'b']\n{quoted} = {quoted}\n")
    toml = TomlText(file, 1)
    assert toml.document[old]["b"][old].line == 4
    file.write_bytes(toml.edited({toml.document["k"][0]: new}, {}))
    assert TomlFile(file, 1).document == {"k": [new, "x\n'y"], old: {"b": {old: old}}}


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("Nothing.item.wsk", "A.item.wsk", "does not exist"),
        ("items/Hat.item.wsk", "dna.ITEM.wsk", "exists already"),
        ("items/Hat.item.wsk", "items/Hat.item.wsk", "there already"),
        ("items/Hat.item.wsk", "Cap", "keep its ending"),
        ("items/Hat.item.wsk", "what?/Cap.item.wsk", "every system"),
        ("items/Hat.item.wsk", "", "target is empty"),
        ("items", "items/old", "into itself"),
        ("items", "../items", "not within the project"),
        ("items", ".hidden/items", "does not look"),
        ("items", "Dna.item.wsk/items", "not a folder"),
        ("tannery.toml", "other.toml", "marks a project"),
        ("shaders/Felt.mtlx", "Felt.mtlx", "no longer be found"),
    ],
)
def test_a_bad_move_is_refused_and_changes_nothing(studio, source, target, cause):
    before = contents(studio.root)
    with pytest.raises(TanneryError, match=cause):
        move(studio.project, source, target)
    assert contents(studio.root) == before


def test_a_shader_takes_no_others_name(studio):
    studio.write("bought/FELT.mtlx", "<materialx/>")
    built_in = next(BUILT_IN.glob("*.mtlx")).name
    for source, target in [("bought", "shaders"), ("shaders/Felt.mtlx", f"shaders/{built_in}")]:
        with pytest.raises(TanneryError, match="there is a shader"):
            move(studio.project, source, target)
    move(studio.project, "bought/FELT.mtlx", f"shaders/{built_in}")


def test_an_unreadable_file_only_stops_a_move_that_it_may_depend_on(studio):
    studio.write("Broken.item.wsk", '<WolfskinItem><Set item="items/hat.item.wsk"')
    with pytest.raises(TanneryError, match="may have to follow"):
        move(studio.project, "items/Hat.item.wsk", "Cap.item.wsk")
    [warning] = move(studio.project, "textures", "maps").warnings
    assert warning.file.name == "Broken.item.wsk"


def test_a_project_inside_another_is_left_alone(studio):
    create_project(studio.root / "inner")
    studio.write("inner/A.item.wsk", '<WolfskinItem version="1" config="Human.config.wsk"/>')
    assert all("inner" not in link.file.parts for link in move(studio.project, CONFIG, "items").changes)


def test_a_failure_at_any_point_puts_everything_back(studio, monkeypatch):
    plan = plan_move(studio.project, "textures", "new/maps")
    item = studio.root / "items/Hat.item.wsk"
    item.write_text(item.read_text() + "<!-- saved meanwhile -->")
    before = contents(studio.root)
    with pytest.raises(TanneryError, match="changed on disk"):
        apply_move(plan)
    item.chmod(0o444)
    with pytest.raises(TanneryError, match="read-only"):
        move(studio.project, "textures", "new/maps")
    item.chmod(0o644)

    def interrupted(project, path):
        if path.suffix == ".mtlx":
            assert contents(studio.root) != before
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(history, "back_up", interrupted)
        move(studio.project, "textures", "new/maps")
    assert contents(studio.root) == before

    def held_open(path, target):
        raise PermissionError(13, "It is open in another program", str(path))

    monkeypatch.setattr(Path, "rename", held_open)
    with pytest.raises(TanneryError, match="cannot be moved"):
        move(studio.project, "textures", "new/maps")
    assert contents(studio.root) == before


def test_the_next_move_undoes_one_whose_process_died(studio, heard):
    before = contents(studio.root)
    command = [sys.executable, "-c", DYING_MOVE]
    assert subprocess.run(command, cwd=studio.root).returncode == 9 and contents(studio.root) != before
    with pytest.raises(TanneryError, match="does not exist"):
        move(studio.project, "nothing", "other")
    assert contents(studio.root) == before and "interrupted" in heard[-1].text


def test_a_moved_build_is_still_known_and_its_hand_edits_are_safe(studio, heard):
    root, project = studio.root, studio.project
    history.save_generated(project, {root / "build/A.glb": b"a", root / "build/B.glb": b"b"}, False)
    (root / "build/B.glb").write_bytes(b"by hand")
    move(project, "build", "out")
    history.save_generated(project, {root / "out/A.glb": b"newer"}, False)
    with pytest.raises(TanneryError, match="edited since"):
        history.save_generated(project, {root / "out/B.glb": b"newer"}, False)
    assert not heard


def test_saving_where_a_moved_file_was_says_where_it_went(studio, heard):
    old = studio.root / "meshes/Hat.gamex.glb"
    move(studio.project, old, "meshes/Cap.gamex.glb")
    move(studio.project, "meshes", "hats")
    history.save(studio.project, old.with_name("Other.gamex.glb"), b"new")
    history.save(studio.project, old, b"from a scene that was not told")
    history.save(studio.project, old, b"again")
    assert ["hats/Cap.gamex.glb" in notice.text for notice in heard] == [True]


def test_the_commands(studio, cli, monkeypatch):
    monkeypatch.chdir(studio.root / "items")
    assert "Dna.item.wsk:2\n" in cli("where-used", "hat.item.wsk").output
    report = json.loads(cli("move", "Hat.item.wsk", "HAT.item.wsk", "--json").stdout)
    assert [change["to"] for change in report["updated"]] == ["items/HAT.item.wsk"] * 2
    assert "Would move" in cli("move", "hat.item.wsk", "old\\", "--dry-run").output
    assert len(json.loads(cli("where-used", "../meshes", "--indirect", "--json").stdout)["uses"]) == 8
    assert "target is empty" in cli("move", "hat.item.wsk", "", code=1).output
    cli("make-items", "../textures", code=1)


def test_a_selection_becomes_an_item_and_the_scene_follows_a_move(bpy, root):
    from blender_scenes import arm, export, material_on, select, skinned_ball, texture_node
    from tannery.console.items import make_items, move_file

    Studio(root).config(*RULES, hints='<SlotFolderHint defaultFolder="assets" slot="Hat"/>')
    hat = skinned_ball(bpy, arm(bpy), "Hat", 6)
    tree, shader = material_on(bpy, hat)
    texture_node(tree, bpy.data.images.new("Felt", 4, 4), shader.inputs["Base Color"])
    export(bpy, hat)
    select(bpy, hat)
    assert [item.path for item in make_items().items] == [root / "assets/Hat.item.wsk"]
    move_file("assets/Arm.gamex.glb", "rigs/Limb.gamex.glb")
    move_file("assets/textures/Felt.png", "maps/Wool.png")
    move_file("assets/Hat.gamex.glb", "hats/Cap.gamex.glb")
    hat = bpy.data.objects["Hat"]
    assert not export(bpy, hat)
    hat.data.vertices[0].co.z += 1
    with pytest.raises(TanneryError, match="unexported edits"):
        move_file("rigs", "skeletons")
    select(bpy, hat)
    assert tannery.export_selected() == [root / "hats/Cap.gamex.glb"]
    asset = gamex.read(root / "hats/Cap.gamex.glb").asset
    [texture] = asset.pieces[0].materials[0].textures.values()
    assert (asset.skeleton_path, texture.image.path) == (root / "rigs/Limb.gamex.glb", root / "maps/Wool.png")
    assert [path.name for path in (root / "assets").rglob("*.*")] == ["Hat.item.wsk"]

    move_file("maps", "hats/")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    tannery.import_assets(["hats/Cap.gamex.glb"])
    move_file("hats", "caps")
    [hat] = [node for node in bpy.data.objects if node.type == "MESH"]
    [node] = [node for node in hat.active_material.node_tree.nodes if getattr(node, "image", None)]
    assert Path(node.image.filepath) == root / "caps/maps/Wool.png"
    assert not export(bpy, hat)
    hat.data.vertices[0].co.z += 1
    with pytest.raises(TanneryError, match="unexported edits"):
        move_file("caps", "hats")
