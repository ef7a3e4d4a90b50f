"""From new meshes to an item, to a DNA, to a character in real Blender, by clicks."""

import pytest

from blender_scenes import arm, cube, material_on, new_scene, select, skinned_ball
from qt_tools import click, settle
from tannery.project.paths import files_in
from wolfskin_editor import Artist, choose, filling, named, rows_of
from wolfskin_files import RULES, Studio

pytestmark = pytest.mark.blender

HINTS = """<SlotFolderHint defaultFolder="wardrobe/Tops" slot="Top"/>
<SlotNameHint pattern="Coat*" slot="Top"/>
<SuffixTagHint suffix="_M" tags="Male"/><SuffixTagHint suffix="_F" tags="Female"/>"""


def meshes(bpy):
    return sorted(each.name for each in bpy.context.scene.objects if each.type == "MESH")


def shown_color(bpy, name):
    tree = bpy.data.objects[name].material_slots[0].material.node_tree
    (surface,) = (node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    return pytest.approx(surface.inputs["Base Color"].default_value[:3], abs=1e-3)


def test_new_meshes_become_an_item_then_a_dna_then_a_character(bpy, root, qtbot, answers, heard):
    studio = Studio(root)
    studio.config(*RULES, hints=HINTS)
    rig = arm(bpy)
    coats = [skinned_ball(bpy, rig, name) for name in ("Coat_M", "Coat_F")]
    material_on(bpy, coats[0], "Cloth")
    coats[1].data.materials.append(bpy.data.materials["Cloth"])
    select(bpy, *coats, cube(bpy, "Bowler"))
    artist = Artist(qtbot, answers)

    def export(dialog):
        assert [named(dialog, name).currentText() for name in ("Coat_M", "Bowler")] == ["Top", ""]
        choose(named(dialog, "Bowler"), "Hat")
        click(dialog, "Export")

    def review(dialog):
        settle(qtbot)
        guessed = {row[:2] for row in rows_of(dialog.tree)}
        assert guessed >= {("Coat", "Top"), ("Coat_M", "Male"), ("Coat_F", "Female"), ("Bowler", "Hat")}
        click(dialog, "Create")

    artist.click("Make Items", export, review)
    assert (root / "wardrobe/Tops/Coat_M.gamex.glb").is_file()
    artist.open("Coat")
    artist.use("Override Cloth", "DiffuseColor1")
    artist.use("Cloth DiffuseColor1 source", "From MainColor")
    artist.click("Copy to All Versions")
    artist.new("Item...", filling("Create", Name="Red", Slot="Palette"))
    artist.use("MainColor", "#ff0000")
    artist.click("Save All")
    exported = {path: path.read_bytes() for path in files_in(root, (".glb",))}

    new_scene(bpy)
    artist.new("DNA...", filling("Create", Name="Eve"))
    for slot, item in (("Top", "Coat"), ("Hat", "Bowler"), ("Palette", "Red")):
        artist.equip(slot, item)
    assert meshes(bpy) == ["Bowler", "Coat_M"]
    artist.use("Gender", "Female")
    assert meshes(bpy) == ["Bowler", "Coat_F"] and shown_color(bpy, "Coat_F") == (1, 0, 0)
    artist.click("Undo")
    assert meshes(bpy) == ["Bowler", "Coat_M"]
    artist.click("Redo")
    artist.click("Save")

    # Saving an item reaches the character that wears it.
    artist.open("Red")
    artist.use("MainColor", "#0000ff")
    artist.click("Save")
    assert shown_color(bpy, "Coat_F") == (0, 0, 1)

    artist.open("Eve")
    bpy.data.objects["Bowler"].data.vertices[0].co.z += 1
    artist.use("Clear Hat")
    assert "Bowler" in meshes(bpy) and "it has edits" in heard[-1].text

    # A new scene stays empty until it is asked for.
    new_scene(bpy)
    artist.open("Red")
    artist.use("MainColor", "#00ff00")
    artist.click("Save")
    artist.open("Eve")
    assert meshes(bpy) == []
    artist.click("Load in Scene")
    assert meshes(bpy) == ["Coat_F"] and shown_color(bpy, "Coat_F") == (0, 1, 0)
    assert {path: path.read_bytes() for path in files_in(root, (".glb",))} == exported
    assert not [each.text for each in heard if each.level == "error"]
