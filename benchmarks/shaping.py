"""A step of a drag in the Stage's Shape mode, beside shaping the same character's meshes again.

    python benchmarks/shaping.py DNA

The times are of the main thread's CPU, from the mouse event until the frame is ready to be drawn.
"""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from stage_picture import LEFT, mouse, settle
from tannery.character.workshop import Workshop
from tannery.project.project import project_for
from tannery.stage.window import StageWindow
from tannery.ui import application
from tannery.wolfskin import Library


def milliseconds(work: Callable[[int], object], rounds: int = 21) -> float:
    times = []
    for number in range(1, rounds + 1):
        start = time.thread_time()
        work(number)
        times.append(1000 * (time.thread_time() - start))
    return statistics.median(times)


def main(dna: Path) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application.start()
    window = StageWindow(Library(project_for(dna)), ("shaping.tool",))
    mode, (actor,) = window.attached["shaping.tool"], window.world.open(dna)
    start = time.process_time()
    mode.enter(actor)
    settle()
    print(f"preparing, in the background: {time.process_time() - start:.1f} s")
    place = window.view.project(actor.box.mean(axis=0) + np.array([0.05, 0.15, 0]))

    def step(number: int) -> None:
        mouse(window, "MouseMove", place + np.array([number, 0]), down=LEFT)
        actor.posed()

    print(f"hovering: {milliseconds(lambda _: mouse(window, 'MouseMove', place)):.1f} ms")
    mouse(window, "MouseButtonPress", place, LEFT, LEFT)
    name, dragging = mode.hand.control.x[0].slider, milliseconds(step)
    print(f"letting go: {milliseconds(lambda _: mouse(window, 'MouseButtonRelease', place, LEFT), 1):.1f} ms")
    workshop, solution = Workshop(), actor.solution

    def shape_again(number: int) -> None:
        slider = replace(solution.sliders[name], value=number / 50)
        workshop.parts(replace(solution, sliders=solution.sliders | {name: slider}))

    again = milliseconds(shape_again)
    print(f"a step of {name}: {dragging:.2f} ms; shaping again: {again:.1f} ms; {again / dragging:.0f} times")
    window.shut()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
