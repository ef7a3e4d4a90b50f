import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

import tannery
from blender_scenes import new_scene, open_in_blenders_importer, visible_points
from judges import assert_valid, farthest_apart, split_glb
from tannery import gamex
from tannery.conformance import samples
from tannery.model import Asset

CONFIG = """<WolfskinConfig version="1">
  <Slots><FolderSlot slot="Human">
    <BoolSlot slot="Unarmed"/><ItemSlot slot="Top"/><ItemSlot slot="Weapon"/>
    <MaterialSlot slot="Team">
      <Parameter name="Main" type="color"/><Parameter name="Logo" type="texture"/>
    </MaterialSlot>
  </FolderSlot></Slots>
  <Rules><IfTrueReject slot="Unarmed" rejectSlot="Weapon" rejectTag="Sharp"/></Rules>
</WolfskinConfig>"""
ITEMS = {
    "Top": """<Version mesh="Coat.gamex.glb">
      <Override material="Sample cloth" parameter="DiffuseColor1" from="Main"/>
      <Override material="Sample trim" parameter="DiffuseTexture" from="Logo"/>
      <Override material="Sample trim" parameter="Roughness" value="0.125"/></Version>""",
    "Weapon": '<Version mesh="Sword.gamex.glb" tags="Sharp"/>',
    "Team": """<Version><Value parameter="Main" value="#ff0000"/>
      <Value parameter="Logo" value="logo.tga"/></Version>""",
    "Human": "".join(f'<Set slot="{slot}" item="{slot}.item.wsk"/>' for slot in ("Top", "Weapon", "Team")),
}


def save(root, asset):
    (root / f"{asset.name}.gamex.glb").write_bytes(gamex.encode(asset, root))


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def dna(root, monkeypatch):
    rig = root / "Rig.gamex.glb"
    for asset in (
        Asset("Rig", skeleton=samples.skeleton()),
        samples.part("Coat", rig),
        samples.attachment("Sword", rig),
        samples.wave(rig),
    ):
        save(root, asset)
    PIL.Image.new("RGB", (2, 2), (1, 2, 3)).save(root / "logo.tga")
    (root / "Human.config.wsk").write_text(CONFIG)
    for slot, body in ITEMS.items():
        (root / f"{slot}.item.wsk").write_text(
            f'<WolfskinItem version="1" config="Human.config.wsk" slot="{slot}">\n{body}</WolfskinItem>'
        )
    monkeypatch.chdir(root)
    return "Human.item.wsk"


def test_importing_tannery_loads_no_host_and_nothing_heavy():
    script = (
        "import sys, tannery; print(*{'bpy', 'numpy', 'lxml', 'PIL', 'scipy', 'click'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
    assert all(callable(getattr(tannery, name)) for name in tannery.__all__)


def test_init_makes_a_project_and_keeps_an_existing_one(cli, tmp_path):
    cli("init", tmp_path / "new")
    (tmp_path / "new" / "tannery.toml").write_text("version = 1 # mine")
    cli("init", tmp_path / "new")
    assert (tmp_path / "new" / "tannery.toml").read_text() == "version = 1 # mine"


@pytest.mark.parametrize(
    "call", [["frobnicate"], ["info"], ["ingest", "a.glb"], ["build", "a.item.wsk", "-o", "a.dae"]]
)
def test_a_wrong_call_exits_with_2(cli, call):
    assert "Usage" in cli(*call, code=2).stderr


def test_bad_data_exits_with_1_and_no_traceback(dna):
    result = subprocess.run(
        [sys.executable, "-m", "tannery", "info", "Cot.gamex.glb"], capture_output=True, check=False
    )
    assert result.returncode == 1
    assert result.stderr.rstrip().endswith(b"the file does not exist. Did you mean 'Coat.gamex.glb'?")
    assert b"Traceback" not in result.stderr


def test_info_describes_an_asset(cli, dna):
    report = json.loads(cli("info", "coat.gamex.glb", "--json").stdout)
    assert [report[key] for key in ("kind", "vertices", "faces", "triangles")] == ["skinned", 10, 8, 16]
    assert (report["skeleton"]["path"], report["pieces"][0]["mesh"]["shapes"]) == (
        "Rig.gamex.glb",
        ["Wide", "Dent"],
    )
    assert "mesh Sword on hand: 10 vertices" in cli("info", "Sword.gamex.glb").stdout


def test_solve_prints_json_and_explains_apart_from_it(cli, dna):
    wanted = {
        "meshes": {"Top": "Coat.gamex.glb", "Weapon": "Sword.gamex.glb"},
        "parameters": {"Main": "#ff0000", "Logo": "logo.tga"},
    }
    assert json.loads(cli("solve", dna).stdout) == wanted
    rewrite(tannery.open_project(".") / dna, "</Wolf", '<Set slot="Unarmed" value="true"/></Wolf')
    result = cli("solve", dna, "--explain")
    assert list(json.loads(result.stdout)["meshes"]) == ["Top"]
    assert "IfTrueReject" in result.stderr
    assert "explain" in json.loads(cli("solve", dna, "--explain", "--json").stdout)


def test_check_finds_what_neither_file_shows_alone(cli, dna, root):
    assert "errors: 0, warnings: 1" in cli("check").stdout
    rewrite(root / "Top.item.wsk", '"Sample cloth"', '"Sample clot"')
    rewrite(root / "Top.item.wsk", '"0.125"', '"#ffffff"')
    (root / "Sword.gamex.glb").write_bytes(b"glTF")
    problems = [
        entry
        for entry in json.loads(cli("check", "--json", code=1).stdout)["problems"]
        if entry["severity"] == "error"
    ]
    assert [(entry["place"], entry["fix"][:20]) for entry in problems] == [
        ("byte 4", "Get it again from so"),
        (3, "Did you mean 'Sample"),
        (5, "Give it a number."),
    ]


def test_build_applies_overrides_on_one_skeleton(cli, dna, root):
    cli("build", dna, "-o", "out/Hero.glb", "--clip", "Wave.gamex.glb")
    assert_valid(root / "out" / "Hero.glb")
    tree, _ = split_glb((root / "out" / "Hero.glb").read_bytes())
    assert (len(tree["skins"]), "extensions" in tree) == (1, False)
    built = gamex.read(root / "out" / "Hero.glb").asset
    cloth, trim, _ = built.materials()
    assert (cloth.value("DiffuseColor1"), trim.value("Roughness"), built.clips[0].name) == (
        (1, 0, 0),
        0.125,
        "Wave",
    )
    assert PIL.Image.open(io.BytesIO(trim.textures["DiffuseTexture"].image.data)).getpixel((0, 0)) == (
        1,
        2,
        3,
    )
    assert built.piece("Sword").joint == "hand"


def test_build_follows_renames_and_refuses_a_missing_joint(cli, dna, root):
    rig = samples.skeleton()
    rig = replace(rig, joints=tuple(joint.replace("hand", "paw") for joint in rig.joints))
    save(root, Asset("Rig", skeleton=rig))
    assert "needs 'hand'" in cli("build", dna, "-o", "Hero.glb", code=1).stderr
    assert not (root / "Hero.glb").exists()
    save(root, Asset("Rig", skeleton=replace(rig, renames={"hand": "paw"})))
    cli("build", dna, "-o", "Hero.glb")
    assert gamex.read(root / "Hero.glb").asset.piece("Sword").joint == "paw"


@pytest.mark.blender
@pytest.mark.parametrize("ending", [".fbx", ".usd"])
def test_build_writes_fbx_and_usd_with_the_skin_and_the_texture(bpy, cli, dna, root, ending):
    cli("build", dna, "-o", "Hero.glb")
    cli("build", dna, "-o", f"out/Hero{ending}")
    open_in_blenders_importer(bpy, root / "Hero.glb")
    wanted = visible_points(bpy)
    new_scene(bpy)
    (bpy.ops.import_scene.fbx if ending == ".fbx" else bpy.ops.wm.usd_import)(
        filepath=str(root / "out" / f"Hero{ending}")
    )
    assert farthest_apart(visible_points(bpy), wanted) < 1e-4
    [rig] = [obj for obj in bpy.data.objects if obj.type == "ARMATURE"]
    assert set(rig.data.bones.keys()) == set(samples.JOINTS)
    # The logo, times the trim's own colour.
    assert np.allclose(bpy.data.images[0].pixels[:3], np.array([0, 1, 3]) / 255, atol=1e-3)
    at_rest = visible_points(bpy)
    rig.pose.bones["root"].location.x = 1
    assert np.allclose(np.linalg.norm(visible_points(bpy) - at_rest, axis=1), 1, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (["init", "logo.tga"], "not a folder"),
        (["ingest", "Coat.gamex.glb", "--to", "logo.tga/new"], "not a folder"),
        (["ingest", ".", "--to", "new"], "not a file"),
        (["info", "logo.tga"], "Name a .glb or .gltf"),
        (["solve", "Coat.gamex.glb"], "not a Wolfskin file"),
        (["solve", "../Nobody.item.wsk"], "does not exist"),
        (["restore", "Cot.gamex.glb"], "Did you mean 'Coat.gamex.glb'"),
        (["build", "Human.item.wsk", "-o", "a.glb", "--clip", "Coat.gamex.glb"], "holds no clip"),
        (["build", "Human.item.wsk", "-o", "a.glb", "--clip", "empty"], "holds no clip"),
    ],
)
def test_the_wrong_kind_of_file_is_named_as_such(cli, dna, root, call, words):
    (root / "empty").mkdir()
    assert words in cli(*call, code=1).stderr


@pytest.mark.parametrize("command", ["info", "init", "check", "solve", "restore"])
def test_a_name_too_long_for_the_disk_gives_no_traceback(cli, dna, command):
    assert "error: " in cli(command, "a" * 300, code=1).output


def test_build_refuses_another_rigs_clip_and_reports_a_second_of_one_name(cli, dna, root):
    wave = samples.wave(root / "Rig.gamex.glb")
    save(root, replace(wave, name="Wave2"))
    assert "left out" in cli("build", dna, "-o", "Hero.glb", "--clip", "wave*").stderr
    tracks = tuple(replace(track, target=f"dog_{track.target}") for track in wave.clips[0].tracks)
    dog = replace(wave.skeleton, joints=tuple(f"dog_{joint}" for joint in wave.skeleton.joints))
    save(root, Asset("Bark", skeleton=dog, clips=(replace(wave.clips[0], tracks=tracks),)))
    assert "another rig" in cli("build", dna, "-o", "Hero.glb", "--clip", "Bark.gamex.glb", code=1).stderr


def test_check_reports_the_settings_once_and_in_json(cli, dna, root):
    (root / "sub").mkdir()
    save(root / "sub", Asset("Rig", skeleton=samples.skeleton()))
    (root / "tannery.toml").write_text("[export]\nbackup = 3")
    assert cli("check").output.count("unknown setting") == 1
    assert "unknown setting" in cli("check", "tannery.toml", "--json").stdout
    (root / "tannery.toml").write_text("[export]\nbackups = 'x'")
    assert [entry["place"] for entry in json.loads(cli("check", "--json", code=1).stdout)["problems"]] == [2]


def test_check_says_when_it_found_nothing(cli, tmp_path):
    assert "nothing to check" in cli("check", tmp_path).stdout


def test_restore_reports_in_json(cli, dna, root):
    (root / "Hero.glb").write_bytes(b"theirs")
    cli("build", dna, "-o", "Hero.glb")
    assert json.loads(cli("restore", "Hero.glb", 1, "--json").stdout)["restored"] == str(root / "Hero.glb")
    assert (root / "Hero.glb").read_bytes() == b"theirs"


@pytest.mark.once
@pytest.mark.blender
def test_an_fbx_may_have_letters_that_the_code_page_lacks(cli, dna, root, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    cli("build", dna, "-o", "勇者.fbx")
    cli("ingest", "勇者.fbx", "--to", "again")
    assert (root / "again" / "Coat.gamex.glb").exists()
