"""What makes DNA files for a list: extending it from a generator, and pulling a unique character out."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.files import read_bytes, require_folder
from tannery.project.paths import PathLike, files_in, fold
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.dna import Genes, dna_text
from tannery.wolfskin.dna_list import DnaList, name_of
from tannery.wolfskin.drawing import MAX_SETBACKS, Drawing
from tannery.wolfskin.generator import Generator
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import MAX_BYTES
from tannery.wolfskin.list_document import ListDocument
from tannery.wolfskin.snapshot import Snapshot

LIST_ENDING = ".list.wsk"
DNA_ENDING = ".item.wsk"


@dataclass(frozen=True)
class Extension:
    path: Path  # of the list
    added: tuple[Path, ...]
    possible: int
    total: int  # the list's approved DNAs now
    warnings: tuple[TanneryError, ...]
    shortfall: TanneryError | None  # why there are fewer than were asked for
    sliders_vary: bool = False

    @property
    def summary(self) -> str:
        if self.sliders_vary:
            return f"{len(self.added)} ({self.possible:,} possible before sliders)"
        return f"{len(self.added)} of {self.possible:,} possible"


def extend_list(
    library: Library,
    generator_path: PathLike,
    wanted: int,
    seed: int | str = 0,
    list_path: PathLike | None = None,
    track: Track = untracked,
    text: str | None = None,
) -> Extension:
    """Adds DNAs that the list has never had. Without a path, it is the list named after the generator.

    `text` stands in for the generator's content.
    """
    project, files = library.project, library.snapshot()
    generator = read_generator(library, generator_path, text)
    drawing = Drawing(generator, seed, files.item, project.root)
    document = open_or_create(library, list_path or list_beside(generator.path), generator.config.path)
    content = document.content
    total = len(content.approved)
    if content.config.path != generator.config.path:
        cause = f"this is a list for '{content.config.path.name}', not for '{generator.config.path.name}'"
        raise TanneryError(cause, content.path, fix="Name another list.")
    document.require_room(generator.at_most(wanted))
    drawn = _draw(files, drawing, content, generator.at_most(wanted), track)
    made = {
        path: dna_text(generator.config, genes, project.root).encode()
        for genes, path in zip(drawn, _free_paths(library, content), strict=False)
    }
    if made:
        document.add_unsaved(list(made))
        document.save_with(made)

    warnings = [problem.error for problem in (*generator.problems, *content.problems)]
    if failure := drawing.failure:
        cause = f"DNAs that do not solve were passed over, since {failure.cause}"
        warnings.append(TanneryError(cause, failure.file, failure.place, failure.fix))
    shortfall = _shortfall(generator.path, drawing, len(made), wanted) if len(made) < wanted else None
    return Extension(
        content.path,
        tuple(made),
        generator.possible,
        total + len(made),
        tuple(warnings),
        shortfall,
        generator.ranges.vary,
    )


def preview_draws(
    library: Library, generator: Generator, wanted: int, seed: int | str, list_path: PathLike, track: Track
) -> list[Genes]:
    """What `extend_list` would add. Nothing is written."""
    files = library.snapshot()
    drawing = Drawing(generator, seed, files.item, library.project.root)
    content = open_or_create(library, list_path, generator.config.path).content
    return _draw(files, drawing, content, generator.at_most(wanted), track)


def list_beside(generator: Path) -> Path:
    return generator.with_name(name_of(generator) + LIST_ENDING)


def pull_out(library: Library, list_path: PathLike, dna: PathLike, target: PathLike) -> Path:
    """Copies a DNA, given by path or name, to a new file, and prunes it so that no crowd has its twin."""
    document = ListDocument.open(library, list_path)
    (entry,) = document.find([dna])
    if entry.defect:
        raise entry.defect
    path = new_path(library, target, DNA_ENDING)
    if os.path.lexists(path):
        raise TanneryError("the file already exists", path, fix="Choose another name.")
    data = read_bytes(entry.path, MAX_BYTES)
    document.prune(entry.path)
    document.save_with({path: data})
    return path


def open_or_create(library: Library, path: PathLike, config: PathLike) -> ListDocument:
    if os.path.lexists(resolved := library.project.resolve(path)) and resolved.suffix.lower() == ".wsk":
        return ListDocument.open(library, resolved)
    return ListDocument.create(library, new_path(library, resolved, LIST_ENDING), config)


def _draw(files: Snapshot, drawing: Drawing, content: DnaList, wanted: int, track: Track) -> list[Genes]:
    for entry in content.entries:
        # One that cannot be read cannot be repeated either.
        with contextlib.suppress(TanneryError):
            if (dna := files.item(entry.path)).config == content.config.path:
                drawing.avoid(dna)

    drawn: list[Genes] = []
    for _ in track(range(wanted), "Drawing"):
        if (genes := drawing.draw()) is None:
            break
        drawn.append(genes)
    return drawn


def new_path(library: Library, given: PathLike, ending: str) -> Path:
    path = library.project.resolve(given)
    if not path.name.lower().endswith(ending):
        raise TanneryError(f"the name has to end in {ending}", path, fix=f"Use {name_of(path)}{ending}.")
    if not library.project.contains(path):
        raise TanneryError("this is outside the project", path, fix=f"Keep it in {library.project.root}.")
    require_folder(path.parent)
    return path


def _free_paths(library: Library, content: DnaList) -> Iterator[Path]:
    """In a folder beside the list. No number is used again, so a name always means one character."""
    # A dot in front would hide the files, and Windows has no folder that ends in a dot or a space.
    name = name_of(content.path).strip(". ") or "DNA"
    folder = library.project.resolve(content.path.with_name(name))
    require_folder(folder)
    numbered = re.compile(re.escape(fold(name)) + r"_([0-9]{1,9})")
    taken = [*files_in(folder, (".wsk",)), *(entry.path for entry in content.entries)]
    last = max(
        (int(found[1]) for path in taken if (found := numbered.fullmatch(fold(name_of(path))))), default=0
    )
    return (folder / f"{name}_{number:03}{DNA_ENDING}" for number in count(last + 1))


def _shortfall(generator: Path, drawing: Drawing, found: int, wanted: int) -> TanneryError:
    head = f"{wanted:,} new DNA{'s were' if wanted > 1 else ' was'} asked for"
    if not drawing.exhausted:
        cause = f"{head}, but the search stopped at {found:,}, after {MAX_SETBACKS:,} dead ends in a row"
        return TanneryError(cause, generator, fix="Find the ties with 'tannery prove', and settle them.")
    result = f"only {found:,} could be drawn" if found else "no more exist"
    others = ", was pruned from it or does not solve" if drawing.failure else " or was pruned from it"
    cause = f"{head}, but {result}: every other is in the list{others}"
    return TanneryError(cause, generator, fix="Give the generator more choices.")
