"""The small JSON records that Tannery keeps for itself under `.tannery/`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError


def read_state(file: Path, newest: int) -> dict[str, Any]:
    """Empty if it is missing or damaged. One of a version above `newest` is refused."""
    try:
        saved: dict[str, Any] = json.loads(file.read_bytes())
        is_newer = saved["version"] > newest
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    if is_newer:
        cause = f"a newer Tannery wrote this file, in version {saved['version']}"
        raise TanneryError(cause, file, fix="Update Tannery.")
    return saved


def state_bytes(version: int, **content: object) -> bytes:
    return json.dumps({"version": version, **content}).encode()
