"""Audits a DNA, or every DNA of a list."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from tannery.assets.file_cache import FileCache
from tannery.character.audit.findings import Audit, Finding, Side, Wearer
from tannery.character.audit.measuring import Measure, measure
from tannery.character.audit.outfits import Fitter, Outfit
from tannery.character.audit.pictures import pictures
from tannery.character.audit.poses import REST, require_fit, telling_poses
from tannery.character.audit.remedies import Adviser
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError, as_tannery_error, suggest
from tannery.model import Asset
from tannery.project.notifications import collected, notify
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import Library
from tannery.wolfskin.dna_list import Entry
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.listing import LIST_ENDING

THRESHOLD = 5.0  # square centimetres
FRAMES = 4

# DNAs whose geometry is in memory at once, and which share work.
_BATCH = 250


def audit(
    library: Library,
    path: Path,
    clips: Sequence[Asset] = (),
    *,
    frames: int = FRAMES,
    threshold: float = THRESHOLD,
    allowed: Collection[tuple[str, str]] = (),
    track: Track = untracked,
) -> Audit:
    """A DNA that fails does so alone. `allowed` has the pairs of slots that may cut each other."""
    path = library.project.resolve(path)
    entries = _entries(library, path, allowed)
    poses = [REST, *(pose for asset in clips for pose in telling_poses(asset, frames))]
    result = Audit(path, library.project.root, threshold, poses)
    run = _Run(library, result, {frozenset(slots) for slots in allowed}, track)
    for start in range(0, len(entries), _BATCH):
        run.add(entries[start : start + _BATCH])
    run.conclude()
    return result


def rig_file(library: Library, path: Path) -> Path:
    """A part with the skeleton that takes have to be retargeted to."""
    files = FileCache()
    for entry in _entries(library, library.project.resolve(path), ()):
        try:
            for mesh in library.solve(entry.path).meshes.values():
                if files.read_bound(mesh.path).asset.skeleton:
                    return mesh.path
        except TanneryError:
            continue  # the audit reports it
    raise TanneryError("no DNA here has a skeleton to play a take on", path, fix="Audit it without takes.")


def _entries(library: Library, path: Path, allowed: Collection[tuple[str, str]]) -> list[Entry]:
    if path.name.lower().endswith(LIST_ENDING):
        content = read_list(library, path)
        config, entries = content.config, content.approved
    else:
        config, entries = library.solve(path).trace.config, [Entry(path, 0, approved=True)]
    if not entries:
        raise TanneryError("the list has no DNA", path, fix="Add some with 'tannery generate'.")
    slots = [name for name, slot in config.slots.items() if slot.kind == "ItemSlot"]
    for slot in (slot for pair in allowed for slot in pair if slot not in slots):
        raise TanneryError(f"there is no mesh slot '{slot}' to allow", config.path, fix=suggest(slot, slots))
    return entries


class _Run:
    def __init__(self, library: Library, result: Audit, allowed: set[frozenset[str]], track: Track) -> None:
        self._library, self._result, self._allowed, self._track = library, result, allowed, track
        self._workshop = Workshop(store=Store.of_user())
        self._findings: dict[tuple[Side, Side], Finding] = {}
        self._worst: dict[tuple[Side, Side], tuple[float, Outfit]] = {}
        self._warned: set[str] = set()

    def add(self, entries: Sequence[Entry]) -> None:
        result, fitter, dressed = self._result, Fitter(self._workshop), {}
        for entry in self._track(entries, "Dressing"):
            try:
                dressed[entry] = self._dress(fitter, entry)
            except Exception as error:
                result.failures[entry.path] = as_tannery_error(error, entry.path, "audited")
        measured = measure(list(dressed.values()), result.poses, result.work, self._track)
        for (entry, outfit), measures in zip(dressed.items(), measured, strict=True):
            result.audited.append(entry.path)
            for slots in outfit.pairs:
                inner, outer = (Side(slot, outfit.solution.meshes[slot].path) for slot in slots)
                own = measures.get(slots, Measure())
                finding = self._findings.setdefault((inner, outer), Finding(inner, outer))
                finding.wearers.append(Wearer(entry.name, entry.path, own))
                if own.area > self._worst.get((inner, outer), (result.threshold,))[0]:
                    self._worst[inner, outer] = own.area, outfit

    def _dress(self, fitter: Fitter, entry: Entry) -> Outfit:
        if entry.defect:
            raise entry.defect
        solution = self._library.solve(entry.path)
        if not solution.meshes:
            raise TanneryError("it shows no mesh", entry.path, fix="See why with 'tannery solve --explain'.")
        with collected() as heard:
            outfit = fitter.outfit(solution)
        # A shared part's warning would otherwise come once for each character.
        for text in (*map(str, solution.warnings), *(said.text for said in heard if said.level != "info")):
            if text not in self._warned:
                self._warned.add(text)
                notify("warning", text)
        require_fit(self._result.poses, outfit.skeleton)
        return replace(
            outfit, pairs=tuple(own for own in outfit.pairs if frozenset(own) not in self._allowed)
        )

    def conclude(self) -> None:
        result = self._result
        for finding in self._findings.values():
            finding.wearers.sort(key=lambda wearer: -wearer.measure.area)
        for finding in sorted(self._findings.values(), key=lambda finding: -finding.worst.area):
            if finding.worst.area:
                (result.findings if finding.worst.area > result.threshold else result.minor).append(finding)
        adviser = Adviser(self._library, Fitter(self._workshop), result.findings, result.threshold)
        for finding in self._track(result.findings, "Trying remedies"):
            _, outfit = self._worst[finding.inner, finding.outer]
            finding.pictures = pictures(outfit, (finding.inner.slot, finding.outer.slot), finding.worst)
            try:
                with collected():  # what is only tried has nothing to say about the project
                    finding.remedies = adviser.remedies(finding, outfit)
            except TanneryError as error:
                notify("warning", f"No remedy is suggested where {finding}: {error}")
