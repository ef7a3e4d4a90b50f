from dataclasses import replace

import numpy as np
import pytest
from pygfx.renderers.wgpu.engine.utils import gpu_caches
from qtpy.QtCore import QEvent, Qt

from qt_tools import click
from tannery.stage.tiles.scenery import look
from tannery.tiles.kit import Art, read_art
from tannery.tiles.level.model import ArtObject, Placed
from tannery.tiles.sculpting import color_at
from tile_kits import NOWHERE, level_of, small_kit, write_kit, write_level

CUBE = NOWHERE / "cube.gamex.glb"
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def front(x, y, z=16):
    """The middle of a trixel's front, in the trile at the origin."""
    return (x + 0.5) / 16 - 0.5, (y + 0.5) / 16, z / 16 - 0.5


def close_up(desk):
    look(desk.window.view.camera, 0)
    desk.window.view.frame(np.array([[-0.5, 0, -0.5], [0.5, 1, 0.5]]))
    return desk.switch("Sculpt")


def cells(desk, path=CUBE):
    return desk.bench.draft.kit[path].voxels.cells


@pytest.fixture
def mode(desk):
    desk.open(level_of("##"), small_kit())
    return close_up(desk)


def test_faces_are_framed_pushed_pulled_and_undone(desk, mode):
    before = desk.window.view.picture().copy()
    desk.drag(front(4, 4), front(7, 6))
    desk.key(Qt.Key.Key_Minus)
    click(mode.page, "Push")
    assert (cells(desk) == 0).sum() == 4 * 3 * 2 and not cells(desk)[4:8, 4:7, 14:].any()
    desk.drag(front(5, 5), front(5, 2), front(5, 1))
    assert (cells(desk) == 0).sum() == 4 * 3 * 6
    for _ in range(7):
        desk.key(Qt.Key.Key_Plus)
    assert cells(desk).shape == (16, 16, 16) and cells(desk).all()
    assert [step.label for step in desk.bench.draft.done] == ["Push", "Push", "Push and Pull", *["Pull"] * 6]
    for _ in range(9):
        desk.key(Qt.Key.Key_Z, CTRL)
    assert not desk.bench.draft.done and not mode.selected
    assert np.array_equal(desk.window.view.picture(), before)


def test_a_turned_trile_is_carved_where_the_cursor_is(desk):
    desk.open(replace(level_of(), triles={(0, 0, 0): Placed("cube", 1)}), small_kit())
    click(close_up(desk).page, "Carve")
    desk.drag(front(2, 3), front(5, 3))
    assert np.argwhere(cells(desk) == 0).tolist() == [[0, 3, z] for z in range(2, 6)]
    desk.click(front(3, 3), SHIFT)
    assert (cells(desk) == 0).sum() == 3 and len(desk.bench.draft.done) == 2


def test_no_cache_keeps_replaced_meshes_on_the_gpu(desk, mode):
    desk.window.view.picture()
    assert gpu_caches.get_stats()["bindings"][0] == 0


def test_an_art_object_grows_and_stays_where_it_stands(desk):
    path = NOWHERE / "rock.gamex.glb"
    desk.open(
        replace(level_of("..#"), art=(ArtObject("Rock", path),)), small_kit() | {path: small_kit()[CUBE]}
    )
    mode = close_up(desk)
    desk._mouse(QEvent.Type.MouseButtonDblClick, front(8, 8), Qt.MouseButton.LeftButton, Qt.NoModifier)
    click(mode.page, "Pull")
    assert desk.bench.draft.kit[path].box.tolist() == [[-0.5, 0, -0.5], [0.5, 1, 9 / 16]]


def test_paint_shows_in_every_copy_and_is_saved(desk):
    write_kit(desk.folder)
    desk.open_file(write_level(desk.folder / "A.level.toml", level_of("##", folder=desk.folder)))
    mode, view = close_up(desk), desk.window.view
    desk.click(front(1, 14), CTRL)
    assert mode.page.tool == "Paint"
    desk.drag(front(0, 5), front(15, 5))
    view.frame(desk.bench.scenery.box)
    picture = view.picture()
    painted, copy, mark, plain = (
        picture[y, x].tolist()
        for x, y in view.project([front(8, 5), front(24, 5), front(1, 14), front(8, 9)]).astype(int)
    )
    assert painted == copy == mark != plain

    desk.choose("Save Level")
    saved = read_art(desk.folder / "cube.gamex.glb").voxels
    assert [x for x in range(16) if color_at(saved, (x, 5, 15)) == mode.page.color] == list(range(16))


def test_a_trile_that_is_not_placed_is_shown_alone(desk, mode):
    camera = desk.window.view.camera
    before = camera.position
    desk.bench.choose("post")
    assert mode.page.subjects.currentText() == "post alone"
    click(mode.page, "Fill")
    desk.click((0, 0.5, 0))
    post = desk.bench.draft.kit[NOWHERE / "post.gamex.glb"].voxels
    assert color_at(post, (7, 0, 7)) == mode.page.color
    desk.switch("Place")
    assert desk.bench.scenery.total == 2 and np.allclose(camera.position, before)


def test_a_mesh_edited_in_a_host_is_left_alone(desk):
    asset = small_kit()[CUBE].asset
    edited = asset.pieces[0].with_meshes(lambda mesh: replace(mesh, positions=mesh.positions * 0.9))
    desk.open(level_of("#"), small_kit() | {CUBE: Art(replace(asset, pieces=(edited,)))})
    mode = close_up(desk)
    click(mode.page, "Carve")
    desk.hover(front(8, 8))
    desk.click(front(8, 8))
    assert "edited in a host" in mode.page.note.text() and not desk.bench.draft.done
