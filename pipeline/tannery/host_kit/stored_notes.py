"""The JSON that an adapter keeps on a host's nodes, and that is saved with the scene."""

from __future__ import annotations

import json

from tannery.errors import TanneryError
from tannery.model import Json

VERSION = 1


def notes_text(notes: Json) -> str:
    return json.dumps({"version": VERSION, **notes})


def notes_in(text: str | None) -> Json:
    notes: Json = json.loads(text) if text else {}
    if (version := notes.pop("version", VERSION)) > VERSION:
        cause = f"the scene was saved with a newer Tannery (version {version} of its notes)"
        raise TanneryError(cause, fix="Update Tannery.")
    return notes
