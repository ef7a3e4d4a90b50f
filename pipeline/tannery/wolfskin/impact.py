"""Which of a project's DNAs a change to their config alters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.files import read_bytes
from tannery.project.paths import PathLike
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import solver
from tannery.wolfskin.catalog import wolfskin_files
from tannery.wolfskin.config import Config
from tannery.wolfskin.encoding import decode
from tannery.wolfskin.layers import layer_text
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import MAX_BYTES
from tannery.wolfskin.reader import ITEM_TAG
from tannery.wolfskin.snapshot import Snapshot
from tannery.wolfskin.solution import Solution, SolvedMesh
from tannery.wolfskin.values import value_to_text


@dataclass(frozen=True)
class Change:
    kind: str  # "mesh", "faces", "override", "layers", "parameter", "slider" or "error"
    name: str  # of the slot or the parameter
    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.kind == "error":
            return f"no longer solves: {self.after}" if self.after else "now solves"
        what = {"faces": "hidden parts of ", "override": "overrides of ", "layers": "layers of "}.get(
            self.kind, ""
        )
        return f"{what}{self.name}: {self.before or 'nothing'} -> {self.after or 'nothing'}"


@dataclass(frozen=True)
class Impact:
    dnas: int
    altered: dict[Path, tuple[Change, ...]]
    root: Path = field(repr=False)

    @property
    def broken(self) -> list[Path]:
        """The DNAs that solve before the change and not after it."""
        return [dna for dna, (first, *_) in self.altered.items() if first.kind == "error" and first.after]

    @property
    def summary(self) -> str:
        if not self.dnas:
            return "No DNA names this config. If it is a copy, name the one in use first."
        broken = f", and breaks {len(self.broken):,}" if self.broken else ""
        return (
            f"The change alters {len(self.altered):,} of {self.dnas:,} DNA{'s' * (self.dnas != 1)}{broken}."
        )

    def to_json(self) -> dict[str, Any]:
        altered = {
            paths.relative(dna, self.root): list(map(vars, changes)) for dna, changes in self.altered.items()
        }
        return {"dnas": self.dnas, "altered": altered}


def config_text(library: Library, copy: Path) -> str:
    """Of another version of a config. Its mistakes are reported here, under its own name."""
    if blocker := library.config(copy).blocker:
        raise blocker.with_traceback(None)
    return decode(read_bytes(copy, MAX_BYTES), copy)[0]


def solves_alike(one: Config, other: Config) -> bool:
    """Whether two versions of a config differ in nothing that solving reads."""
    ours, theirs = ([replace(slot, line=0) for slot in config.slots.values()] for config in (one, other))
    is_sound = not one.blocker and not other.blocker
    return is_sound and (ours, one.rules, one.regions) == (theirs, other.rules, other.regions)


def impact(
    library: Library,
    config: PathLike,
    *,
    before: str | None = None,
    after: str | None = None,
    track: Track = untracked,
) -> Impact:
    """Solves every DNA with two texts of its config. The saved one stands for a text that is not given."""
    root, path = library.project.root, library.project.resolve(config)
    old, new = library.snapshot(path, before), library.snapshot(path, after)
    if blocker := new.config(path).blocker or old.config(path).blocker:
        raise blocker.with_traceback(None)
    dnas = list(_dnas(old, {old.config(path).top, new.config(path).top}, path, root))
    altered = {}
    for dna in track(dnas, "Solving"):
        was, becomes = (_outcome(files, files.config(path), dna, root) for files in (old, new))
        if changes := tuple(_changes(was, becomes, root)):
            altered[dna] = changes
    return Impact(len(dnas), altered, root)


def _dnas(files: Snapshot, top_slots: set[str], config: Path, root: Path) -> Iterator[Path]:
    for path in wolfskin_files(root):
        try:
            node = files.root(path)
            is_dna = node.tag == ITEM_TAG and node.attributes.get("slot", "").strip() in top_slots
            if is_dna and files.item(path).config == config:
                yield path
        except TanneryError:
            continue  # no config would make it readable


def _outcome(files: Snapshot, config: Config, dna: Path, root: Path) -> Solution | TanneryError:
    try:
        return solver.solve(config, files.item(dna), files.item, root)
    except TanneryError as error:
        return error


def _changes(before: Solution | TanneryError, after: Solution | TanneryError, root: Path) -> Iterator[Change]:
    if isinstance(before, Solution) and isinstance(after, Solution):
        old, new = _facts(before, root), _facts(after, root)
        swapped = {name for kind, name in old | new if old.get(("mesh", name)) != new.get(("mesh", name))}
        for kind, name in old | new:
            follows_from_swap = kind in ("faces", "override", "layers") and name in swapped
            if old.get((kind, name)) != new.get((kind, name)) and not follows_from_swap:
                yield Change(kind, name, old.get((kind, name)), new.get((kind, name)))
    elif isinstance(before, Solution) or isinstance(after, Solution):
        yield Change("error", "", *(_error_text(outcome, root) for outcome in (before, after)))


def _error_text(outcome: Solution | TanneryError, root: Path) -> str | None:
    if isinstance(outcome, Solution):
        return None
    file = outcome.file and Path(paths.relative(outcome.file, root))
    return str(TanneryError(outcome.cause, file, outcome.place))


def _facts(solution: Solution, root: Path) -> dict[tuple[str, str], str]:
    facts = {
        (kind, slot): text
        for slot, mesh in solution.meshes.items()
        for kind, text in _mesh_facts(mesh, root)
        if text
    }
    for slot, slider in solution.sliders.items():
        acting = ((one.weight(slider.value), one.describe(root)) for one in slider.modifiers)
        if text := ", ".join(f"{weight:g} of {effect}" for weight, effect in acting if weight):
            facts["slider", slot] = text
    return facts | {("parameter", name): value_to_text(v, root) for name, v in solution.parameters.items()}


def _mesh_facts(mesh: SolvedMesh, root: Path) -> Iterator[tuple[str, str]]:
    yield "mesh", paths.relative(mesh.path, root)
    yield "faces", ", ".join(f"{lost.region} ({lost.faces})" for lost in mesh.hidden)
    overrides = (f"{o.material}.{o.parameter} = {value_to_text(o.value, root)}" for o in mesh.overrides)
    yield "override", ", ".join(overrides)
    yield "layers", "; ".join(layer_text(layer.to_json(root)) for layer in mesh.layers)
