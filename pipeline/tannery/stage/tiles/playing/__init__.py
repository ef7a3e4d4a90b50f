"""Play mode: a character walks the open level, by the rules of `tiles.play`."""

from tannery.stage.tiles.playing.mode import PlayMode

__all__ = ["PlayMode"]
