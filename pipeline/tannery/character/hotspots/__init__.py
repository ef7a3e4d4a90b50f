"""Where a character can be dragged, and which sliders that moves. See docs/hotspots.md."""

from tannery.character.hotspots.dragging import Drag
from tannery.character.hotspots.finding import for_character
from tannery.character.hotspots.picking import Control, Hotspots
from tannery.character.hotspots.regions import LEVELS, Level, Region, Term, Wedge

__all__ = ["LEVELS", "Control", "Drag", "Hotspots", "Level", "Region", "Term", "Wedge", "for_character"]
