"""audit."""

from __future__ import annotations

import functools
import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tannery.cli.common import (
    json_option,
    print_json,
    shown,
    typed_clips,
    typed_path,
    with_progress,
    wolfskin_file,
)
from tannery.project.notifications import notify
from tannery.project.paths import is_folder
from tannery.project.plurals import counted

if TYPE_CHECKING:
    from tannery.character.audit.findings import Audit


@click.command()
@click.argument("source", type=typed_path, metavar="LIST|DNA")
@click.option(
    "--clip",
    "clips",
    multiple=True,
    type=typed_path,
    metavar="PATH",
    help="A clip, a BVH take or a folder of them, to try besides the rest pose.",
)
@click.option(
    "--frames", type=click.IntRange(1, 1000), default=4, metavar="N", help="Of each clip; 4 if left out."
)
@click.option(
    "--threshold",
    type=click.FloatRange(0),
    default=5.0,
    metavar="CM2",
    help="The visible area that still passes; 5 if left out.",
)
@click.option(
    "--allow", "allowed", nargs=2, multiple=True, metavar="SLOT SLOT", help="Slots that may cut each other."
)
@click.option(
    "-o", "--output", type=typed_path, metavar="FILE", help="NAME.audit.html beside it if left out."
)
@click.option("--overwrite", is_flag=True, help="Replace a report that was edited by hand, keeping a backup.")
@json_option
def audit(
    source: Path,
    clips: tuple[Path, ...],
    frames: int,
    threshold: float,
    allowed: tuple[tuple[str, str], ...],
    output: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Find where parts show through each other, and write a report with pictures and remedies."""
    from tannery.animation.rehearsal import playable
    from tannery.character.audit import report, running
    from tannery.wolfskin import Library
    from tannery.wolfskin.dna_list import name_of

    if source.name.lower().endswith(".generator.wsk"):
        raise click.UsageError("A generator cannot be audited. Draw a list from it with 'tannery generate'.")
    if output and (output.suffix.lower() not in (".html", ".htm") or is_folder(output)):
        raise click.BadParameter("it has to be a file that ends in .html", param_hint="--output")
    if not math.isfinite(threshold):
        raise click.BadParameter("it has to be a number", param_hint="--threshold")
    project, source = wolfskin_file(source, "a list or a DNA")
    library, output = Library(project), output or report.report_path(source)
    rig = functools.cache(lambda: running.rig_file(library, source))
    played = [playable(path, rig) for path in with_progress(typed_clips(clips, (".bvh",)), "Reading clips")]
    done = running.audit(
        library, source, played, frames=frames, threshold=threshold, allowed=allowed, track=with_progress
    )
    for dna, error in done.failures.items():
        notify("error", f"{name_of(dna)}: {error}")
    # Before the report, so that a file which cannot be written does not cost the result.
    if as_json:
        print_json(done.to_json() | {"report": output})
    else:
        _summarise(done)
    report.write_report(project, done, output, overwrite)
    if not as_json:
        click.echo(f"Report: {shown(output)}")
    if not done.passed:
        raise click.exceptions.Exit(1)


def _summarise(done: Audit) -> None:
    for finding in done.findings:
        wearers = counted(len(done.affected(finding)), "DNA")
        click.echo(f"{finding.worst.area:7.1f} cm2  {finding} on {wearers}; worst: {finding.worst.pose}")
    failed = f", {len(done.failures)} not audited" if done.failures else ""
    clean = f"{len(done.clean)} of {counted(len(done.audited), 'DNA')} clean"
    click.echo(f"{counted(len(done.findings), 'finding')}; {clean}{failed}.")
