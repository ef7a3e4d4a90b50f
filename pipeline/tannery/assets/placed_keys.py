"""The keys by which a level knows its nodes.

A key has the level, the node's name and a digest of all else that the level says of it. So a node stays as
the artist left it until the level changes it, and a renamed or copied one is the artist's for good.
"""

from __future__ import annotations

import hashlib
import json

from tannery.dcc_helpers import NodeInfo


def key_for(level: str, name: str, content: object) -> str:
    return json.dumps([level, name, hashlib.sha256(repr(content).encode()).hexdigest()[:16]])


def level_of(info: NodeInfo) -> str | None:
    """The one that placed the node, while it has the name that it was given."""
    if not (info.placed and info.placed.startswith("[")):
        return None
    level, name = json.loads(info.placed)[:2]
    return str(level) if name == info.name else None
