"""Putting the extension into a Blender and taking it out, with Blender's own commands."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery_install.hosts import programs
from tannery_install.hosts.applications import Application
from tannery_install.hosts.extension import BUILD_FILE, build_of, extension_file
from tannery_install.hosts.platforms import Platform
from tannery_install.hosts.startup import LOCATION_FILE
from tannery_install.hosts.store import IN_USE, Store, read_versioned, write_versioned

_LOCAL_REPOSITORY = "user_default"


@dataclass(frozen=True)
class Extension:
    repository: str
    folder: Path
    is_enabled: bool

    @property
    def build(self) -> str | None:
        """None in someone else's extension of the same name."""
        file = self.folder / BUILD_FILE
        return file.read_text("ascii", "replace") if file.is_file() else None

    def store(self) -> Path | None:
        file = self.folder / LOCATION_FILE
        return Path(read_versioned(file).get("store", "")) if file.is_file() else None


def extension_in(facts: dict[str, Any]) -> Extension | None:
    """From Blender's answer to the probe."""
    found = facts["extensions"]
    extensions = [Extension(each["repository"], Path(each["folder"]), each["is_enabled"]) for each in found]
    return max(extensions, key=lambda extension: extension.is_enabled, default=None)


def install_extension(blender: Application, store: Store, platform: Platform) -> None:
    file = extension_file(store, blender.python, platform)
    if not (build := build_of(file)):
        cause = f"the extension for {blender}, on Python {blender.python}, is missing or damaged"
        raise TanneryError(cause, file, fix="Have the share made again, or install without --from.")
    before = extension_in(blender.facts)
    if before and before.build is None:
        fix = "Remove it in Blender's preferences, then install again."
        raise TanneryError("another extension is called 'tannery'", before.folder, fix=fix)
    if before:
        # Refuses one that a newer Tannery installed.
        before.store()
    installed = before
    if not (
        before and before.is_enabled and before.build == build and not _import_error(_load_packages(blender))
    ):
        if not (ended := _command(blender, "validate", file)).succeeded:
            raise TanneryError(
                f"{blender} rejects it: {ended.last_words}", file, fix="Delete it and try again."
            )
        if before and before.build == build:
            # Blender unpacks only the wheels that it has no record of.
            remove_extension(blender)
        repository = before.repository if before else _LOCAL_REPOSITORY
        ended = _command(blender, "install-file", "--repo", repository, "--enable", file)
        # Its exit code does not tell.
        facts = _load_packages(blender)
        installed = extension_in(facts)
        if not (installed and installed.is_enabled and installed.build == build):
            raise TanneryError(f"{blender} did not install it: {ended.last_words}", file, fix=IN_USE)
        if error := _import_error(facts):
            cause = f"{blender} has the extension, but cannot load its packages ({error})"
            raise TanneryError(cause, installed.folder, fix=IN_USE)
    assert installed
    write_versioned(installed.folder / LOCATION_FILE, {"host": "blender", "store": str(store.folder)})


def remove_extension(blender: Application) -> bool:
    """Whether ours was there."""
    extension = extension_in(blender.facts)
    if not extension or extension.build is None:
        return False
    # Refuses one that a newer Tannery installed.
    extension.store()
    ended = _command(blender, "remove", f"{extension.repository}.tannery")
    if extension.build is not None:
        raise TanneryError(f"{blender} did not remove it: {ended.last_words}", extension.folder, fix=IN_USE)
    return True


def _load_packages(blender: Application) -> dict[str, Any]:
    modules = ("tannery", "scipy.spatial", "lxml.etree", "PIL.Image", "click", "pysat.solvers", "shiboken6")
    return programs.probe(blender.program, modules, is_blender=True)


def _import_error(facts: dict[str, Any]) -> str | None:
    return next((module["error"] for module in facts["modules"].values() if "error" in module), None)


def _command(blender: Application, *arguments: str | Path) -> programs.Ended:
    return programs.run(
        [blender.program, "--command", "extension", *arguments], seconds=programs.HOST_SECONDS
    )
