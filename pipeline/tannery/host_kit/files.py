"""Files for hosts that take nothing from memory. They are named by content, so saved scenes keep them."""

from __future__ import annotations

import io
from pathlib import Path

from tannery.model import Image, Texture
from tannery.project import paths
from tannery.project.cache import cache_folder
from tannery.project.files import digest, write_atomically


def cached_file(name: str, data: bytes) -> Path:
    path = cache_folder() / digest(data)[:16] / paths.file_name(name)
    if not path.is_file():
        write_atomically(path, data)
    return path


def image_file(image: Image) -> Path:
    return cached_file(image.name, image.data) if image.data is not None else image.path or Path(image.name)


def image_at(path: Path) -> Image:
    """The reverse of `image_file`: an image that only the cache has is not linked from an asset."""
    if path.is_relative_to(cache_folder()) and path.is_file():
        return Image(path.name, None, path.read_bytes())
    return Image.at(path)


def texture_file(texture: Texture) -> Path:
    """What a host shows for it. One channel becomes a grey image, where Pillow can read the source."""
    import PIL.Image

    source = image_file(texture.image)
    if texture.channel == "rgb":
        return source
    stream = io.BytesIO()
    try:
        with PIL.Image.open(source) as picture:
            if picture.mode in ("L", "I;16") and texture.channel != "a":
                return source
            picture.convert("RGBA").getchannel(texture.channel.upper()).save(stream, "PNG", compress_level=1)
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        return source
    return cached_file(f"{source.stem}_{texture.channel}.png", stream.getvalue())
