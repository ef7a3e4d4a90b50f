"""How far a merged build is from the unmerged one, when Blender's own importer loads and renders both.

    python benchmarks/merged_looks.py SHEET.png SOURCE...

A source is a DNA or a plain .glb. Its row of the sheet has it unmerged, merged, and the difference times 8;
one with clips is posed half way through the first. The error of the DDS textures is printed too.
"""

from __future__ import annotations

import argparse
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from outfits import quiet
from tannery import gamex
from tannery.assets.textures import embedded
from tannery.character.build import assemble
from tannery.character.merging.finishing import finish
from tannery.dcc_helpers.headless import convert_image
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Asset
from tannery.project.project import project_for
from tannery.wolfskin import Library

SIZE = 400


def character_of(source: Path) -> Asset:
    if source.suffix == ".glb":
        asset = embedded(gamex.read(source).asset, convert_image)
        return replace(asset, clips=asset.clips[:1])
    return assemble(source, Library(project_for(source)).solve(source))


def bounds(character: Asset) -> tuple[np.ndarray, float]:
    world = world_matrices(character)
    shown = (piece for piece in character.pieces if piece.final_mesh)
    points = np.concatenate([transform_points(world[each.name], each.final_mesh.positions) for each in shown])
    x, y, z = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.array([x, -z, y]), float(np.ptp(points, axis=0).max())


def rendered(character: Asset, middle: np.ndarray, size: float, folder: Path) -> np.ndarray:
    (path := folder / "character.glb").write_bytes(gamex.encode(character, folder, with_source=False))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    scene = bpy.context.scene
    scene.frame_set(round(character.clips[0].duration * scene.render.fps / 2) if character.clips else 0)
    bpy.ops.object.camera_add(location=middle + np.array([1, -2, 0]) * size, rotation=(np.pi / 2, 0, 0.4636))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", size * 1.1
    scene.camera.data.clip_end = size * 10
    bpy.ops.object.light_add(type="SUN", rotation=(1.0, 0.2, 0.1))
    bpy.context.object.data.energy = 2
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.3, 0.3, 0.3)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
    scene.render.resolution_x = scene.render.resolution_y = SIZE
    scene.render.film_transparent, scene.view_settings.view_transform = True, "Standard"
    scene.render.filepath = str(folder / "picture.png")
    bpy.ops.render.render(write_still=True)
    return np.asarray(Image.open(folder / "picture.png")).astype(int)


def dds_error(character: Asset) -> float:
    """The root mean square, of 255, in the worst texture."""
    errors = [0.0]
    for texture in (texture for material in character.materials() for texture in material.textures.values()):
        png, dds = (
            Image.open(io.BytesIO(image.data)).convert("RGB") for image in (texture.image, texture.dds)
        )
        errors.append(float(np.sqrt(((np.asarray(png, float) - np.asarray(dds)) ** 2).mean())))
    return max(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    rows = []
    print("| Character | Atlas | Mean difference | 99th percentile | DDS error |\n|---|---|---|---|---|")
    for source in (source.resolve() for source in options.sources):
        apart = character_of(source)
        merged = finish(apart, project_for(source).settings, merge=True, dds=True)
        with tempfile.TemporaryDirectory() as scratch, quiet():
            before, after = (rendered(each, *bounds(apart), Path(scratch)) for each in (apart, merged))
        difference = np.abs(after - before).max(axis=2)
        errors = difference[(before[..., 3] > 0) | (after[..., 3] > 0)]
        textures = next(merged.materials()).textures.values()
        width, height = max(
            (Image.open(io.BytesIO(each.image.data)).size for each in textures), default=(0, 0)
        )
        figures = f"{errors.mean():.2f} | {np.quantile(errors, 0.99):.0f} | {dds_error(merged):.1f}"
        print(f"| {apart.name} | {width} x {height} | {figures} |")
        rows.append(np.hstack([before, after, np.dstack([difference * 8] * 3 + [difference * 0 + 255])]))
    Image.fromarray(np.vstack(rows).clip(0, 255).astype(np.uint8)).save(options.sheet)


if __name__ == "__main__":
    main()
