"""A voxel trile collides as its shape, so that a sliced model plays as it looks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.tiles.boxing import MOST_BOXES, boxes_of
from tannery.tiles.level.model import Level, Placed, Start, Trile
from tannery.tiles.play import Controls, Playtest
from tannery.tiles.play.body import STEP
from tannery.tiles.slicing import sliced, start_on
from tannery.tiles.vox import read_vox
from tannery.tiles.vox.objects import Block, shown_objects
from tile_kits import NOWHERE, PALETTE, trile_art


def game_of(blocks, side=16, collision="top", at=None):
    slices = sliced(blocks, PALETTE, side)
    kit = {NOWHERE / str(cell): trile_art(cells > 0) for cell, cells in slices.triles.items()}
    triles = {cell: Placed(str(first), turns) for cell, (first, turns) in slices.placed.items()}
    start = Start(at) if at else start_on(slices)
    return Playtest(Level(1, {path.name: Trile(path, collision) for path in kit}, triles, start=start), kit)


def lawn(*props, **options):
    """4 by 2 cells and a trixel thick, with a prop at each index."""
    cells = np.zeros((64, 32, 32), np.uint8)
    for part in (np.s_[:, 0], *props):
        cells[part] = 1
    return game_of([Block(cells, np.zeros(3, int))], **options)


def heights(game, seconds, **held):
    """In trixels, while it is on the ground."""
    found = set()
    for _ in range(round(seconds / STEP)):
        game.advance(STEP, Controls(**held))
        found |= {game.position[1] * 16} if game.is_grounded else set()
    return found


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_boxes_are_few_and_hold_each_voxel_once(seed):
    rng = np.random.default_rng(seed)
    filled = rng.random(rng.integers(1, rng.choice([6, 20, 70]), 3)) < rng.random() ** 3
    filled.flat[rng.integers(filled.size)] = True
    boxes, held = boxes_of(filled), np.zeros(filled.shape, int)
    for low, high in boxes:
        held[tuple(map(slice, low, high))] += 1
    assert len(boxes) <= MOST_BOXES and held.max() == 1 and held[filled].all()
    for axis in (0, 2) if filled.size <= MOST_BOXES else ():
        assert (held.any(axis) == filled.any(axis)).all()


def test_a_carved_cube_is_one_box_and_a_tub_is_not():
    cube = np.ones((16, 16, 16), bool)
    cube[2:14, 14:, 2:14] = cube[2:14, 2:12, :5] = False
    assert boxes_of(cube).tolist() == [[[0, 0, 0], [16, 16, 16]]]
    cube[2:14, 1:, 2:14] = False
    assert len(boxes_of(cube)) > 1


@pytest.mark.parametrize(("x", "height"), [(0.65, 1), (0.9, 1), (1.3, 8)])
def test_the_player_lands_on_a_bin_or_on_the_ground_beside_it(x, height):
    assert heights(lawn(np.s_[26:32, :8, 4:10], at=(x, 3, 1)), 1) == {height}


def test_a_solid_prop_stops_the_player_at_its_own_side():
    game = lawn(np.s_[26:32, :8, 4:10], collision="all", at=(0, 0, 1))
    assert heights(game, 0.5, move=1) == {1} and game.position[0] == pytest.approx(26 / 16 - 0.8)


def test_the_ground_goes_on_past_a_prop_that_hides_it():
    game = lawn(np.s_[16:48, :30, 16:], at=(0, 0, 0))
    assert heights(game, 0.35, move=1) | heights(game, 1) == {1} and not game.is_hidden
    game.advance(0, Controls(jump=True))
    assert heights(game, 0.6) == {1}
    for by in (1, -1):
        game.turn(by)
        assert heights(game, 0.6) == {1}
    assert heights(game, 0.35, move=1) == {1} and game.position[0] > 2.7 and game.arrivals == 1


def test_pebbles_neither_hide_the_player_nor_lead_it_behind_things():
    pebble = np.s_[6:10, 1, 28]
    assert not lawn(pebble, at=(0, 0, 0)).is_behind
    game = lawn(np.s_[30:34, 1, 2], np.s_[16:48, 6:16, 10:14], at=(0, 0, 1))
    assert heights(game, 0.6, move=1) == {1} and game.position[2] == 1


@pytest.mark.parametrize("side", [3, 8, 16])
def test_a_sliced_model_starts_on_its_voxels_and_in_sight(side):
    game = lawn(np.s_[20:44, :5, 4:9], np.s_[33:35, :21, 26:28], side=side)
    assert game.is_grounded and not game.is_hidden
    assert game.position == pytest.approx(game.level.start.position, abs=1e-4)


def test_the_park_holds_the_player_in_every_view(data):
    game = game_of(list(shown_objects(read_vox(data / "vox" / "scene_park.vox"), (), False).values()))
    for turns in range(4):
        game.respawn()
        game.turn(turns)
        assert heights(game, 1) == {game.level.start.position[1] * 16}
        game.advance(0.4, Controls(1))
        assert heights(game, 1) and game.position[1] < 1.3
