"""The scenery's kinds of pygfx material."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

import pygfx
from pygfx.renderers.wgpu import Binding, GfxSampler, GfxTextureView
from pygfx.renderers.wgpu import register_wgpu_render_function as draws

from tannery.stage.gpu.shaders import WRAPS, Call, OwnMaterial, OwnShader
from tannery.stage.tiles.scenery.coats import Coat


class SkyMaterial(OwnMaterial):
    """After what is solid, so that it is worked out only where it shows."""

    def __init__(self) -> None:
        super().__init__(alpha_mode="solid", depth_compare="<=", depth_write=False, render_queue=1800)


class SolidMaterial(OwnMaterial):
    uniform_type: ClassVar = dict(pygfx.Material.uniform_type, first_use="u4")

    def __init__(self, coat: Coat) -> None:
        super().__init__(alpha_mode="solid", render_queue=1700)
        self.coat = coat
        self.texture = pygfx.Texture(
            coat.pixels, dim=2, colorspace="tex-srgb", generate_mipmaps=not coat.is_crisp
        )


class ClearMaterial(OwnMaterial):
    """Of all see-through triangles at once, which come from the back to the front."""

    def __init__(self) -> None:
        super().__init__(alpha_mode="blend", depth_write=False, render_queue=2900)


@draws(Call, SkyMaterial)
class _SkyShader(OwnShader):
    folder = Path(__file__).parent
    files = ("light.wgsl", "sky.wgsl")


@draws(Call, SolidMaterial)
@draws(Call, ClearMaterial)
class _TrileShader(OwnShader):
    folder = Path(__file__).parent
    files = ("light.wgsl", "trile.wgsl")

    def more_bindings(self, material: SolidMaterial | ClearMaterial) -> list[Binding]:
        if isinstance(material, ClearMaterial):
            self["coverage"], self["is_crisp"] = "BLEND", True
            return []
        coat = material.coat
        self["coverage"], self["is_crisp"] = coat.alpha_mode, coat.is_crisp
        sampler = GfxSampler(
            "nearest" if coat.is_crisp else "linear", ", ".join(WRAPS[one] for one in coat.wrap)
        )
        return [
            Binding("t_picture", "texture/auto", GfxTextureView(material.texture), "FRAGMENT"),
            Binding("s_picture", "sampler/filtering", sampler, "FRAGMENT"),
        ]

    def get_pipeline_info(self, call: Call, shared: Any) -> dict[str, str]:
        return {"primitive_topology": "triangle-list", "cull_mode": "back"}
