"""Writes the assets that the demo's level places."""

from __future__ import annotations

import PIL.Image

from tannery.assets.storing import asset_path, store
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.demo import voxel_art
from tannery.project.project import Project
from tannery.tiles.art import asset_of

LEVEL = "levels/Islands.level.toml"


def write_kit(project: Project) -> None:
    """Into a project that has none yet."""
    levels = (project.root / LEVEL).parent
    for folder, made in (("triles", voxel_art.triles()), ("art", voxel_art.art_objects())):
        for name, voxels in made.items():
            plan = TexturePlan(project, levels / folder, convert_image)
            store(project, asset_path(levels / folder, name), asset_of(name, voxels), plan, None, False)
    for name, pixels in voxel_art.decals().items():
        PIL.Image.fromarray(pixels).save(levels / "art" / f"{name}.png")
