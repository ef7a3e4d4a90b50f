"""A run to a spot, from standing or from the middle of another run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tannery.animation.adjustment import adjust
from tannery.animation.curve_blend import progress
from tannery.animation.edits.turning import bent
from tannery.animation.humanoid import Humanoid, ancestors
from tannery.animation.locomotion.gait import Gait, Mark, Step
from tannery.animation.locomotion.generated import FPS
from tannery.animation.locomotion.splicing import (
    FADE,
    chained,
    cross_faded,
    fade_shares,
    on_ground,
    on_hips,
)
from tannery.animation.locomotion.straight import straight
from tannery.animation.motion import Motion
from tannery.animation.placing import moved, placed
from tannery.animation.rotations import eased, smoothed
from tannery.animation.runtime import Place
from tannery.errors import TanneryError
from tannery.geometry.transforms import slerp
from tannery.model import Array

FURTHEST = 200.0  # metres
_TURN_PER_STEP = np.radians(55)
_TURNS = np.radians(np.arange(-240, 241, 4))
_NUDGES = np.radians(np.linspace(-4, 4, 81))
# Seconds, like the gait's own costs.
_MISS_COST = 60.0  # for a square metre of adjustment in one step
_TURN_COST = 0.1  # for a radian
_WRONG_FOOT_COST = 0.3  # for a radian of turn that starts with a step across the other leg
_MOST_MISS = 0.1  # metres for each step; beyond that, a runner stops first
_OPENING_STEPS = 4
_ARM_SECONDS = 0.45


@dataclass(frozen=True)
class Join:
    """A frame of a run on which another may take over."""

    frame: int
    mark: Mark
    heading: float  # radians from the take's way to the run's


@dataclass(frozen=True, eq=False)
class Run:
    motion: Motion  # in the world
    joins: tuple[Join, ...] = ()
    takes: tuple[str, ...] = ()  # the names of those that its steps come from
    adjusted: float = 0.0  # metres that its last steps make up


@dataclass(frozen=True)
class _Route:
    steps: list[Step]
    turn: float
    miss: complex  # from where it gets to the goal, as seen when it is there
    cost: float


def run_from(gait: Gait, pose: Motion, goal: Place) -> Run:
    """From a pose in the world. Its first frame is that pose, and its last has the hips over the goal."""
    body, pose = gait.body, on_hips(pose.pose(0), gait.body)
    here, heading = pose.world.positions[0, body.hips], float(body.heading(pose)[0])
    way = _way(complex(on_ground(here)), heading, goal)
    routes = (_route(gait, None, opening, way) for opening in gait.openings(_OPENING_STEPS))
    route = min(filter(None, routes), key=lambda route: route.cost)
    motion, joins = _steered(gait, route, way, 0)
    motion = moved(motion, body, here * [1, 0, 1], heading, np.zeros(3))
    # The pose is left behind in the first steps.
    settled = joins[2].frame if len(joins) > 2 else motion.frame_count - 1
    head = adjust(_eased_from(pose, motion.frames(slice(settled + 1)), gait.body), {0: pose}).motion
    motion = chained([head, motion.frames(slice(settled + 1, None))])
    return _arriving(gait, motion, 0, goal, route, _later(joins, 0, heading))


def redirect(gait: Gait, run: Run, frame: int, goal: Place, lead: int = 0) -> Run:
    """Its first frame is the run's `frame`, and it goes on as the run does for `lead` frames at least."""
    run = Run(run.motion.frames(slice(frame, None)), _later(run.joins, -frame, 0))
    join = next(
        (each for each in run.joins if lead + FADE <= each.frame < run.motion.frame_count - FADE), None
    )
    if join:
        assert join.mark.support is not None
        foot = run.motion.world.positions[join.frame, gait.body.legs[join.mark.support].sole[-1]]
        way = _way(complex(on_ground(foot)), join.heading, goal)
        route = _route(gait, join.mark, [], way)
        if (
            route
            and len(route.steps) > 1
            and abs(route.miss) < _MOST_MISS * gait.size * (len(route.steps) - 1)
        ):
            onward = _taken_over(gait, run, join, route, way)
            return _arriving(gait, onward.motion, join.frame + FADE, goal, route, onward.joins)
        if steps := gait.stop_after(join.mark, 0, 0.1):
            run = _taken_over(gait, run, join, _Route(steps, 0, 0, 0), None)
    rest = run_from(gait, run.motion.pose(-1), goal)
    stopped = run.motion.frame_count - 1
    motion = chained([run.motion.frames(slice(stopped)), rest.motion])
    return replace(rest, motion=motion, joins=(*run.joins, *_later(rest.joins, stopped, 0)))


def _eased_from(pose: Motion, motion: Motion, body: Humanoid) -> Motion:
    """Arms need no step to hide in, so they leave the pose at once."""
    tops = {arm.upper if arm.clavicle is None else arm.clavicle for arm in body.arms}
    arms = [joint for joint in range(len(pose.skeleton.joints)) if tops & {*ancestors(pose.skeleton, joint)}]
    shares = eased(np.arange(motion.frame_count) / min(_ARM_SECONDS * FPS, motion.frame_count - 1))
    rotations = motion.rotations.copy()
    rotations[:, arms] = slerp(pose.rotations[:, arms], rotations[:, arms], shares[:, None, None])
    return replace(motion, rotations=rotations)


def _way(spot: complex, heading: float, goal: Place) -> complex:
    """The goal as seen from the spot: so far ahead, plus i times so far to the left."""
    way = (complex(goal.z, goal.x) - spot) * np.exp(-1j * heading)
    if not abs(way) <= FURTHEST:
        raise TanneryError(f"the spot is over {FURTHEST:.0f} m away", fix="Choose a nearer one.")
    return complex(way)


def _later(joins: Sequence[Join], frames: int, turn: float) -> tuple[Join, ...]:
    later = (replace(join, frame=join.frame + frames, heading=join.heading + turn) for join in joins)
    return tuple(join for join in later if join.frame >= 0)


def _route(gait: Gait, mark: Mark | None, opening: list[Step], way: complex) -> _Route | None:
    """The best steps after the opening ones. A bend makes the way longer, so it takes a few tries."""
    last, best = opening[-1].end if opening else mark, None
    assert last
    metres = abs(way) - sum(step.travel.real for step in opening)
    miss_cost = _MISS_COST / gait.size**2
    for _ in range(4):
        rest = gait.stop_after(last, metres, miss_cost / (len(opening) + 1 + abs(way) / gait.size))
        # From standing, each foot needs a step in which to hide its share.
        if rest is None or (opening and len(opening) + len(rest) < 3):
            break
        steps = opening + rest
        turn, miss = _aim(steps, way)
        cost = gait.cost(mark, steps) + miss_cost * abs(miss) ** 2 / len(steps) + _TURN_COST * abs(turn)
        if opening and (opening[0].end.support == 0) == (turn > 0):
            cost += _WRONG_FOOT_COST * abs(turn)
        if not best or cost < best.cost:
            best = _Route(steps, turn, miss, cost)
        if not rest or abs(miss.real) < gait.grain:
            break
        metres = sum(step.travel.real for step in rest) + miss.real
    return best


def _turn_room(steps: Sequence[Step]) -> Array:
    """The radians that may have been turned by the start of each step, and by the end."""
    halves = [0.6 if None in (step.start.support, step.end.support) else 1 for step in steps]
    room: Array = _TURN_PER_STEP * np.r_[0, np.cumsum(halves)]
    return room


def _aim(steps: Sequence[Step], way: complex) -> tuple[float, complex]:
    """The turn, made as early as the steps allow, that ends nearest to the goal; and the miss."""
    room, moves = _turn_room(steps), np.array([step.travel for step in steps])

    def best(turns: Array, shyness: float) -> tuple[float, complex]:
        turns = np.clip(turns, -room[-1], room[-1])
        misses = way - _ends(moves, np.clip(turns[:, None], -room, room))
        index = (np.abs(misses) + shyness * np.abs(turns)).argmin()
        return float(turns[index]), complex(misses[index] * np.exp(-1j * turns[index]))

    return best(best(_TURNS, 0.03)[0] + _NUDGES, 0)


def _ends(moves: Array, turns: Array) -> Array:
    """(T,) where the moves (N,) lead for each row of `turns` (T, N + 1), which go with their ends."""
    ends: Array = np.exp(0.5j * (turns[:, 1:] + turns[:, :-1])) @ moves
    return ends


def _steered(gait: Gait, route: _Route, way: complex | None, lead: int) -> tuple[Motion, list[Join]]:
    """From the origin along +Z and round the bend, with `lead` frames before its first step."""
    motion, steps = straight(gait, route.steps, lead), route.steps
    frames = lead + np.r_[0, np.cumsum([step.frames for step in steps])]
    turns = np.zeros(motion.frame_count)
    if way is not None:
        every = np.arange(motion.frame_count)
        made = np.minimum(np.interp(every, frames, _turn_room(steps)), max(abs(route.turn), 0.3))
        gently = eased((every[:-1] - lead) / FADE) * eased(every[:0:-1] / (3 * FADE))
        shares = progress(smoothed(np.diff(made), 0.2, FPS) * gently)
        path = on_ground(motion.world.positions[:, gait.body.hips])
        # What the steps only told roughly, the frames tell exactly.
        totals = route.turn + 2 * _NUDGES
        total = totals[np.abs(way - path[0] - _ends(np.diff(path), np.outer(totals, shares))).argmin()]
        motion, turns = bent(motion, float(total), shares).motion, total * shares
    marks = zip(frames[1:].tolist(), (step.end for step in steps), strict=True)
    return motion, [Join(at, mark, float(turns[at])) for at, mark in marks if mark.support is not None]


def _taken_over(gait: Gait, run: Run, join: Join, route: _Route, way: complex | None) -> Run:
    assert join.mark.support is not None
    onward, joins = _steered(gait, route, way, FADE)
    foot = gait.body.legs[join.mark.support].sole[-1]
    theirs, ours = run.motion.world.positions[join.frame, foot], onward.world.positions[FADE, foot]
    onward = moved(onward, gait.body, (theirs - ours) * [1, 0, 1], join.heading, ours)
    first, shares = join.frame - FADE, fade_shares()
    old, new = run.motion.frames(slice(first, first + len(shares))), onward.frames(slice(len(shares)))
    pieces = [
        run.motion.frames(slice(first)),
        cross_faded(old, new, gait.body, shares),
        onward.frames(slice(len(shares), None)),
    ]
    return Run(chained(pieces), (join, *_later(joins, first, join.heading)))


def _arriving(
    gait: Gait, motion: Motion, first: int, goal: Place, route: _Route, joins: Sequence[Join]
) -> Run:
    """Adjustment blending hides what is left to the goal in the steps from the frame `first` on."""
    tail, body = motion.frames(slice(first, None)), gait.body
    end = tail.pose(-1)
    there = placed(end, body, goal.position, float(body.heading(end)[0]))
    adjusted = adjust(tail, {tail.frame_count - 1: there}).motion
    left = abs(complex(goal.z, goal.x) - complex(on_ground(end.world.positions[0, body.hips])))
    takes = tuple(dict.fromkeys(step.start.take.name for step in route.steps))
    return Run(
        replace(chained([motion.frames(slice(first)), _coming_to_rest(adjusted)]), name="Run"),
        tuple(joins),
        takes,
        left,
    )


def _coming_to_rest(motion: Motion) -> Motion:
    """Its last frames slow down to nothing, since an actor's arms swing on after the feet have stopped."""
    last = motion.frame_count - 1
    slowing = last - FADE * np.linspace(1, 0, 2 * FADE + 1) ** 2
    return chained([motion.frames(slice(last - FADE)), motion.at(slowing)])
