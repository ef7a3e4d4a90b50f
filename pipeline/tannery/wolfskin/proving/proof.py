"""What proving finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.wolfskin.dna import Genes, genes_json
from tannery.wolfskin.problems import Severity
from tannery.wolfskin.values import setting_text

Kind = Literal["tie", "broken", "shows_nothing", "never_shows", "never_fires", "unprovided"]
KINDS: tuple[Kind, ...] = ("tie", "broken", "shows_nothing", "never_shows", "never_fires", "unprovided")


@dataclass(frozen=True)
class Finding:
    kind: Kind
    slot: str | None
    error: TanneryError
    dna: Genes | None = None  # a smallest one in which it happens

    @property
    def severity(self) -> Severity:
        return "error" if self.kind in ("tie", "broken") else "warning"

    def __str__(self) -> str:
        if not self.dna:
            return str(self.error)
        example = ", ".join(f"{slot}={_as_typed(value)}" for slot, value in self.dna.items())
        return f"{self.error} It happens with {example}."


def _as_typed(value: str | bool | float | Path) -> str:
    return value.name if isinstance(value, Path) else setting_text(value)


@dataclass(frozen=True)
class Proof:
    config: Path
    combinations: int
    problems: tuple[Finding, ...]  # errors first
    root: Path = field(repr=False)
    has_items: bool = True

    @property
    def holds(self) -> bool:
        """Whether every combination solves."""
        return all(problem.severity != "error" for problem in self.problems)

    @property
    def summary(self) -> str:
        errors = sum(problem.severity == "error" for problem in self.problems)
        warnings = len(self.problems) - errors
        count = (
            f"{self.combinations:,}" if self.combinations < 10**15 else f"{Decimal(self.combinations):.1e}"
        )
        verdict = f"{errors:,} error{'s' * (errors != 1)}" if errors else "all solve"
        plural = "s" * (self.combinations != 1)
        # Or proving a copy of a config would seem to vouch for the original's items.
        note = "" if self.has_items else f" No item names {self.config.name}, so none is covered."
        return f"{count} combination{plural}: {verdict}, {warnings:,} warning{'s' * (warnings != 1)}.{note}"

    def to_json(self) -> dict[str, Any]:
        return {"combinations": self.combinations, "problems": list(map(self._problem_json, self.problems))}

    def _problem_json(self, problem: Finding) -> dict[str, Any]:
        error = problem.error
        return {
            "kind": problem.kind,
            "severity": problem.severity,
            "slot": problem.slot,
            "dna": None if problem.dna is None else genes_json(problem.dna, self.root),
            "file": error.file and paths.relative(error.file, self.root),
            "line": error.place,
            "cause": error.cause,
            "fix": error.fix,
        }
