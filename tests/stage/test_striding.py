"""An actor that is steered frame by frame."""

import math

import numpy as np
import pytest

from tannery.animation.humanoid import body_of
from tannery.project.project import Project, create_project
from tannery.stage.performing import rig_of
from tannery.stage.striding import Strider
from tannery.stage.world import World
from tannery.wolfskin import Library
from tube_person import Person

FRAME = 1 / 60


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    person = Person(create_project(tmp_path_factory.mktemp("striding").resolve()).root)
    return Strider(World(Library(Project(person.root))).open(person.dna((), "Bob"))[0])


@pytest.fixture
def strider(first):
    first.actor.position, first.actor.heading = np.zeros(3), 0.0
    return Strider(first.actor, first.cycles)


def steered(strider, velocity, seconds, is_grounded=True):
    """(F, J, 3) the joints in the world."""
    frames = []
    for _ in range(round(seconds / FRAME)):
        strider.steer(velocity, FRAME, is_grounded)
        frames.append((strider.actor.placement @ strider.actor.posed().joints[:-1])[:, :3, 3])
    return np.array(frames)


@pytest.mark.parametrize("speed", [1.35, 3.3])
def test_a_planted_foot_stays_put(strider, speed):
    steered(strider, (speed, 0, 0), 1)
    foot = steered(strider, (speed, 0, 0), 2)[:, body_of(rig_of(strider.actor)).legs[0].sole[-1]]
    speeds, is_down = np.diff(foot[:, 0]) / FRAME, foot[1:, 1] < foot[:, 1].min() + 0.004
    assert strider.actor.heading == pytest.approx(math.pi / 2) and speeds.max() > 1.5 * speed
    assert is_down.mean() > 0.1 and np.median(np.abs(speeds[is_down])) < 0.06 * speed


def test_nothing_pops_through_a_start_a_jump_and_a_stop(strider):
    moves = [
        ((0, 0, 0), 0.5),
        ((0, 0, 3), 1),
        ((0, 2, 3), 0.3, False),
        ((0, -2, 3), 0.3, False),
        ((0, 0, 0), 1),
    ]
    frames = np.concatenate([steered(strider, *move) for move in moves])
    assert np.linalg.norm(np.diff(frames, axis=0), axis=-1).max() < 0.25
    assert strider.is_still and np.allclose(frames[-1] - strider.actor.position, frames[29], atol=0.01)
