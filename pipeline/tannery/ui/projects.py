"""Which project the tools work in."""

from __future__ import annotations

from pathlib import Path

from tannery.console import session
from tannery.project.project import project_folder
from tannery.ui import preferences

_MOST_RECENT = 8


def recent() -> list[Path]:
    """Those that are still there, the last one first."""
    return [folder for folder in map(Path, preferences.texts("projects")) if project_folder(folder) == folder]


def switch_to(folder: Path) -> bool:
    """False if a window keeps its unsaved work."""
    from tannery.ui.tool_window import open_windows

    if not all(window.may_close() for window in open_windows.values()):
        return False
    remember(session.open_project(folder))
    return True


def remember(root: Path) -> None:
    preferences.put("projects", [str(each) for each in dict.fromkeys([root, *recent()])][:_MOST_RECENT])


def reopen_last() -> bool:
    """Whether a project is open afterwards."""
    if not session.current_project() and (folders := recent()):
        session.open_project(folders[0])
    return session.current_project() is not None


def ensure_open() -> bool:
    """On the first run, it asks for a project."""
    if reopen_last():
        return True
    from tannery.ui.welcome import choose_project

    return choose_project()
