"""tannery.toml: what it may say, and its defaults."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from tannery.errors import suggest
from tannery.project import merge_settings, source_control_settings
from tannery.project.merge_settings import MergeSettings, read_merge
from tannery.project.source_control_settings import SourceControlSettings, read_source_control
from tannery.project.toml_file import TomlFile

FORMAT_VERSION = 1

Severity = Literal["error", "warning", "off"]

DEFAULT_SEVERITIES: dict[str, Severity] = {
    "non_finite": "error",
    "empty_mesh": "error",
    "degenerate_faces": "warning",
    "missing_uvs": "warning",
    "missing_textures": "error",
    "unweighted_vertices": "error",
    "unknown_joints": "error",
    "influence_budget": "warning",
    "triangle_budget": "warning",
    "scale": "warning",
    "naming": "warning",
    "lods": "warning",
}


@dataclass(frozen=True)
class Settings:
    asset_folder: str = "assets"
    backups: int = 10
    max_influences: int = 8
    max_triangles: int = 100_000
    min_size: float = 0.001
    max_size: float = 100.0
    name_pattern: str = r"[\w-]+"
    source_control: SourceControlSettings = field(default_factory=SourceControlSettings)
    reducer: str = ""
    error_pixels: float = 1.0
    merge: MergeSettings = field(default_factory=MergeSettings)
    severities: dict[str, Severity] = field(default_factory=lambda: dict(DEFAULT_SEVERITIES))


KEYS = {
    "export": {
        "asset_folder": "where new assets go when no folder is given",
        "backups": "old versions kept of each overwritten file",
    },
    "validation": {
        "max_influences": "joints for each vertex",
        "max_triangles": "for each asset",
        "min_size": "metres, along an asset's longest side",
        "max_size": "metres",
        "name_pattern": "a regular expression that every node's whole name has to match",
    },
    "lod": {
        "reducer": "meshoptimizer, decimate or a studio's own; empty for the best that is installed",
        "error_pixels": "how far off a LOD may look at its suggested distance, on a screen 1080 high",
    },
}


def template() -> str:
    """A tannery.toml that spells out every default."""
    lines = [f"version = {FORMAT_VERSION}"]
    for table, keys in KEYS.items():
        lines += ["", f"[{table}]"]
        for key, meaning in keys.items():
            value = getattr(Settings, key)
            text = f"'{value}'" if isinstance(value, str) else value
            lines.append(f"{key} = {text}  # {meaning}")
    lines += ["", '# "error" refuses an export, "warning" reports, "off" skips.', "[validation.severity]"]
    lines += [f'{check} = "{severity}"' for check, severity in DEFAULT_SEVERITIES.items()]
    lines += merge_settings.template_lines() + source_control_settings.template_lines()
    return "\n".join(lines) + "\n"


def read_settings(path: Path, warn: bool = True) -> Settings:
    reader = _Reader(path, FORMAT_VERSION, warn)
    reader.warn_of_unknown(
        reader.document, ["version", source_control_settings.TABLE, merge_settings.TABLE, *KEYS]
    )
    values: dict[str, Any] = {"source_control": read_source_control(reader), "merge": read_merge(reader)}
    for name, keys in KEYS.items():
        table = reader.table(reader.document, name)
        reader.warn_of_unknown(table, [*keys, "severity"] if name == "validation" else list(keys))
        values |= {key: reader.value(key, table[key]) for key in keys if key in table}
    return Settings(**values, severities=DEFAULT_SEVERITIES | reader.severities())


class _Reader(TomlFile):
    def value(self, key: str, value: object) -> object:
        default = getattr(Settings, key)
        example = f"For example, {key} = {default!r}."
        if isinstance(default, str):
            if not isinstance(value, str):
                raise self.error(key, f"'{key}' has to be text", example)
            if key == "name_pattern":
                self._check_pattern(key, value)
            return value
        whole = isinstance(default, int)
        if isinstance(value, bool) or not isinstance(value, int if whole else (int, float)) or not value > 0:
            raise self.error(key, f"'{key}' has to be a {'whole ' * whole}number above 0", example)
        return value

    def _check_pattern(self, key: str, pattern: str) -> None:
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise self.error(key, f"'{key}' is no regular expression ({error})", "Correct it.") from None

    def severities(self) -> dict[str, Any]:
        table = self.table(self.table(self.document, "validation"), "severity")
        self.warn_of_unknown(table, list(DEFAULT_SEVERITIES))
        chosen = {check: str(table[check]).strip().lower() for check in DEFAULT_SEVERITIES if check in table}
        for check, severity in chosen.items():
            if severity not in get_args(Severity):
                raise self.error(
                    check, f"'{severity}' is not a severity", suggest(severity, get_args(Severity))
                )
        return chosen
