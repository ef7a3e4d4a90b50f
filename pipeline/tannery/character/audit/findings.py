"""What an audit finds. Areas are in square centimetres."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tannery import gamex
from tannery.character.audit.measuring import Measure, Work
from tannery.character.audit.poses import Pose
from tannery.errors import TanneryError
from tannery.project import paths

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Side:
    """One mesh of a pair."""

    slot: str
    mesh: Path

    @property
    def name(self) -> str:
        return gamex.asset_name(self.mesh)


@dataclass(frozen=True)
class Edit:
    """`markup` is an element, an attribute or a tag."""

    action: Literal["add", "tag", "remove"]
    file: Path
    into: str  # "Rules" or "Regions" in a config; "Version" in an item, at `line`
    markup: str
    line: int | None = None


@dataclass(frozen=True)
class Remedy:
    kind: Literal["hiding", "pairing", "reject", "mask"]
    effect: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Wearer:
    name: str
    dna: Path
    measure: Measure


@dataclass
class Finding:
    """`inner` shows through `outer`."""

    inner: Side
    outer: Side
    wearers: list[Wearer] = field(default_factory=list)  # all who wear the pair, the worst first
    remedies: list[Remedy] = field(default_factory=list)  # each is enough alone; the gentlest first
    pictures: tuple[bytes, ...] = ()

    @property
    def worst(self) -> Measure:
        return self.wearers[0].measure

    def __str__(self) -> str:
        return f"{self.inner.name} shows through {self.outer.name}"


@dataclass
class Audit:
    source: Path
    root: Path
    threshold: float
    poses: list[Pose]
    audited: list[Path] = field(default_factory=list)
    failures: dict[Path, TanneryError] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)  # over the threshold, the largest first
    minor: list[Finding] = field(default_factory=list)  # under it
    work: Work = field(default_factory=Work)

    def affected(self, finding: Finding) -> list[Wearer]:
        return [wearer for wearer in finding.wearers if wearer.measure.area > self.threshold]

    @property
    def clean(self) -> list[Path]:
        flagged = {wearer.dna for finding in self.findings for wearer in self.affected(finding)}
        return [dna for dna in self.audited if dna not in flagged]

    @property
    def passed(self) -> bool:
        return not self.findings and not self.failures

    def relative(self, path: Path) -> str:
        return paths.relative(path, self.root)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "passed": self.passed,
            "threshold": self.threshold,
            "poses": [_pose(pose) for pose in self.poses],
            "findings": [self._finding(finding) for finding in self.findings],
            "minor": [self._finding(finding) for finding in self.minor],
            "clean": [self.relative(dna) for dna in self.clean],
            "failed": {self.relative(dna): str(error) for dna, error in self.failures.items()},
            "work": vars(self.work),
        }

    def _finding(self, finding: Finding) -> dict[str, Any]:
        worst = finding.worst
        return {
            "inner": {"slot": finding.inner.slot, "mesh": self.relative(finding.inner.mesh)},
            "outer": {"slot": finding.outer.slot, "mesh": self.relative(finding.outer.mesh)},
            "area": round(worst.area, 2),
            "area_at_rest": round(worst.at_rest, 2),
            **_pose(worst.pose),
            "view": worst.view.name,
            "dnas": {self.relative(wearer.dna): round(wearer.measure.area, 2) for wearer in finding.wearers},
            "remedies": [
                {
                    "kind": remedy.kind,
                    "effect": remedy.effect,
                    "edits": [vars(edit) | {"file": self.relative(edit.file)} for edit in remedy.edits],
                }
                for remedy in finding.remedies
            ],
        }


def _pose(pose: Pose) -> dict[str, Any]:
    return {"clip": pose.clip or None, "frame": pose.frame if pose.clip else None}
