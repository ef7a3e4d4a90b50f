"""Sends actors to spots on the ground. It needs no Qt: planning is handed out, to be done on any thread."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from tannery.animation.clips import to_clip
from tannery.animation.humanoid import body_of
from tannery.animation.locomotion.gait import Gait
from tannery.animation.locomotion.generated import FPS
from tannery.animation.locomotion.planning import Run, redirect, run_from
from tannery.animation.locomotion.takes import locomotion_files, read_takes
from tannery.animation.motion import Motion
from tannery.animation.placing import moved
from tannery.animation.rotations import GROUND, eased, yaw
from tannery.animation.runtime import Place
from tannery.character.memo import Memo
from tannery.errors import TanneryError, as_tannery_error
from tannery.geometry.transforms import quaternion_product
from tannery.model import Array, Clip
from tannery.project.tracking import Track, untracked
from tannery.stage.actor import Actor
from tannery.stage.performing import pose_of, rig_of
from tannery.stage.world import World

_LEAD = 7  # frames that a runner goes on for while its new run is planned
_NEAR_ENOUGH = 0.005
_SQUARING_UP = 45  # the last frames of a run, over which it takes a heading that was asked for
_GAITS = 32
_SUNFLOWER = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True, eq=False)
class Course:
    """A run as an actor plays it: a clip on the spot, and where the actor is on each frame."""

    run: Run
    clip: Clip
    path: Array  # (F, 3)
    headings: Array  # (F,)


@dataclass(frozen=True, eq=False)
class Order:
    actor: Actor
    goal: Place
    pose: Motion  # in the world
    under_way: Course | None
    frame: int  # of that course
    playing: Clip | None  # another clip, which goes on until the order is renewed
    is_renewed: bool


class Runners:
    """`order`, then `plan`, then `start`. Call `follow` whenever the world has advanced.

    Learning a body's gait takes a second, and one who plays a clip would stand frozen for it. So its first
    order only learns the gait, and `renew` gives the one to plan.
    """

    def __init__(self, world: World) -> None:
        self.courses: dict[Actor, Course] = {}
        self.orders: dict[Actor, Order] = {}  # those that are being planned
        self._world = world
        self._lock = threading.Lock()
        self._gaits: Memo[Gait] = Memo(_GAITS)
        self._stamps: list[tuple[Path, int]] = []
        self._takes: tuple[Motion, ...] = ()

    def order(self, actors: Sequence[Actor], spot: Array) -> list[Order]:
        """The first goes to the spot (3,), and the others gather round it. Props and animals stay."""
        orders = (self.order_one(actor, goal) for actor, goal in self.goals(actors, spot).items())
        return list(filter(None, orders))

    def goals(self, actors: Sequence[Actor], spot: Array) -> dict[Actor, Place]:
        able, refusals = [], []
        for actor in (each for each in actors if each.skeleton):
            try:
                body_of(rig_of(actor))
                able.append(actor)
            except TanneryError as error:
                refusals.append(as_tannery_error(error, actor.source, "made to run"))
        if refusals and not able:
            raise refusals[0]
        goals = {}
        for number, actor in enumerate(able):
            way, angle = 1.6 * actor.radius * math.sqrt(number + bool(number)), number * _SUNFLOWER
            x, z = spot[0] + way * math.cos(angle), spot[2] + way * math.sin(angle)
            goals[actor] = Place(float(x), float(z))
        return goals

    def renew(self, orders: Sequence[Order]) -> list[Order]:
        """After `plan`, for those who played on meanwhile: from the pose that they have now."""
        waiting = [order for order in orders if order.playing and self.orders.get(order.actor) is order]
        return list(filter(None, (self.order_one(order.actor, order.goal, True) for order in waiting)))

    def plan(self, orders: Sequence[Order], track: Track = untracked) -> dict[Order, Course]:
        """On any thread. An order that a newer one has replaced is passed over."""
        courses = {}
        with self._lock:
            # A large project is slow to search, and a runner cannot wait.
            if not any(order.under_way or order.is_renewed for order in orders):
                self._look_for_takes()
            for order in track(orders, "Planning runs"):
                if self.orders.get(order.actor) is not order:
                    continue
                skeleton = order.pose.skeleton
                rig = replace(Motion.at_rest(skeleton), joint_map=order.pose.joint_map)
                gait = self._gaits.get((skeleton, self._takes), partial(Gait, rig, self._takes))
                if order.playing:
                    continue
                if order.under_way:
                    run = redirect(gait, order.under_way.run, order.frame, order.goal, _LEAD)
                else:
                    run = run_from(gait, order.pose, order.goal)
                courses[order] = _course(run, order.goal.heading)
        return courses

    def start(self, courses: dict[Order, Course]) -> None:
        for order, course in courses.items():
            if self.orders.get(actor := order.actor) is order:
                time = actor.time - order.frame / FPS if order.under_way else 0.0
                actor.play(course.clip, loop=False)
                actor.time = max(time, 0.0)
                self.courses[actor] = course
        self.withdraw(list(courses))
        self.follow()

    def withdraw(self, orders: Sequence[Order]) -> None:
        """If they could not be planned."""
        self.orders = {actor: order for actor, order in self.orders.items() if order not in orders}

    def stop(self, actor: Actor) -> None:
        """In the rest pose, where it is. A run that is being planned is forgotten."""
        self.orders.pop(actor, None)
        actor.play(None)

    def follow(self) -> None:
        """Puts runners where their clips have got to. One who was given another clip stays where it is."""
        for actor in [*self.courses, *self.orders]:
            course, order = self.courses.get(actor), self.orders.get(actor)
            expected = course.clip if course else order.playing if order else None
            if actor not in self._world.actors or actor.clip is not expected:
                self.courses.pop(actor, None)
                self.orders.pop(actor, None)
            elif course:
                if order:
                    # Rather than pop, it waits for a plan that is late.
                    actor.time = min(actor.time, (order.frame + _LEAD) / FPS)
                frame, frames = actor.time * FPS, np.arange(len(course.path))
                actor.position = np.array([np.interp(frame, frames, axis) for axis in course.path.T])
                actor.heading = float(np.interp(frame, frames, course.headings))
                if not order and not actor.is_playing:
                    last = pose_of(actor)
                    actor.pose((last.translations[0], last.rotations[0]))
                    del self.courses[actor]

    def order_one(self, actor: Actor, goal: Place, is_renewed: bool = False) -> Order | None:
        """None if it is there already. With a heading, the goal says which way it faces in the end."""
        own, course = pose_of(actor), self.courses.get(actor)
        body = body_of(own)
        pose = moved(own, body, actor.position, actor.heading, np.zeros(3))
        playing = actor.clip if actor.is_playing and not (course or is_renewed) else None
        if not (course or playing):
            x, _, z = pose.world.positions[0, body.hips]
            if math.hypot(goal.x - x, goal.z - z) < _NEAR_ENOUGH:
                return None
            actor.pose((own.translations[0], own.rotations[0]))
        frame = int(actor.time * FPS) if course else 0
        self.orders[actor] = Order(actor, goal, pose, course, frame, playing, is_renewed)
        return self.orders[actor]

    def _look_for_takes(self) -> None:
        files = locomotion_files(self._world.library.project.root)
        if (stamps := [(file, file.stat().st_mtime_ns) for file in files]) != self._stamps:
            self._stamps, self._takes = stamps, tuple(read_takes(files))


def _course(run: Run, last_heading: float | None) -> Course:
    motion, body = run.motion, body_of(run.motion)
    hips, headings = motion.world.positions[:, body.hips], body.heading(motion, 0.3)
    back = yaw(-headings)
    turns = quaternion_product(back, motion.world.rotations[:, body.hips])
    on_the_spot = motion.with_world(body.hips, hips - hips * GROUND, turns)
    if last_heading is not None:
        left = math.remainder(math.radians(last_heading) - headings[-1], math.tau)
        frames = min(_SQUARING_UP, len(headings) - 1)
        headings = headings + left * eased(1 + np.arange(1 - len(headings), 1) / frames)
    return Course(run, to_clip(on_the_spot), hips * GROUND, headings)
