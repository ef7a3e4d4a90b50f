"""Proving at the console."""

from __future__ import annotations

from typing import Any

from tannery.console.session import library_for, resolve_path
from tannery.project.notifications import notify
from tannery.project.paths import PathLike


def prove(path: PathLike) -> dict[str, Any]:
    """Checks every DNA that a config's items allow, or a generator's. Returns what `tannery prove` prints."""
    from tannery.wolfskin.proving import entry

    file = resolve_path(path)
    proof = entry.prove(library_for(file), file)
    notify("info" if proof.holds else "error", f"{file.name}: {proof.summary}")
    return proof.to_json()
