"""Runs to random spots, judged by the independent motion meter, beside the captured run that they may use.

python benchmarks/running.py DATA_FOLDER RIG...
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType

import numpy as np

from tannery.animation import Motion, Place, place_of, read_motion, read_skeleton, retarget
from tannery.animation.bvh_writer import encode_bvh
from tannery.animation.humanoid import body_of
from tannery.animation.locomotion.gait import Gait
from tannery.animation.locomotion.planning import redirect, run_from
from tannery.model import Array

TAKES = ("Male1_C02_RunToStand", "Male1_B2_WalkToStand")
METRES = np.geomspace(0.2, 40, 12)


def slides(meter: ModuleType, motion: Motion) -> Array:
    """Centimetres, for each contact of a heel or toe."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "run.bvh")).write_bytes(encode_bvh(motion))
        take = meter.read_bvh(path, 0.01)
    feet = [motion.skeleton.joints[joint] for leg in body_of(motion).legs for joint in leg.sole]
    found: Array = meter.foot_slide_cm(take, meter.detect_contacts(take, feet))
    return found


def measure(meter: ModuleType, rig: Motion, takes: list[Motion]) -> str:
    """Each run starts where the last one ended, and is also redirected on a random frame."""
    random, gait, pose = np.random.default_rng(0), Gait(rig, takes), rig
    errors, slid, seconds = [], [], []
    for metres in METRES:
        run = None
        for _ in range(2):
            frame = int(random.integers(run.motion.frame_count)) if run else 0
            here, angle = place_of(run.motion if run else pose, frame), random.uniform(-np.pi, np.pi)
            goal = Place(here.x + metres * np.sin(angle), here.z + metres * np.cos(angle))
            start = time.process_time()
            run = redirect(gait, run, frame, goal) if run else run_from(gait, pose, goal)
            seconds.append(time.process_time() - start)
            errors.append(np.linalg.norm(place_of(run.motion, -1).position - goal.position))
            slid += slides(meter, run.motion).tolist()
            pose = run.motion.pose(-1)
    return (
        f"{1000 * max(errors):.3f} | {np.mean(slid):.2f} | {max(slid):.1f} | "
        f"{np.median(seconds):.2f} | {max(seconds):.2f}"
    )


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from mocap import load_meter

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rigs", type=Path, nargs="+")
    arguments = parser.parse_args()
    meter = load_meter(arguments.data.resolve())
    takes = [read_motion(arguments.data / "mocap" / f"{name}.bvh") for name in TAKES]
    print("| Rig | Steps | Worst end error, mm | Mean slide, cm | Worst | Median planning, s | Worst |")
    print("|---" * 7 + "|")
    for path in arguments.rigs:
        rig = read_skeleton(path)
        own = slides(meter, retarget(takes[0], rig).motion)
        print(f"| {path} | The captured run, only retargeted | | {own.mean():.2f} | {own.max():.1f} | | |")
        for label, used in (("Generated", []), ("Captured and generated", takes)):
            print(f"| | {label} | {measure(meter, rig, used)} |")


if __name__ == "__main__":
    main()
