"""The demo's people, modelled by code. Metres, Z up, facing -Y, so a character's left is +X."""

from .cast import model_cast
from .poses import strike_pose
from .textures import pictures

__all__ = ["model_cast", "pictures", "strike_pose"]
