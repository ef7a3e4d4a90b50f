"""What a solve gives: a mesh for each slot, the DNA's parameters, and how they were reached."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.wolfskin.explanation import Trace, explanation_data, explanation_text
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.regions import Faces
from tannery.wolfskin.sliders import Fitting as Fitting
from tannery.wolfskin.sliders import SolvedSlider
from tannery.wolfskin.values import Value, value_to_json


@dataclass(frozen=True)
class Override:
    """A material parameter's final value. `file` and `line` are those of the <Override>."""

    material: str
    parameter: str
    value: Value
    file: Path
    line: int


@dataclass(frozen=True)
class LostSubpart:
    """Faces that pairing takes off a mesh."""

    region: str
    faces: Faces


@dataclass(frozen=True)
class SolvedMesh:
    slot: str
    path: Path
    overrides: tuple[Override, ...] = ()
    skin: bool = False
    hidden: tuple[LostSubpart, ...] = ()
    marking_colors: tuple[str, ...] = ()  # colour sets that name subparts, and are not for engines
    layers: tuple[TextureLayer, ...] = ()
    fit: Fitting = "auto"
    hiding: bool = True  # if not, a garment hides no skin, and a skin is never hidden
    skin_mask: Path | None = None  # in the skin's UVs: white where this garment hides it, in place of a guess

    def wearing_json(self, root: Path) -> dict[str, str | bool]:
        """Only what is not as usual."""
        data: dict[str, str | bool] = {} if self.fit == "auto" else {"fit": self.fit}
        if not self.hiding:
            data["hiding"] = False
        if self.skin_mask:
            data["skin_mask"] = paths.relative(self.skin_mask, root)
        return data


@dataclass(frozen=True)
class Solution:
    meshes: dict[str, SolvedMesh]
    parameters: dict[str, Value]
    warnings: list[TanneryError]
    ties: dict[str, TanneryError]  # by slot; only a TieError's solution has any
    trace: Trace = field(repr=False, compare=False)
    sliders: dict[str, SolvedSlider] = field(default_factory=dict)  # all of the config's, by slot

    @property
    def sources(self) -> list[Path]:
        """The Wolfskin files that this result depends on."""
        return [self.trace.config.path, *self.trace.outfit.items]

    def to_json(self, explain: bool = False) -> dict[str, Any]:
        root = self.trace.root
        data: dict[str, Any] = {
            "meshes": {slot: paths.relative(mesh.path, root) for slot, mesh in self.meshes.items()},
            "parameters": {name: value_to_json(value, root) for name, value in self.parameters.items()},
        }
        hidden = {slot: [lost.region for lost in mesh.hidden] for slot, mesh in self.meshes.items()}
        if any(hidden.values()):
            data["hidden"] = {slot: list(dict.fromkeys(names)) for slot, names in hidden.items() if names}
        optional = {
            "sliders": {slot: slider.value for slot, slider in self.sliders.items()},
            "layers": {
                s: [one.to_json(root) for one in m.layers] for s, m in self.meshes.items() if m.layers
            },
            "wearing": {
                s: wearing for s, mesh in self.meshes.items() if (wearing := mesh.wearing_json(root))
            },
        }
        data |= {name: part for name, part in optional.items() if part}
        if explain:
            data["explain"] = self._explanation()
        return data

    def explain(self) -> str:
        return explanation_text(self._explanation())

    def _explanation(self) -> dict[str, Any]:
        data, root = explanation_data(self.trace, self.parameters), self.trace.root
        for slot, slider in self.sliders.items():
            data["slots"][slot] |= slider.to_json(root)
        for slot, mesh in self.meshes.items():
            parts = {"layers": [one.to_json(root) for one in mesh.layers], "wearing": mesh.wearing_json(root)}
            data["slots"][slot] |= {name: part for name, part in parts.items() if part}
        return data


class TieError(TanneryError):
    """The first tie of a solve. `solution` has the slots that did solve, all ties, and the explanation."""

    solution: Solution
