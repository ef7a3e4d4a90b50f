"""Our own kinds of pygfx material. Its meshes would need a copy of the geometry for each body shape."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, ClassVar

import pygfx
from pygfx.renderers.wgpu import BaseShader, Binding, GfxSampler, GfxTextureView
from pygfx.renderers.wgpu import register_wgpu_render_function as draws

from tannery.stage.scene.paint import MAP_NAMES, Finish

_WRAPS = {"repeat": "repeat", "clamp": "clamp-to-edge", "mirror": "mirror-repeat"}


class Call(pygfx.WorldObject):
    """One draw call. Its geometry's buffers are bound by their names."""

    def __init__(self, material: pygfx.Material, buffers: dict[str, Any], corners: range) -> None:
        super().__init__(pygfx.Geometry(**buffers), material)
        self.buffer_names, self.corners = list(buffers), corners
        self.instances = 1

    @property
    def instances(self) -> int:
        return int(self._store.instances)

    @instances.setter
    def instances(self, count: int) -> None:
        self._store.instances = count


class _Material(pygfx.Material):
    def set(self, **values: Any) -> None:
        for name, value in values.items():
            self.uniform_buffer.data[name] = value
        self.uniform_buffer.update_full()


class GroundMaterial(_Material):
    uniform_type: ClassVar = dict(pygfx.Material.uniform_type, focus="4xf4", ring_count="f4")

    def __init__(self) -> None:
        super().__init__(alpha_mode="solid", depth_test=False, depth_write=False, render_queue=1000)


class ShadowMaterial(_Material):
    uniform_type: ClassVar = dict(pygfx.Material.uniform_type, columns="4xf4", first_use="f4")

    def __init__(self) -> None:
        super().__init__(alpha_mode="blend", depth_test=False, depth_write=False, render_queue=1500)


class SurfaceMaterial(_Material):
    uniform_type: ClassVar = ShadowMaterial.uniform_type | {
        f"{name}_{row}": "4xf4" for name in MAP_NAMES for row in "uv"
    }

    def __init__(self, finish: Finish, textures: dict[str, pygfx.Texture]) -> None:
        blends = finish.alpha_mode == "BLEND"
        super().__init__(alpha_mode="weighted_blend" if blends else "solid", depth_write=not blends)
        self.finish, self.textures = finish, textures
        for name, found in zip(MAP_NAMES, finish.maps, strict=True):
            if found:
                rows = (*found.transform[:3], found.channel), (*found.transform[3:], 0)
                self.set(**{f"{name}_u": rows[0], f"{name}_v": rows[1]})


class _Shader(BaseShader):
    type = "render"
    files: tuple[str, ...] = ()

    def get_bindings(self, call: Call, shared: Any, scene: Any = None) -> dict[int, dict[int, Binding]]:
        bindings = [
            Binding("u_stdinfo", "buffer/uniform", shared.uniform_buffer),
            Binding("u_wobject", "buffer/uniform", call.uniform_buffer),
            Binding("u_material", "buffer/uniform", call.material.uniform_buffer),
            *(
                Binding(f"s_{name}", "buffer/read_only_storage", getattr(call.geometry, name))
                for name in call.buffer_names
            ),
            *self.more_bindings(call.material),
        ]
        self.define_bindings(0, numbered := dict(enumerate(bindings)))
        return {0: numbered}

    def more_bindings(self, material: Any) -> list[Binding]:
        return []

    def get_pipeline_info(self, call: Call, shared: Any) -> dict[str, str]:
        culls = isinstance(call.material, SurfaceMaterial) and not call.material.finish.double_sided
        return {"primitive_topology": "triangle-list", "cull_mode": "back" if culls else "none"}

    def get_render_info(self, call: Call, shared: Any) -> dict[str, tuple[int, ...]]:
        return {"indices": (len(call.corners), call.instances, call.corners.start, 0)}

    def get_code(self) -> str:
        return "\n".join(["{$ include 'pygfx.std.wgsl' $}", *map(_source, self.files)])


@draws(Call, GroundMaterial)
class _GroundShader(_Shader):
    files = ("ground.wgsl",)


@draws(Call, ShadowMaterial)
class _ShadowShader(_Shader):
    files = ("deform.wgsl", "shadow.wgsl")


@draws(Call, SurfaceMaterial)
class _SurfaceShader(_Shader):
    files = ("deform.wgsl", "surface.wgsl")

    def more_bindings(self, material: SurfaceMaterial) -> list[Binding]:
        maps = dict(zip(MAP_NAMES, material.finish.maps, strict=True))
        self["maps"] = [(name, found.uv_set if found else -1) for name, found in maps.items()]
        layers, base = material.finish.layers, maps["diffuse_map"] or maps["opacity_map"]
        self["layers"] = [
            (number, bool(texture), bool(mask)) for number, (texture, mask) in enumerate(layers)
        ]
        self["layer_uv_set"] = layer_uv_set = base.uv_set if base else 0
        uv_sets = [found.uv_set for found in maps.values() if found] + [layer_uv_set] * bool(layers)
        self["uv_sets"] = sorted(set(uv_sets))
        self["has_normal_map"] = bool(maps["normal_map"])
        self["coverage"] = material.finish.alpha_mode
        bindings = [
            Binding(f"t_{name}", "texture/auto", GfxTextureView(texture), "FRAGMENT")
            for name, texture in material.textures.items()
        ]
        samplers = {name: (found.nearest, found.wrap) for name, found in maps.items() if found}
        for name, (nearest, wrap) in (samplers | {"layers": (False, ("clamp", "clamp"))}).items():
            sampler = GfxSampler("nearest" if nearest else "linear", ", ".join(map(_WRAPS.__getitem__, wrap)))
            bindings.append(Binding(f"s_{name}", "sampler/filtering", sampler, "FRAGMENT"))
        return bindings


@functools.cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
