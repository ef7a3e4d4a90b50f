"""tiles mesh, tiles slice."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress
from tannery.project.project import project_for

_METRES = click.FloatRange(0.001, 100)
_watertight = click.option("--watertight", is_flag=True, help="No T-junctions, for more triangles.")
_layers = click.option(
    "--layer", "layers", multiple=True, metavar="NAME", help="Only this layer, by name or number. Repeatable."
)
_hidden = click.option("--hidden", is_flag=True, help="Also take hidden objects and layers.")
_overwrite = click.option("--overwrite", is_flag=True, help="Also replace files that hold other work.")


@click.group()
def tiles() -> None:
    """Voxel props, triles and levels."""


@tiles.command("mesh")
@click.argument("vox", type=typed_path)
@click.option("-o", "--output", required=True, type=typed_path, metavar="OUT.gamex.glb", help="The asset.")
@click.option("--voxel-size", type=_METRES, default=0.1, metavar="METRES", show_default=True)
@click.option(
    "--pivot",
    type=click.Choice(["scene", "floor", "center"]),
    default="scene",
    help="The asset's origin: MagicaVoxel's (the default), under the voxels' middle, or in it.",
)
@click.option("--merge", is_flag=True, help="One mesh, with no faces where objects touch.")
@click.option("--keep-overlaps", is_flag=True, help="Leave objects whole where they are inside each other.")
@_watertight
@_layers
@_hidden
@_overwrite
@json_option
def _mesh(vox: Path, output: Path, as_json: bool, **options: Any) -> None:
    """Make an asset of a MagicaVoxel file."""
    from tannery.tiles.converting import mesh_file

    report = mesh_file(project_for(output), vox, output, track=with_progress, **options)
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(f"{shown(output)}: {report}" + ("" if report.written else " (already up to date)"))


@tiles.command("slice")
@click.argument("vox", type=typed_path)
@click.option("--to", "folder", required=True, type=typed_path, metavar="DIR", help="Where the files go.")
@click.option("--side", type=click.IntRange(1, 64), default=16, metavar="TRIXELS", show_default=True)
@click.option("--cell-size", type=_METRES, default=1.0, metavar="METRES", show_default=True)
@_watertight
@_layers
@_hidden
@_overwrite
@json_option
def _slice(vox: Path, folder: Path, as_json: bool, **options: Any) -> None:
    """Cut a MagicaVoxel file into triles, and a level that rebuilds it."""
    from tannery.project.project import Project, find_project
    from tannery.tiles.converting import slice_file

    report = slice_file(find_project(folder) or Project(folder), vox, folder, track=with_progress, **options)
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(f"{shown(report.level)}: {report}" + ("" if report.written else " (already up to date)"))
