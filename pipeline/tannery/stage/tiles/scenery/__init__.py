"""A level as the surroundings of the Stage's actors."""

from tannery.stage.tiles.scenery.picking import Pick
from tannery.stage.tiles.scenery.scenery import Scenery, look

__all__ = ["Pick", "Scenery", "look"]
