"""What is chosen, judged by rays. tests/stage/tiles/test_scenery.py compares real pictures."""

from dataclasses import replace

import numpy as np
import pytest

from random_levels import awkward_kit, random_level
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.scenery import Scenery, look
from tannery.stage.tiles.scenery.scenery import sight_of
from tannery.tiles.culling import Culler
from tannery.tiles.daylight import daylight
from tannery.tiles.kit import Art
from tannery.tiles.level.model import Level, Placed, Trile
from tile_kits import NOWHERE, level_of, small_kit


def chosen(level, view=0, kit=None, **place):
    camera = Camera((100, 100), **{"distance": 100} | place)
    if view is not None:
        look(camera, view)
    flags = Culler(level, kit or small_kit()).visible(sight_of(camera, level.cell_size))
    return set(map(tuple, level.grid.cells[flags].tolist()))


def block(side):
    return level_of(*[["#" * side] * side] * side)


def test_a_block_shows_one_face_in_a_view_two_in_a_turn_and_three_from_above():
    assert chosen(block(4), 0) == {(x, y, 0) for x in range(4) for y in range(4)}
    assert chosen(block(4), 1) == {(3, y, -z) for y in range(4) for z in range(4)}
    assert len(chosen(block(4), 2.3)) == 16 + 12
    assert len(chosen(block(4), None, azimuth=40, elevation=30)) == 64 - 27


@pytest.mark.parametrize(
    ("row", "depths"),
    [("#.#o", {0}), ("o|*##", {0, 1, 2, 3}), ("_._#", {0, 3}), ("|.|", {0}), ("?##", {0, 1})],
)
def test_a_row_is_drawn_until_what_is_in_front_covers_it(row, depths):
    assert chosen(level_of(*row)) == {(0, 0, -depth) for depth in depths}


def test_triles_that_are_offset_marked_or_made_see_through_hide_nothing():
    level, both = level_of("#", "#"), {(0, 0, 0), (0, 0, -1)}
    for cell in both:
        assert chosen(replace(level, triles={**level.triles, cell: Placed("cube", 0, (0, 0.1, 0))})) == both
    path = level.kit["cube"].asset
    assert chosen(replace(level, kit={"cube": Trile(path, see_through=True)})) == both
    faded = small_kit()[path].asset.with_materials(lambda one: replace(one, values={"AlphaMode": "BLEND"}))
    assert chosen(level, kit=small_kit() | {path: Art(faded)}) == both


def test_during_a_turn_a_wall_hides_what_is_far_behind_it():
    level = level_of("#########", ".", ".", ".", "....#")
    assert (4, 0, -4) not in chosen(level, 0.3) and (4, 0, -4) in chosen(level, 0.7)


def test_only_what_reaches_into_the_picture_is_chosen():
    level = level_of("#" * 30)
    for view in (0, None):
        assert {x for x, _, _ in chosen(level, view, target=np.array([9.0, 0, 0]), distance=7)} == set(
            range(7, 12)
        )
    assert not chosen(level, None, target=np.array([9.0, 0, -20]), distance=7)
    assert chosen(level, 0, target=np.array([9.0, 0, -20]), distance=7)
    assert not chosen(Level())


@pytest.mark.parametrize("seed", range(3))
def test_whatever_a_ray_meets_has_been_chosen(seed):
    level, random = random_level(seed), np.random.default_rng(seed)
    scenery, culler, met = Scenery(level, awkward_kit()), Culler(level, awkward_kit()), 0
    for view in (seed, random.uniform(0, 4), None):
        camera = Camera((100, 100), distance=12, azimuth=70 * seed, elevation=35 - 30 * seed)
        if view is not None:
            look(camera, view)
        cells = level.grid.cells[culler.visible(sight_of(camera, 1))].tolist()
        picks = [
            pick for x, y in random.uniform(0, 100, (25, 2)) if (pick := scenery.pick(*camera.ray(x, y)))
        ]
        assert all(list(pick.cell) in cells and pick.path.parent == NOWHERE for pick in picks)
        met += len(picks)
    assert met > 30


def test_the_light_is_neutral_at_noon_warm_at_dusk_blue_at_night_and_never_jumps():
    noon, dusk, night = (daylight(hour) for hour in (12, 18.3, 0))
    assert np.allclose(noon.tint, 0.87, atol=0.05) and (noon.darkness, night.darkness) == (0, 1)
    assert dusk.tint[0] > 1.3 * dusk.tint[2] and 0.1 < night.tint[0] < 0.6 * night.tint[2] < 0.4
    tints = np.array([daylight(hour).tint for hour in np.linspace(-1, 25, 261)])
    assert abs(np.diff(tints, axis=0)).max() < 0.08
