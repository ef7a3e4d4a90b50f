"""A clause's parameters, read from its function's. They check a level's file, and describe forms."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, Literal, get_args

from tannery.automator.settings import Between, Setting, setting_of
from tannery.tiles.level.model import Level

__all__ = ["Between"]
_LARGEST = 1e9


class Subject(Enum):
    """What a parameter's text stands for. The values are words for messages."""

    VOLUME = "volume"
    ART = "art object"
    TRILE = "trile"
    SCRIPT = "script"
    VARIABLE = "variable"
    VALUE = "value"  # what a variable holds, so also a number, true or false


VolumeName = Annotated[str, Subject.VOLUME]
ArtName = Annotated[str, Subject.ART]
TrileName = Annotated[str, Subject.TRILE]
ScriptName = Annotated[str, Subject.SCRIPT]
VariableName = Annotated[str, Subject.VARIABLE]
AnyValue = Annotated[Any, Subject.VALUE]
ViewName = Literal["front", "right", "back", "left"]


@dataclass(frozen=True)
class Parameter(Setting):
    subject: Subject | None = None

    def checked(self, value: object) -> Any:
        if self.subject is Subject.VALUE and isinstance(value, int | float):
            if not abs(value) <= _LARGEST:
                raise self._refusal(value)
            return value
        if value == "" and self.subject not in (None, Subject.VALUE):
            raise self._refusal(value)
        if self.kind == "text" and self.subject is None and isinstance(value, str):
            super().checked("".join(value.split()))  # a message may have several lines
            return value
        return super().checked(value)

    @property
    def expected(self) -> str:
        if self.subject is Subject.VALUE:
            return "a number, true, false or text in quotes"
        return f"the {self.subject.value}'s name in quotes" if self.subject else super().expected


def parameter_of(parameter: inspect.Parameter, hint: Any) -> Parameter:
    """Raises TypeError for a type that a level's file cannot hold."""
    subject = _subject_in(hint)
    try:
        setting = setting_of(parameter, str if subject is Subject.VALUE else hint)
    except TypeError:
        setting = None
    if not setting or setting.container or setting.kind in ("file", "pose"):
        kinds = "bool, int, float, str, Literal or a name such as VolumeName"
        raise TypeError(f"its parameter '{parameter.name}' is not typed as {kinds}")
    return Parameter(**vars(setting), subject=subject)


def _subject_in(hint: Any) -> Subject | None:
    if isinstance(hint, Subject):
        return hint
    return next(filter(None, map(_subject_in, get_args(hint))), None)


def names_in(level: Level) -> dict[Subject, list[str]]:
    """What the level has for a parameter to name."""
    return {
        Subject.VOLUME: [volume.name for volume in level.volumes],
        Subject.ART: [art.name for art in level.art],
        Subject.TRILE: list(level.kit),
        Subject.SCRIPT: [script.name for script in level.scripts],
    }
