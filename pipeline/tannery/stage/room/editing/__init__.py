"""Fixing a character together: grabbing, live edits, approving and saving."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tannery.stage.room.editing.editing import Editing
from tannery.stage.shaping.tool import ShapeMode

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature


def attach(feature: RoomFeature) -> Editing | None:
    """A window that does not shape does not edit either."""
    mode = feature.window.attached.get("shaping.tool")
    return Editing(feature, mode) if isinstance(mode, ShapeMode) else None
