"""A versioned TOML file that people edit, with errors that name the line."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError, suggest
from tannery.project.files import decode_text, read_bytes
from tannery.project.notifications import notify

MAX_BYTES = 1 << 20


class TomlFile:
    def __init__(self, path: Path, version: int, warn: bool = True, text: str | None = None) -> None:
        """`version` is the newest that the caller reads. `text` stands in for the file's own."""
        # Imported here because Blender's own Python runs this package without our dependencies.
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib

        self.path = path
        self._warn = warn
        self.text = re.sub(r"\r\n?", "\n", decode_text(read_bytes(path, MAX_BYTES)) if text is None else text)
        try:
            self.document: dict[str, Any] = tomllib.loads(self.text)
        except RecursionError:
            raise TanneryError("the values are nested too deeply", path, fix="Flatten them.") from None
        except ValueError as error:
            line = re.search(r"at line (\d+)", str(error))
            fix = "Correct that line; text with backslashes goes in 'single quotes'."
            if re.match("Cannot (overwrite|declare)|Duplicate", str(error)):
                fix = "That key or heading is there already: keep one of them."
            raise TanneryError(
                f"this is not TOML: {error}", path, int(line[1]) if line else None, fix
            ) from None
        self._check_version(version)

    def error(self, key: str, cause: str, fix: str) -> TanneryError:
        found = re.search(rf"^[ \t\[]*{re.escape(key)}\b", self.text, re.MULTILINE)
        line = self.text.count("\n", 0, found.start()) + 1 if found else None
        return TanneryError(cause, self.path, line, fix)

    def _check_version(self, newest: int) -> None:
        version = self.document.get("version", 1)
        if type(version) is not int or version < 1:
            raise self.error("version", f"{version!r} is not a version", f"Write version = {newest}.")
        if version > newest:
            cause = f"the file has version {version}, and this Tannery reads up to {newest}"
            raise self.error("version", cause, "Update Tannery.")

    def table(self, parent: dict[str, Any], name: str) -> dict[str, Any]:
        table = parent.get(name, {})
        if not isinstance(table, dict):
            raise self.error(name, f"'{name}' is not a table", f"Write it as a [{name}] heading.")
        return table

    def warn_of_unknown(self, table: dict[str, Any], known: Collection[str]) -> None:
        for key in (key for key in table if key not in known and self._warn):
            notify("warning", self.error(key, f"the unknown setting '{key}' is ignored", suggest(key, known)))
