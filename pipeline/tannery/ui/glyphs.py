"""Icons as PNG, drawn from the Material Design Icons font. A name is the font's, such as "tray_arrow_up"."""

from __future__ import annotations

import functools
import io
from pathlib import Path

from tannery.project.cache import cache_folder
from tannery.project.files import write_atomically

ON_DARK = "#dcdcdc"


@functools.lru_cache(maxsize=1024)
def png(name: str, color: str = ON_DARK, size: int = 64) -> bytes:
    from fonticon_mdi7 import MDI7
    from PIL import Image, ImageColor, ImageDraw, ImageFont

    letter = getattr(MDI7, name).rpartition(".")[2]
    # Clear pixels have the colour too, or scaling would darken the edges.
    image = Image.new("RGBA", (size, size), (*ImageColor.getrgb(color)[:3], 0))
    font = ImageFont.truetype(MDI7.__font_file__, size, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(image).text((size / 2, size / 2), letter, color, font, anchor="mm")
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def png_file(name: str, color: str = ON_DARK, size: int = 64) -> Path:
    """For a host's own menus. Only the first start-up pays for drawing it."""
    path = cache_folder() / "icons" / f"{name}_{color.lstrip('#')}_{size}.png"
    if not path.is_file():
        write_atomically(path, png(name, color, size))
    return path
