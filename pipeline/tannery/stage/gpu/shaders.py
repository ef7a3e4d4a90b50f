"""Our own kinds of pygfx material. Its meshes would need a copy of the geometry for each body shape."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pygfx
from pygfx.renderers.wgpu import BaseShader, Binding, GfxSampler, GfxTextureView
from pygfx.renderers.wgpu import register_wgpu_render_function as draws
from pygfx.renderers.wgpu.engine.pipeline import BINDING_CACHE

from tannery.stage.scene.paint import MAP_NAMES, Finish

WRAPS = {"repeat": "repeat", "clamp": "clamp-to-edge", "mirror": "mirror-repeat"}
_LEAST_WORDS = 1 << 12

# No two calls share bindings, and it would keep the last 128 meshes that were replaced on the GPU.
BINDING_CACHE.disable()


class Call(pygfx.WorldObject):
    """One draw call. Its geometry's buffers are bound by their names."""

    def __init__(self, material: pygfx.Material, buffers: dict[str, Any], corners: range) -> None:
        super().__init__(pygfx.Geometry(**buffers), material)
        self.buffer_names, self.corners = list(buffers), corners
        self.instances = 1

    def bind(self, **buffers: pygfx.Buffer) -> None:
        for name, buffer in buffers.items():
            if getattr(self.geometry, name) is not buffer:
                setattr(self.geometry, name, buffer)

    @property
    def corners(self) -> range:
        return range(self._store.first_corner, self._store.last_corner)

    @corners.setter
    def corners(self, corners: range) -> None:
        self._store.first_corner, self._store.last_corner = corners.start, corners.stop

    @property
    def instances(self) -> int:
        return int(self._store.instances)

    @instances.setter
    def instances(self, count: int) -> None:
        self._store.instances = count


def with_room(buffer: pygfx.Buffer | None, words: int) -> pygfx.Buffer:
    """The same buffer if it will do, since every draw call has to be bound to a new one."""
    if buffer is not None and words <= buffer.nitems <= max(4 * words, _LEAST_WORDS):
        return buffer
    return pygfx.Buffer(np.zeros(max(words + words // 4, _LEAST_WORDS), np.uint32))


class OwnMaterial(pygfx.Material):
    def set(self, **values: Any) -> None:
        for name, value in values.items():
            self.uniform_buffer.data[name] = value
        self.uniform_buffer.update_full()


class GroundMaterial(OwnMaterial):
    uniform_type: ClassVar = dict(pygfx.Material.uniform_type, focus="4xf4", ring_count="f4")

    def __init__(self) -> None:
        super().__init__(alpha_mode="solid", depth_test=False, depth_write=False, render_queue=1000)


class ShadowMaterial(OwnMaterial):
    uniform_type: ClassVar = dict(pygfx.Material.uniform_type, columns="4xf4", first_use="f4")

    def __init__(self) -> None:
        super().__init__(alpha_mode="blend", depth_test=False, depth_write=False, render_queue=1500)


class SilhouetteMaterial(OwnMaterial):
    """After the scenery and before the actors, so that only the scenery counts as hiding."""

    uniform_type: ClassVar = dict(ShadowMaterial.uniform_type, light="4xf4")

    def __init__(self) -> None:
        super().__init__(alpha_mode="solid", depth_compare=">", depth_write=False, render_queue=1900)


class SurfaceMaterial(OwnMaterial):
    uniform_type: ClassVar = SilhouetteMaterial.uniform_type | {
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


class OwnShader(BaseShader):
    type = "render"
    folder = Path(__file__).parent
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
        return "\n".join(
            ["{$ include 'pygfx.std.wgsl' $}", *(_source(self.folder / one) for one in self.files)]
        )


@draws(Call, GroundMaterial)
class _GroundShader(OwnShader):
    files = ("ground.wgsl",)


@draws(Call, ShadowMaterial)
class _ShadowShader(OwnShader):
    files = ("deform.wgsl", "shadow.wgsl")


@draws(Call, SilhouetteMaterial)
class _SilhouetteShader(OwnShader):
    files = ("deform.wgsl", "silhouette.wgsl")


@draws(Call, SurfaceMaterial)
class _SurfaceShader(OwnShader):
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
            sampler = GfxSampler("nearest" if nearest else "linear", ", ".join(map(WRAPS.__getitem__, wrap)))
            bindings.append(Binding(f"s_{name}", "sampler/filtering", sampler, "FRAGMENT"))
        return bindings


@functools.cache
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")
