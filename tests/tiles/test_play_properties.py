"""Random walks through random levels, judged against every box with none of the game's shortcuts."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.tiles.level.model import Level, Placed, Start, Trile
from tannery.tiles.play import Controls, Playtest
from tannery.tiles.play.body import STEP
from tannery.tiles.views import view_axes
from tile_kits import NOWHERE, kit_triles, small_kit

TRILES = {
    **kit_triles(),
    "back": Trile(NOWHERE / "cube.gamex.glb", "none"),
    "bar": Trile(NOWHERE / "post.gamex.glb", "all"),
    "tuft": Trile(NOWHERE / "plant.gamex.glb", "top"),
}
HEIGHT, REACH, CORE, ANKLE, TINY = 1.7, 0.18 - 1e-6, 0.15, 0.13, 1e-6


def random_level(rng):
    triles = {(x, 0, z): Placed("cube") for x in range(-3, 4) for z in range(-3, 4) if rng.random() < 0.5}
    for _ in range(rng.integers(5, 60)):
        offset = rng.integers(-12, 13, 3) / 16 * (rng.random() < 0.3)
        placed = Placed(str(rng.choice(list(TRILES))), int(rng.integers(4)), tuple(offset.tolist()))
        triles[tuple(rng.integers((-4, 0, -4), (5, 6, 5)).tolist())] = placed
    return Level(kit=TRILES, triles={**triles, (0, 0, 0): Placed("cube")}, start=Start((0, 1, 0)))


def random_controls(rng):
    return Controls(rng.choice([-1, 0, 1]), *(rng.random(2) < (0.4, 0.1)).tolist())


class Judge:
    def __init__(self, level):
        kit, boxes, kinds = small_kit(), [], []
        for cell, placed in level.triles.items():
            trile = level.kit[placed.trile]
            shape = kit[trile.asset].shape if trile.asset else np.array([[[-0.5, 0, -0.5], [0.5, 1, 0.5]]])
            for box in shape if trile.collision != "immaterial" else ():
                boxes.append(box @ view_axes(placed.turns) + cell + placed.offset)
                kinds.append(trile.collision)
        self.kinds = np.array(kinds)
        self.views = [np.sort(np.array(boxes) @ view_axes(view).T, axis=1) for view in range(4)]

    def look(self, game):
        """Every box, from the player's feet."""
        boxes = self.views[game.view] - view_axes(game.view) @ game.position
        self.low, self.high = boxes[:, 0], boxes[:, 1]
        across = (self.low[:, 0] < CORE - TINY) & (self.high[:, 0] > TINY - CORE)
        self.overlapping = across & (self.low[:, 1] < HEIGHT - TINY) & (self.high[:, 1] > TINY)
        self.clear = self.high[self.overlapping & (self.high[:, 1] > ANKLE + TINY), 2].max(initial=-99) + CORE
        level = (self.kinds != "none") & (abs(self.high[:, 1]) < TINY)
        face = (self.kinds == "top") & (self.low[:, 1] < -TINY) & (self.high[:, 1] > 0)
        self.ground = (level | face) & (self.low[:, 0] < REACH) & (self.high[:, 0] > -REACH)

    def stands_at(self, depth):
        return (self.ground & (self.low[:, 2] < depth + REACH) & (self.high[:, 2] > depth - REACH)).any()

    def is_in_a_seen_solid(self):
        """Whether the nearest trile at some point of the core is "all"."""
        points = np.stack(np.meshgrid([-0.14, 0.001, 0.14], np.linspace(0.01, 1.69, 8)), -1).reshape(-1, 1, 2)
        covers = ((self.low[:, :2] < points) & (points < self.high[:, :2])).all(-1)
        nearness = np.where(covers, self.high[:, 2] - TINY * (self.kinds == "all"), -99)
        return ((self.kinds[nearness.argmax(1)] == "all") & covers.any(1)).any()

    def meets_a_solid(self):
        return (self.overlapping & (self.kinds == "all")).any()


def check_walk(seed, moves=14):
    rng = np.random.default_rng(seed)
    level = random_level(rng)
    game, judge = Playtest(level, small_kit()), Judge(level)
    for _ in range(moves):
        if rng.random() < 0.4:
            place, was_grounded = game.position, game.is_grounded
            game.turn(int(rng.choice([-1, 1])))
            while game.is_turning:
                game.advance(STEP, Controls(1))
            assert (game.position == place).all() and game.is_grounded == was_grounded
        controls = random_controls(rng)
        judge.look(game)
        for _ in range(rng.integers(5, 50)):
            check_step(game, judge, controls)


def check_step(game, judge, controls):
    place, arrivals, was_behind = game.position, game.arrivals, game.is_behind
    was_free = not (judge.meets_a_solid() or was_behind)
    game.advance(STEP, controls)
    judge.look(game)
    if game.arrivals != arrivals:
        return
    across, up, deeper = view_axes(game.view) @ (game.position - place)
    assert abs(across) < 0.04 and abs(up) < 0.27
    assert not game.is_grounded or judge.stands_at(0), "it stands on air"
    assert was_behind or not game.is_behind, "only a turn leads behind"
    if judge.clear > TINY and not game.is_behind:
        could_be_seen = (judge.ground & (judge.high[:, 2] + CORE >= judge.clear)).any()
        assert game.is_grounded and not could_be_seen, "it is hidden for no reason"
    if abs(deeper) > TINY and not was_behind:
        was_in_sight = judge.clear < -deeper - TINY
        assert not was_in_sight or (game.is_grounded and not judge.stands_at(-deeper)), "its depth drifts"
    assert not (was_free and judge.meets_a_solid() and judge.is_in_a_seen_solid()), "it went into a wall"


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_the_player_stays_in_sight_on_the_ground_and_out_of_walls(seed):
    check_walk(seed)


@settings(max_examples=3)
@given(st.integers(0, 2**32))
def test_the_frame_rate_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    level = random_level(rng)
    slow, quick = Playtest(level, small_kit()), Playtest(level, small_kit())
    for _ in range(10):
        controls, by = random_controls(rng), int(rng.random() < 0.3)
        for game, frames in ((slow, 3), (quick, 72)):
            game.turn(by)
            for _ in range(frames):
                game.advance(0.5 / frames, controls)
        assert (slow.position == quick.position).all() and slow.time == quick.time
