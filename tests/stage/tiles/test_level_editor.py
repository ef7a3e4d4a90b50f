"""The Level menu, the panel and the level's files."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QLineEdit

import vox_files
from qt_tools import click
from tannery.tiles.kit import read_art
from tannery.tiles.level.model import Decal, Level, Placed, Trile
from tannery.tiles.level.reading import read_level
from tile_kits import level_of, small_kit, trile_art, write_art, write_kit, write_level
from tube_person import Person

KEY, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def path(desk):
    write_kit(desk.folder)
    return write_level(desk.folder / "Île #1.level.toml", level_of("##", folder=desk.folder))


def place(desk, x=3):
    desk.window.activateWindow()
    desk.settle()
    desk.click((x, 0.5, 0))


def test_the_feature_imports_no_editor_until_a_level_is_opened():
    code = "import sys, tannery.stage.tiles.feature; print(sorted(m for m in sys.modules if '.tiles.' in m))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert loaded.strip() == "['tannery.stage.tiles.feature', 'tannery.tiles.level']"


def test_a_level_is_made_from_nothing_saved_and_exported(desk, answers, heard):
    answers.add(desk.folder / "First.toml")
    desk.choose("New Level")
    path = desk.folder / "First.level.toml"
    assert list(desk.levels.modes) == ["Place", "Objects", "Sculpt", "Scripts", "Play"]
    assert path.is_file() and not desk.window.empty_card.isVisible() and not desk.window.cast.isVisible()

    def sized(dialog):
        dialog.findChild(QLineEdit).setText("2")
        click(dialog, "Set")

    def named(dialog):
        assert dialog.focusWidget() is dialog.findChild(QLineEdit)
        for name in (" ", "a/b"):
            dialog.findChild(QLineEdit).setText(name)
            click(dialog, "Make")

    answers.add(sized, named)
    desk.choose("Cell Size")
    desk.choose("New Trile")
    place(desk, 0)
    click(desk.levels.modes["Place"].page, "Copy")
    assert desk.window.isWindowModified() and desk.levels.editor.panel.title.text() == "First *"
    desk.key(KEY.Key_S, CTRL)
    saved = read_level(path)
    assert saved.triles == {(0, 0, 0): Placed("a/b")} and not desk.window.isWindowModified()
    assert [np.ptp(read_art(each).box) for each in saved.assets] == [3, 3]
    place(desk, 2)
    answers.add("Save and Export", "Plain Nodes", desk.folder / "out")
    desk.choose("Export")
    assert "2 triles" in heard[-1].text and b"gpu_instancing" not in (desk.folder / "out.glb").read_bytes()
    desk.choose("Close")
    assert not desk.bench and desk.window.empty_card.isVisible() and desk.window.cast.isVisible()
    assert not desk.window.view.camera.is_orthographic and not desk.levels.editor.panel.isVisible()


def test_unsaved_work_is_asked_about_and_outlasts_a_broken_file(desk, path, answers, heard):
    other = write_level(path.with_name("Other.LEVEL.toml"), level_of("_", folder=desk.folder))
    (broken := path.with_name("Broken.level.toml")).write_text("version = ")
    bench = desk.open_file(path)
    place(desk)
    answers.add("Cancel", "Cancel")
    assert desk.open_file(broken, path, other) is bench and "Broken" in heard[0].text
    assert not desk.window.may_close()
    answers.add("Save")
    assert desk.open_file(other).draft.path == other and len(read_level(path).triles) == 3
    place(desk)
    answers.add("Discard")
    desk.choose("Revert")
    assert len(desk.level.triles) == 1 and desk.window.may_close()


def test_a_level_that_changed_elsewhere_is_not_overwritten_unasked(desk, path, answers):
    desk.open_file(path)
    place(desk)
    theirs = write_level(path, level_of("X", folder=desk.folder)).read_bytes()
    answers.add("Cancel", "Save As...", desk.folder / "Mine")
    for _ in range(2):
        desk.choose("Save Level")
    mine = desk.folder / "Mine.level.toml"
    assert path.read_bytes() == theirs and desk.bench.draft.path == mine
    place(desk, -2)
    mine.write_bytes(theirs)
    answers.add("Overwrite")
    desk.choose("Save Level")
    assert len(read_level(mine).triles) == 4


def test_changed_files_are_reloaded(desk, path, qtbot):
    draft, cube = desk.open_file(path).draft, desk.folder / "cube.gamex.glb"
    write_art(cube, trile_art(np.ones((2, 2, 2), bool), name="cube"))
    write_level(path, replace(desk.level, triles={(0, 5, 0): Placed("cube")}))
    qtbot.waitUntil(lambda: len(draft.level.triles) == 1 and len(draft.kit[cube].voxels.cells) == 2)
    assert desk.bench.scenery.total == 1 and not desk.window.isWindowModified()


def test_a_decal_follows_its_picture(desk, qtbot):
    def middle():
        return np.argmax(desk.viewport.image().pixelColor(120, 90).getRgb()[:3])

    Image.new("RGB", (2, 2), "red").save(picture := desk.folder / "sign.png")
    desk.open(Level(decals=(Decal("Sign", picture, size=(4, 4)),)), {})
    assert middle() == 0 and not desk.levels.editor.panel.drawn.text()
    Image.new("RGB", (3, 3), "lime").save(picture)
    qtbot.waitUntil(lambda: bool(middle() == 1))


def test_assets_are_added_as_triles_once(desk, path, answers):
    desk.open_file(path)
    write_art(new := desk.folder / "more" / "slab.gamex.glb", trile_art(name="slab"))
    answers.add(new, new)
    for _ in range(2):
        desk.choose("Add Triles")
    assert desk.bench.chosen_trile == "slab 2" and len(desk.bench.draft.done) == 1


def test_a_vox_file_becomes_a_level_triles_or_art(desk, answers):
    vox_files.write(vox := desk.folder / "wall.vox", vox_files.model(np.ones((8, 4, 4), np.uint8)))

    def sliced(dialog):
        dialog.sliced.click()
        dialog.side.setValue(4)
        dialog.placed.setChecked(True)
        dialog.accept()

    def whole(dialog):
        dialog.whole.click()
        click(dialog, "Add")

    answers.add(sliced)
    draft = desk.open_file(vox).draft
    assert draft.path == desk.folder / "wall" / "wall.level.toml" and len(draft.level.triles) == 2
    write_art(asset := desk.folder / "wall.gamex.glb", trile_art(name="wall"))
    theirs = asset.read_bytes()
    answers.add(whole, "Keep It")
    desk.open_file(vox)
    assert asset.read_bytes() == theirs and not draft.level.art
    answers.add(whole, "Replace", sliced)
    desk.open_file(vox)
    desk.open_file(vox)
    assert draft.level.art[0].asset == asset and len(draft.level.triles) == 4 and len(draft.level.kit) == 1


def test_the_view_swings_round_and_the_panel_sets_light_and_culling(desk, qtbot, monkeypatch):
    monkeypatch.setattr("tannery.stage.tiles.editing.turning._SECONDS", 0.1)
    scenery = desk.open(level_of("##", "##", "##"), small_kit()).scenery
    editor, camera = desk.levels.editor, desk.window.view.camera
    panel = editor.panel
    desk.viewport.image()
    assert panel.drawn.text() == "2 of 6 drawn"
    panel.culling.click()
    QTest.keyClick(panel.hour, KEY.Key_PageUp)
    desk.viewport.image()
    assert (panel.drawn.text(), panel.clock.text(), scenery.hour) == ("6 of 6 drawn", "13:00", 13)
    for key in (KEY.Key_Q, KEY.Key_Q, KEY.Key_Q):
        desk.key(key)
    assert camera.azimuth == 0
    qtbot.waitUntil(lambda: camera.azimuth == 90)
    desk.viewport.image()
    assert camera.is_orthographic and editor.commands.views[1].isChecked()
    desk.key(KEY.Key_5)
    editor.turning.finish()
    assert not camera.is_orthographic and camera.elevation > 0
    desk.key(KEY.Key_4)
    desk.click((0, 9, 0), button=Qt.MouseButton.MiddleButton)
    assert (camera.azimuth, camera.elevation, camera.is_orthographic) == (-90, 0, True)
    click(panel, "Objects")
    assert editor.mode.title == "Objects" and editor.mode.page.isVisible() and not desk.bench.draft.done


def test_shape_mode_has_the_keys_and_the_mouse_while_it_is_on(desk):
    ann = Person(desk.window.project.root).dna((), "Ann")
    desk.open(level_of("#", kit={"cube": Trile(None)}), {})
    place(desk)
    desk.open_file(ann)
    shape, entries = desk.window.attached["shaping.tool"], desk.window.menus["Edit"].actions
    desk.key(KEY.Key_S)
    desk.settle()
    shape.edit(lambda session: session.randomise("Roll", list(session.values)))
    desk.key(KEY.Key_Z, CTRL)
    desk.key(KEY.Key_Y, CTRL)
    assert shape.session.modified and len(desk.level.triles) == 2 and not desk.levels.editor.panel.isEnabled()
    desk.key(KEY.Key_S)
    assert [each.text() for each in entries() if each.isVisible()][:2] == ["Undo Place Triles", "Redo"]
    desk.key(KEY.Key_Z, CTRL)
    assert shape.session.modified and len(desk.level.triles) == 1 and desk.window.isWindowModified()
    shape.edit(lambda session: session.revert())
    assert not desk.window.isWindowModified()
