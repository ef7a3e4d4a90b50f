"""Loading a DNA in Blender with one slider moved, beside loading it afresh. Needs bpy.

python benchmarks/dna_loading.py CHARACTERS [--picture OUT.png]

CHARACTERS is the folder that the wardrobe was ingested into. Its project is copied, and not changed.
"""

from __future__ import annotations

import argparse
import math
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import bpy

import tannery
from tannery import gamex
from tannery.project.project import require_project

PARTS = {
    "Body": "Body_MF",
    "Top": "Tshirt_F",
    "Bottom": "Jeans_F",
    "Feet": "Shoes_MF",
    "Headwear": "Fedora_MF",
}
ITEM = '<WolfskinItem version="1" config="Bench.config.wsk" slot="{}">{}</WolfskinItem>'


def write_items(root: Path, folder: Path) -> None:
    slots = [f'<ItemSlot slot="{slot}" skin="{str(slot == "Body").lower()}"/>' for slot in PARTS]
    slots += [f'<SliderSlot slot="{s}"><BlendShape name="{s}"/></SliderSlot>' for s in ("Female", "Heavy")]
    config = f'<Slots><FolderSlot slot="Human">{"".join(slots)}</FolderSlot></Slots>'
    (root / "Bench.config.wsk").write_text(f'<WolfskinConfig version="1">{config}</WolfskinConfig>')
    for slot, name in PARTS.items():
        mesh, layer = folder / slot / f"{name}{gamex.SUFFIX}", ""
        if slot == "Top":
            material = next(gamex.read(root / mesh).asset.materials()).name
            layer = f'<Layer material="{material}" color="#e04020" opacity="0.8" box="0 0 0.5 1"/>'
        version = f'<Version mesh="{mesh.as_posix()}">{layer}</Version>'
        (root / f"Bench{slot}.item.wsk").write_text(ITEM.format(slot, version))


def load(root: Path, heavy: float) -> float:
    """Milliseconds of CPU time, with Blender's evaluation of the result."""
    sets = [f'<Set slot="{slot}" item="Bench{slot}.item.wsk"/>' for slot in PARTS]
    sets += ['<Set slot="Female" value="1"/>', f'<Set slot="Heavy" value="{heavy}"/>']
    (dna := root / "BenchDna.item.wsk").write_text(ITEM.format("Human", "".join(sets)))
    started = time.process_time()
    tannery.load_dna(dna)
    bpy.context.view_layer.update()
    return (time.process_time() - started) * 1000


def render(path: Path) -> None:
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(1.5, -3, 0.9), rotation=(math.pi / 2, 0, math.atan2(1.5, 3)))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 60
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (0.6, 0.6, 0.6)
    bpy.ops.object.light_add(type="SUN", rotation=(1, 0, 0.2))
    scene.render.engine, scene.cycles.samples, scene.render.filepath = "CYCLES", 12, str(path.resolve())
    scene.render.resolution_x, scene.render.resolution_y = 560, 800
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("characters", type=Path)
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    source = require_project(options.characters.resolve()).root
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(source, Path(scratch) / "project")
        write_items(root, options.characters.resolve().relative_to(source))
        bpy.ops.wm.read_factory_settings(use_empty=True)
        tannery.open_project(root)
        first = load(root, 0.05)
        again = statistics.median(load(root, 0.05) for _ in range(3))
        sliding = statistics.median(load(root, step / 20) for step in range(2, 21))
        print(
            f"First load {first:.0f} ms, the same DNA again {again:.0f} ms, one slider moved {sliding:.0f} ms"
        )
        bpy.ops.object.select_all(action="SELECT")
        print(f"Files written by exporting everything: {len(tannery.export_selected())}")
        if options.picture:
            render(options.picture)


if __name__ == "__main__":
    main()
