"""Whether this machine can draw, and what to install if it cannot."""

from __future__ import annotations

import functools
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from tannery.errors import TanneryError

_DRIVERS = {
    "win32": "Install your graphics card's current driver, from NVIDIA, AMD or Intel. "
    "It has to offer DirectX 12 or Vulkan.",
    "darwin": "The Stage draws with Metal: update macOS, and do not run it in a virtual machine.",
}
_LINUX = (
    "Install your graphics card's Vulkan driver, or Mesa's, which also draws with no card: "
    "'apt install mesa-vulkan-drivers libvulkan1' on Debian and Ubuntu, "
    "'dnf install mesa-vulkan-drivers vulkan-loader' on Fedora, Rocky and RHEL."
)


def driver_advice(platform: str) -> str:
    return _DRIVERS.get(platform, _LINUX)


@functools.cache
def require_gpu() -> None:
    try:
        import rendercanvas.offscreen  # noqa: F401
        from pygfx.renderers.wgpu import get_shared
    except (ImportError, OSError) as error:
        fix = "Install Tannery's 'stage' extra: in its folder, run pip install \".[stage]\""
        raise TanneryError(f"the Stage needs pygfx, which cannot be loaded ({error})", fix=fix) from error
    try:
        with _runtime_folder():
            get_shared()
    except Exception as error:
        raise TanneryError("the Stage found no graphics driver", fix=driver_advice(sys.platform)) from error


@contextmanager
def _runtime_folder() -> Iterator[None]:
    """Without one, as on a build server, Mesa prints errors while it looks for a display."""
    if sys.platform != "linux" or "XDG_RUNTIME_DIR" in os.environ:
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_RUNTIME_DIR"] = folder
        try:
            yield
        finally:
            del os.environ["XDG_RUNTIME_DIR"]
