"""From a config's or a generator's file to its proof."""

from __future__ import annotations

from collections.abc import Iterator

from tannery.errors import TanneryError
from tannery.project.paths import PathLike
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import solver
from tannery.wolfskin.catalog import Catalog, read_catalog
from tannery.wolfskin.dna import Genes, dna_item, space_of
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.library import Library
from tannery.wolfskin.proving.proof import KINDS, Finding, Proof
from tannery.wolfskin.proving.prover import findings
from tannery.wolfskin.reader import CONFIG_TAG, GENERATOR_TAG
from tannery.wolfskin.snapshot import Snapshot
from tannery.wolfskin.solution import TieError


def prove(library: Library, path: PathLike, text: str | None = None, track: Track = untracked) -> Proof:
    """`text` stands in for the file's content."""
    root, path = library.project.root, library.project.resolve(path)
    files = library.snapshot(path, text)
    if (tag := files.root(path).tag) == GENERATOR_TAG:
        generator = read_generator(library, path, text)
        if blocker := generator.config.blocker or generator.blocker:
            raise blocker.with_traceback(None)
        space, count, found = generator.space, generator.possible, []
        has_items = True
    elif tag == CONFIG_TAG:
        catalog = read_catalog(files, files.config(path), root, track)
        space = space_of(catalog)
        count, found = space.combinations, list(_unusable(catalog, files))
        has_items = any(catalog.items.values()) or bool(found)
    else:
        fix = "Name a .config.wsk or a .generator.wsk file. To try one DNA, solve it."
        raise TanneryError(f"a <{tag}> cannot be proved", path, files.root(path).line, fix)
    found += findings(space, files.item, track, drawn=tag == GENERATOR_TAG)
    found.sort(key=lambda finding: KINDS.index(finding.kind))
    return Proof(space.config.path, count, tuple(found), root, has_items)


def explain(library: Library, proof: Proof, genes: Genes) -> str:
    """What the solver makes of a finding's DNA."""
    files = library.snapshot()
    config = files.config(proof.config)
    try:
        dna = dna_item(config, genes, proof.root / "Example.item.wsk")
        return solver.solve(config, dna, files.item, proof.root).explain()
    except TieError as tie:
        return tie.solution.explain()
    except TanneryError as error:
        return str(error)


def _unusable(catalog: Catalog, files: Snapshot) -> Iterator[Finding]:
    """The proof cannot cover these items. A broken DNA is no part of any other, and is left to `check`."""
    for path, error in catalog.unusable.items():
        try:
            slot = files.item(path).slot
        except TanneryError:
            slot = None
        if slot != catalog.config.top:
            cause = error.cause if error.file == path else f"{error.cause}, so {path.name} cannot be equipped"
            yield Finding("broken", slot, TanneryError(cause, error.file, error.place, error.fix))
