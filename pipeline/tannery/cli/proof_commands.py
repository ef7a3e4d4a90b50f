"""Proving a config, and showing what a change of rules alters."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress, wolfskin_file
from tannery.project.notifications import notify

if TYPE_CHECKING:
    from tannery.wolfskin.impact import Impact


@click.command()
@click.argument("file", type=typed_path, metavar="CONFIG|GENERATOR")
@click.option("--explain", is_flag=True, help="Also show how the solver treats each error's DNA.")
@click.option("--json", "json_only", is_flag=True, help="Leave out the findings in words.")
def prove(file: Path, explain: bool, json_only: bool) -> None:
    """Check every DNA that a config's items allow, or a generator's.

    Prints the findings as JSON, and in words to standard error.
    """
    from tannery.wolfskin import Library
    from tannery.wolfskin.proving import entry

    project, file = wolfskin_file(file, "a config or a generator")
    library = Library(project)
    proof = entry.prove(library, file, track=with_progress)
    print_json(proof.to_json())
    for finding in proof.problems:
        if not json_only:
            notify(finding.severity, finding)
        if explain and finding.severity == "error" and finding.dna is not None:
            click.echo(entry.explain(library, proof, finding.dna) + "\n", err=True)
    if not json_only:
        notify("info", proof.summary)
    raise click.exceptions.Exit(0 if proof.holds else 1)


@click.command()
@click.argument("config", type=typed_path)
@click.option(
    "--draft", type=typed_path, metavar="FILE", help="A changed copy of the config, not yet in use."
)
@click.option("--since", type=typed_path, metavar="FILE", help="A copy of the config as it was before.")
@json_option
def impact(config: Path, draft: Path | None, since: Path | None, as_json: bool) -> None:
    """Show which of the project's DNAs a change to their config alters. Nothing is written."""
    from tannery.wolfskin import Library
    from tannery.wolfskin.impact import config_text, impact

    if not draft and not since:
        raise click.UsageError("Name the other version of the config with --draft or --since.")
    project, config = wolfskin_file(config, "a config")
    library = Library(project)
    before, after = (config_text(library, copy) if copy else None for copy in (since, draft))
    result = impact(library, config, before=before, after=after, track=with_progress)
    if as_json:
        print_json(result.to_json())
    else:
        _print_impact(result)
    raise click.exceptions.Exit(1 if result.broken else 0)


def _print_impact(result: Impact) -> None:
    for dna, changes in result.altered.items():
        click.echo(shown(dna))
        for change in changes:
            click.echo(f"  {change}")
    click.echo(result.summary)
