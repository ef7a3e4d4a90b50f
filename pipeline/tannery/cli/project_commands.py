"""init, check and demo."""

from __future__ import annotations

from pathlib import Path

import click

from tannery.cli.common import json_option, print_json, shown, typed_path, with_progress
from tannery.errors import TanneryError
from tannery.project import notifications
from tannery.project.paths import matching
from tannery.project.project import PROJECT_FILE, create_project, project_folder


@click.command()
@click.argument("folder", type=typed_path, metavar="DIR")
def init(folder: Path) -> None:
    """Make an empty project."""
    existed = project_folder(folder) == folder
    create_project(folder)
    click.echo(f"{shown(folder / PROJECT_FILE)} {'is already there' if existed else 'is ready'}.")


@click.command()
@click.argument("paths", nargs=-1, type=typed_path, metavar="[PATH]...")
@json_option
def check(paths: tuple[Path, ...], as_json: bool) -> None:
    """Validate assets, levels and Wolfskin data: files, folders, or else the whole project."""
    from tannery.tiles.level.checking import Checker, files_to_check
    from tannery.wolfskin import Problem

    here = typed_path(".")
    places = [found for path in paths for found in matching(path)] or [project_folder(here) or here]
    files = list(dict.fromkeys(file for place in places for file in files_to_check(place)))
    checker = Checker()
    with notifications.collected() as heard:
        found = [problem for file in with_progress(files, "Checking") for problem in checker.check(file)]
    # Unknown settings, which are reported as the project opens.
    found += [Problem("warning", TanneryError(item.text)) for item in heard if item.level != "info"]
    if not files:
        fix = "Name a folder with .gamex.glb or .wsk files, or a file."
        found.append(Problem("warning", TanneryError("there is nothing to check", places[0], fix=fix)))
    problems = list({str(problem.error): problem for problem in found}.values())
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        entries = [
            {
                "severity": item.severity,
                "file": item.error.file,
                "place": item.error.place,
                "cause": item.error.cause,
                "fix": item.error.fix,
            }
            for item in problems
        ]
        print_json({"files": len(files), "problems": entries})
    else:
        for problem in problems:
            click.echo(f"{problem.severity}: {problem.error}")
        click.echo(f"Files: {len(files)}, errors: {errors}, warnings: {len(problems) - errors}.")
    raise SystemExit(int(errors > 0))


@click.command()
@click.argument("folder", type=typed_path, default="tannery-demo", metavar="[DIR]")
@click.option("--no-render", is_flag=True, help="Stop before the contact sheet.")
def demo(folder: Path, no_render: bool) -> None:
    """Make a sample project and run it end to end."""
    from tannery.demo.run import run_demo

    run_demo(folder, render=not no_render)
    click.echo(
        f"The project is in {shown(folder)}"
        + ("." if no_render else f"; look at {shown(folder / 'contact_sheet.png')}.")
    )
