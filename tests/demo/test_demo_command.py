import json

import numpy as np
import pytest
from PIL import Image

import tannery
from blender_scenes import select
from judges import assert_valid
from tannery.animation import place_of, read_motion

pytestmark = pytest.mark.blender


def gltf(path) -> dict:
    data = path.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


def highest(path, part: str) -> np.ndarray:
    """How far the part reaches to the left, up and to the front."""
    file = gltf(path)
    [mesh] = [file["meshes"][node["mesh"]] for node in file["nodes"] if node["name"].startswith(part)]
    boxes = [file["accessors"][primitive["attributes"]["POSITION"]] for primitive in mesh["primitives"]]
    return np.max([box["max"] for box in boxes], axis=0)


def walked(path) -> float:
    end = place_of(read_motion(path, clip="Walk_To_Mark"), -1)
    return np.hypot(end.x, end.z)


def test_the_demo_is_a_clean_project_that_keeps_edits_when_run_again(bpy, cli, tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "demo"
    monkeypatch.setattr("tannery.demo.run._PORTRAIT_SIZE", (40, 60))
    monkeypatch.setattr("tannery.demo.run._STRIP_HEIGHT", 40)
    cli("demo", folder)
    for picture in ("contact_sheet.png", "walk.png"):
        assert np.asarray(Image.open(folder / picture).convert("L")).std() > 10
    assert len(list(folder.glob("build/*.glb"))) == 8
    assert "Ada" in (folder / "build" / "audit.html").read_text(encoding="utf-8")
    assert len(list(folder.glob("maps/*.dmap"))) == 17
    build = folder / "build"
    assert highest(build / "Emeka.glb", "Body")[1] > 1.15 * highest(build / "Hugo.glb", "Body")[1]
    assert highest(build / "Freya.glb", "Hoodie")[2] > 1.2 * highest(build / "Ada.glb", "Hoodie")[2]
    assert len(gltf(build / "merged" / "Ada.glb")["meshes"]) == 1
    assert "EXT_mesh_gpu_instancing" in gltf(build / "levels" / "Islands.glb")["extensionsUsed"]
    assert walked(folder / "characters/Human_clips/Walk_To_Mark.gamex.glb") == pytest.approx(3.25, abs=1e-3)
    assert 3.4 < walked(build / "animated" / "Ada.glb") < 3.7  # on her longer legs
    assert_valid(*folder.rglob("*.glb"))
    assert "errors: 0, warnings: 0" in cli("check", folder).stdout
    tannery.open_project(folder)
    for name in ("Cleo", "Freya"):
        tannery.load_dna(f"dna/{name}.item.wsk")
        select(bpy)
        assert tannery.export_selected() == []
    assert {"Hoodie_F", "HoodieUp_F"} & set(bpy.data.objects.keys()) == {"Hoodie_F"}
    bpy.data.objects["Beanie_MF"].data.vertices[0].co.z += 0.1
    [hat] = tannery.export_selected()
    edited, built = hat.read_bytes(), (folder / "build" / "Freya.glb").read_bytes()
    cli("demo", folder, "--no-render")
    assert hat.read_bytes() == edited
    assert (folder / "build" / "Freya.glb").read_bytes() != built


def test_the_demo_refuses_someone_elses_folder(cli, root):
    assert "Name a new folder" in cli("demo", root, code=1).stderr
