"""A merged build of the dressed wardrobe character, beside Blender's glTF add-on. Needs bpy.

    python benchmarks/merging.py CHARACTERS

CHARACTERS is the folder that the wardrobe was ingested into. Both tools go from the parts' files to one
file, in a process that has loaded their code. Only Tannery hides skin, shapes clothes and makes an atlas.
"""

from __future__ import annotations

import argparse
import itertools
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy

from outfits import quiet
from tannery.character import pixels
from tannery.character.build import assemble, write_character
from tannery.character.merging.finishing import finish
from tannery.character.workshop import Workshop
from tannery.project.project import Project, create_project
from tannery.wolfskin import Library

PARTS = ("Body/Body_MF", "Top/Tshirt_F", "Bottom/Jeans_F", "Feet/Shoes_MF", "Hair/Long_MF")
TARGET = 3


def set_up(characters: Path, folder: Path) -> Project:
    project = create_project(folder)
    shutil.copytree(characters, folder / "characters")
    slots = ""
    for slot, _, name in (part.partition("/") for part in PARTS):
        slots += f'<ItemSlot slot="{slot}" skin="{str(slot == "Body").lower()}"/>'
        write_item(folder / f"{slot}.item.wsk", slot, f'<Version mesh="characters/{slot}/{name}.gamex.glb"/>')
    slots += '<SliderSlot slot="Weight"><BlendShape name="Heavy"/></SliderSlot>'
    (folder / "Human.config.wsk").write_text(
        f'<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">{slots}</FolderSlot></Slots>'
        "</WolfskinConfig>"
    )
    return project


def write_item(path: Path, slot: str, content: str) -> Path:
    head = f'<WolfskinItem version="1" config="Human.config.wsk" slot="{slot}">'
    path.write_text(f"{head}{content}</WolfskinItem>")
    return path


def write_dna(project: Project, weight: float) -> Path:
    slots = [part.partition("/")[0] for part in PARTS]
    items = "".join(f'<Set slot="{slot}" item="{slot}.item.wsk"/>' for slot in slots)
    return write_item(project.root / "Ann.item.wsk", "Human", f'{items}<Set slot="Weight" value="{weight}"/>')


def with_tannery(project: Project, weight: float, hiding: bool, workshop: Workshop | None = None) -> None:
    """Without a workshop it is a new one, as for `tannery build`, with only what the disk cache has."""
    if workshop is None:
        pixels.forget()
    dna = write_dna(project, weight)
    character = assemble(dna, Library(project).solve(dna), hiding=hiding, workshop=workshop)
    write_character(
        project, finish(character, project.settings, merge=True), project.root / "out" / "Ann.glb"
    )


def first_ever(project: Project, weight: float, hiding: bool) -> None:
    os.environ["TANNERY_CACHE"] = tempfile.mkdtemp(dir=project.root)
    with_tannery(project, weight, hiding)


def with_blender(project: Project, files: list[Path]) -> None:
    for path in files:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    meshes = sorted(
        (obj for obj in bpy.data.objects if obj.type == "MESH"), key=lambda obj: not obj.data.shape_keys
    )
    body = bpy.context.view_layer.objects.active = meshes[0]
    for obj in bpy.data.objects:
        obj.select_set(obj in meshes)
    bpy.ops.object.join()
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj not in (body, body.parent)])
    bpy.ops.export_scene.gltf(filepath=str(project.root / "out" / "Blender.glb"))


def timed(project: Project, work: Callable[[], None]) -> tuple[float, float]:
    """Processor seconds and seconds on the clock, from an empty scene and an empty output folder."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    shutil.rmtree(project.root / "out", ignore_errors=True)
    (project.root / "out").mkdir()
    processor, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - processor, time.perf_counter() - clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("characters", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = set_up(options.characters, Path(scratch).resolve())
        files = [project.root / "characters" / f"{part}.gamex.glb" for part in PARTS]
        workshop, weights = Workshop(), (0.5 + step / 1000 for step in itertools.count())
        cases: dict[str, Callable[[], None]] = {
            "Blender: import, join and export": lambda: with_blender(project, files),
            "Cold, the same work: no hiding or shaping": lambda: first_ever(project, 0, False),
            "Cold, with hiding": lambda: first_ever(project, 0, True),
            "Cold, with hiding and shaping": lambda: first_ever(project, 0.5, True),
            "Another weight, with fits cached on disk": lambda: with_tannery(project, next(weights), True),
            "Another weight, warm in memory": lambda: with_tannery(project, next(weights), True, workshop),
        }
        with quiet():
            # The first round loads the code, and warms the workshop.
            rounds = [[timed(project, work) for work in cases.values()] for _ in range(1 + options.rounds)][
                1:
            ]
    best = [[min(times) for times in zip(*column, strict=True)] for column in zip(*rounds, strict=True)]
    print(f"Blender {bpy.app.version_string}; the target is {TARGET}x.\n")
    print("| Build | Processor seconds | Times as fast | By the clock |\n|---|---|---|---|")
    for name, (processor, clock) in zip(cases, best, strict=True):
        print(f"| {name} | {processor:.3f} | {best[0][0] / processor:.1f}x | {best[0][1] / clock:.1f}x |")


if __name__ == "__main__":
    main()
