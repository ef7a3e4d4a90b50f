import pytest
from packaging.requirements import Requirement

from install.artist import PYTHON, Artist
from tannery_install import system_packages
from tannery_install.hosts import parts, worker_python
from tannery_install.hosts.packages import Fetcher
from tannery_install.hosts.requirements import module_of, requirements, to_fetch

WGPU = """
import os

class gpu:
    info = {"device": "Voodoo 2", "adapter_type": "DiscreteGPU", "backend_type": "Vulkan"}

    def request_adapter_sync(power_preference):
        if "NO_ADAPTER" in os.environ:
            raise RuntimeError("no adapter")
        return gpu
"""


@pytest.fixture
def artist(tmp_path, monkeypatch):
    return Artist(tmp_path.resolve(), monkeypatch)


@pytest.fixture
def fetched(artist, monkeypatch):
    """Small packages take the place of downloads. Lists each Python, platform and requirements asked for."""
    asked = []

    def fetch(_fetcher, needed, python, platform, folder):
        asked.append((python, platform.name, needed))
        qt = [Requirement(line) for line in needed if line.startswith("PySide")]
        for module in (module_of(each).replace(".", "/") for each in [*requirements(python, platform), *qt]):
            for name in {module, module.partition("/")[0]}:
                (folder / name).mkdir(parents=True, exist_ok=True)
                (folder / name / "__init__.py").write_text(f"__version__ = '99'\nFOR = '{python}'\n")
        if any(line.startswith("bpy") for line in needed):
            (folder / "bpy.py").write_text("class app:\n    version_string = '4.5.0'\n")
        if any(line.startswith("pygfx") for line in needed):
            (folder / "pygfx.py").write_text("__version__ = '99'\n")
            (folder / "wgpu.py").write_text(WGPU)

    def put_python(folder, platform, _fetcher, _is_for_share):
        if platform.is_here:
            artist.bare_python(folder)
        else:
            worker_python.program_in(folder, platform).parent.mkdir(exist_ok=True)
            worker_python.program_in(folder, platform).touch()

    monkeypatch.setattr(system_packages, "qt_libraries", list)
    monkeypatch.setattr(system_packages, "missing_graphics", lambda in_software: [])
    monkeypatch.setattr(Fetcher, "fetch", fetch)
    monkeypatch.setattr(worker_python, "put_python", put_python)
    monkeypatch.setattr(worker_python, "VERSION", PYTHON)
    monkeypatch.setattr(parts, "meshoptimizer_builder", lambda *_: "this machine has no C++ compiler")
    monkeypatch.setattr(parts, "precompile", lambda *_: None)
    monkeypatch.setattr(
        parts,
        "to_fetch",
        # Python 3.10 has no bpy to ask for.
        lambda python, platform, *extras: (
            to_fetch(python, platform, *extras) + ["bpy"] * ("blender" in extras)
        ),
    )
    return asked
