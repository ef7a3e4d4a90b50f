"""The commands that work on the scene, in real Blender."""

import pytest
from qtpy.QtWidgets import QTreeWidget

import tannery
from blender_scenes import cube, export, material_on, new_scene, save_teammates_edit, select, write_cast
from menu_tools import asked, cells, choose, filled, pick_row, refused
from qt_tools import click
from tannery import animation, gamex, lods
from tannery.conformance import samples
from tannery.model import Asset
from tannery.ui import tool_window
from walker import actor_skeleton, walk

pytestmark = pytest.mark.blender


def reach(path):
    return gamex.read(path).asset.pieces[0].mesh.positions.max()


@pytest.fixture
def conflict(bpy, root):
    """A crate that reaches to 3 in the scene, while a teammate has saved one that reaches to 2."""
    (path,) = export(bpy, crate := cube(bpy, "Crate"))
    first = path.read_bytes()
    crate.data.vertices[7].co.x = 2
    export(bpy, crate)
    theirs = path.read_bytes()
    new_scene(bpy)
    path.write_bytes(first)
    tannery.import_assets(path)
    path.write_bytes(theirs)
    bpy.data.objects["Crate"].data.vertices[7].co.x = 3
    return path


def reach_in_scene(bpy):
    return bpy.data.objects["Crate"].data.vertices[7].co.x


@pytest.mark.parametrize(
    ("button", "in_file", "in_scene"),
    [("Cancel", 2, 3), ("Replace the File", 3, 3), ("Take the File's", 2, 2)],
)
def test_an_export_asks_about_a_file_that_changed(qtbot, answers, bpy, conflict, button, in_file, in_scene):
    answers.add(asked("changed on disk", button))
    choose(qtbot, "export_selected", errors=button == "Cancel")
    assert (reach(conflict), reach_in_scene(bpy)) == (in_file, in_scene)


def test_both_versions_are_kept_by_saving_as(qtbot, answers, root, conflict):
    answers.add("Save As...", root / "Mine")
    choose(qtbot, "export_selected")
    assert (reach(conflict), reach(root / "Mine.gamex.glb")) == (2, 3)
    assert "nothing to export" in choose(qtbot, "export_selected")
    answers.add(root / "Again.glb")
    choose(qtbot, "save_as")
    assert reach(root / "Again.gamex.glb") == 3


def test_an_import_asks_about_edits_and_restore_brings_them_back(qtbot, answers, bpy, conflict):
    for button, in_scene in (("Keep My Edits", 3), ("Take the File's", 2)):
        answers.add(conflict, asked("not exported", button))
        choose(qtbot, "import_assets")
        assert reach_in_scene(bpy) == in_scene
    answers.add("Restore")
    choose(qtbot, "restore")
    assert (reach(conflict), reach_in_scene(bpy)) == (2, 3)


def test_an_import_asks_before_it_loses_a_sculpt(qtbot, answers, bpy):
    (rock := cube(bpy, "Rock")).modifiers.new("Sculpt", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Sculpt", mode="LINEAR")
    (path,) = export(bpy, rock)
    save_teammates_edit(path, lambda piece: piece.with_meshes(lambda _mesh: samples.plain_mesh()))
    for button, is_kept in (("Keep My Edits", True), ("Take the File's", False)):
        answers.add(path, asked("would lose the modifier 'Sculpt'", button))
        choose(qtbot, "import_assets")
        assert (len(bpy.data.objects["Rock"].data.polygons) == 6) == is_kept


def test_lods_are_generated_in_the_scene_and_in_files(qtbot, answers, bpy, monkeypatch):
    lods.reducers.available_reducers()
    monkeypatch.setattr("tannery.lods.reducers._declared", dict(lods.reducers._declared))

    @lods.reducer
    def first_ones(surface, triangles):
        return surface.triangles[:triangles]

    select(bpy, crate := cube(bpy, "Crate"))
    form = filled("Generate", ratios="75 %, 0,5", distances="10m 20", reducer="first_ones")
    answers.add(refused("such as 50%", "Generate", form, ratios="half"))
    choose(qtbot, "generate_lods")
    assert [(row.ratio, row.distance) for row in tannery.selected_lods()[1:]] == [(0.75, 10), (0.5, 20)]
    choose(qtbot, "export_selected")
    (path,) = [each.path for each in tannery.file_status()]
    assert len(gamex.read(path).asset.pieces[0].lods) == 2
    crate.select_set(False)
    answers.add(path, filled("Generate", ratios="none"))
    choose(qtbot, "generate_lods")
    assert not gamex.read(path).asset.pieces[0].lods


def test_a_shader_is_assigned_and_a_dna_loaded(qtbot, answers, bpy, root):
    material_on(bpy, crate := cube(bpy, "Crate"))
    select(bpy, crate)

    def assign(dialog):
        assert cells(dialog, "materials") == [["Paint"]] and cells(dialog, "parameters")
        click(dialog, "Assign")

    answers.add(assign)
    choose(qtbot, "assign_shader")
    (path,) = tannery.export_selected()
    assert next(iter(gamex.read(path).asset.materials())).shader
    new_scene(bpy)
    answers.add(write_cast(root, {"Top": "assets/Crate"}))
    assert "with 1 part" in choose(qtbot, "load_dna") and "Crate" in bpy.data.objects


def test_validate_opens_the_node_editor(qtbot, bpy):
    select(bpy, cube(bpy, "Bad name"))
    choose(qtbot, "validate")
    assert tool_window.open_windows["node_editor"].isVisible()


def test_takes_go_onto_a_rig_and_off_it(qtbot, answers, bpy, root):
    assert "Select one skeleton" in choose(qtbot, "apply_take", errors=1)
    (root / "Actor.gamex.glb").write_bytes(gamex.encode(Asset("Actor", skeleton=actor_skeleton()), root))
    tannery.import_assets("Actor.gamex.glb")
    for name, frames in (("Brief", 5), ("Long", 9)):
        animation.write_motion(walk(1).frames(slice(frames)), root / f"{name}.bvh")
        answers.add(filled("Apply", take=f"{name}.bvh"))
        choose(qtbot, "apply_take")

    def first(dialog):
        assert cells(dialog, "clips") == [["Brief"], ["Long"]]
        pick_row(dialog.findChild(QTreeWidget), 0)
        click(dialog, "Play")

    answers.add(first, root / "Played")
    choose(qtbot, "play_clip")
    choose(qtbot, "save_rig_motion")
    assert animation.read_motion(root / "Played.bvh").duration == pytest.approx(4 / 30, abs=1 / 24)
    assert "Key its first and last pose" in choose(qtbot, "adjustment_blend", errors=1)


@pytest.mark.parametrize("command", ["adjustment_blend", "blend_layer"])
def test_a_layer_is_blended_where_the_motion_is(qtbot, answers, bpy, command):
    def key(*places):
        for frame, x in places:
            crate.location.x = x
            crate.keyframe_insert("location", index=0, frame=frame)

    select(bpy, crate := cube(bpy, "Crate"))
    key((1, 0), (10, 0), (20, 4))
    data = crate.animation_data
    data.nla_tracks.new().strips.new("Base", 1, data.action).action_slot = data.action_slot
    data.action, data.action_blend_type = None, "ADD"
    key((1, 0), (20, 1))
    if command == "blend_layer":
        answers.add(
            refused(
                "keyed directly", "Blend", filled("Blend", method="Curve by curve"), method="As a character"
            )
        )
    choose(qtbot, command)
    bpy.context.scene.frame_set(10)
    assert crate.location.x == pytest.approx(0, abs=1e-4)
