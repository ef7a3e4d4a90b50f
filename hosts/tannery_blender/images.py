"""Blender's images: files, packed files, and pixels that were never saved."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from tannery.errors import TanneryError
from tannery.geometry.color import to_srgb
from tannery.model import Array, Image
from tannery.model.material import sniff_format
from tannery.project import paths
from tannery_blender import rna
from tannery_blender.journal import is_retired
from tannery_blender.scratch import NAME

# Blender's own name for each colour space, and then those in a studio's ACES configuration.
_DATA_SPACE = ("Non-Color", "Raw", "Utility - Raw")
_LINEAR_SPACE = ("Linear Rec.709", "Linear Rec.709 (sRGB)", "Utility - Linear - sRGB")
_SRGB_SPACE = ("sRGB", "sRGB Encoded Rec.709 (sRGB)", "sRGB - Texture", "Utility - sRGB - Texture")
# The lossless formats in which a painted image can go back to its own file.
_FORMATS = {
    ".png": "PNG",
    ".tga": "TARGA",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".exr": "OPEN_EXR",
}


def read_image(image: Any) -> Image:
    path = _path_of(image)
    name = path.name if path else rna.true_name(image)
    if image.is_dirty or image.source == "GENERATED":
        own = Path(name).suffix.lower()
        ending = ".exr" if image.is_float and own not in _FORMATS else own if own in _FORMATS else ".png"
        stem = name.rpartition(".")[0] if path or own in (*_FORMATS, ".jpg") else name
        # Marked as data, an EXR gets the linear pixels as they are; some releases would encode them as sRGB.
        as_is = image.colorspace_settings.is_data or ending == ".exr"
        data = _encoded(_pixels(image), _FORMATS[ending], image.is_float, as_is)
        return Image(stem + ending, path if ending == own else None, data)
    if image.packed_file:
        data = bytes(image.packed_file.data)
        ending = (
            ""
            if path or name.lower().endswith((*_FORMATS, ".jpg", ".jpeg", ".psd"))
            else sniff_format(data) or ".tga"
        )
        # A packed image may be older than the file that it came from, so it never goes back there.
        return Image(name + ending, None, data)
    return Image(name, path)


def _path_of(image: Any) -> Path | None:
    if not image.filepath_raw or image.source == "GENERATED":
        return None
    return paths.resolve(bpy.path.abspath(image.filepath_raw.replace("\\", "/"), library=image.library))


def write_image(source: Image, is_color: bool, alpha_is_data: bool = False) -> Any:
    """An image that shows `source`, reusing one that already does.

    Unless `alpha_is_data`, Blender darkens the colours by their alpha.
    """
    for image in (image for image in rna.data.images if not is_retired(image)):
        fits = (
            image.type == "IMAGE" and image.source == "FILE" and image.colorspace_settings.is_data != is_color
        )
        if source.data and _is_painted_as(image, source) and image.colorspace_settings.is_data != is_color:
            return image
        fits = fits and (image.alpha_mode == "CHANNEL_PACKED" or not (alpha_is_data and is_color))
        if fits and not image.is_dirty and _shows(image, source):
            if source.data is None:
                image.reload()
            return image
    image = rna.data.images.new(source.name, 1, 1, alpha=True)
    rna.remember_name(image, source.name)
    if source.data:
        image.pack(data=source.data, data_len=len(source.data))
    elif source.path:
        image.filepath_raw = str(source.path)
    image.source = "FILE"
    if alpha_is_data:
        image.alpha_mode = "CHANNEL_PACKED"
    is_linear = source.name.lower().endswith((".exr", ".hdr"))
    _set_space(image, _DATA_SPACE if not is_color else _LINEAR_SPACE if is_linear else _SRGB_SPACE)
    return image


def _set_space(image: Any, names: Sequence[str]) -> None:
    """A configuration that has none of the names leaves the image in its default one."""
    for name in names:
        with contextlib.suppress(TypeError):
            image.colorspace_settings.name = name
            return
    if names is _DATA_SPACE:
        image.colorspace_settings.is_data = True


def link_painted(materials: Sequence[Any], files: Mapping[Image, Path]) -> bool:
    """Saving a scene leaves painted pixels out, so their image has to show the file that now holds them."""
    trees = [material.node_tree for material in materials if material and material.node_tree]
    used = {node.image for tree in trees for node in tree.nodes if node.type == "TEX_IMAGE" and node.image}
    painted = [image for image in used if image.is_dirty and image.source != "TILED" and not image.library]
    saved = {image: path for image in painted if (path := files.get(read_image(image)))}
    for image, path in saved.items():
        if image.packed_file:
            image.unpack(method="REMOVE")
        space, is_data = image.colorspace_settings.name, image.colorspace_settings.is_data
        if _path_of(image) != path:
            image.filepath_raw, image.source = str(path), "FILE"
        _set_space(image, _LINEAR_SPACE if path.suffix.lower() == ".exr" and not is_data else [space])
        image.reload()
    return bool(saved)


def _is_painted_as(image: Any, source: Image) -> bool:
    """A copy would part the material from the image that the artist is still painting."""
    is_painted = image.is_dirty and image.type in ("IMAGE", "UV_TEST") and image.source != "TILED"
    return bool(is_painted and source.path in (None, _path_of(image)) and read_image(image) == source)


def _shows(image: Any, source: Image) -> bool:
    if source.data is None:
        # A level has hundreds of images, and resolving a path asks the disk.
        is_alike = not source.path or paths.fold(image.filepath_raw).endswith(paths.fold(source.path.name))
        return is_alike and not image.packed_file and _path_of(image) == source.path
    packed = image.packed_file
    return bool(
        packed
        and packed.size == len(source.data)
        and read_image(image) == Image(source.name, None, source.data)
    )


def convert_image(source: Image, is_color: bool) -> bytes:
    with tempfile.TemporaryDirectory(prefix="tannery-") as folder:
        path = (
            source.path if source.path and source.data is None else Path(folder, paths.file_name(source.name))
        )
        if source.data is not None:
            path.write_bytes(source.data)
        image = rna.data.images.load(str(path))
        try:
            _set_space(image, _DATA_SPACE)
            if not image.size[0]:
                raise TanneryError(
                    "this is no image that Blender can read", source.path, source.name, "Save it as PNG."
                )
            pixels = _pixels(image)
            # Blender gives a float file's own values, which are linear only in these formats.
            if is_color and image.file_format in ("OPEN_EXR", "OPEN_EXR_MULTILAYER", "HDR"):
                pixels[..., :3] = to_srgb(pixels[..., :3])
        finally:
            rna.data.images.remove(image)
    return _encoded(pixels.clip(0, 1), "PNG", is_float=False, is_data=True)


def png_of(pixels: Array) -> bytes:
    """From (height, width, 4) bytes, top row first."""
    return _encoded((pixels[::-1] / 255).astype(np.float32), "PNG", is_float=False, is_data=True)


def _pixels(image: Any) -> Array:
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.reshape(-1))
    if image.channels == 4:
        return pixels
    return np.concatenate(
        [np.broadcast_to(pixels, (height, width, 3)), np.ones_like(pixels[..., :1])], axis=2
    )


def _encoded(pixels: Array, file_format: str, is_float: bool, is_data: bool) -> bytes:
    """Through a copy, since saving the artist's image would mark it as saved before it is."""
    height, width, _ = pixels.shape
    copy = rna.data.images.new(NAME, width, height, alpha=True, float_buffer=is_float, is_data=is_data)
    try:
        copy.pixels.foreach_set(pixels.reshape(-1))
        copy.file_format = file_format
        with tempfile.TemporaryDirectory(prefix="tannery-") as folder:
            path = Path(folder, "image")
            copy.save(filepath=str(path))
            return path.read_bytes()
    finally:
        rna.data.images.remove(copy)
