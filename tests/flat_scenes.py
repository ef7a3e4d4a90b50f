"""Small textured cards, and what a glTF reader shows on them, worked out from the file's bytes alone."""

import functools
import io

import numpy as np
import PIL.Image
from scipy.ndimage import map_coordinates

from judges import accessor_view, split_glb
from tannery import gamex
from tannery.model import Image, Mesh, Piece

SQUARE = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
WRAPS = {10497: "grid-wrap", 33071: "nearest", 33648: "reflect"}


def png(pixels, name="picture.png"):
    PIL.Image.fromarray(np.asarray(pixels, np.uint8)).save(stream := io.BytesIO(), "PNG")
    return Image(name, None, stream.getvalue())


def waves(seed, size=32):
    """A smooth image that tiles, with no symmetry."""
    y, x = np.mgrid[:size, :size, :1][:2] * 2 * np.pi / size
    first, second = np.random.default_rng(seed).uniform(0, 6, (2, 4))
    return png(128 + 70 * np.sin(x + first) + 45 * np.sin(y + second), f"waves{seed}.png")


def pixels_of(image):
    return np.asarray(PIL.Image.open(io.BytesIO(image.data)).convert("RGBA"))


def card(place, material, uvs=SQUARE, size=1, **fields):
    """A square in the XY plane. Those of one scene stand side by side."""
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * size + (2 * place, 0, 0)
    uv_sets = uvs if isinstance(uvs, dict) else {"UV": np.asarray(uvs, np.float32)}
    mesh = Mesh(
        corners.astype(np.float32),
        np.array([4], np.int32),
        np.arange(4, dtype=np.int32),
        uv_sets=uv_sets,
        **fields,
    )
    return Piece(f"Card{place}", mesh, (material,))


def encoded(asset, folder):
    return gamex.encode(asset, folder, with_source=False)


def image_bytes(tree, binary, index):
    view = tree["bufferViews"][tree["images"][index]["bufferView"]]
    return bytes(binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]])


def linear(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@functools.lru_cache(16)
def _texels(data, is_color):
    texels = pixels_of(Image("", None, data)) / 255
    texels[..., :3] = linear(texels[..., :3]) if is_color else texels[..., :3]
    return texels


def shown(data):
    """By each triangle's middle: the surface at some fixed points of it, as the glTF specification has it."""
    tree, binary = split_glb(data)
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), 60)
    found = {}
    for primitive in (primitive for mesh in tree["meshes"] for primitive in mesh["primitives"]):
        material = tree["materials"][primitive["material"]] if "material" in primitive else {}
        for triangle in accessor_view(tree, binary, primitive["indices"]).reshape(-1, 3):
            values = {
                name: shares @ accessor_view(tree, binary, index)[triangle]
                for name, index in primitive["attributes"].items()
            }
            middle = tuple(values["POSITION"].mean(axis=0).round(3))
            found[middle] = _surface(tree, binary, material, values)
    return found


def _surface(tree, binary, material, values):
    def read(reference, is_color=False, default=(1, 1, 1, 1)):
        if reference is None:
            return np.tile(np.array(default, float), (len(values["POSITION"]), 1))
        texture = tree["textures"][reference["index"]]
        sampler = tree["samplers"][texture["sampler"]]
        texels = _texels(image_bytes(tree, binary, texture["source"]), is_color)
        transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
        u, v = (values[f"TEXCOORD_{reference.get('texCoord', 0)}"] * transform.get("scale", 1)).T
        cos, sin = np.cos(turn := transform.get("rotation", 0)), np.sin(turn)
        u, v = (np.column_stack([cos * u + sin * v, cos * v - sin * u]) + transform.get("offset", 0)).T
        places = [v * texels.shape[0] - 0.5, u * texels.shape[1] - 0.5]
        how = {"order": int(sampler["magFilter"] == 9729), "mode": WRAPS[sampler["wrapS"]]}
        return np.column_stack([map_coordinates(texels[..., band], places, **how) for band in range(4)])

    pbr, mode = material.get("pbrMetallicRoughness", {}), material.get("alphaMode", "OPAQUE")
    color = read(pbr.get("baseColorTexture"), True) * pbr.get("baseColorFactor", 1) * values.get("COLOR_0", 1)
    surface = read(pbr.get("metallicRoughnessTexture"))
    bump, shade = material.get("normalTexture"), material.get("occlusionTexture")
    normal = read(bump, default=(0.5, 0.5, 1, 1))[:, :3] * 2 - 1
    normal[:, :2] *= (bump or {}).get("scale", 1)
    glow = (
        material.get("extensions", {}).get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    )
    cut = color[:, 3] >= material.get("alphaCutoff", 0.5)
    return {
        "color": color[:, :3],
        "alpha": {"OPAQUE": np.ones(len(cut)), "MASK": cut * 1.0, "BLEND": color[:, 3]}[mode],
        "roughness": surface[:, 1] * pbr.get("roughnessFactor", 1),
        "metallic": surface[:, 2] * pbr.get("metallicFactor", 1),
        "normal": normal / np.linalg.norm(normal, axis=1, keepdims=True),
        "occlusion": 1 + (shade or {}).get("strength", 1) * (read(shade)[:, 0] - 1),
        "emission": read(material.get("emissiveTexture"), True)[:, :3]
        * material.get("emissiveFactor", 0)
        * glow,
        "sides": np.array([float(material.get("doubleSided", False))]),
    }
