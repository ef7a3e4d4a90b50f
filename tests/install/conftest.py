import pytest
from packaging.requirements import Requirement

from install.artist import PYTHON, Artist
from tannery_install import system_packages
from tannery_install.hosts import parts, worker_python
from tannery_install.hosts.packages import Fetcher
from tannery_install.hosts.requirements import module_of, requirements, to_fetch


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

    def put_python(folder, platform, _fetcher, _is_for_share):
        if platform.is_here:
            artist.bare_python(folder)
        else:
            worker_python.program_in(folder, platform).parent.mkdir(exist_ok=True)
            worker_python.program_in(folder, platform).touch()

    monkeypatch.setattr(system_packages, "qt_libraries", list)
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
