"""install, uninstall and doctor."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from tannery.cli.common import json_option, print_json, shown, typed_path
from tannery.errors import TanneryError
from tannery.project import notifications

_host_argument = click.argument(
    "host", type=click.Choice(["blender", "maya", "max"], case_sensitive=False), metavar="HOST"
)
_PLATFORMS = click.Choice(["windows", "linux", "macos", "macos-intel"], case_sensitive=False)


def _folder(text: str) -> Path:
    # A script's unset variable would otherwise put gigabytes into the current folder.
    if not text:
        raise ValueError("it is empty. Name a folder.")
    if (folder := typed_path(text)).is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    return folder


@click.command()
@_host_argument
@click.option("--to", "share", type=_folder, metavar="DIR", help="Make or update a studio's share instead.")
@click.option("--from", "source", type=_folder, metavar="DIR", help="Use a share, and download nothing.")
@click.option("--release", "chosen", multiple=True, metavar="R", help="Such as 2026 or 4.5. May be repeated.")
@click.option("--platform", type=_PLATFORMS, help="Of the share's artists; by default, this machine's.")
@click.option("--no-worker", is_flag=True, help="Leave out the worker Python, which takes about 1 GB.")
@json_option
def install(
    host: str,
    share: Path | None,
    source: Path | None,
    chosen: tuple[str, ...],
    platform: str | None,
    no_worker: bool,
    as_json: bool,
) -> None:
    """Set Tannery up in HOST: blender, maya or max."""
    from tannery_install.hosts import installing, releases

    if source and (share or no_worker):
        raise click.UsageError("--from uses a share as it is, so it takes neither --to nor --no-worker.")
    if platform and not share:
        raise click.UsageError("--platform is for a share: add --to DIR.")
    if host == "max" and platform not in (None, "windows"):
        raise click.UsageError("3ds Max runs only on Windows: leave out --platform.")
    try:
        for release in chosen:
            releases.python_of(host, release)
    except TanneryError as error:
        raise click.BadParameter(str(error), param_hint="--release") from None
    if share:
        report = installing.make_share(host, share, platform, chosen, not no_worker)
    elif source:
        report = installing.install_from_share(host, source, chosen)
    else:
        report = installing.install_here(host, chosen, not no_worker)
    if as_json:
        print_json(asdict(report))
        return
    title, pythons = releases.TITLES[host], ", ".join(report.pythons)
    for note in report.notes:
        click.echo(f"Note: {note}")
    target = f"{title} on {report.platform} (Python {pythons})"
    click.echo(f"Tannery {report.version} for {target} is in {report.folder}.")
    if share:
        how = "run" if host == "blender" and report.worker else f"drag into {title}"
        click.echo(f"Artists {how}: {' or '.join(map(shown, report.installers))}")
    else:
        click.echo(f"Restart {', '.join(report.applications) or title}; it then has a Tannery menu.")


@click.command()
@_host_argument
@json_option
def uninstall(host: str, as_json: bool) -> None:
    """Take Tannery out of HOST: blender, maya or max."""
    from tannery_install.hosts import installing

    report = installing.uninstall(host)
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(
            "\n".join(f"Removed {what}." for what in report.removed) or f"Tannery is not installed in {host}."
        )
        for note in report.notes:
            click.echo(f"Note: {note}")
        for problem in report.problems:
            notifications.notify("error", problem)
    raise SystemExit(int(bool(report.problems)))


@click.command()
@click.argument("folder", type=typed_path, default=".", metavar="[PROJECT]")
@json_option
def doctor(folder: Path, as_json: bool) -> None:
    """Check the hosts, the worker, source control and the project, and give each problem's fix."""
    from tannery_install.hosts.doctor import examine

    findings = examine(folder)
    errors, warnings = (sum(each.severity == kind for each in findings) for kind in ("error", "warning"))
    if as_json:
        print_json({"findings": list(map(asdict, findings))})
    else:
        for finding in findings:
            click.echo(f"{finding.severity:8} {finding.topic}: {finding.text}")
            if finding.fix:
                click.echo(f"{'':8} Fix: {finding.fix}")
        click.echo(f"Errors: {errors}, warnings: {warnings}.")
    raise SystemExit(int(errors > 0))
