"""`tannery hotspots`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file


@click.command()
@click.argument("dnas", nargs=-1, required=True, type=typed_path, metavar="DNA...")
@click.option("--size", type=click.IntRange(64, 4096), default=1024, help="Texels across a map: 1024.")
@click.option("--overwrite", is_flag=True, help="Replace a body's hotspots, even if they were edited.")
@json_option
def hotspots(dnas: tuple[Path, ...], size: int, overwrite: bool, as_json: bool) -> None:
    """Write starting hotspots for each DNA's body, to edit and paint."""
    from tannery.character.hotspots.writing import write_derived
    from tannery.project.paths import matching
    from tannery.wolfskin import Library

    files = [wolfskin_file(path, "a DNA") for dna in dnas for path in matching(dna)]
    library = Library(files[0][0])
    if any(project.root != library.project.root for project, _ in files):
        raise click.UsageError("Name DNAs of one project.")
    solutions = [library.solve(path) for _, path in files]
    sets = write_derived(library.project, solutions, size, overwrite, with_progress)
    if as_json:
        print_json(
            [
                {
                    "file": made.file.path,
                    "maps": [skin.map for skin in made.file.skins],
                    "regions": [{"name": r.name, "level": r.level, "id": r.id} for r in made.file.regions],
                    "changed": made.changed,
                }
                for made in sets
            ]
        )
        return
    for made in sets:
        levels = Counter(region.level for region in made.file.regions)
        click.echo(
            f"{shown(made.file.path)}: {', '.join(f'{count} {level}' for level, count in levels.items())} "
            f"regions in {', '.join(skin.map.name for skin in made.file.skins)}"
            f"{'' if made.changed else ' (already up to date)'}"
        )
