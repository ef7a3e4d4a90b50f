"""Plays a level as a flat platform game, seen from one of four sides. It needs neither Qt nor a GPU."""

from tannery.tiles.play.body import Controls
from tannery.tiles.play.playtest import Playtest

__all__ = ["Controls", "Playtest"]
