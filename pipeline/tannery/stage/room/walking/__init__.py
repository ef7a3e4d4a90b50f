"""Walking a character by keys, and comparing one with its replica. Both work outside a room too."""

from tannery.stage.room.walking.commands import WalkingCommands as WalkingCommands
from tannery.stage.room.walking.commands import attach as attach
