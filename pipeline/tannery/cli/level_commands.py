"""tiles export."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress
from tannery.cli.tile_commands import tiles
from tannery.project.project import project_for


@tiles.command("export")
@click.argument("level", type=typed_path)
@click.option("-o", "--output", required=True, type=typed_path, metavar="OUT.glb", help="The file to write.")
@click.option("--plain", is_flag=True, help="A node for each trile, for engines without GPU instancing.")
@click.option("--keep-enclosed", is_flag=True, help="Also draw the triles that nobody can see.")
@click.option("--overwrite", is_flag=True, help="Replace the file even if it was edited since it was made.")
@json_option
def _export(level: Path, output: Path, as_json: bool, **options: Any) -> None:
    """Write a level as one glTF file for an engine."""
    from tannery.tiles.level.exporting import export_level

    report = export_level(project_for(level), level, output, track=with_progress, **options)
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(f"{shown(output)}: {report}")
