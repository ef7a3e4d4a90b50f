"""Keeps a Stage and a room alike: who is there, what they play, and what they have been told to do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tannery.stage.room.mirroring.mirror import Mirror

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature


def attach(feature: RoomFeature) -> Mirror:
    return Mirror(feature)
