"""A level's scripts: when, if, do. The names in `__all__` are public, for a studio's own clauses."""

from tannery.tiles.scripts.parameters import (
    ArtName,
    Between,
    ScriptName,
    TrileName,
    VariableName,
    ViewName,
    VolumeName,
)
from tannery.tiles.scripts.registry import action, condition, trigger
from tannery.tiles.scripts.running import Run

__all__ = [
    "ArtName",
    "Between",
    "Run",
    "ScriptName",
    "TrileName",
    "VariableName",
    "ViewName",
    "VolumeName",
    "action",
    "condition",
    "trigger",
]
