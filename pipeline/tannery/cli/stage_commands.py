"""stage."""

from __future__ import annotations

import math
import re
from pathlib import Path

import click

from tannery.cli.common import shown, typed_path, with_progress
from tannery.project.level_files import SUFFIX as LEVEL_SUFFIX

_SIDES = range(16, 8192 + 1)
_VIEWS = ("front", "right", "back", "left")


def _size(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*[xX]\s*([0-9]{1,6})\s*", text)
    if not match or any(int(side) not in _SIDES for side in match.groups()):
        raise click.BadParameter(f"give it as 1920x1080, each side from {_SIDES[0]} to {_SIDES[-1]}.")
    return int(match[1]), int(match[2])


def _is_scenery(path: Path) -> bool:
    return path.name.lower().endswith((LEVEL_SUFFIX, ".vox"))


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--snapshot", metavar="OUT.png", help="Write a picture, with no window and no display.")
@click.option("--size", metavar="WxH", callback=_size, help="The picture's pixels.  [default: 1280x720]")
@click.option("--clip", metavar="NAME", help="In the picture, pose everyone who has this clip.")
@click.option("--time", type=click.FloatRange(0), metavar="SECONDS", help="Into the clip.  [default: 0]")
@click.option("--view", type=click.Choice(_VIEWS, case_sensitive=False), help="Of a level or a .vox file.")
@click.option("--hour", type=click.FloatRange(0, 24), metavar="H", help="Its time of day, from 0 to 24.")
@click.option("--overwrite", is_flag=True, help="Replace a picture that was edited since.")
def stage(
    files: tuple[str, ...],
    snapshot: str | None,
    size: tuple[int, int] | None,
    clip: str | None,
    time: float | None,
    view: str | None,
    hour: float | None,
    overwrite: bool,
) -> None:
    """Show assets, glTF files, items, DNAs, lists, levels and .vox files, live."""
    from tannery.stage.gpu.driver import require_gpu

    paths = [typed_path(file) for file in files]
    if snapshot is None:
        if size or view or overwrite or (clip, time, hour) != (None, None, None):
            raise click.UsageError(
                "--size, --clip, --time, --view, --hour and --overwrite go with --snapshot."
            )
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
    scenery, backdrop = [path for path in paths if _is_scenery(path)], None
    if len(scenery) > 1:
        raise click.UsageError("A snapshot shows one level or .vox file.")
    if hour is not None and math.isnan(hour):
        raise click.UsageError("--hour is a number from 0 to 24.")
    if scenery:
        from tannery.stage.tiles.scenery.posing import backdrop_of

        backdrop = backdrop_of(scenery[0], _VIEWS.index(view) if view else None, hour, with_progress)
    elif view or hour is not None:
        raise click.UsageError("--view and --hour go with a level or a .vox file.")
    from tannery.stage.snapshot import write_snapshot

    output = typed_path(snapshot)
    failures = write_snapshot(
        [path for path in paths if path not in scenery],
        output,
        size or (1280, 720),
        clip=clip,
        time=time or 0,
        overwrite=overwrite,
        track=with_progress,
        backdrop=backdrop,
    )
    click.echo(f"Wrote {shown(output)}")
    if failures:
        raise click.exceptions.Exit(1)
