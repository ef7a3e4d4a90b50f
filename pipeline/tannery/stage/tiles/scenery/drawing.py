"""Keeps the GPU in step with a layout: one draw call for all instances of a solid coat."""

from __future__ import annotations

import numpy as np
import pygfx

from tannery.model import Array
from tannery.stage.gpu.shaders import Call, with_room
from tannery.stage.gpu.words import floats
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.scenery.coats import Coat
from tannery.stage.tiles.scenery.glazing import Glazing
from tannery.stage.tiles.scenery.layout import Layout
from tannery.stage.tiles.scenery.shaders import ClearMaterial, SkyMaterial, SolidMaterial
from tannery.tiles.culling import Sight
from tannery.tiles.daylight import Daylight

_LIGHT_ROWS = 11
_LEAST_HAZE_DEPTH = 12  # cells


class Drawing:
    def __init__(self) -> None:
        self._light = pygfx.Buffer(np.zeros((_LIGHT_ROWS, 4), np.float32))
        self._instances, self._uses, self._sorted = (with_room(None, 0) for _ in range(3))
        self._layout: Layout | None = None
        self._calls: dict[Coat, Call] = {}
        self._glazing = Glazing([])
        spare = {"triangles": self._uses, "texels": self._uses}
        self._clear = Call(ClearMaterial(), self._shared() | spare, range(0))
        self.group = pygfx.Group()
        self.group.add(Call(SkyMaterial(), {"light": self._light}, range(3)), self._clear)

    def choose(self, layout: Layout, instances: Array, sides: Array, sight: Sight) -> None:
        """`instances` are rising rows of the layout, and `sides` their sets from the Culler."""
        if layout is not self._layout:
            self._adopt(layout)
        touched, covered, joined = sides
        words = np.c_[instances, touched | covered << 8].astype(np.uint32)
        ends = np.searchsorted(instances, layout.starts).tolist()
        clear = []
        for prop, start, first, last in zip(layout.props, layout.starts, ends, ends[1:], strict=False):
            self._uses.data[2 * start : 2 * (start + last - first)] = words[first:last].reshape(-1)
            for coat in prop.coats:
                if call := self._calls.get(coat):
                    call.instances, call.visible = last - first, last > first
                else:
                    clear.append((coat, words[first:last], (covered | joined)[first:last]))
        self._uses.update_full()
        ordered = self._glazing.back_to_front(layout, clear, sight)
        self._sorted = _filled(self._sorted, ordered)
        self._clear.bind(uses=self._sorted)
        self._clear.corners, self._clear.visible = range(3 * len(ordered)), bool(len(ordered))

    def light(self, day: Daylight, camera: Camera, box: Array, cell_size: float, is_culled: bool) -> None:
        """The rows are named in `light.wgsl`."""
        right, _, back = camera.axes
        forward = np.cross(right, [0, 1, 0])
        depth = np.ptp(box, axis=0) @ abs(back)
        haze = np.append(-back, box.mean(0) @ back + depth / 2) / max(depth, _LEAST_HAZE_DEPTH * cell_size)
        # A camera that is level and orthographic sees only upright and level edges, which leave no cracks.
        grows = not camera.is_orthographic or camera.elevation != 0
        origin = np.round(camera.target / cell_size)
        self._light.data[:] = [
            (*day.zenith, day.darkness),
            (*day.horizon, day.is_day),
            (*day.clouds, day.arc),
            (*day.direct, 0),
            (*day.ambient, 0),
            (*day.way @ [right, [0, 1, 0], forward], 0),
            haze,
            (cell_size, is_culled, grows, 0),
            (camera.azimuth / 360, camera.elevation / 90, 0, 0),
            (*origin, 0),
            (*camera.axes @ (origin * cell_size - camera.position), 1),
        ]
        self._light.update_full()

    def _adopt(self, layout: Layout) -> None:
        self._layout = layout
        rows = np.concatenate(
            [layout.matrices[:, :3, :3].reshape(-1, 9), layout.places, layout.lifts[:, None]], 1
        )
        self._instances = _filled(self._instances, floats(rows))
        self._uses = with_room(self._uses, 2 * len(rows))
        starts = {
            coat: start
            for prop, start in zip(layout.props, layout.starts, strict=False)
            for coat in prop.coats
        }
        for coat in self._calls.keys() - starts.keys():
            self.group.remove(self._calls.pop(coat))
        solid = [coat for coat in starts if coat.alpha_mode != "BLEND"]
        for order, coat in enumerate(solid):
            if coat not in self._calls:
                buffers = self._shared() | {"triangles": pygfx.Buffer(coat.triangles.view(np.uint32))}
                self._calls[coat] = Call(SolidMaterial(coat), buffers, range(3 * len(coat.triangles)))
                self.group.add(self._calls[coat])
            call = self._calls[coat]
            call.bind(**self._shared())
            call.render_order = order  # of faces in one plane, the same wins whatever was edited when
            if call.material.uniform_buffer.data["first_use"] != starts[coat]:
                call.material.set(first_use=starts[coat])
        self._clear.bind(instances=self._instances)
        if (clear := [coat for coat in starts if coat not in self._calls]) != self._glazing.coats:
            self._glazing = Glazing(clear)
            triangles, texels = self._glazing.triangles.view(np.uint32), self._glazing.texels
            self._clear.bind(triangles=_filled(None, triangles), texels=_filled(None, texels))

    def _shared(self) -> dict[str, pygfx.Buffer]:
        return {"light": self._light, "instances": self._instances, "uses": self._uses}


def _filled(buffer: pygfx.Buffer | None, words: Array) -> pygfx.Buffer:
    buffer = with_room(buffer, words.size)
    buffer.data[: words.size] = words.reshape(-1)
    buffer.update_full()
    return buffer
