"""The Tiles submenu, clicked."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtWidgets import QWidget

from menu_tools import asked, choose, enter, filled, refused
from tannery import gamex
from tannery.tiles.art import is_watertight
from tannery.tiles.kit import read_art
from tannery.tiles.level.reading import read_level
from tannery.ui.node_editor.scene_source import SceneSource
from tile_kits import trile_art, write_art


@pytest.fixture
def vox(project):
    """A bar of 4 by 2 by 2 voxels."""

    def chunk(name, content, children=b""):
        return name + struct.pack("<ii", len(content), len(children)) + content + children

    cells = np.c_[np.argwhere(np.ones((4, 2, 2))), np.ones(16)].astype(np.uint8)
    model = chunk(b"SIZE", struct.pack("<3i", 4, 2, 2)) + chunk(
        b"XYZI", struct.pack("<i", 16) + cells.tobytes()
    )
    (path := project / "Bar.vox").write_bytes(b"VOX " + struct.pack("<i", 150) + chunk(b"MAIN", b"", model))
    return path


def slice_it(vox):
    def answer(dialog):
        enter(dialog, vox=vox, kind="Triles and a level")
        assert dialog.text("folder").endswith("Bar")
        assert not dialog.findChild(QWidget, "voxel_size").isEnabled()
        filled("Import", side=2, cell_size=0.5, folder=vox.parent / "kit")(dialog)

    return answer


@pytest.mark.usefixtures("no_host")
def test_a_vox_file_becomes_an_asset_and_replaces_other_work_only_when_asked(qtbot, answers, vox):
    write_art(path := vox.with_name("Bar.gamex.glb"), trile_art())
    before = path.read_bytes()
    fill = filled(
        "Import", vox=vox, folder=vox.parent, voxel_size=0.5, pivot="Under its middle", watertight=True
    )
    answers.add(
        refused("Choose a MagicaVoxel file", "Import", fill), asked("not made from Bar.vox", "Keep It")
    )
    choose(qtbot, "import_vox")
    assert path.read_bytes() == before
    answers.add(fill, asked("keeps backups", "Replace"))
    assert "16 voxels" in choose(qtbot, "import_vox")
    art = read_art(path)
    assert art.box.tolist() == [[-1, 0, -0.5], [1, 1, 0.5]] and is_watertight(art.parts[0][0])
    vox.write_bytes(vox.read_bytes()[:30])
    answers.add(fill)
    assert "Bar.vox" in choose(qtbot, "import_vox", errors=1)


@pytest.mark.usefixtures("no_host")
def test_a_sliced_file_is_exported_in_either_form(qtbot, answers, vox, project):
    answers.add(slice_it(vox))
    assert "1 trile in 2 cells" in choose(qtbot, "import_vox")
    level = project / "kit/Bar.level.toml"
    assert read_level(level).cell_size == 0.5
    for instanced in (True, False):
        fill = filled("Export", level=level, instanced=instanced)
        answers.add(refused("not a level", "Export", fill, level=vox))
        assert "2 triles" in choose(qtbot, "export_level")
        data = (project / "build/Bar.glb").read_bytes()
        document = json.loads(data[20 : 20 + struct.unpack_from("<i", data, 12)[0]])
        assert ("EXT_mesh_gpu_instancing" in document.get("extensionsUsed", ())) == instanced


@pytest.mark.blender
def test_in_a_host_the_result_comes_into_the_scene_and_edits_are_asked_about(qtbot, answers, bpy, vox):
    answers.add(filled("Import", vox=vox, folder=vox.parent))
    choose(qtbot, "import_vox")
    assert [tuple(obj.dimensions) for obj in bpy.data.objects if obj.data] == [pytest.approx((0.4, 0.2, 0.2))]
    answers.add(slice_it(vox))
    assert "Imported Bar, with 1 asset" in choose(qtbot, "import_vox")
    first, second = bpy.data.collections["Triles"].all_objects
    rows, _ = (source := SceneSource()).rows()
    source.select(kit := [row for row in rows if row.path.parent.name == "kit"])
    assert [row.path for row in source.rows()[1]] == [row.path for row in kit] != []
    first.data.vertices[0].co.z += 3
    [path] = read_level(level := vox.parent / "kit/Bar.level.toml").assets
    asset = gamex.read(path).asset
    path.write_bytes(
        gamex.encode(replace(asset, pieces=(replace(asset.pieces[0], properties={"a": 1}),)), path.parent)
    )
    for button, is_edited in (("Keep My Edits", True), ("Take the File's", False)):
        answers.add(level, asked("edits that are not exported", button))
        choose(qtbot, "import_level")
        assert (max(vertex.co.z for vertex in second.data.vertices) > 2) == is_edited
