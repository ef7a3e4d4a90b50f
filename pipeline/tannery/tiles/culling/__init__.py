"""Which triles a camera can see. Leaving out the others never changes the picture."""

from tannery.tiles.culling.culler import Culler
from tannery.tiles.culling.sight import Sight

__all__ = ["Culler", "Sight"]
