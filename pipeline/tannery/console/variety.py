"""Rolling, switching and breeding DNAs. Each result has `genes`, `slots`, `seed` and `describe()`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from tannery.console.session import library_for, resolve_path
from tannery.project.paths import PathLike
from tannery.wolfskin.variety import Outcome
from tannery.wolfskin.variety.files import Workbench


def randomise_dna(
    source: PathLike,
    output: PathLike | None = None,
    *,
    seed: int | None = None,
    fixed: Mapping[str, str | bool | float] | None = None,
    locked: str | Iterable[str] = (),
    overwrite: bool = False,
) -> Outcome:
    """Rolls a DNA of the config or DNA `source`. Without `output`, a DNA is changed in place.

    `fixed` has values for attributes, enums, bools and sliders. `locked` names what to keep.
    """
    path = resolve_path(source)
    return _bench(path, output, overwrite).roll(path, seed, fixed or {}, locked)


def switch_dna(
    dna: PathLike, changes: Mapping[str, str], output: PathLike | None = None, *, overwrite: bool = False
) -> Outcome:
    """Changes enums or attributes, as in {"Gender": "Male"}, keeping the look. In place without `output`."""
    path = resolve_path(dna)
    return _bench(path, output, overwrite).switch(path, changes)


def breed_dnas(
    first: PathLike,
    second: PathLike,
    output: PathLike | None = None,
    *,
    seed: int | None = None,
    fixed: Mapping[str, str | bool | float] | None = None,
    overwrite: bool = False,
) -> Outcome:
    """Makes a child of two DNAs, and writes it if there is an `output`."""
    path = resolve_path(first)
    return _bench(path, output, overwrite).breed(path, resolve_path(second), seed, fixed or {})


def _bench(source: Path, output: PathLike | None, overwrite: bool) -> Workbench:
    target = None if output is None else resolve_path(output, existing=False)
    return Workbench(library_for(source), target, overwrite)
