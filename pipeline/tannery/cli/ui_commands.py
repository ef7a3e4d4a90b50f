"""ui."""

from __future__ import annotations

import click

from tannery.cli.common import typed_path
from tannery.project.project import project_folder

_WINDOWS = click.Choice(["wolfskin", "node_editor", "automator"], case_sensitive=False)


@click.command()
@click.argument("name", type=_WINDOWS, required=False, metavar="[NAME]")
def ui(name: str | None) -> None:
    """Open the artists' tools with no host: all of them, or wolfskin, node_editor or automator."""
    from tannery.ui import require_qt

    require_qt()
    from tannery.ui import launcher

    launcher.run(name, project_folder(typed_path(".")))
