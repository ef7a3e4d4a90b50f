"""Rolling, switching and breeding DNAs."""

from __future__ import annotations

import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file
from tannery.project.project import Project

if TYPE_CHECKING:
    from tannery.wolfskin.variety import Outcome
    from tannery.wolfskin.variety.files import Workbench


def _by_name(_context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in unicodedata.normalize("NFC", text).partition("="))
        if not name or not value:
            raise click.BadParameter(f"'{text}' is not of the form NAME=VALUE")
        if values.setdefault(name, value) != value:
            raise click.BadParameter(f"'{name}' is given two values")
    return values


_output_option = click.option("-o", "--output", type=typed_path, metavar="DNA", help="Write a new DNA.")
_overwrite_option = click.option("--overwrite", is_flag=True, help="Replace the output, keeping a backup.")
_seed_option = click.option("--seed", type=int, metavar="S", help="Repeat a result. New if left out.")
_set_option = click.option(
    "--set",
    "fixed",
    multiple=True,
    callback=_by_name,
    metavar="NAME=VALUE",
    help="Fix an attribute, enum, bool or slider.",
)


def _bench(project: Project, output: Path | None, overwrite: bool) -> Workbench:
    from tannery.wolfskin import Library
    from tannery.wolfskin.variety.files import Workbench

    return Workbench(Library(project), output, overwrite, with_progress)


def _report(bench: Workbench, outcome: Outcome, as_json: bool) -> None:
    if as_json:
        print_json({"written": bench.written, **outcome.to_json(bench.library.project.root)})
    else:
        click.echo(outcome.describe())
        click.echo(f"Saved {shown(bench.written)}." if bench.written else "Not saved: name a file with -o.")


@click.command()
@click.argument("source", type=typed_path, metavar="CONFIG_OR_DNA")
@_output_option
@_seed_option
@_set_option
@click.option("--lock", "locks", multiple=True, metavar="SLOT", help="Keep this slot or folder of the DNA.")
@_overwrite_option
@json_option
def randomise(
    source: Path,
    output: Path | None,
    seed: int | None,
    fixed: dict[str, str],
    locks: tuple[str, ...],
    overwrite: bool,
    as_json: bool,
) -> None:
    """Roll a DNA whose items go together. Without -o, a DNA is changed in place."""
    project, source = wolfskin_file(source, "a config or a DNA")
    bench = _bench(project, output, overwrite)
    _report(bench, bench.roll(source, seed, fixed, locks), as_json)


@click.command()
@click.argument("dna", type=typed_path)
@click.argument("changes", nargs=-1, required=True, callback=_by_name, metavar="NAME=VALUE...")
@_output_option
@_overwrite_option
@json_option
def switch(dna: Path, changes: dict[str, str], output: Path | None, overwrite: bool, as_json: bool) -> None:
    """Change an enum or attribute and keep the look. Without -o, the DNA is changed in place."""
    project, dna = wolfskin_file(dna, "a DNA")
    bench = _bench(project, output, overwrite)
    _report(bench, bench.switch(dna, changes), as_json)


@click.command()
@click.argument("parents", nargs=2, type=typed_path, metavar="DNA DNA")
@_output_option
@_seed_option
@_set_option
@_overwrite_option
@json_option
def breed(
    parents: tuple[Path, Path],
    output: Path | None,
    seed: int | None,
    fixed: dict[str, str],
    overwrite: bool,
    as_json: bool,
) -> None:
    """Make a child of two DNAs."""
    (project, first), (_, second) = (wolfskin_file(parent, "a DNA") for parent in parents)
    bench = _bench(project, output, overwrite)
    _report(bench, bench.breed(first, second, seed, fixed), as_json)
