"""Material parameter values, and their text."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.wolfskin.limits import MAX_NUMBER


class Color(NamedTuple):
    """Channels from 0 to 1, sRGB-encoded as they were written."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0

    def to_hex(self) -> str:
        channels = self[:3] if self.alpha == 1 else self
        return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


# A Color is a tuple too, so test for it first.
Value = Color | Path | float | tuple[float, ...]
ValueType = Literal["color", "texture", "number", "vector"]
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)

_COLOR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")
_FORMS: dict[ValueType, str] = {
    "color": "Write #rgb, #rrggbb or #rrggbbaa.",
    "texture": "Write the path of an image.",
    "number": "Write one number, such as 0.5.",
    "vector": "Write two or more numbers, such as 1 0.5 0.",
}


def split_words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def literal_type(text: str) -> ValueType:
    """The type that a value has by its form alone."""
    if text.startswith("#"):
        return "color"
    words = split_words(text)
    if words and all(_NUMBER.fullmatch(word) for word in words):
        return "number" if len(words) == 1 else "vector"
    return "texture"


def parse_value(text: str, value_type: ValueType, locate: Callable[[str], Path]) -> Value:
    """Raises an error without a file or line, which the caller knows."""
    form = literal_type(text)
    if form == "vector" and any(_DECIMAL_COMMA.fullmatch(part) for part in text.split()):
        raise TanneryError(
            f"the comma in '{text}' could be a decimal mark or a separator",
            fix="Write decimals with a point, and put spaces between numbers.",
        )
    if form != value_type or (form == "color" and not _COLOR.fullmatch(text)):
        raise TanneryError(f"'{text}' is not a {value_type}", fix=_FORMS[value_type])
    if form == "texture":
        return locate(text)
    if form == "color":
        digits = text[1:] if len(text) > 4 else "".join(digit * 2 for digit in text[1:])
        return Color(*(channel / 255 for channel in bytes.fromhex(digits)))
    numbers = tuple(float(word) for word in split_words(text))
    if not all(map(math.isfinite, numbers)):
        raise TanneryError(f"'{text}' is too large", fix="Write a smaller number.")
    return numbers[0] if form == "number" else numbers


def parse_numbers(text: str, counts: Sequence[int]) -> tuple[float, ...]:
    """As many as one of `counts`. Raises an error without a file or line."""
    form = literal_type(text)
    value = parse_value(text, form, Path) if form in ("number", "vector") else ()
    numbers = value if isinstance(value, tuple) else (value,) if isinstance(value, float) else ()
    if len(numbers) not in counts:
        wanted = "a number" if max(counts) == 1 else f"{' or '.join(map(str, counts))} numbers"
        raise TanneryError(f"'{text}' is not {wanted}", fix=f"Write {wanted}, with a point for decimals.")
    if max(map(abs, numbers)) > MAX_NUMBER:
        raise TanneryError(f"'{text}' is too large", fix=f"Keep within {MAX_NUMBER:,} of 0.")
    return tuple(number + 0.0 for number in numbers)  # without the sign of -0


def numbers_text(*numbers: float) -> str:
    """Text that reads back as these. What is not finite is left for a reader to refuse."""
    return " ".join(repr(float(number) + 0.0).removesuffix(".0") for number in numbers)


def setting_text(value: bool | float | paths.PathLike) -> str:
    """As a <Set> spells it."""
    if isinstance(value, bool):
        return str(value).lower()
    return os.fspath(value) if isinstance(value, str | os.PathLike) else numbers_text(value)


def value_to_json(value: Value, root: Path) -> str | float | list[float]:
    if isinstance(value, Color):
        return value.to_hex()
    if isinstance(value, Path):
        return paths.relative(value, root)
    return list(value) if isinstance(value, tuple) else value


def value_to_text(value: Value, root: Path) -> str:
    """Text that reads back as `value`."""
    if isinstance(value, Path):
        text = paths.relative(root / value, root)
        return text if literal_type(text) == "texture" else f"./{text}"
    numbers = value if isinstance(value, tuple) else (value,)
    if not all(map(math.isfinite, numbers)):
        raise TanneryError(f"{value} is not finite", fix="Give finite numbers.")
    if isinstance(value, Color):
        if not all(0 <= channel <= 1 for channel in value):
            raise TanneryError(f"{value} is out of range", fix="Give channels from 0 to 1.")
        return value.to_hex()
    return " ".join(repr(float(number)).removesuffix(".0") for number in numbers)
