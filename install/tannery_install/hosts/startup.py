"""What a host runs as it starts. It imports little, and of Tannery only the host's menus.

A store holds a copy as tannery_start.py, so that updating a share updates every artist's start-up.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

LAYOUT = 1
PARTS = "parts"
RECEIPTS = "receipts"
LOCATION_FILE = "location.json"
# Set by files/probe.py, which runs this in a host's Python without the host.
_PROBING = "_TANNERY_PROBING"


class StartupError(Exception):
    """Its arguments are the cause, the file and the fix."""

    def __str__(self) -> str:
        cause, file, fix = self.args
        return f"{file}: {cause}. {fix}"


def start(host: str, store: Path | None) -> None:
    """Make `import tannery` work, name the worker and add the menus. Only Blender works without a store."""
    if store:
        _use_store(host, store)
    if _PROBING in os.environ:
        return
    try:
        importlib.import_module(f"tannery_{host}.menus").register()
    # The console still works, and so does the doctor.
    except Exception as error:
        sys.stderr.write(f"Tannery starts without its menus ({error!r}). Run 'tannery doctor'.\n")


def _use_store(host: str, store: Path) -> None:
    platform, python = platform_name(), "{}.{}".format(*sys.version_info)
    file = receipt_file(store, host, platform)
    fix = f"Run 'tannery install {host}' again; for a share, with --to, --platform {platform} and --release."
    if not file.is_file():
        raise StartupError(f"nothing is installed here for {host} on {platform}", store, fix)
    receipt = read_versioned(file)
    # Blender unpacks the extension's own wheels.
    if host != "blender":
        if python not in receipt["packages"]:
            raise StartupError(f"it has no packages for this release's Python {python}", store, fix)
        for folder in (store / PARTS / receipt["code"], store / PARTS / receipt["packages"][python]):
            if not folder.is_dir():
                raise StartupError("this part of the installation is missing", folder, fix)
            # Last, so that whatever the host bundles wins.
            if str(folder) not in sys.path:
                sys.path.append(str(folder))
    if receipt["worker"]:
        os.environ.setdefault("TANNERY_WORKER", str(store / PARTS / receipt["worker"]))


def platform_name() -> str:
    """Of this process, which under Rosetta is not the machine's."""
    built_for = sysconfig.get_platform()
    if built_for.startswith("win"):
        return "windows"
    if built_for.startswith("macosx"):
        import platform

        return "macos" if platform.machine() == "arm64" else "macos-intel"
    return "linux"


def receipt_file(store: Path, host: str, platform: str) -> Path:
    return store / RECEIPTS / f"{host}-{platform}.json"


def store_of(hook: Path) -> Path:
    """The store that a host's start-up files in this folder lead to."""
    return Path(os.path.normpath(hook / read_versioned(hook / LOCATION_FILE)["store"]))


def read_versioned(file: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(file.read_bytes())
        is_newer = content["layout"] > LAYOUT
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise StartupError(f"it cannot be read ({error})", file, "Delete it, and install again.") from error
    if is_newer:
        cause = f"a newer Tannery wrote it, in layout {content['layout']}, and this one knows layout {LAYOUT}"
        raise StartupError(cause, file, "Use that Tannery, or update this one.")
    return content
