"""dmap bake, apply and lookup."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress
from tannery.wolfskin.sliders import DeformationMap
from tannery.wolfskin.solution import Fitting

_SIZE, _ROBE_SIZE = 1024, 256
_MOST_WEIGHT = 100

_body_option = click.option(
    "--body",
    "skins",
    required=True,
    multiple=True,
    type=typed_path,
    metavar="BODY",
    help="The neutral body. Repeat it for a skin in several files.",
)


@click.group()
def dmap() -> None:
    """Bake body shapes into deformation maps, and apply them to clothes."""


@click.argument("body", type=typed_path)
@click.option("--shape", "shapes", multiple=True, metavar="NAME", help="A blend shape of BODY. Repeatable.")
@click.option("--all", "every", is_flag=True, help="Every blend shape of BODY.")
@click.option("--target", type=typed_path, metavar="FILE", help="A reshaped copy of BODY.")
@click.option(
    "-o", "--output", required=True, type=typed_path, metavar="MAP", help="The map, or a folder for several."
)
@click.option(
    "--size", type=click.IntRange(16, 4096), help=f"Texels across: {_SIZE}, or {_ROBE_SIZE} for a robe map."
)
@click.option("--robe", is_flag=True, help="BODY is a robe's cage. The map then holds the cage too.")
@click.option("--whole", is_flag=True, help="Store both sides of a symmetric shape.")
@json_option
def _bake(
    body: Path,
    shapes: tuple[str, ...],
    every: bool,
    target: Path | None,
    output: Path,
    size: int | None,
    robe: bool,
    whole: bool,
    as_json: bool,
) -> None:
    """Bake a shape of BODY into a map."""
    from tannery import gamex
    from tannery.character.deformation.bake_files import Bakery

    if bool(shapes) + every + bool(target) != 1:
        raise click.UsageError("Give one of --shape, --all and --target.")
    bakery = Bakery(body, size or (_ROBE_SIZE if robe else _SIZE), robe, not whole)
    offsets = {gamex.asset_name(target): bakery.target(target)} if target else bakery.shapes(shapes)
    maps = bakery.write(offsets, output, with_progress, several=every or len(offsets) > 1)
    if as_json:
        print_json(list(map(asdict, maps)))
        return
    for made in maps:
        click.echo(
            f"{shown(made.path)}: {made.box[0]} x {made.box[1]} texels{', halved' * made.halved}"
            f"{', by place' * made.by_place}, "
            f"{made.bytes / 1000:,.0f} kB, within {made.worst_error * 1000:.2f} mm of '{made.shape}'"
        )


@click.argument("maps", nargs=-1, required=True, type=typed_path, metavar="MAP...")
@click.argument("asset", type=typed_path)
@_body_option
@click.option(
    "-o",
    "--output",
    required=True,
    type=typed_path,
    metavar="OUT",
    help="A new asset (.gamex.glb), or a file for engines (.glb).",
)
@click.option("--weight", "weights", multiple=True, type=float, help="Once for each map, in order; else 1.")
@click.option(
    "--robe",
    "robes",
    multiple=True,
    metavar="MAP",
    help="For skirts: once for each map, in order, with 'none' for a map that has no robe map.",
)
@click.option(
    "--fit", type=click.Choice(get_args(Fitting)), default="auto", show_default=True, help="How it follows."
)
@click.option("--keep-skeleton", is_flag=True, help="Move no joint, and stay bound to the shared skeleton.")
@click.option("--overwrite", is_flag=True, help="Replace OUT even if it is a source or was edited.")
@json_option
def _apply(
    maps: tuple[Path, ...],
    asset: Path,
    skins: tuple[Path, ...],
    output: Path,
    weights: tuple[float, ...],
    robes: tuple[str, ...],
    fit: Fitting,
    keep_skeleton: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Write a copy of ASSET, a garment or the body, in the shape that the maps give the body."""
    from tannery.character.deformation.asset_files import apply_maps

    for option, values in (("--weight", weights), ("--robe", robes)):
        if values and len(values) != len(maps):
            message = f"give it once for each map ({len(maps)}), or not at all"
            raise click.BadParameter(message, param_hint=option)
    if not all(math.isfinite(weight) and abs(weight) <= _MOST_WEIGHT for weight in weights):
        message = f"it takes a number from -{_MOST_WEIGHT} to {_MOST_WEIGHT}"
        raise click.BadParameter(message, param_hint="--weight")
    robe_maps = [None if robe.lower() == "none" else typed_path(robe) for robe in robes]
    effects = map(DeformationMap, maps, robe_maps or [None] * len(maps))
    weighted = list(zip(weights or [1.0] * len(maps), effects, strict=True))
    furthest = apply_maps(weighted, asset, skins, output, fit, keep_skeleton, overwrite)
    if as_json:
        print_json({"path": output, "furthest": furthest})
    else:
        click.echo(f"{shown(output)}: moved by up to {furthest * 1000:.1f} mm")


@click.argument("assets", nargs=-1, required=True, type=typed_path, metavar="ASSET...")
@_body_option
@click.option("--overwrite", is_flag=True, help="Replace a stored set, and lose its corrections.")
@json_option
def _lookup(assets: tuple[Path, ...], skins: tuple[Path, ...], overwrite: bool, as_json: bool) -> None:
    """Add the lookup UV set to garments, for an artist to correct."""
    from tannery.character.deformation.asset_files import store_lookup
    from tannery.character.deformation.markings import LOOKUP_SET
    from tannery.project import paths
    from tannery.project.source_control import one_command

    reports = []
    with one_command():
        for path in with_progress([path for asset in assets for path in paths.matching(asset)], "Fitting"):
            given, kept = store_lookup(path, skins, overwrite)
            reports.append({"path": path, "given": given, "kept": kept})
            lines = [f"'{name}' now has the UV set '{LOOKUP_SET}'" for name in given]
            lines += [f"'{name}' keeps its '{LOOKUP_SET}'; --overwrite replaces it" for name in kept]
            for line in () if as_json else lines:
                click.echo(f"{shown(path)}: {line}")
    if as_json:
        print_json(reports)


# Not by decorator, since each command of this module would also become one of `tannery` itself.
dmap.command("bake")(_bake)
dmap.command("apply")(_apply)
dmap.command("lookup")(_lookup)
