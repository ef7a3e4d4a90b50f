import shutil
from dataclasses import replace

import numpy as np
import pytest

from tannery.animation import Motion, Place, place_of, read_motion, write_motion
from tannery.animation.locomotion.gait import Gait
from tannery.animation.locomotion.generated import generated_take
from tannery.animation.locomotion.planning import redirect, run_from
from tannery.animation.locomotion.takes import locomotion_files, read_takes
from tannery.animation.mannequin import actor_skeleton
from tannery.animation.placing import placed
from tannery.animation.rotations import lengths
from tannery.animation.slide import measure_slide
from tannery.errors import TanneryError
from walker import walk

RIG = Motion.at_rest(actor_skeleton())


@pytest.fixture(scope="module")
def gait():
    return Gait(RIG)


def check(run, goal, worst_slide_cm=2.0):
    motion, end = run.motion, place_of(run.motion, -1)
    assert np.hypot(end.x - goal.x, end.z - goal.z) < 0.001
    slide, positions = measure_slide(motion), motion.world.positions
    assert slide.count >= 4 and slide.mean_cm < 0.8 and slide.worst_cm < worst_slide_cm
    # A jump of 4 cm in the hips, or of 16 in a hand or foot, would be over these.
    jolts = lengths(np.diff(positions, 2, axis=0))
    assert jolts[:, 0].max() < 0.04 and jolts.max() < 0.16
    assert lengths(positions[-1] - positions[-2]).max() < 0.01


def test_runs_from_anywhere_end_on_the_spot_with_planted_feet(gait):
    random = np.random.default_rng(9)
    for metres in (0.05, 0.6, 3, 30):
        heading, bearing, x, z = random.uniform(-np.pi, np.pi, 4)
        pose = placed(RIG, gait.body, np.array([x, 0, z]), heading)
        goal = Place(x + metres * np.sin(bearing), z + metres * np.cos(bearing))
        run = run_from(gait, pose, goal)
        check(run, goal)
        assert np.allclose(run.motion.world.positions[0], pose.world.positions[0], atol=1e-3)
    assert run.motion.duration < 30 / 2.5
    assert abs((place_of(run.motion, -1).heading - np.degrees(bearing) + 180) % 360 - 180) < 10


def test_a_redirected_run_goes_on_as_it_was_and_does_not_pop(gait):
    run = run_from(gait, RIG, Place(0, 9))
    for frame in (50, 55, run.motion.frame_count - 3):
        here = place_of(run.motion, frame)
        # Just ahead is too near to stop on.
        goal = Place(0, here.z + 0.3) if frame == 55 else Place(4, here.z - 1)
        other = redirect(gait, run, frame, goal)
        check(other, goal)
        assert np.allclose(other.motion.world.positions[0], run.motion.world.positions[frame], atol=1e-3)


def test_a_spot_too_far_away_is_refused(gait):
    with pytest.raises(TanneryError, match="over 200 m"):
        run_from(gait, RIG, Place(0, 5000))


def test_a_real_stop_is_used(data):
    take = read_motion(data / "mocap/Male1_C02_RunToStand.bvh")
    run = run_from(Gait(RIG, [take]), RIG, Place(3, 12))
    assert take.name in run.takes
    check(run, Place(3, 12), 3.0)


def test_one_cycle_of_a_run_is_repeated():
    take = generated_take()
    speeds = take.world.positions[20:, 0, 2] - take.world.positions[:-20, 0, 2]
    first = int(np.abs(speeds - 2.2).argmin())  # two steps at full speed
    gait = Gait(RIG, [replace(take.frames(slice(first, first + 21)), name="Cycle")])
    assert {step.start.support for step in gait.steps if not step.is_generated} == {0, 1}
    assert "Cycle" in run_from(gait, RIG, Place(0, 12)).takes


def test_takes_are_found_by_name_unless_a_folder_is_set_aside(root, heard):
    write_motion(walk(2), root / "Walk.bvh")
    for name in ("Hero_FastRun.bvh", "Trunk.bvh", "Dance.bvh"):
        shutil.copy(root / "Walk.bvh", root / name)
    (root / "jog.bvh").write_text("HIERARCHY")
    files = locomotion_files(root)
    assert [file.stem for file in files] == ["Hero_FastRun", "jog", "Walk"]
    assert len(read_takes(files)) == 2
    assert any("jog.bvh" in each.text for each in heard)
    (root / "Locomotion").mkdir()
    shutil.copy(root / "Walk.bvh", root / "Locomotion/Take_7.bvh")
    assert [file.stem for file in locomotion_files(root)] == ["Take_7"]
