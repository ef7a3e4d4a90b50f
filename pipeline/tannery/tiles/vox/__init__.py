"""MagicaVoxel files."""

from tannery.tiles.vox.reading import read_vox
from tannery.tiles.vox.scene import VoxScene

SUFFIX = ".vox"

__all__ = ["SUFFIX", "VoxScene", "read_vox"]
