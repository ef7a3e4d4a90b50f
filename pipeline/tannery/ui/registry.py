"""Every command that artists can click. Each host's menu and shelf are made from this alone."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tannery.project.notifications import notify
from tannery.ui import preferences, require_qt

Group = Literal[
    "Tools",
    "Assets",
    "Characters",
    "Animation",
    "Deformation",
    "Tiles",
    "Source Control",
    "Project",
    "Help",
    "Jobs",
]
_JOB_PREFIX = "job:"


@dataclass(frozen=True)
class Command:
    """Shelves and hotkeys store its `id`, so that never changes."""

    id: str
    label: str  # ends in "..." if it asks something first
    tooltip: str
    icon: str  # a name in `glyphs`
    group: Group
    action: str  # "module:function" in `tannery.ui.actions`
    on_shelf: bool = False
    needs_host: bool = True
    needs_project: bool = True
    argument: str | None = None


# Called after a job is pinned or unpinned, so that hosts make their menus again.
on_change: list[Callable[[], object]] = []


def commands() -> list[Command]:
    """In menu order."""
    from tannery.ui.command_table import COMMANDS

    return [*COMMANDS, *map(_job_command, pinned_jobs())]


def find(command_id: str) -> Command | None:
    if command_id.startswith(_JOB_PREFIX):
        return _job_command(Path(command_id.removeprefix(_JOB_PREFIX)))
    return next((command for command in commands() if command.id == command_id), None)


def run(command_id: str) -> None:
    """What a click does. It never raises: problems become notifications."""
    if not (command := find(command_id)):
        notify("error", f"Tannery has no command '{command_id}'. Remove its button, or update Tannery.")
        return
    from tannery.ui.guarding import reporting

    with reporting():
        require_qt()
        from tannery.ui import application, projects

        application.start()
        if command.needs_project and not projects.ensure_open():
            return
        module, _, function = command.action.partition(":")
        action = getattr(importlib.import_module(f"tannery.ui.actions.{module}"), function)
        try:
            action(*filter(None, [command.argument]))
        finally:
            application.events().scene_changed.emit()


def pinned_jobs() -> list[Path]:
    return [Path(job) for job in preferences.texts("pinned_jobs")]


def pin_job(job: Path, pinned: bool = True) -> None:
    """Gives a saved job a button in every host, or takes that away."""
    others = [other for other in pinned_jobs() if other != job]
    preferences.put("pinned_jobs", [str(each) for each in (*others, *[job] * pinned)])
    for listener in on_change:
        listener()


def _job_command(job: Path) -> Command:
    return Command(
        f"{_JOB_PREFIX}{job}",
        job.name.partition(".")[0],
        f"Run the Automator job {job}",
        "play_box_outline",
        "Jobs",
        "jobs:run_job",
        on_shelf=True,
        needs_host=False,
        needs_project=False,
        argument=str(job),
    )
