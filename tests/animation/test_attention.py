"""Looking at a point, holding a prop, and the talking gesture."""

import numpy as np
import pytest

from tannery.animation.gestures import talking
from tannery.animation.holding import handle, socket
from tannery.animation.humanoid import body_of
from tannery.animation.locomotion.generated import generated_take
from tannery.animation.looking import MOST_TILT, MOST_TURN, looking_at
from tannery.animation.mannequin import actor_skeleton
from tannery.animation.motion import Motion
from tannery.errors import TanneryError
from tannery.geometry.skinning import accumulated, rest_matrices
from tannery.geometry.transforms import compose, normalized

RIG = Motion.at_rest(actor_skeleton())
SKELETON, BODY = RIG.skeleton, body_of(RIG)
NECK = [*BODY.neck, BODY.head]
REST = compose(SKELETON.translations, SKELETON.rotations, SKELETON.scales)


def head_of(local):
    head = accumulated(SKELETON.parents, local)[BODY.head]
    return head[:3, 3], head[:3, :3] @ rest_matrices(SKELETON)[BODY.head, 2, :3]


@pytest.mark.parametrize("seed", range(8))
def test_the_head_faces_the_point_on_any_frame_and_nothing_else_moves(seed):
    dice, take = np.random.default_rng(seed), generated_take()
    frame = dice.integers(take.frame_count)
    local = compose(take.translations[frame], take.rotations[frame], SKELETON.scales)
    point = head_of(local)[0] + dice.uniform([-4, -1, 5], [4, 1, 8])
    turned = looking_at(SKELETON, local, NECK, point)
    place, forward = head_of(turned)
    assert forward @ normalized(point - place) > np.cos(np.radians(1))
    assert np.flatnonzero(np.abs(turned - local).max(axis=(1, 2)) > 1e-9).tolist() == NECK


def test_a_neck_has_limits_and_gives_up_on_what_is_behind():
    def forward(way, weight=1.0):
        return head_of(looking_at(SKELETON, REST, NECK, head_of(REST)[0] + way, weight))[1]

    assert forward([5, 0, -1]) == pytest.approx([np.sin(MOST_TURN), 0, np.cos(MOST_TURN)])
    assert forward([0, 9, 1]) == pytest.approx([0, np.sin(MOST_TILT), np.cos(MOST_TILT)])
    assert forward([0.01, 0, -5]) == pytest.approx(forward([-0.01, 0, -5]), abs=1e-3)
    assert forward([5, 0, -1], 0.5)[0] == pytest.approx(np.sin(MOST_TURN / 2))


@pytest.mark.parametrize(("name", "side"), [("left_hand", 1), ("right_hand", -1)])
def test_a_grip_is_beyond_the_wrist_and_under_the_palm(name, side):
    joint, place = socket(RIG, name)
    wrist = rest_matrices(SKELETON)[joint]
    grip = wrist @ place
    x, y, _ = grip[:3, 3] - wrist[:3, 3]
    assert 0.05 < side * x < 0.12
    assert -0.04 < y < 0
    assert grip[:3, 1] == pytest.approx([0, 0, 1], abs=0.01)
    assert np.linalg.det(grip) == pytest.approx(1)


def test_an_unknown_joint_is_refused():
    with pytest.raises(TanneryError, match="no joint 'Haed'"):
        socket(RIG, "Haed")


def test_a_prop_is_held_by_its_origin_unless_that_is_far_from_it():
    sword, hat = np.array([[-0.1, -0.2, 0], [0.1, 1, 0]]), np.array([[-0.1, 1.6, -0.1], [0.1, 1.8, 0.1]])
    assert handle(sword) == pytest.approx(np.eye(4))
    assert handle(hat)[:3, 3] == pytest.approx([0, -1.6, 0.1])


def test_talking_lifts_the_hands_and_loops():
    stance, hands = generated_take().pose(0), [arm.end for arm in BODY.arms]
    first, last = (talking(stance, phase).world.positions[0] for phase in (0, 1))
    assert (first[hands, 1] > stance.world.positions[0, hands, 1] + 0.05).all()
    assert first == pytest.approx(last)
