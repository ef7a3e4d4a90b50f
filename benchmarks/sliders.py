"""A slider update on a dressed character, beside Blender's Surface Deform on the same garments. Needs bpy.

python benchmarks/sliders.py DATA/wardrobe/wardrobe.blend

Tannery gives new positions and unit normals of the body and the garments, as numpy arrays, for a map.
Blender evaluates the body's shape key and each garment's bound Surface Deform, with the armature off and
nothing else in the scene. It copies nothing out, and is timed with and without vertex normals.
Binding and fitting come before the clock starts, and are shown apart.
A host gets its offsets another way, so the last row times a step of `load_dna` and Blender's evaluation.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from tannery.assets.ingest import Ingest
from tannery.character.loading import load_solution
from tannery.character.workshop import Workshop
from tannery.console.session import current_scene
from tannery.project.project import create_project
from tannery.wolfskin import Solution

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from wardrobe_project import CASUAL, Wardrobe

TARGET = 10
ROUNDS, STEPS = 15, 20
HELD = {"Muscle": ("Muscular", 0.4), "Belly": ("Belly", 0.3)}
Step = Callable[[float], object]


def blender_steps(scene: Path) -> tuple[Step, Step]:
    """Without normals, and with them."""
    bpy.ops.wm.open_mainfile(filepath=str(scene))
    for unworn in [found for found in bpy.data.objects if found.name not in ("Body_MF", *CASUAL)]:
        bpy.data.objects.remove(unworn)
    body, objects = bpy.data.objects["Body_MF"], list(bpy.data.objects)
    for found in objects:
        found.modifiers.clear()
        found.hide_viewport = False
    start = time.perf_counter()
    for garment in (bpy.data.objects[name] for name in CASUAL):
        modifier = garment.modifiers.new("Follow", "SURFACE_DEFORM")
        modifier.target = body
        with bpy.context.temp_override(object=garment):
            bpy.ops.object.surfacedeform_bind(modifier=modifier.name)
        assert modifier.is_bound, garment.name
    print(f"Blender {bpy.app.version_string} binds in {time.perf_counter() - start:.2f} s")
    keys, graph = body.data.shape_keys.key_blocks, bpy.context.evaluated_depsgraph_get()
    for shape, value in HELD.values():
        keys[shape].value = value

    def positions(value: float) -> None:
        keys["Heavy"].value = value
        graph.update()

    def with_normals(value: float) -> None:
        positions(value)
        for found in objects:
            # Asking for one makes Blender work out all of a mesh's.
            assert found.evaluated_get(graph).data.vertex_normals[0].vector

    shirt = []
    for value in (0.0, 1.0):
        positions(value)
        shirt.append(
            [vertex.co[:] for vertex in bpy.data.objects[CASUAL[0]].evaluated_get(graph).data.vertices]
        )
    assert np.abs(np.subtract(*shirt)).max() > 0.005
    return positions, with_normals


def host_step(solution: Solution) -> Step:
    bpy.ops.wm.read_homefile(use_empty=True)
    load_solution(current_scene(), solution)

    def step(value: float) -> None:
        sliders = solution.sliders | {"Weight": replace(solution.sliders["Weight"], value=value)}
        load_solution(current_scene(), replace(solution, sliders=sliders))
        bpy.context.view_layer.update()

    return step


def tannery_steps(solution: Solution) -> dict[str, Step]:
    workshop, start = Workshop(), time.perf_counter()
    whole = workshop.live(solution, hiding=False)
    whole.at({"Weight": 1.0})
    print(f"Tannery reads and fits in {time.perf_counter() - start:.2f} s")
    hidden, posed = workshop.live(solution), workshop.live(solution)
    counts = [len(live.at({}).positions) for live in (whole, hidden)]
    print(f"Render vertices: {counts[0]:,} whole, {counts[1]:,} with covered skin hidden")
    return {
        "Tannery, whole body": lambda value: whole.at({"Weight": value}),
        "Tannery, covered skin hidden": lambda value: hidden.at({"Weight": value}),
        "Tannery, a bone pose": lambda value: posed.at({"Legs": value}),
    }


def timed(steps: dict[str, Step]) -> dict[str, np.ndarray]:
    """The best round's wall and CPU milliseconds a step."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in steps}
    for values in np.random.default_rng(0).uniform(0.05, 1, (ROUNDS, STEPS)).tolist():
        for name, step in steps.items():
            wall, cpu = time.perf_counter(), time.process_time()
            for value in values:
                step(value)
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    return {name: np.min(found, axis=0) * 1000 / STEPS for name, found in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    scene = parser.parse_args().scene.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        Ingest(folder / "ingested").add(scene)
        wardrobe = Wardrobe(folder / "ingested", create_project(folder / "project").root)
        solution = wardrobe.solve(*CASUAL, **{slider: value for slider, (_, value) in HELD.items()})
        steps = tannery_steps(solution)
        steps["Blender, positions only"], steps["Blender, with normals"] = blender_steps(scene)
        best = timed(steps)
        best |= timed({"Tannery, shown in Blender": host_step(solution)})
    ratios = {name: figures / best["Tannery, whole body"] for name, figures in best.items()}
    print("| | ms | CPU ms | Times the first row's | In CPU time |\n|---|---|---|---|---|")
    for name, (wall, cpu) in best.items():
        print(f"| {name} | {wall:.3f} | {cpu:.3f} | {ratios[name][0]:.1f}x | {ratios[name][1]:.1f}x |")
    if ratios["Blender, with normals"].min() < TARGET:
        sys.exit(f"The target is {TARGET}x.")


if __name__ == "__main__":
    main()
