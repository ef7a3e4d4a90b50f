"""Wolfskin's overrides, applied to materials."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery.errors import TanneryError, suggest, suggest_file
from tannery.geometry.color import to_linear, to_srgb
from tannery.model import Image, Material, Texture
from tannery.shading.binding import parameters_of, uv_set_of, value_for
from tannery.shading.shader import TEXTURE, WIDTHS, Parameter, numbers_of
from tannery.wolfskin import Color, Override, Value, ValueType


def type_of(value: Value) -> str:
    if isinstance(value, Color | Path):
        return "color" if isinstance(value, Color) else "texture"
    return "vector" if isinstance(value, tuple) else "number"


def _taken_by(parameter: Parameter) -> str:
    """Wolfskin's name for its type."""
    if parameter.type == TEXTURE:
        return "texture"
    return "number" if WIDTHS[parameter.type] == 1 else parameter.type[:-1]


def _overridable(material: Material) -> dict[str, Parameter]:
    switches = ("AlphaMode", "DoubleSided", "VertexColor")
    return {name: parameter for name, parameter in parameters_of(material).items() if name not in switches}


def own_values(material: Material) -> dict[str, tuple[ValueType, Value | None]]:
    """Each parameter that can be overridden, with its type and what it is without an override."""
    found: dict[str, tuple[ValueType, Value | None]] = {}
    for name, parameter in _overridable(material).items():
        if (kind := _taken_by(parameter)) == "texture":
            texture = material.textures.get(name)
            found[name] = "texture", texture.image.path if texture else None
            continue
        numbers = tuple(round(float(number), 6) for number in numbers_of(value_for(material, parameter)))
        if kind == "color":
            found[name] = "color", Color(*to_srgb(np.array(numbers[:3])).clip(0, 1).tolist())
        else:
            found[name] = ("number", numbers[0]) if kind == "number" else ("vector", numbers)
    return found


def override_problem(
    material: str, parameter: str, value_type: str | None, materials: Sequence[Material]
) -> tuple[str, str] | None:
    """The cause and the fix, if a mesh with these materials cannot take the override."""
    if not (targets := [found for found in materials if found.name == material]):
        names = dict.fromkeys(found.name for found in materials)
        return f"the mesh has no material '{material}'", suggest(material, names)
    for target in targets:
        parameters = _overridable(target)
        if parameter not in parameters:
            owner = f"the material '{material}'" + (
                f", with the shader '{target.shader}'," if target.shader else ""
            )
            return f"{owner} has no parameter '{parameter}'", suggest(parameter, parameters)
        wanted = _taken_by(parameters[parameter])
        if value_type not in (None, wanted) and (value_type, wanted) != ("vector", "color"):
            return f"'{parameter}' takes a {wanted}, not a {value_type}", f"Give it a {wanted}."
    return None


def usable(
    overrides: Iterable[Override], materials: Sequence[Material]
) -> tuple[list[Override], list[TanneryError]]:
    """The overrides that fit a mesh with these materials, and why the others do not."""
    fitting, problems = [], []
    for override in overrides:
        problem = override_problem(override.material, override.parameter, type_of(override.value), materials)
        if problem := problem or _value_problem(override, materials):
            problems.append(TanneryError(problem[0], override.file, override.line, problem[1]))
        else:
            fitting.append(override)
    return fitting, problems


def _value_problem(override: Override, materials: Sequence[Material]) -> tuple[str, str] | None:
    value, name = override.value, override.parameter
    if isinstance(value, Path) and not value.is_file():
        return f"the texture {value} does not exist", suggest_file(value)
    for material in (found for found in materials if found.name == override.material):
        kind = parameters_of(material)[name].type
        if isinstance(value, tuple) and kind.startswith("color") and len(value) not in (3, 4):
            return f"'{name}' takes three numbers", "Give it a colour."
        if isinstance(value, tuple) and kind.startswith("vector") and len(value) != WIDTHS[kind]:
            return f"'{name}' takes {WIDTHS[kind]} numbers, not {len(value)}", "Correct the value."
    return None


def overridden(material: Material, overrides: Iterable[Override]) -> Material:
    """`material` itself if no override is for it."""
    for override in (override for override in overrides if override.material == material.name):
        material = _with_value(material, override.parameter, override.value)
    return material


def _with_value(material: Material, parameter: str, value: Value) -> Material:
    if isinstance(value, Path):
        return _with_texture(material, parameter, Image.at(value))
    parameters = parameters_of(material)
    numbers = numbers_of(value)
    if isinstance(value, Color):
        numbers = (*to_linear(np.array(value[:3])).tolist(), value.alpha)
    target = parameters[parameter]
    values = {parameter: target.held((*numbers, 1.0)[: WIDTHS[target.type]])}
    if (
        isinstance(value, Color)
        and value.alpha < 1
        and parameter == "DiffuseColor1"
        and "Opacity" in parameters
    ):
        values["Opacity"] = value.alpha
    if "Opacity" in values and values["Opacity"] != 1 and material.value("AlphaMode") == "OPAQUE":
        values["AlphaMode"] = "BLEND"
    return replace(material, values=material.values | values)


def _with_texture(material: Material, parameter: str, image: Image) -> Material:
    channel = "a" if parameter == "OpacityTexture" else "rgb"
    old = material.textures.get(
        parameter, Texture(image, channel, uv_set_of(material) if material.shader else "")
    )
    textures = {parameter: old}
    # A cut-out is the alpha of the colour's own image, and follows it.
    alpha = material.textures.get("OpacityTexture")
    if parameter == "DiffuseTexture" and alpha and alpha.image == old.image:
        textures["OpacityTexture"] = alpha
    changed = {name: replace(texture, image=image, engine_image=None) for name, texture in textures.items()}
    return replace(material, textures=material.textures | changed)
