"""The Sculpt tab: pushing, pulling and painting trixels."""

from tannery.stage.tiles.sculpting.mode import SculptMode

__all__ = ["SculptMode"]
