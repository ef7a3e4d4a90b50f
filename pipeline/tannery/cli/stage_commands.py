"""stage."""

from __future__ import annotations

import math
import re

import click

from tannery.cli.common import shown, typed_path, with_progress

_SIDES = range(16, 8192 + 1)


def _size(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*[xX]\s*([0-9]{1,6})\s*", text)
    if not match or any(int(side) not in _SIDES for side in match.groups()):
        raise click.BadParameter(f"give it as 1920x1080, each side from {_SIDES[0]} to {_SIDES[-1]}.")
    return int(match[1]), int(match[2])


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--snapshot", metavar="OUT.png", help="Write a picture, with no window and no display.")
@click.option("--size", metavar="WxH", callback=_size, help="The picture's pixels.  [default: 1280x720]")
@click.option("--clip", metavar="NAME", help="In the picture, pose everyone who has this clip.")
@click.option("--time", type=click.FloatRange(0), metavar="SECONDS", help="Into the clip.  [default: 0]")
@click.option("--overwrite", is_flag=True, help="Replace a picture that was edited since.")
def stage(
    files: tuple[str, ...],
    snapshot: str | None,
    size: tuple[int, int] | None,
    clip: str | None,
    time: float | None,
    overwrite: bool,
) -> None:
    """Show assets, glTF files, items, DNAs and lists, live."""
    from tannery.stage.gpu.driver import require_gpu

    paths = [typed_path(file) for file in files]
    if snapshot is None:
        if size or clip is not None or time is not None or overwrite:
            raise click.UsageError("--size, --clip, --time and --overwrite go with --snapshot.")
        from tannery.ui import require_qt

        require_gpu()
        require_qt()
        from tannery.stage import main

        main.run(paths)
        return
    if not paths:
        raise click.UsageError("Name a file to take the snapshot of.")
    if time is not None and (clip is None or not math.isfinite(time)):
        raise click.UsageError("--time is a number of seconds into the clip that --clip names.")
    from tannery.stage.snapshot import write_snapshot

    output = typed_path(snapshot)
    failures = write_snapshot(
        paths,
        output,
        size or (1280, 720),
        clip=clip,
        time=time or 0,
        overwrite=overwrite,
        track=with_progress,
    )
    click.echo(f"Wrote {shown(output)}")
    if failures:
        raise click.exceptions.Exit(1)
