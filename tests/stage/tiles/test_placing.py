"""Place and Objects modes, by clicks and keys."""

from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest

from qt_tools import click
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.editing import collision
from tannery.stage.tiles.editing.pictures import thumbnail
from tannery.stage.tiles.scenery import look
from tannery.tiles.level.model import ArtObject, Clause, Placed, Script, Start, Volume
from tile_kits import NOWHERE, level_of, small_kit, write_kit, write_picture

KEY, HELD, BUTTON = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton
AWAY = Start((-3, 1, 0))


def begin(desk, title, *layers, **fields):
    desk.open(level_of(*layers, **{"start": AWAY, **fields}), small_kit(cell_size=fields.get("cell_size", 1)))
    return desk.switch(title)


def from_above(desk):
    camera = desk.window.view.camera
    camera.is_orthographic, camera.azimuth, camera.elevation = False, 20, 40


def type_in(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, KEY.Key_Return)


def steps(desk):
    return [step.label for step in desk.bench.draft.done]


def test_a_drag_places_a_row_as_one_step_and_joins_what_is_seen(desk):
    mode = begin(desk, "Place", ".", ".", "#..X")
    view = mode.form.palette.view
    desk.settle()
    QTest.mouseClick(view.viewport(), BUTTON.LeftButton, pos=view.visualRect(view.model().index(2)).center())
    desk.key(KEY.Key_R)
    desk.drag((1, 0.5, 0), (4, 0.5, 0))
    slab = Placed("slab", 1)
    assert [desk.level.triles[x, 0, -2] for x in range(5)] == [
        Placed("cube"),
        slab,
        slab,
        Placed("wall"),
        slab,
    ]
    desk.click((1, 3.5, 0))
    assert desk.level.triles[1, 3, 0] == slab and steps(desk) == ["Place Triles"] * 2
    for _ in range(2):
        desk.key(KEY.Key_Z, HELD.ControlModifier)
    assert len(desk.level.triles) == 2
    desk.key(KEY.Key_Y, HELD.ControlModifier)
    assert len(desk.level.triles) == 5


@pytest.mark.parametrize("size", [1, 0.25])
def test_the_free_camera_places_against_faces_and_on_the_floor(desk, size):
    mode = begin(desk, "Place", "#", cell_size=size)
    from_above(desk)
    for place in [(0, 1, 0), (0, 0.5, 0.5), (3, 0, 0)]:
        desk.click(np.multiply(place, size))
    assert list(desk.level.triles)[1:] == [(0, 1, 0), (0, 0, 1), (3, 0, 0)]
    desk.key(KEY.Key_PageDown)
    mode.form.rectangle.click()
    desk.drag(*np.multiply([(-3, -1, 1), (2, -1, 2), (-2, -1, 3)], size))
    assert set(list(desk.level.triles)[4:]) == {(x, -1, z) for x in (-3, -2) for z in (1, 2, 3)}


def test_erasing_keeps_to_its_layer_and_reaches_invisible_triles(desk):
    mode = begin(desk, "Place", "##?", "####")
    click(mode.page, "Erase")
    desk.drag((0, 0.5, 0), (3, 0.5, 0), (0, 0.5, 0))
    assert set(desk.level.triles) == {(x, 0, -1) for x in range(4)} and steps(desk) == ["Erase Triles"]
    desk.key(KEY.Key_B)
    desk.click((1, 0.5, 0), button=BUTTON.RightButton)
    desk.bench.choose("glass")
    desk.key(KEY.Key_C)
    desk.drag((0, 0.5, 0), (2, 0.5, 0))
    assert [each.trile for each in desk.level.triles.values()] == ["glass", "glass", "cube"]
    desk.drag((0, 0.5, 0), (2, 2, 0), button=BUTTON.RightButton)
    assert len(steps(desk)) == 3 and desk.window.view.camera.azimuth != 0


def test_a_trile_is_offset_turned_picked_up_and_erased(desk):
    mode = begin(desk, "Place", "#X")
    desk.key(KEY.Key_M)
    desk.drag((1, 0.5, 0), (1.1, 0.5, 0), (1.25, 3, 0))
    desk.key(KEY.Key_R, HELD.ShiftModifier)
    type_in(mode.form.offset.each[2], "-0,5")
    adjusted = Placed("wall", 3, (0.25, 15 / 16, -0.5))
    assert desk.level.triles[1, 0, 0] == adjusted and len(steps(desk)) == 3
    desk.click((1.25, 1.5, 0), HELD.ControlModifier)
    desk.click((3, 3.5, 0))
    assert desk.level.triles[3, 3, 0] == adjusted and mode.form.palette.name.text() == "wall"
    desk.key(KEY.Key_M)
    desk.click((0, 0.5, 0))
    desk.key(KEY.Key_Delete)
    assert list(desk.level.triles) == [(1, 0, 0), (3, 3, 0)]


def test_the_cursor_shows_the_trile_without_a_new_frame(desk):
    begin(desk, "Place", "#")
    desk.bench.choose("slab")
    x, y = desk.window.view.project([2.2, 2.25, 0]).round().astype(int).tolist()
    before, frames = desk.viewport.grab().toImage().pixelColor(x, y), desk.viewport.frames_drawn
    desk.hover((2, 2.5, 0))
    after = desk.viewport.grab().toImage().pixelColor(x, y)
    assert after.red() > after.blue() and before.red() < before.blue()
    assert desk.viewport.frames_drawn == frames and not steps(desk)


def test_a_thumbnail_shows_a_slab_low_in_its_cell(desk):
    image = thumbnail(small_kit()[NOWHERE / "slab.gamex.glb"]).pixmap(96).toImage()
    assert image.pixelColor(48, 15).alpha() == 0 and image.pixelColor(48, 48).getRgb() == (220, 190, 90, 255)


def test_the_kit_is_edited(desk, heard):
    palette = begin(desk, "Place", "##_").form.palette
    QTest.keyClick(palette.collision, KEY.Key_Down)
    palette.see_through.click()
    type_in(palette.name, "slab")
    assert palette.name.text() == "cube" and "another trile" in heard[-1].text
    type_in(palette.name, "<b>&brick")
    trile = desk.level.kit["<b>&brick"]
    assert (trile.collision, trile.see_through, desk.bench.chosen_trile) == ("all", True, "<b>&brick")
    desk.bench.choose("slab")
    click(palette, "Remove")
    assert len(desk.level.triles) == 2 and NOWHERE / "slab.gamex.glb" not in desk.bench.draft.kit
    assert len(steps(desk)) == 4 and desk.bench.chosen_trile in desk.level.kit
    for _ in range(12):
        click(palette, "Invisible")
    QTest.keyClicks(palette.search, "INVISIBLE 1")
    assert palette.view.model().rowCount() == 4


def test_collision_is_drawn_as_it_is_met():
    camera = Camera((120, 40), np.array([2, 0.5, 0]), 4)
    look(camera, 0)
    image = collision.picture(level_of("#X|*_", "XXXX."), small_kit(), camera)

    def ink(x, y):
        color = image.pixelColor(*camera.project(np.array([x, y, 0])).astype(int).tolist())
        return next(kind for kind, own in collision.INKS.items() if own[3] == color.alpha())

    assert [ink(x, 0.93) for x in range(5)] == ["top", "all", "none", "all", "immaterial"]
    assert [ink(0, 0.5), ink(2.4, 0.5), ink(4, 0.47)] == ["immaterial", "all", "top"]
    level = level_of("*")
    level = replace(level, kit={"plant": replace(level.kit["plant"], collision="all")})
    image = collision.picture(level, small_kit(), camera)
    assert [ink(x, 0.2) for x in (-0.25, -0.06, 0.125)] == ["all", "immaterial", "all"]
    assert collision.picture(level_of(kit={}), {}, camera).pixelColor(60, 20).alpha() == 0


def test_a_volume_is_moved_stretched_renamed_and_removed(desk):
    script = Script("Enter", (Clause("volume.enter", {"volume": "door"}),))
    mode = begin(desk, "Objects", "#", volumes=(Volume("door", (1, 0, 0), (3, 2, 1)),), scripts=(script,))
    desk.click((2, 1, 0))
    desk.drag((2, 1, 0), (2.5, 1, 0), (2.9, 2.1, 0))
    desk.drag((2, 2, 0), (1, 2.4, 0))
    desk.key(KEY.Key_PageUp)
    fields = mode.form.forms[Volume].fields
    type_in(fields["Name"], "gate")
    type_in(fields["Size"].each[1], "0.25")
    fields["Enabled"].click()
    assert desk.level.volumes == (Volume("gate", (1, 1, -0.5), (4, 1.25, 0.5), False),)
    assert desk.level.scripts[0].triggers[0].arguments == {"volume": "gate"} and len(steps(desk)) == 6
    desk.key(KEY.Key_D, HELD.ControlModifier)
    click(mode.page, "Volume")
    desk.key(KEY.Key_Delete)
    assert [mode.form.list.item(row).text() for row in range(mode.form.list.count())] == [
        "Start",
        "gate",
        "gate 2",
    ]


def test_the_start_is_set_down_lifted_and_gives_the_hour(desk):
    mode = begin(desk, "Objects", "#_")
    from_above(desk)
    desk.click((-3, 2, 0))
    desk.click((1.1, 0.5, 0.1), HELD.ControlModifier)
    assert desk.level.start.position == (1, 0.5, 0)
    desk.drag((1, 1.35, 0), (1, 2.35, 0), held=HELD.ShiftModifier)
    desk.key(KEY.Key_R)
    desk.key(KEY.Key_Delete)
    type_in(mode.form.forms[Start].fields["Hour"], "19.5")
    assert desk.level.start == Start((1, 1.5, 0), 1, 19.5) and desk.bench.scenery.hour == 19.5


def test_art_and_decals_are_added_filled_and_picked(desk, answers, heard):
    kit = write_kit(desk.folder)
    desk.open(replace(level_of("#", folder=desk.folder), start=AWAY), kit)
    mode = desk.switch("Objects")
    answers.add(desk.folder / "cube.gamex.glb")
    click(mode.page, "Art...")
    desk.settle()
    fields = mode.form.forms[ArtObject].fields
    for field, text in zip(
        [*fields["Position"].each, fields["Scale"]], ("2.5", "0", "0.5", "2"), strict=True
    ):
        type_in(field, text)
    click(mode.page, "Fill with Invisible Triles")
    assert sum(each.trile == "invisible" for each in desk.level.triles.values()) == 8
    (desk.folder / "broken.png").write_text("no picture")
    answers.add(desk.folder / "broken.png", write_picture(desk.folder / "sign.png"))
    click(mode.page, "Decal...")
    assert "broken.png" in heard[-1].text and not desk.level.decals
    click(mode.page, "Decal...")
    desk.click((0.1, 0.6, 0), HELD.ControlModifier)
    [decal] = desk.level.decals
    assert (decal.position, decal.size) == ((0, 0.5, 0.5), (0.5, 0.5))
    desk.click((2.2, 1.2, 0))
    click(mode.page, "Empty")
    assert mode.selection.thing == desk.level.art[0] and len(desk.level.triles) == 1
    desk.click((0.1, 0.4, 0))
    assert mode.selection.thing == decal
