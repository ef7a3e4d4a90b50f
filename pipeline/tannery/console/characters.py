"""Characters in the scene."""

from __future__ import annotations

from pathlib import Path

from tannery.character.loading import load_solution
from tannery.console.session import current_scene, library_for, resolve_path
from tannery.project.notifications import notify
from tannery.project.paths import PathLike


def load_dna(path: PathLike, *, neutral: bool = False) -> list[Path]:
    """Opens a DNA's parts in place of the last DNA's, and returns their files. Raises if unsolvable.

    With `neutral`, each part shows as its file has it, for editing: whole, unshaped and in its own materials.
    """
    dna = resolve_path(path)
    solution = library_for(dna).solve(dna)
    for warning in solution.warnings:
        notify("warning", warning)
    return load_solution(current_scene(), solution, neutral)
