"""A material as glTF's metallic-roughness surface, with its source parameters in the extension."""

from __future__ import annotations

from collections.abc import Sequence

from tannery.gamex import dds, spec
from tannery.gamex.builder import Builder
from tannery.gamex.images import image_format, is_cut_short
from tannery.gamex.spec import filled
from tannery.model import Image, Json, Material, Texture
from tannery.model.material import ENGINE_FORMATS


def write_material(builder: Builder, material: Material, uv_sets: Sequence[str]) -> int:
    """`uv_sets` are those of the mesh that uses it: glTF binds textures to them by number.

    Of a shader's parameters, engines get those that the standard surface has too.
    """

    def texture(*parameters: str, **factors: float) -> Json | None:
        found = next((material.textures[name] for name in parameters if name in material.textures), None)
        reference = _texture_reference(builder, found, uv_sets) if found else None
        return reference and reference | factors

    def factors(*values: float) -> list[float]:
        return [min(max(float(value), 0.0), 1.0) for value in values]

    value = material.value
    brightest = max(1.0, *value("EmissiveColor"))
    strength = max(0.0, value("EmissiveStrength") * brightest)
    emission = factors(*(part / brightest * min(strength, 1) for part in value("EmissiveColor")))
    item = filled(
        name=material.name,
        pbrMetallicRoughness=filled(
            baseColorFactor=factors(*value("DiffuseColor1"), value("Opacity")),
            baseColorTexture=texture("DiffuseTexture", "OpacityTexture"),
            metallicFactor=factors(value("Metallic"))[0],
            roughnessFactor=factors(value("Roughness"))[0],
            metallicRoughnessTexture=texture("RoughnessTexture", "MetallicTexture"),
        ),
        normalTexture=texture("NormalTexture", scale=value("NormalStrength")),
        occlusionTexture=texture("OcclusionTexture", strength=factors(value("OcclusionStrength"))[0]),
        emissiveTexture=texture("EmissiveTexture"),
        emissiveFactor=emission if any(emission) else None,
        alphaMode=value("AlphaMode") if value("AlphaMode") != "OPAQUE" else None,
        alphaCutoff=max(value("AlphaCutoff"), 0.0) if value("AlphaMode") == "MASK" else None,
        doubleSided=bool(value("DoubleSided")),
        extras=material.properties,
    )
    if strength > 1 and any(emission):
        builder.extend(item, "KHR_materials_emissive_strength", {"emissiveStrength": strength})
    if builder.with_source:
        textures = {name: _describe_texture(builder, found) for name, found in material.textures.items()}
        source = filled(
            shader=material.shader, values=material.values, textures=textures, hostData=material.host_data
        )
        builder.add_source(item, {"crc": spec.json_checksum([item])} | source)
    return builder.add_once("materials", item)


def _texture_reference(builder: Builder, texture: Texture, uv_sets: Sequence[str]) -> Json | None:
    image = texture.engine_image or texture.image
    mime_type = ENGINE_FORMATS.get(image_format(image) or "")
    if not uv_sets or not mime_type or is_cut_short(image):
        return None
    wrap_s, wrap_t = (spec.WRAP_MODES[mode] for mode in texture.wrap)
    filters = (
        {"magFilter": spec.NEAREST, "minFilter": 9984}
        if texture.nearest
        else {"magFilter": 9729, "minFilter": 9987}
    )
    name = image.name.rpartition(".")[0] or image.name
    item: Json = {
        "sampler": builder.add_once("samplers", filters | {"wrapS": wrap_s, "wrapT": wrap_t}),
        "source": builder.add_once(
            "images", _describe_image(builder, image) | {"name": name, "mimeType": mime_type}
        ),
    }
    if texture.dds:
        twin = _describe_image(builder, texture.dds) | {"mimeType": dds.MIME_TYPE}
        builder.extend(item, dds.EXTENSION, {"source": builder.add_once("images", twin)})
    coordinates = uv_sets.index(texture.uv_set) if texture.uv_set in uv_sets else 0
    reference = filled(index=builder.add_once("textures", item), texCoord=coordinates or None)
    if transform := _transform(texture):
        builder.extend(reference, "KHR_texture_transform", transform)
    return reference


def _transform(texture: Texture) -> Json:
    return filled(
        offset=list(texture.offset) if any(texture.offset) else None,
        scale=list(texture.scale) if texture.scale != (1, 1) else None,
        rotation=texture.rotation or None,
    )


def _describe_texture(builder: Builder, texture: Texture) -> Json:
    return _transform(texture) | filled(
        image=_describe_image(builder, texture.image),
        engineImage=texture.engine_image and _describe_image(builder, texture.engine_image),
        channel=texture.channel,
        uvSet=texture.uv_set or None,
        wrap=list(texture.wrap),
        nearest=texture.nearest,
    )


def _describe_image(builder: Builder, image: Image) -> Json:
    if image.data and (builder.embed_files or not image.path):
        return {"name": image.name, "bufferView": builder.view_once(image.data)}
    return filled(name=image.name, uri=image.path and builder.uri(image.path))
