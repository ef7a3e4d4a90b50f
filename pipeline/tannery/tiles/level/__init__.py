"""A level in memory, its file, and what engines get of it. docs/levels.md specifies both."""

from pathlib import Path

from tannery.project.level_files import SUFFIX

__all__ = ["SUFFIX", "is_level_name", "level_name"]


def is_level_name(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def level_name(path: Path) -> str:
    return path.name[: -len(SUFFIX)] if is_level_name(path) else path.stem
