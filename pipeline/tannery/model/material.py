"""Materials, as named parameters of a shader or of the standard surface."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tannery.model.arrays import Json

_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": ".png",
    b"\xff\xd8\xff": ".jpg",
    b"\x76\x2f\x31\x01": ".exr",
    b"8BPS": ".psd",
    b"II*\0": ".tif",
    b"MM\0*": ".tif",
}
ENGINE_FORMATS = {".png": "image/png", ".jpg": "image/jpeg"}


def sniff_format(start: bytes) -> str | None:
    """The usual file ending of an image that begins with these bytes."""
    return next((ending for signature, ending in _SIGNATURES.items() if start.startswith(signature)), None)


@dataclass(frozen=True)
class Image:
    """A file, or the bytes of one. With both, `data` is what the file is about to hold."""

    name: str  # a file name, with its ending
    path: Path | None = None
    data: bytes | None = field(default=None, repr=False)

    @staticmethod
    def at(path: Path) -> Image:
        return Image(path.name, path)

    @property
    def exists(self) -> bool:
        return self.data is not None or (self.path is not None and self.path.is_file())


@dataclass(frozen=True)
class Texture:
    image: Image
    channel: str = "rgb"  # or one of "r", "g", "b", "a"
    uv_set: str = ""  # empty for the mesh's first
    wrap: tuple[str, str] = ("repeat", "repeat")  # or "clamp", "mirror"
    nearest: bool = False
    offset: tuple[float, float] = (0.0, 0.0)  # these three as in KHR_texture_transform
    scale: tuple[float, float] = (1.0, 1.0)
    rotation: float = 0.0
    engine_image: Image | None = None  # made from `image` when glTF cannot use that as it is
    dds: Image | None = None  # in a build: the same picture, compressed for the GPU


# Colours are linear. A texture multiplies the value of nearly the same name.
DEFAULT_VALUES: dict[str, Any] = {
    "DiffuseColor1": (1.0, 1.0, 1.0),
    "Opacity": 1.0,
    "Metallic": 0.0,
    "Roughness": 0.5,
    "EmissiveColor": (0.0, 0.0, 0.0),
    "EmissiveStrength": 1.0,
    "NormalStrength": 1.0,
    "OcclusionStrength": 1.0,
    "AlphaMode": "OPAQUE",
    "AlphaCutoff": 0.5,
    "DoubleSided": False,
    "VertexColor": False,
}
# The channels in which glTF looks for each texture.
TEXTURE_CHANNELS = {
    "DiffuseTexture": "rgb",
    "OpacityTexture": "a",
    "MetallicTexture": "b",
    "RoughnessTexture": "g",
    "NormalTexture": "rgb",
    "OcclusionTexture": "r",
    "EmissiveTexture": "rgb",
}
COLOR_TEXTURES = ("DiffuseTexture", "EmissiveTexture")


@dataclass(frozen=True)
class Material:
    name: str
    values: dict[str, Any] = field(default_factory=dict)
    textures: dict[str, Texture] = field(default_factory=dict)
    properties: Json = field(default_factory=dict)
    host_data: dict[str, Json] = field(default_factory=dict)
    # With a shader, `values` and `textures` are its parameters, and its graph places the textures.
    shader: str | None = None
    # Its .mtlx on this machine, for a host to load; None where it is missing. No file stores this.
    shader_file: Path | None = field(default=None, compare=False)

    def value(self, parameter: str) -> Any:
        return self.values.get(parameter, DEFAULT_VALUES[parameter])
