"""Which part of a level each section of its file holds."""

from __future__ import annotations

from tannery.tiles.level.model import Clause, Level, Script

# A script's lists, each with the key that names a clause in it.
CLAUSE_KEYS = {"when": "trigger", "if": "condition", "do": "action"}


def clauses_of(script: Script) -> dict[str, tuple[Clause, ...]]:
    return dict(zip(CLAUSE_KEYS, (script.triggers, script.conditions, script.actions), strict=True))


def names_of(level: Level) -> dict[str, list[str]]:
    return {
        "kit": list(level.kit),
        "art": [art.name for art in level.art],
        "decal": [decal.name for decal in level.decals],
        "volume": [volume.name for volume in level.volumes],
        "script": [script.name for script in level.scripts],
    }
