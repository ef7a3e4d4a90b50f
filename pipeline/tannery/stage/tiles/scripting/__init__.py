"""The level's Scripts tab. Its menus and fields come from the registry alone."""

from tannery.stage.tiles.scripting.mode import ScriptsMode

__all__ = ["ScriptsMode"]
