"""Reads a material from the extension, or from glTF's own surface when that is newer or alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tannery.gamex import spec
from tannery.gamex.document import Document, host_data_of, json_object, numbers
from tannery.gamex.links import is_file_link
from tannery.model import Image, Json, Material, Texture
from tannery.model.material import DEFAULT_VALUES, TEXTURE_CHANNELS, sniff_format

_WRAP_NAMES = {code: name for name, code in spec.WRAP_MODES.items()}


def read_material(document: Document, index: int, uv_sets: Sequence[str], has_colors: bool) -> Material:
    item = document.item("materials", index)
    name, source = str(item.get("name") or f"Material_{index + 1}"), spec.source_of(item)
    if source and source.get("crc") == spec.json_checksum([item]):
        values = source.get("values", {})
        textures = {
            key: _source_texture(document, stored) for key, stored in source.get("textures", {}).items()
        }
    else:
        if source:
            document.note(f"another tool changed the material '{name}', so it is read as plain glTF")
        source = {}
        values = _plain_values(item) | ({"VertexColor": True} if has_colors else {})
        textures = _plain_textures(document, item, uv_sets)
    values = {key: _checked(key, value) for key, value in values.items()}
    if not isinstance(shader := source.get("shader"), str | None):
        raise ValueError(f"the shader of the material '{name}' is not a name")
    properties = json_object(item.get("extras"))
    return Material(name, values, textures, properties, host_data_of(source), shader or None)


def _checked(parameter: str, value: Any) -> Any:
    default = DEFAULT_VALUES.get(parameter)
    if parameter == "AlphaMode" and value not in ("OPAQUE", "MASK", "BLEND"):
        raise ValueError(f"'{value}' is not an alpha mode")
    if isinstance(default, tuple):
        return numbers(value, len(default))
    if default is None and isinstance(value, list) and all(isinstance(part, int | float) for part in value):
        return numbers(value, len(value))
    return value if default is None else type(default)(value)


def _plain_values(item: Json) -> Json:
    surface = item.get("pbrMetallicRoughness", {})
    *color, opacity = numbers(surface.get("baseColorFactor", (1, 1, 1, 1)), 4)
    mode = item.get("alphaMode", "OPAQUE")
    values = {
        "DiffuseColor1": tuple(color),
        "Opacity": 1.0 if mode == "OPAQUE" else opacity,
        "Metallic": surface.get("metallicFactor", 1.0),
        "Roughness": surface.get("roughnessFactor", 1.0),
        "EmissiveColor": tuple(item.get("emissiveFactor", (0, 0, 0))),
        "EmissiveStrength": _extension(item, "KHR_materials_emissive_strength").get("emissiveStrength", 1.0),
        "NormalStrength": item.get("normalTexture", {}).get("scale", 1.0),
        "OcclusionStrength": item.get("occlusionTexture", {}).get("strength", 1.0),
        "AlphaMode": mode,
        "AlphaCutoff": item.get("alphaCutoff", 0.5),
        "DoubleSided": item.get("doubleSided", False),
    }
    return {key: value for key, value in values.items() if value != DEFAULT_VALUES[key]}


def _plain_textures(document: Document, item: Json, uv_sets: Sequence[str]) -> dict[str, Texture]:
    surface = item.get("pbrMetallicRoughness", {})
    references = {
        "DiffuseTexture": surface.get("baseColorTexture"),
        "OpacityTexture": item.get("alphaMode", "OPAQUE") != "OPAQUE" and surface.get("baseColorTexture"),
        "MetallicTexture": surface.get("metallicRoughnessTexture"),
        "RoughnessTexture": surface.get("metallicRoughnessTexture"),
        "NormalTexture": item.get("normalTexture"),
        "OcclusionTexture": item.get("occlusionTexture"),
        "EmissiveTexture": item.get("emissiveTexture"),
    }
    textures = {}
    for parameter, reference in references.items():
        texture = document.item("textures", reference["index"]) if reference else {}
        if "source" not in texture:
            continue
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        transform = _extension(reference, "KHR_texture_transform")
        coordinates = transform.get("texCoord", reference.get("texCoord", 0))
        wrap_s, wrap_t = (_WRAP_NAMES.get(sampler.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
        fallback_name = f"{spec.asset_name(document.path)}_{texture['source']}"
        found = Texture(
            _image(document, document.item("images", texture["source"]), fallback_name),
            TEXTURE_CHANNELS[parameter],
            uv_sets[coordinates] if 0 < coordinates < len(uv_sets) else "",
            (wrap_s, wrap_t),
            sampler.get("magFilter") == spec.NEAREST,
        )
        textures[parameter] = _transformed(found, transform)
    return textures


def _source_texture(document: Document, stored: Json) -> Texture:
    wrap_s, wrap_t = stored["wrap"]
    if not {wrap_s, wrap_t} <= spec.WRAP_MODES.keys() or stored["channel"] not in ("rgb", "r", "g", "b", "a"):
        raise ValueError("a texture's wrap mode or channel is unknown")
    texture = Texture(
        _image(document, stored["image"]),
        stored["channel"],
        str(stored.get("uvSet", "")),
        (wrap_s, wrap_t),
        bool(stored.get("nearest")),
        engine_image=_image(document, stored["engineImage"]) if "engineImage" in stored else None,
    )
    return _transformed(texture, stored)


def _transformed(texture: Texture, transform: Json) -> Texture:
    (u, v), (width, height) = (
        numbers(transform.get("offset", (0, 0)), 2),
        numbers(transform.get("scale", (1, 1)), 2),
    )
    return replace(
        texture, offset=(u, v), scale=(width, height), rotation=float(transform.get("rotation", 0))
    )


def _image(document: Document, item: Json, fallback_name: str = "image") -> Image:
    name = str(item.get("name") or fallback_name)
    data = document.embedded(item)
    if data is None:
        if "uri" in item and is_file_link(item["uri"]):
            return Image.at(document.linked_path(item["uri"]))
        # The mesh is still worth having; validation reports the image as missing.
        return Image(item.get("uri", name)[:200])
    ending = sniff_format(data) or ""
    return Image(name if name.lower().replace(".jpeg", ".jpg").endswith(ending) else name + ending, data=data)


def _extension(item: Json, name: str) -> Json:
    return json_object(item.get("extensions", {}).get(name))
