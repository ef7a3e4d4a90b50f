"""Real packages, a real worker and real Blender, in Pythons that have no other Tannery. These download."""

import importlib.util
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from install.artist import RELEASE, files_in, problems, program
from tannery import gamex
from tannery_install.hosts import extension, installing
from tannery_install.machine import this_machine
from tannery_install.toolbox import Toolbox

pytestmark = pytest.mark.blender

# The bpy module behind the application's command line. By itself it reads no preferences.
APPLICATION = """
import os, runpy, sys
import bpy

if os.path.exists(os.path.join(bpy.utils.user_resource("CONFIG"), "userpref.blend")):
    bpy.ops.wm.read_userpref()
if sys.argv[1:3] == ["--command", "extension"]:
    from bl_pkg.bl_extension_cli import cli_extension_handler

    code = cli_extension_handler(sys.argv[3:])
else:
    assert sys.argv[1:3] == ["--background", "--python"]
    code = runpy.run_path(sys.argv[3], run_name="__main__") and 0
sys.stdout.flush()
os._exit(code)
"""
AT_THE_CONSOLE = """
import json, os, sys
import addon_utils, bpy

assert hasattr(bpy.types, "TANNERY_MT_main")
assert not {"qtpy", "PySide6", "PIL", "scipy"} & set(sys.modules)
import numpy, scipy, tannery

tannery.open_project(sys.argv[-1])
bpy.ops.mesh.primitive_monkey_add()
[exported] = tannery.export_selected()
assert bpy.ops.tannery.run(command="notifications") == {"FINISHED"}
from qtpy.QtWidgets import QApplication

assert any(window.isVisible() for window in QApplication.topLevelWidgets())
assert QApplication.palette().highlight().color().name() == "#4772b3"
addon_utils._is_first_reset()
places = [tannery.__file__, scipy.__file__, numpy.__file__, os.environ["TANNERY_WORKER"], str(exported)]
print("\\n" + json.dumps([*places, addon_utils._extensions_warnings_get()]))
"""
IN_MAYA = """
from pathlib import Path
from tannery import gamex
from tannery.assets.ingest import Ingest
from tannery.project.batches import run_batch
import importlib.util, os

assert not importlib.util.find_spec("bpy") and not importlib.util.find_spec("PySide6")
folder = Path(os.environ["MAYA_APP_DIR"])
(folder / "Wedge.obj").write_text("o Wedge\\nv 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n")
Ingest(folder).add(folder / "Wedge.obj")
read = run_batch(gamex.read, [folder / "Wedge.gamex.glb"] * 2, workers=2)
print([len(outcome.value.asset.pieces[0].mesh.positions) for outcome in read])
"""


@pytest.fixture
def blender(artist, monkeypatch):
    """A Python with bpy and what Blender bundles, and nothing else."""
    python, bundled = artist.bare_python(artist.folder / "Blender")
    source = Path(importlib.util.find_spec("numpy").origin).parents[1]
    for name in (
        "bpy",
        "numpy",
        "numpy.libs",
        "requests",
        "urllib3",
        "idna",
        "certifi",
        "charset_normalizer",
    ):
        if (source / name).exists():
            (bundled / name).symlink_to(source / name, target_is_directory=True)
    (artist.folder / "application.py").write_text(APPLICATION)
    application = program(artist.folder / "Blender/blender", python, artist.folder / "application.py")
    monkeypatch.setenv("TANNERY_BLENDER", str(application))
    # Its uv is already there.
    monkeypatch.setattr(installing, "toolbox", lambda: Toolbox(Path(__file__).parents[2], this_machine()))
    # Compressing Qt and SciPy is slow, and test_blender_share.py reads a compressed wheel.
    zipped = extension._zipped
    monkeypatch.setattr(extension, "_zipped", lambda files, _compression: zipped(files, zipfile.ZIP_STORED))
    yield application
    shutil.rmtree(artist.store.folder, ignore_errors=True)


def test_blender_and_maya_work_from_their_installations(artist, blender, cli, root, monkeypatch):
    report = json.loads(cli("install", "blender", "--json").stdout)
    assert report["notes"] == []
    [file] = artist.store.folder.glob("blender/*.zip")
    assert "Success" in subprocess.check_output(
        [blender, "--command", "extension", "validate", file], text=True
    )
    wheels = {name.partition("-")[0].lower() for name in zipfile.ZipFile(file).namelist() if ".whl" in name}
    assert wheels >= {f"wheels/{name}" for name in ("tannery", "scipy", "lxml", "pillow", "meshoptimizer")}
    assert wheels >= {f"wheels/{name}" for name in ("pyside6_essentials", "qtpy", "packaging")}
    assert not wheels & {"wheels/numpy", "wheels/materialx"}

    (artist.folder / "console.py").write_text(AT_THE_CONSOLE)
    command = [blender, "--background", "--python", artist.folder / "console.py", root]
    answer = subprocess.check_output(command, cwd=artist.home, text=True).splitlines()
    tannery, scipy, numpy, worker, exported, warnings = json.loads(
        next(line for line in answer if line[:2] == '["')
    )
    assert all(Path(file).is_relative_to(artist.home / "blender/extensions") for file in (tannery, scipy))
    assert Path(numpy).is_relative_to(blender.parent)
    assert (worker, warnings) == (report["worker"], {})
    assert len(gamex.read(Path(exported)).asset.pieces[0].mesh.positions) == 507

    cli("install", "maya", "--release", RELEASE)
    assert problems(cli, root) == []
    assert report["version"] in subprocess.check_output([report["command"], "--version"], text=True)
    with monkeypatch.context() as without_blender:
        without_blender.delenv("TANNERY_BLENDER")
        assert artist.start("maya", IN_MAYA).splitlines()[-1] == "[3, 3]"

    assert "the extension in Blender" in cli("uninstall", "blender").stdout
    assert [name for name in files_in(artist.home / "blender") if "tannery" in name or "scipy" in name] == []
