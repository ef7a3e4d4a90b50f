"""Edits of a level, with no window."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.tiles import editing, filling
from tannery.tiles.art import asset_of
from tannery.tiles.kit import Art
from tannery.tiles.level.model import ArtObject, Clause, Decal, Level, Placed, Script, Trile, Volume
from tannery.tiles.level.placing import decal_matrix
from tannery.tiles.views import turned
from tannery.tiles.voxels import SIDES, Voxels
from tile_kits import NOWHERE, PALETTE, level_of, small_kit

CELLS = st.tuples(*[st.integers(-9, 9)] * 3)
DOOR, TREE = Volume("door", (0, 0, 0), (1, 2, 3)), ArtObject("door", NOWHERE / "cube.gamex.glb")


def test_an_edit_that_changes_nothing_gives_the_same_level():
    level = level_of("#_", volumes=(DOOR,))
    assert editing.with_triles(level, {(0, 0, 0): Placed("cube")}) is level
    assert editing.without_triles(level, [(5, 5, 5)]) is level
    assert editing.with_kind(level, "cube", level.kit["cube"]) is level
    assert editing.with_changed(level, DOOR, replace(DOOR)) is level
    assert list(editing.without_triles(level, [(0, 0, 0)]).triles) == [(1, 0, 0)] and len(level.triles) == 2


@given(CELLS, CELLS)
def test_a_line_has_no_gaps_and_keeps_to_its_block(start, end):
    line = editing.line(start, end)
    assert (line[0], line[-1]) == (start, end) and (np.abs(np.diff(line, axis=0)).max(1) == 1).all()
    assert set(line) <= set(editing.block(start, end))


def test_a_huge_rectangle_is_refused():
    with pytest.raises(TanneryError, match="smaller"):
        editing.block((0, 0, 0), (10**5, 0, 10**5))


def test_a_cell_joins_the_nearest_trile_that_is_seen_next_to_it():
    level = level_of(".", ".", "#", "#")
    assert editing.joining(level, (1, 0, 7), 0) == (1, 0, -2)
    assert editing.joining(level, (1, 0, 7), 2) == (1, 0, -3)
    assert editing.joining(level, (9, 1, -2), 1) == (0, 1, -2)
    assert editing.joining(level, (2, 0, 7), 0) == editing.joining(Level(), (2, 0, 7), 0) == (2, 0, 7)


def test_scripts_follow_each_kind_of_name_and_no_other():
    script = Script(
        "Open",
        (Clause("volume.enter", {"volume": "door"}),),
        actions=(Clause("studio.unknown", {"art": "door", "trile": "cube", "text": "door"}),),
    )
    level = level_of("#_", volumes=(DOOR,), art=(TREE,), scripts=(script,))
    level = editing.with_changed(level, DOOR, replace(DOOR, name="gâte"))
    level = editing.with_changed(level, TREE, replace(TREE, name="oak"))
    level = editing.with_kind_renamed(level, "cube", "brick")
    assert level.scripts[0].triggers[0].arguments == {"volume": "gâte"}
    assert level.scripts[0].actions[0].arguments == {"art": "oak", "trile": "brick", "text": "door"}
    assert next(iter(level.kit)) == level.triles[0, 0, 0].trile == "brick"


@pytest.mark.parametrize("name", ["", " ", "two\nlines", "other"])
def test_a_bad_name_is_refused(name):
    level = level_of("#", volumes=(DOOR, replace(DOOR, name="other")))
    with pytest.raises(TanneryError, match="name"):
        editing.with_changed(level, DOOR, replace(DOOR, name=name))


def test_another_level_brings_only_what_is_new():
    other = Level(
        kit={"slab": Trile(NOWHERE / "new.gamex.glb"), "mine": Trile(NOWHERE / "post.gamex.glb")},
        triles={(0, 0, 0): Placed("mine"), (1, 0, 0): Placed("slab", 3), (2, 0, 0): Placed("mine")},
    )
    level = editing.with_level_added(before := level_of("##"), other, (1, 0, 0))
    assert list(level.kit) == [*before.kit, "slab 2"]
    assert list(level.triles.values())[1:] == [Placed("cube"), Placed("slab 2", 3), Placed("post")]


@pytest.mark.parametrize("normal", [*SIDES, np.array([0.48, 0.6, -0.64])])
def test_a_decal_lies_flat_on_any_surface(normal):
    decal = editing.set_down(Decal("sign", NOWHERE / "sign.png"), np.array([1, 2, 3]), normal)
    assert np.allclose(decal_matrix(decal, 1)[:3, 2:].T, [normal, (1, 2, 3)], atol=1e-4)


def test_a_volume_is_never_turned_inside_out():
    assert editing.stretched(DOOR, 0, -9, 0.5).high == (0.5, 2, 3)
    assert editing.stretched(DOOR, 5, 9, 0.5).low == (0, 0, 2.5)
    assert editing.turned(DOOR, 1).high == (3, 2, 1)
    with pytest.raises(TanneryError, match="flat"):
        editing.with_changed(Level(volumes=(DOOR,)), DOOR, replace(DOOR, high=(0, 2, 3)))


@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(0, 3), st.sampled_from([1.0, 0.3]))
def test_an_object_of_whole_cells_fills_exactly_those(seed, turns, cell_size):
    cells = (np.random.default_rng(seed).random((3, 2, 3)) < 0.6).astype(np.uint8)
    shape = Art(asset_of("rock", Voxels(cells, PALETTE, cell_size, (1.5, 0, 1.5))))
    found = filling.cells_of(replace(TREE, position=(5, -2, 0), turn=90 * turns), shape, cell_size)
    assert set(found) == set(map(tuple, (np.argwhere(turned(cells, turns)) + np.array([4, -2, -1])).tolist()))


def test_filling_reaches_the_inside_and_leaves_visible_triles():
    art, kit = replace(TREE, scale=3), small_kit()
    level = level_of("#", art=(art,), kit={"cube": Trile(TREE.asset)})
    filled = filling.filled(level, kit, art)
    assert len(filled.triles) == 27 and filled.kit[filled.triles[0, 1, 0].trile] == Trile(None)
    assert filling.filled(filled, kit, art) is filled
    assert filling.emptied(filled, kit, art).triles == level.triles
    assert filling.cells_of(replace(TREE, scale=0.05), kit[TREE.asset], 1) == [(0, 0, 0)]
    with pytest.raises(TanneryError, match="spans over"):
        filling.filled(level, kit, replace(art, scale=1000))
