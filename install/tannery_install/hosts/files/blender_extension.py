"""Tannery's extension. Blender has unpacked its wheels, so `import tannery` already works."""

import os
import sys
from pathlib import Path

_variables_set: list[str] = []


def register() -> None:
    here, python = Path(__file__).parent, "{}.{}".format(*sys.version_info)
    # Blender 4.2 installs an extension whichever Python its wheels are for.
    if (built_for := (here / "python.txt").read_text("ascii")) != python:
        raise RuntimeError(
            f"This copy of Tannery is for a Blender with Python {built_for}, and this one has {python}. "
            "Install the zip for this Blender, or run 'tannery install blender'."
        )
    from tannery_install.hosts import startup

    users_own = os.environ.get("TANNERY_WORKER")
    try:
        startup.start("blender", startup.store_of(here) if (here / startup.LOCATION_FILE).exists() else None)
    # An unreachable network folder can raise any error of the system's.
    except (startup.StartupError, OSError) as error:
        sys.stderr.write(f"Tannery starts without its worker: {error}\n")
        startup.start("blender", None)
    if not users_own and "TANNERY_WORKER" in os.environ:
        _variables_set.append("TANNERY_WORKER")


def unregister() -> None:
    if menus := sys.modules.get("tannery_blender.menus"):
        menus.unregister()
    while _variables_set:
        os.environ.pop(_variables_set.pop(), None)
