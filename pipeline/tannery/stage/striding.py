"""Steers an actor frame by frame, and gives it the gait to match. It needs neither Qt nor a room."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tannery.animation.humanoid import body_of
from tannery.animation.locomotion.cycles import Cycles, blended
from tannery.animation.locomotion.splicing import on_hips
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.performing import pose_of, rig_of

# Seconds in which a value gets about two thirds of the way to a new one.
_PACE, _TAKE_OFF, _TOUCH_DOWN, _CROUCHING, _RISING = 0.06, 0.06, 0.035, 0.04, 0.11
_FIRST_FADE = 0.3  # seconds from the pose that it had
_LANDING = 0.1  # seconds for which the knees give
_TURN_RATE = 10.0  # radians a second
_PIVOT = 0.09  # metres of stepping for a radian of turn on the spot
_STILL = 0.01
_TELEPORT = 12.0  # metres a second; any faster is no step


def cycles_of(actor: Actor) -> Cycles:
    """On any thread: it takes a few tenths of a second. Raises for what has no two legs."""
    try:
        return Cycles(rig_of(actor))
    except TanneryError as error:
        raise as_tannery_error(error, actor.source, "walked") from None


class Strider:
    """Call `steer` or `put` for each frame. Gravity and collisions are the caller's business.

    When the actor's `skeleton` is no longer that of the strider, give it new cycles with `refit`.
    """

    def __init__(self, actor: Actor, cycles: Cycles | None = None) -> None:
        self.actor = actor
        self.phase = 0.0  # in cycles of two steps
        self._speed = self._air = self._crouch = self._falling = self._landing = self._faded = 0.0
        self._launch, self._left_leads = 0.0, True
        self._was_grounded = True
        self.refit(cycles or cycles_of(actor))

    @property
    def is_still(self) -> bool:
        """Whether it has settled into its stance, so that further frames would look the same."""
        return self._faded >= 1 and max(self._speed, self._air, self._crouch, self._landing) < _STILL

    def refit(self, cycles: Cycles) -> None:
        self.cycles, self.skeleton = cycles, self.actor.skeleton
        pose = pose_of(self.actor)
        pose = on_hips(pose, body_of(pose))
        self._first, self._faded = (pose.translations[0], pose.rotations[0]), 0.0

    def steer(self, velocity: Array | Sequence[float], seconds: float, is_grounded: bool = True) -> None:
        """Moves it by a velocity (3,) in metres a second, and turns it to face that way."""
        x, _, z = velocity
        heading, most = self.actor.heading, _TURN_RATE * seconds
        if math.hypot(x, z) > _STILL:
            heading += min(max(math.remainder(math.atan2(x, z) - heading, math.tau), -most), most)
        self.put(self.actor.position + np.multiply(velocity, seconds), heading, seconds, is_grounded)

    def put(
        self,
        position: Array | Sequence[float],
        heading: float,
        seconds: float,
        is_grounded: bool = True,
        is_crouching: bool = False,
    ) -> None:
        """Where it is `seconds` after the last frame. The gait follows from how far it has come."""
        actor, position = self.actor, np.array(position, np.float64)
        if seconds > 0:
            x, rise, z = (position - actor.position) / seconds
            turning = abs(math.remainder(heading - actor.heading, math.tau)) / seconds
            if (speed := math.hypot(x, z)) < _TELEPORT * max(self.cycles.size, 1):
                self._step(max(speed, min(_PIVOT * turning, 0.8) * self.cycles.size), seconds, is_grounded)
            self._fly(rise, seconds, is_grounded, is_crouching)
            self._faded = min(self._faded + seconds / _FIRST_FADE, 1)
        actor.position, actor.heading = position, heading
        if actor.skeleton and len(actor.skeleton.joints) == len(self._first[0]):
            self._pose()

    def _step(self, speed: float, seconds: float, is_grounded: bool) -> None:
        if self._speed < _STILL:
            self.phase = 0.0
        self._speed = _toward(self._speed, speed, seconds, _PACE)
        if is_grounded:
            self.phase += self.cycles.cadence(self._speed) * seconds

    def _fly(self, rise: float, seconds: float, is_grounded: bool, is_crouching: bool) -> None:
        if not is_grounded:
            if self._was_grounded:
                # It pushes off from the foot that is down, and lands on the other.
                self._left_leads, self._launch = 0.35 <= self.phase % 1 < 0.85, 1.0
            self._launch = max(self._launch, rise)
            self._falling = min(max(0.25 - rise / self._launch, 0), 1)
            if self._air > 0.9:
                self.phase = 0.85 if self._left_leads else 0.35
        elif not self._was_grounded:
            self._landing = _LANDING
        self._was_grounded, self._landing = is_grounded, max(self._landing - seconds, 0)
        self._air = _toward(self._air, not is_grounded, seconds, _TOUCH_DOWN if is_grounded else _TAKE_OFF)
        # A runner's knees give less.
        depth = (1 - 0.55 * min(self._speed / self.cycles.speeds[1], 1)) * (is_crouching or self._landing > 0)
        self._crouch = _toward(self._crouch, depth, seconds, _CROUCHING if depth else _RISING)

    def _pose(self) -> None:
        pose = self.cycles.on_ground(self._speed, self.phase, self._crouch)
        if self._air > _STILL:
            pose = blended(pose, self.cycles.in_air(self._speed, self._falling, self._left_leads), self._air)
        if (share := self._faded) < 1:
            pose = blended(self._first, pose, share * share * (3 - 2 * share))
        self.actor.pose(pose)


def _toward(value: float, goal: float, seconds: float, slowness: float) -> float:
    return goal + (value - goal) * math.exp(-seconds / slowness)
