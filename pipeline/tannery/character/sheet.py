"""Lays portraits out as a labelled contact sheet."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_GAP, _LABEL = 12, 40
_PAPER, _INK, _FAILED = "#f6f2ea", "#3a332c", "#b5483a"
_FONT_SIZES = range(22, 11, -2)
_SYSTEM_FONTS = ("arial.ttf", "Arial.ttf", "DejaVuSans.ttf")


def compose_sheet(
    portraits: Sequence[tuple[str, Path | None]], size: tuple[int, int], most_columns: int
) -> bytes:
    """A PNG of pictures of one size, each above its name. None stands for a character that failed."""
    width, height = size
    rows = -(-len(portraits) // most_columns)
    columns = -(-len(portraits) // rows)
    sheet = Image.new("RGB", (_GAP + columns * (width + _GAP), _GAP + rows * (height + _LABEL)), _PAPER)
    pen = ImageDraw.Draw(sheet)
    for index, (name, path) in enumerate(portraits):
        row, column = divmod(index, columns)
        left, top = _GAP + column * (width + _GAP), _GAP + row * (height + _LABEL)
        if path:
            sheet.paste(Image.open(io.BytesIO(path.read_bytes())).convert("RGB"), (left, top))
        else:
            sheet.paste(_FAILED, (left, top, left + width, top + height))
            _write(pen, "failed", (left + width / 2, top + height / 2), width, _PAPER)
        _write(pen, name, (left + width / 2, top + height + _LABEL / 2), width, _INK)
    stream = io.BytesIO()
    sheet.save(stream, "PNG")
    return stream.getvalue()


def _write(pen: ImageDraw.ImageDraw, text: str, middle: tuple[float, float], width: int, ink: str) -> None:
    """Smaller if it is long, and then without its start, since the number at its end tells DNAs apart."""
    text = " ".join(text.split())
    for size in _FONT_SIZES:
        if pen.textlength(text, font := _font(size, text.isascii())) <= width:
            break
    while pen.textlength(text, font) > width:
        text = "..." + text[4:]
    pen.text(middle, text, ink, font, anchor="mm")


def _font(size: int, is_ascii: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own has no accents."""
    for name in () if is_ascii else _SYSTEM_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
