"""What one user's tools remember between runs, the same in every host."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery.project.files import read_bytes, write_atomically
from tannery.project.notifications import notify

VARIABLE = "TANNERY_PREFERENCES"
VERSION = 1
_MAX_BYTES = 1 << 20
_complaints: set[str] = set()


def file() -> Path:
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen)
    usual = Path.home() / ("Library/Preferences" if sys.platform == "darwin" else ".config")
    return Path(os.environ.get("APPDATA") or os.environ.get("XDG_CONFIG_HOME") or usual, "Tannery", "ui.json")


def text(key: str) -> str:
    value = _read_or_complain().get(key)
    return value if isinstance(value, str) else ""


def texts(key: str) -> list[str]:
    value = _read_or_complain().get(key)
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def put(key: str, value: str | list[str]) -> None:
    """Reads the file afresh, since another host may be open. One that cannot be read is left alone."""
    try:
        if (stored := _read()).get(key) != value:
            write_atomically(file(), json.dumps(stored | {key: value}, indent=2).encode())
    except TanneryError as error:
        _complain(error)


def _read() -> dict[str, Any]:
    if not os.path.lexists(path := file()):
        return {"version": VERSION}
    try:
        stored: dict[str, Any] = json.loads(read_bytes(path, _MAX_BYTES))
        is_newer = stored["version"] > VERSION
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"the preferences cannot be read ({error}), so nothing is remembered"
        raise TanneryError(cause, path, fix="Correct the file, or delete it.") from error
    if is_newer:
        cause = f"the preferences have version {stored['version']}, and this Tannery reads up to {VERSION}"
        raise TanneryError(cause, path, fix="Update Tannery.")
    return stored


def _read_or_complain() -> dict[str, Any]:
    try:
        return _read()
    except TanneryError as error:
        _complain(error)
        return {}


def _complain(error: TanneryError) -> None:
    if str(error) not in _complaints:
        _complaints.add(str(error))
        notify("warning", error)
