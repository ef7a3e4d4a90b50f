"""Generators, and lists of approved DNAs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted

if TYPE_CHECKING:
    from tannery.wolfskin import Library
    from tannery.wolfskin.dna_list import DnaList

_list_argument = click.argument("path", type=typed_path, metavar="LIST")


def _opened(path: Path, kind: str = "a list") -> tuple[Library, Path]:
    from tannery.wolfskin import Library

    project, path = wolfskin_file(path, kind)
    return Library(project), path


def _paths_or_names(dnas: Iterable[str], content: DnaList) -> list[Path | str]:
    """An entry's path counts even if its file is gone."""
    listed = {entry.path for entry in content.entries}
    return [path if (path := typed_path(dna)) in listed or path.is_file() else dna for dna in dnas]


def _old_or_new(path: Path) -> Path:
    """A list that is there may be named from the project's folder, and should not get a namesake here."""
    try:
        return wolfskin_file(path, "a list")[1]
    except TanneryError:
        return path


@click.command()
@click.argument("generator", type=typed_path)
@click.option("-n", "count", type=click.IntRange(0), default=0, metavar="N", help="How many DNAs to add.")
@click.option("--seed", type=int, default=0, metavar="S", help="The same seed draws the same DNAs.")
@click.option(
    "-o", "--output", type=typed_path, metavar="LIST", help="Named after the generator if left out."
)
@json_option
def generate(generator: Path, count: int, seed: int, output: Path | None, as_json: bool) -> None:
    """Draw new DNAs into a list. Without -n, only say how many are possible."""
    from tannery.wolfskin.listing import extend_list

    library, generator = _opened(generator, "a generator")
    done = extend_list(library, generator, count, seed, output and _old_or_new(output), with_progress)
    for warning in done.warnings:
        notify("warning", warning)
    if as_json:
        counts = {"possible": done.possible, "sliders_vary": done.sliders_vary, "total": done.total}
        print_json({"list": done.path, "added": done.added, **counts})
    elif done.added:
        click.echo(
            f"Drew {done.summary} into {shown(done.path)}, which now has {counted(done.total, 'DNA')}."
        )
    else:
        before = " before sliders" * done.sliders_vary
        click.echo(
            f"{counted(done.possible, 'DNA')} possible{before}.{'' if count else ' Draw some with -n.'}"
        )
    if done.shortfall:
        raise done.shortfall


@click.group(name="list")
def lists() -> None:
    """Show, edit and spawn from a list of approved DNAs."""


@_list_argument
@json_option
def _show(path: Path, as_json: bool) -> None:
    """Print the approved DNAs."""
    from tannery.wolfskin.list_reader import read_list

    content = read_list(*_opened(path))
    dnas = content.dnas
    for problem in content.problems:
        notify("warning", problem.error)
    if as_json:
        print_json({"dnas": dnas, "pruned": [entry.path for entry in content.entries if not entry.approved]})
    else:
        click.echo("".join(f"{shown(dna)}\n" for dna in dnas), nl=False)


@_list_argument
@click.argument("dnas", nargs=-1, required=True, type=typed_path, metavar="DNA...")
def _add(path: Path, dnas: tuple[Path, ...]) -> None:
    """Approve DNA files, also pruned ones. A new list is created."""
    from tannery.project.paths import matching
    from tannery.wolfskin.listing import open_or_create

    files = [wolfskin_file(found, "a DNA")[1] for dna in dnas for found in matching(dna)]
    library, first = _opened(files[0], "a DNA")
    config = library.snapshot().config_of(library.item(first))
    document = open_or_create(library, _old_or_new(path), config.path)
    added = document.add(*files)
    document.save()
    click.echo(f"Added {counted(len(added), 'DNA')} to {shown(document.path)}.")


@_list_argument
@click.argument("dnas", nargs=-1, required=True, metavar="DNA...")
def _prune(path: Path, dnas: tuple[str, ...]) -> None:
    """Take DNAs out, by name or path. Their files stay, and they are not drawn again."""
    from tannery.wolfskin.list_document import ListDocument

    document = ListDocument.open(*_opened(path))
    pruned = document.prune(*_paths_or_names(dnas, document.content))
    document.save()
    click.echo(f"Pruned {counted(len(pruned), 'DNA')} from {shown(document.path)}.")


@_list_argument
@click.argument("dna")
@click.option("-o", "--output", required=True, type=typed_path, metavar="FILE", help="A new .item.wsk file.")
def _pull(path: Path, dna: str, output: Path) -> None:
    """Make a DNA a unique character: copy it to a file of its own, and prune it."""
    from tannery.wolfskin.list_reader import read_list
    from tannery.wolfskin.listing import pull_out

    library, path = _opened(path)
    (found,) = _paths_or_names([dna], read_list(library, path))
    made = pull_out(library, path, found, output)
    click.echo(f"Wrote {shown(made)}. {shown(path)} no longer spawns it.")


@_list_argument
@click.option("--seed", type=int, required=True, metavar="S", help="Such as a spawn point's number.")
@json_option
def _spawn(path: Path, seed: int, as_json: bool) -> None:
    """Print the DNA that a seed gets."""
    from tannery.wolfskin.list_reader import read_list

    dna = read_list(*_opened(path)).spawn(seed)
    if as_json:
        print_json({"dna": dna})
    else:
        click.echo(shown(dna))


# Not as decorators: every click command that this module names becomes a top-level one.
for _action in (_show, _add, _prune, _pull, _spawn):
    lists.command(_action.__name__.lstrip("_"))(_action)
