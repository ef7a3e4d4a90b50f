"""The rules of play, one by one. In `level_of`, each further layer is one cell further back."""

from dataclasses import replace

import numpy as np
import pytest

from tannery.errors import TanneryError
from tannery.tiles.level.model import ArtObject, Clause, Level, Placed, Script, Start, Trile, Volume
from tannery.tiles.play import Controls, Playtest
from tannery.tiles.play.body import STEP
from tile_kits import NOWHERE, kit_triles, level_of, small_kit, trile_art

RIGHT, LEFT, JUMP = Controls(1), Controls(-1), Controls(jump=True)
LEAP = Controls(1, jump=True)
TRILES = {**kit_triles(), "back": Trile(NOWHERE / "cube.gamex.glb", "none")}


def play(*layers, at=(0, 1, 0), view=0, more=None, height=1.7, **fields):
    """`more` has further triles by cell."""
    level = level_of(*layers, kit=TRILES, start=Start(at, view), **fields)
    more = {cell: Placed(one) if isinstance(one, str) else one for cell, one in (more or {}).items()}
    return Playtest(replace(level, triles={**level.triles, **more}), small_kit(), height=height)


def trail(game, seconds, controls=Controls()):  # noqa: B008
    places = []
    for _ in range(round(seconds / STEP)):
        game.advance(STEP, controls)
        places.append(game.position)
    return np.array(places)


def walk_to(game, x):
    way = np.sign(x - game.position[0])
    for _ in range(1000):
        if (x - game.position[0]) * way < 0.17:
            return game.advance(0.15)
        game.advance(STEP, Controls(way))
    raise AssertionError(f"stuck at {game.position}")


def turn(game, by=1):
    game.turn(by)
    game.advance(0.5)


def script(trigger, *actions, **arguments):
    return Script(f"{trigger} {arguments}", (Clause(trigger, arguments),), (), actions)


@pytest.fixture
def events(monkeypatch):
    heard = []
    monkeypatch.setattr(
        "tannery.tiles.scripts.running.Runner.fire",
        lambda _, trigger, **given: heard.append(" ".join([trigger, *given.values()])),
    )
    return heard


def crosses(gap, wait):
    """With a jump after that many steps of a run-up."""
    game = play("##" + "." * gap + "###")
    game.advance(wait * STEP, RIGHT)
    while game.position[1] > 0:
        game.advance(STEP, LEAP)
        if game.is_grounded:
            return game.position[0] > 2
    return False


def test_a_gap_that_only_a_turn_closes():
    """Seen from the front the islands are 6 cells apart; seen from the right they touch."""
    far = {(7, 0, z): "cube" for z in (-1, -2)}
    goal = Volume("Goal", (6.5, 1, -2.5), (7.5, 2, -1.5))
    won = script("volume.enter", Clause("finish"), volume="Goal")
    game = play("#", more=far, volumes=(goal,), scripts=(won,))
    turn(game)
    assert (trail(game, 1, RIGHT)[:, 1] == 1).all()
    assert game.is_finished and game.position[0] == pytest.approx(7, abs=0.5)

    rng = np.random.default_rng(0)
    game = play("#", more=far, volumes=(goal,), scripts=(won,))
    for _ in range(80):
        held = Controls(rng.choice([1, 1, 1, 0, -1]), *(rng.random(3) < (0.6, 0.1, 0.1)).tolist())
        places = trail(game, rng.uniform(0.02, 0.4), held)
        assert places[places[:, 1] >= 1, 0].max(initial=0) < 4.3
    assert not game.is_finished and game.arrivals > 3


def test_a_jump_clears_a_gap_of_three_and_never_four():
    waits = range(36, 72, 3)
    assert sum(crosses(3, wait) for wait in waits) * 3 * STEP > 0.15  # seconds in which to press
    assert not any(crosses(4, wait) for wait in waits)


@pytest.mark.parametrize(("wall", "ends"), [(2, 3), (3, 1)])
def test_a_jump_clears_two_cells_and_not_three(wall, ends):
    game = play([".XXXX"] * wall + ["#####"])
    game.advance(0.8, LEAP)
    assert game.is_grounded and game.position[1] == ends


def test_a_tap_is_a_hop_and_holding_jumps_once():
    game = play("#")
    heights = trail(game, 2, JUMP)[:, 1] - 1
    assert heights.max() == pytest.approx(2.3, abs=0.01) and not heights[100:].any()
    game.advance(0)
    game.advance(0, JUMP)
    assert 0.5 < trail(game, 1)[:, 1].max() - 1 < 1


@pytest.mark.parametrize(("late", "jumps"), [(0.05, True), (0.12, False)])
def test_a_jump_just_after_the_edge_counts(late, jumps):
    game = play("#")
    while game.is_grounded:
        game.advance(STEP, RIGHT)
    game.advance(late, RIGHT)
    assert (trail(game, 0.3, LEAP)[:, 1].max() > 2) == jumps


@pytest.mark.parametrize(("height", "jumps"), [(0.5, True), (2.2, False)])
def test_a_jump_just_before_landing_counts(height, jumps):
    game = play("#", at=(0, 4, 0))
    while game.position[1] > 1 + height:
        game.advance(STEP)
    assert (trail(game, 0.6, JUMP)[-1, 1] > 2) == jumps


@pytest.mark.parametrize(
    ("front", "behind", "holds"),
    [
        ("plant", "cube", True),
        ("back", "cube", False),
        ("cube", "back", True),
        ("wall", "back", True),
        ("invisible", "back", True),
        ("glass", "back", True),
        ("plant", "back", False),
    ],
)
def test_the_nearest_trile_that_collides_decides(front, behind, holds):
    row = {(x, 0, z): name for x in (1, 2, 3) for z, name in ((2, front), (-2, behind))}
    game = play("#", more=row)
    game.advance(0.6, RIGHT)
    assert game.is_grounded == holds


def test_a_wall_at_any_depth_stops_the_player_unless_it_is_hidden():
    for depth in (-5, 0, 5):
        game = play("####", more={(2, 1, depth): "wall"})
        game.advance(1, RIGHT)
        assert game.position == pytest.approx([1.2, 1, 0])
    game = play("####", more={(2, 1, -5): "wall", (2, 1, -4): "back"})
    game.advance(0.7, RIGHT)
    assert game.position[0] > 2.5


def test_top_only_is_passed_from_below_and_dropped_through_and_all_is_neither():
    game = play("# . #")
    game.advance(1, JUMP)
    assert game.position[1] == 3
    game.advance(2, Controls(drop=True))
    assert game.position[1] == 1 and game.arrivals == 1
    game = play("X . . X")
    assert trail(game, 1, JUMP)[:, 1].max() == pytest.approx(3 - 1.7)
    game.advance(1, Controls(drop=True))
    assert game.position[1] == 1 and game.is_grounded


def test_the_face_of_a_wall_is_no_ladder_but_the_floor_goes_on_under_it():
    game = play([".###."] * 5 + ["#####"])
    walk_to(game, 2)
    game.advance(1, JUMP)
    assert game.position[1] == 1 and game.is_grounded and not game.is_hidden


def test_offset_and_partial_triles_collide_where_they_are():
    game = play("#", at=(1, 5, 0), more={(2, 0, 0): Placed("slab", 0, (-0.75, 0.25, 0))})
    game.advance(1)
    assert game.position[1] == 0.75
    game = play("####", more={(3, 1, 0): Placed("wall", 0, (-0.75, 0, 0))})
    game.advance(1, RIGHT)
    assert game.position[0] == pytest.approx(1.45)


def test_a_narrow_trile_hides_only_what_is_behind_it():
    game = play(".|.", "###", at=(0, 1, -1))
    assert (trail(game, 0.5, RIGHT)[:, 1] == 1).all()


@pytest.mark.parametrize(("turns", "stop"), [(0, 1.2), (2, 2.1375)])
def test_a_thin_wall_is_where_its_turn_puts_it_and_is_never_passed(turns, stop):
    cells = np.zeros((16, 16, 16), bool)
    cells[0] = True
    level = level_of("####", start=Start((0, 1, 0)))
    triles = {**level.triles, (2, 1, 0): Placed("thin", turns)}
    level = replace(level, kit={**TRILES, "thin": Trile(NOWHERE, "all")}, triles=triles)
    game = Playtest(level, {**small_kit(), NOWHERE: trile_art(cells)})
    game.advance(5, RIGHT)
    assert game.position[0] == pytest.approx(stop)


def test_a_long_fall_ends_on_a_slab():
    game = play("_", at=(0, 60, 0))
    game.advance(4)
    assert game.position[1] == 0.5 and game.arrivals == 1


@pytest.mark.parametrize("name", ["cube", "wall"])
def test_low_steps_are_walked_up_and_down(name):
    game = play("#...##", more={(x, 0, 0): Placed(name, 0, (0, 0.25 - abs(x - 2) / 8, 0)) for x in (1, 2, 3)})
    heights = trail(game, 1.2, RIGHT)[:, 1]
    assert set(heights) == {1, 1.125, 1.25} and heights[-1] == 1


def test_a_step_with_no_headroom_is_a_wall():
    game = play("XXX ... ... ###", more={(2, 0, 1): Placed("wall", 0, (0, 0.25, 0))}, height=1.9)
    game.advance(1, RIGHT)
    assert game.position == pytest.approx([1.2, 1, 0], abs=0.04)


def test_depth_changes_only_for_ground_or_to_stay_in_sight():
    game = play("####", "####", "####", at=(0, 1, -1.2))
    assert set(trail(game, 0.7, RIGHT)[:, 2]) == {-1.2}
    game = play("#", more={(1, 0, -6): "cube", (2, 0, -6): "cube"})
    assert set(trail(game, 0.5, RIGHT)[:, 2]) == {0, -5.8}
    game = play("####", "..|. ####", "####", at=(0, 1, -2))
    walk_to(game, 3)
    assert game.position[2] == pytest.approx(-0.725) and not game.is_behind


def test_under_a_branch_the_ground_matters_more_than_being_seen():
    game = play("####", more={(2, 2, 4): "back"})
    walk_to(game, 2)
    assert game.position[2] == 0 and game.is_grounded and game.is_hidden and not game.is_behind


def test_time_and_movement_stand_still_in_a_turn(events):
    game = play("#")
    game.advance(0.2, JUMP)
    place, time, angles = game.position, game.time, []
    game.turn(-1)
    while game.is_turning:
        angles.append(game.angle)
        game.advance(STEP, LEAP)
    assert (game.position == place).all() and game.time == game.runner.time == time
    assert angles[0] == 4 and (np.diff(angles) < 0).all() and game.angle == game.view == 3
    assert events == ["level.start", "player.jump", "view.turn left"]
    game.advance(0.05, LEAP)
    assert game.position[1] > place[1] and game.position[2] > 0


def test_a_second_turn_goes_on_from_the_first():
    game = play("#")
    game.turn(1)
    game.advance(0.2)
    angle = game.angle
    turn(game, 0)
    game.turn(-1)
    game.advance(0.2)
    game.turn(-1)
    assert game.angle % 4 == pytest.approx(1 - angle) and game.view == 3


def test_background_mode_lasts_until_the_player_is_in_sight(events):
    tower = {(3, y, z): "wall" for y in range(6) for z in (0, -1)}
    door = Volume("Door", (-0.5, 1, -0.5), (0.5, 2, 0.5))
    game = play(*["#"] * 5, more=tower, volumes=(door,))
    turn(game)
    assert game.is_behind and game.position.tolist() == [0, 1, 0]
    game.advance(0.3, Controls(drop=True, use=True))
    assert game.position[1] == 1 and "player.use Door" not in events
    assert trail(game, 1, JUMP)[:, 1].max() > 3 and game.is_behind
    game.advance(0.7, RIGHT)
    assert not game.is_behind and game.position[0] == 0
    game.advance(1, LEFT)
    assert game.position[2] == pytest.approx(-1.8)


def test_a_turn_that_hides_the_floor_does_not_take_it_away():
    game = play("#", "#", more={(3, 0, 0): "back", (3, 0, -1): "back"})
    turn(game)
    game.advance(1, JUMP)
    game.advance(0.25, RIGHT)
    assert game.is_behind and game.is_grounded and game.arrivals == 1


def test_a_solid_that_a_turn_puts_behind_the_player_is_no_cage():
    game = play(*["#"] * 5, more={(-3, y, z): "wall" for y in (1, 2, 3) for z in (1, 0, -1, -2)})
    turn(game)
    game.advance(0.9, RIGHT)
    assert game.position[2] < -3 and not game.is_behind


def test_what_does_not_collide_hides_the_player_but_changes_nothing():
    statue = ArtObject("Statue", NOWHERE / "cube.gamex.glb", (0, 1, 3), turn=30, scale=2)
    game = play("####", art=(statue,))
    assert game.is_hidden and not game.is_behind
    turn(game, 2)
    assert not game.is_hidden and game.position[2] == 0


def test_a_start_inside_triles_is_lifted_out():
    assert play("X # #", at=(0, 0, 0)).position[1] == 3


def test_falling_out_returns_to_the_checkpoint_and_its_view(events):
    game = play("###", volumes=(Volume("Flag", (1.5, 1, -0.5), (2.5, 2, 0.5)),))
    game.set_checkpoint("Flag")
    turn(game)
    while game.arrivals == 1:
        game.advance(STEP, RIGHT)
    assert game.position.tolist() == [2, 1, 0] and game.view == 0 and "player.fall" in events


def test_an_empty_level_can_be_played():
    game = Playtest(Level(), {})
    game.advance(2)
    assert game.arrivals > 2


def test_volumes_are_entered_as_they_are_seen(events):
    volumes = tuple(Volume(name, (1.5, 1, z), (2.5, 2, z + 1)) for name, z in (("Seen", -4), ("Hidden", -9)))
    game = play("#####", more={(2, 1, -6): "back"}, volumes=volumes)
    walk_to(game, 2)
    game.advance(0.1, Controls(use=True))
    assert game.is_inside("Seen") and not game.is_inside("Hidden")
    turn(game)
    turn(game, -1)
    game.enable_volume("Seen", False)
    game.advance(1, JUMP)
    assert [event for event in events if "view" not in event] == [
        "level.start",
        *("volume.enter Seen", "player.use Seen", "volume.exit Seen", "volume.enter Seen"),
        *("player.jump", "volume.exit Seen", "player.land"),
    ]


def test_scripts_change_only_the_running_copy():
    chest = ArtObject("Chest", NOWHERE / "cube.gamex.glb")
    level = level_of("#.#", art=(chest,), start=Start((0, 1, 0)))
    game = Playtest(level, small_kit())
    game.set_trile((1, 0, 0), "wall")
    game.show_art("Chest", False)
    game.say("Go", 0.4)
    assert (trail(game, 0.3, RIGHT)[:, 1] == 1).all() and game.message == "Go" and not game.level.art
    game.set_trile((1, 0, 0), None)
    game.show_art("Chest", True)
    game.advance(0.2)
    assert game.position[1] < 1 and not game.message
    assert game.level == level and len(level.triles) == 2


def test_unknown_names_and_sizes_are_refused():
    game = play("#")
    for wrong in (
        lambda: game.teleport("Moon"),
        lambda: game.show_art("Moon", True),
        lambda: game.set_trile((0, 0, 0), "Moon"),
    ):
        with pytest.raises(TanneryError, match="'Moon'"):
            wrong()
    for height in (0, 41, np.nan):
        with pytest.raises(TanneryError, match="m tall"):
            play("#", height=height)


def test_a_tall_player_needs_a_tall_door():
    for height, passes in ((1.7, True), (2.6, False)):
        game = play("..X.. ..... ..... #####", height=height)
        game.advance(0.9, RIGHT)
        assert (game.position[0] > 3) == passes


def test_a_level_plays_the_same_at_any_cell_size():
    trails = []
    for size in (1.0, 0.3, 4.0):
        level = level_of("...X. ##_##", cell_size=size, start=Start((0, 1, 0)))
        game = Playtest(level, small_kit(cell_size=size), height=1.7 * size, width=0.6 * size)
        trails.append(np.concatenate([trail(game, 0.8, RIGHT), trail(game, 0.6, LEAP)]))
    assert np.allclose(trails[0], trails[1]) and np.allclose(trails[0], trails[2])
