"""The `tannery` command. Exit code 0 is success, 1 a problem in the data and 2 a wrong call."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Any

import click

from tannery.cli import (
    animation_commands,
    asset_commands,
    audit_commands,
    automator_commands,
    character_commands,
    dmap_commands,
    hotspot_commands,
    install_commands,
    item_commands,
    level_commands,
    list_commands,
    lod_commands,
    project_commands,
    proof_commands,
    random_commands,
    room_commands,
    shader_commands,
    source_control_commands,
    stage_commands,
    tile_commands,
    ui_commands,
    watch_commands,
)
from tannery.errors import TanneryError, file_error
from tannery.project.notifications import notify


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TanneryError as error:
            notify("error", error)
        except OSError as error:
            if not error.filename:
                raise
            notify("error", file_error(error, Path(error.filename), "used"))
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tannery")
def commands() -> None:
    """Lossless assets, and characters assembled by rules."""


_MODULES = (
    animation_commands,
    asset_commands,
    audit_commands,
    automator_commands,
    character_commands,
    dmap_commands,
    hotspot_commands,
    install_commands,
    item_commands,
    level_commands,
    list_commands,
    lod_commands,
    project_commands,
    proof_commands,
    random_commands,
    room_commands,
    shader_commands,
    source_control_commands,
    stage_commands,
    tile_commands,
    ui_commands,
    watch_commands,
)
_FOUND = [each for module in _MODULES for each in vars(module).values() if isinstance(each, click.Command)]
_NESTED = [each for group in _FOUND if isinstance(group, click.Group) for each in group.commands.values()]
for command in _FOUND:
    if command not in _NESTED:
        commands.add_command(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe may not have every letter of an asset's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    commands(prog_name="tannery")
