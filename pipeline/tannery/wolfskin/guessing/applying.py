"""Writes proposals into items. It only ever adds, so whatever was typed by hand stays."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.document import save_documents
from tannery.wolfskin.guessing import memory
from tannery.wolfskin.guessing.proposals import ITEM_SUFFIX, ItemProposal
from tannery.wolfskin.guessing.settled import settled
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.library import Library


def apply_proposals(
    library: Library, proposals: Iterable[ItemProposal], track: Track = untracked
) -> list[Path]:
    """Returns the files written. A proposal or a file that is refused stops them all."""
    project = settled(library.project)
    drafts = Library(project)
    documents: dict[Path, ItemDocument] = {}
    placed = memory.recall(project)
    chosen = [(project.resolve(proposal.path), proposal) for proposal in proposals]
    for path, proposal in track(chosen, "Making items"):
        document = documents[path] = documents.get(path) or _document(drafts, path, proposal)
        item = document.item
        if (item.config, item.slot) != (project.resolve(proposal.config), proposal.slot):
            raise TanneryError("this is an item for another slot or config", path, fix="Choose another name.")
        present = {version.mesh for version in item.versions}
        for version in proposal.versions:
            if (mesh := project.resolve(version.mesh)) not in present:
                document.add_version(mesh, version.tags)
            present.add(mesh)
            placed[mesh] = path
    for path, proposal in chosen:
        _equip(documents[path], proposal, documents)
    # Parts first, so that no outfit ever names a file that is not there.
    outfits = {path for path, proposal in chosen if proposal.equips}
    in_order = sorted(documents.values(), key=lambda found: found.path in outfits)
    written = save_documents(library.project, in_order)
    if written:
        memory.remember(project, placed)
    return written


def _document(library: Library, path: Path, proposal: ItemProposal) -> ItemDocument:
    if not path.name.lower().endswith(ITEM_SUFFIX) or not library.project.contains(path):
        fix = f"Name a file in the project that ends in {ITEM_SUFFIX}."
        raise TanneryError("this is no place for an item", path, fix=fix)
    if path.exists():
        return ItemDocument.open(library, path)
    return ItemDocument.create(library, path, proposal.config, proposal.slot)


def _equip(outfit: ItemDocument, proposal: ItemProposal, documents: dict[Path, ItemDocument]) -> None:
    for slot, written in proposal.equips.items():
        part = outfit.library.project.resolve(written)
        if any(setting.slot == slot for setting in outfit.item.settings):
            continue
        if part in documents and documents[part].item.slot == slot:
            # The check of an edit would miss the part, which is not on disk yet.
            outfit.append("Set", {"slot": slot, "item": outfit.library.project.relative(part)})
        else:
            outfit.set_slot(slot, part)
