"""Changes values in tannery.toml, and keeps its comments and the rest."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit

from tannery.errors import TanneryError
from tannery.project import history, merge_settings, source_control_settings
from tannery.project.files import decode_text, read_bytes
from tannery.project.project import PROJECT_FILE, Project
from tannery.project.settings import KEYS, Settings, read_settings
from tannery.project.toml_file import MAX_BYTES

Key = tuple[str, ...]  # its tables, and then its name


def values_of(settings: Settings) -> dict[Key, Any]:
    values: dict[Key, Any] = {
        (table, key): getattr(settings, key) for table, keys in KEYS.items() for key in keys
    }
    values |= {
        (source_control_settings.TABLE, key): value for key, value in asdict(settings.source_control).items()
    }
    values |= {(merge_settings.TABLE, key): value for key, value in asdict(settings.merge).items()}
    return values | {("validation", "severity", check): level for check, level in settings.severities.items()}


def change_settings(project: Project, changes: Mapping[Key, object]) -> None:
    """In the file as it is now, so that others' changes stay. A bad value changes nothing."""
    path = project.root / PROJECT_FILE
    read_settings(path, warn=False)
    text = decode_text(read_bytes(path, MAX_BYTES))
    document = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
    for (*names, key), value in changes.items():
        table: Any = document
        for name in names:
            if name not in table:
                table[name] = {}
            table = table[name]
        table[key] = value
    data = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
    with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as folder:
        (draft := Path(folder, PROJECT_FILE)).write_bytes(data)
        try:
            settings = read_settings(draft, warn=False)
        except TanneryError as error:
            raise TanneryError(error.cause, fix=error.fix) from None
    if settings.min_size > settings.max_size:
        raise TanneryError("the smallest size is above the largest", fix="Change one of them.")
    history.save(project, path, data)
