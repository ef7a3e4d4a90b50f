from dataclasses import replace

import numpy as np
import pytest

import tannery
from blender_scenes import select
from paired_files import marked_sleeve
from tannery import gamex

pytestmark = pytest.mark.blender
NAME = "Hidden by Tannery"


def shown_faces(bpy, name="Sleeve"):
    return len(bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)


def export_all(bpy):
    select(bpy)
    return tannery.export_selected()


def test_hiding_lasts_through_saving_and_still_writes_nothing(bpy, dresser):
    tannery.load_dna(dresser.dress())
    bpy.ops.wm.save_as_mainfile(filepath=str(dresser.root / "Scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(dresser.root / "Scene.blend"))
    assert (shown_faces(bpy), export_all(bpy)) == (12, [])
    tannery.load_dna(dresser.dress(gloves=False))
    sleeve = bpy.data.objects["Sleeve"]
    assert (shown_faces(bpy), [modifier.type for modifier in sleeve.modifiers]) == (24, ["ARMATURE"])
    assert not [layer for layer in sleeve.data.attributes if "tannery" in layer.name]


def test_a_mesh_that_is_being_remodelled_is_hidden_alike_and_exports_whole(bpy, dresser):
    tannery.load_dna(dresser.dress('group="Cuff"', gloves=False))
    sleeve = bpy.context.view_layer.objects.active = bpy.data.objects["Sleeve"]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.quads_convert_to_tris()
    tannery.load_dna(dresser.dress('group="Cuff"'))
    assert shown_faces(bpy) == 24
    sleeve.modifiers.new("Subdivision", "SUBSURF").levels = 1
    assert shown_faces(bpy) == 72
    [path] = export_all(bpy)
    piece = gamex.read(path).asset.pieces[0]
    assert [len(mesh.face_sizes) for mesh in (piece.mesh, piece.evaluated)] == [48, 144]
    assert [entry["type"] for entry in piece.host_data["blender"]["modifiers"]] == ["ARMATURE", "SUBSURF"]
    bpy.ops.object.mode_set(mode="EDIT")
    tannery.load_dna(dresser.dress('group="Cuff"'))
    assert sleeve.mode == "EDIT"


def test_hiding_does_not_reach_a_mesh_that_is_wrapped_to_the_hidden_one(bpy, dresser):
    tannery.load_dna(dresser.dress(gloves=False))
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    bpy.context.object.modifiers.new("Wrap", "SHRINKWRAP").target = bpy.data.objects["Sleeve"]
    [cube] = tannery.export_selected(dresser.root)
    before = gamex.read(cube).asset.pieces[0].evaluated.positions
    tannery.load_dna(dresser.dress())
    assert (export_all(bpy), shown_faces(bpy)) == ([], 12)
    assert np.array_equal(gamex.read(cube).asset.pieces[0].evaluated.positions, before)


def test_showing_a_linked_duplicate_whole_leaves_its_original_paired(bpy, dresser):
    tannery.load_dna(dresser.dress())
    select(bpy, bpy.data.objects["Sleeve"])
    bpy.ops.object.duplicate(linked=True)
    tannery.load_dna(dresser.dress())
    assert (shown_faces(bpy), shown_faces(bpy, "Sleeve.001")) == (12, 24)


def test_undo_takes_the_hiding_back_with_its_dna(bpy, dresser, monkeypatch):
    monkeypatch.setattr("tannery_blender.rna.BACKGROUND", False)
    tannery.load_dna(dresser.dress(gloves=False))
    tannery.load_dna(dresser.dress())
    for step, faces in ((bpy.ops.ed.undo, 24), (bpy.ops.ed.redo, 12)):
        step()
        assert shown_faces(bpy) == faces
    assert export_all(bpy) == []


def test_faces_that_applying_the_modifier_deleted_leave_the_source_only_when_asked(bpy, dresser, heard):
    dresser.sleeve(mesh=replace(marked_sleeve(), shapes={}))
    tannery.load_dna(dresser.dress())
    sleeve, glove = bpy.data.objects["Sleeve"], bpy.data.objects["Glove"]
    glove.modifiers.new(NAME, "NODES").node_group = sleeve.modifiers[NAME].node_group
    for obj, lost_faces in ((glove, False), (sleeve, True)):
        bpy.context.view_layer.objects.active = obj
        bpy.ops.object.modifier_apply(modifier=NAME)
        bpy.ops.object.mode_set(mode="EDIT")
        written = export_all(bpy)
        bpy.ops.object.mode_set(mode="OBJECT")
        assert "Sleeve.gamex.glb" not in [path.name for path in written]
        assert any("has lost the hidden faces" in note.text for note in heard) == lost_faces

    assert [path.name for path in tannery.export_selected(overwrite=True)] == ["Sleeve.gamex.glb"]
    sleeve.data.vertices[0].co.x += 0.1
    assert [path.name for path in tannery.export_selected()] == ["Sleeve.gamex.glb"]
