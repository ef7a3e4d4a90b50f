import subprocess
import sys

import pytest

import tannery
from blender_scenes import cube
from tannery import gamex

pytestmark = pytest.mark.blender

# Dies at the given flush to disk, with half of the data written and no chance to clean up.
SCRIPT = """
import os, sys, bpy, tannery
path, flushes = sys.argv[1], [None] * int(sys.argv[2])
def flush(descriptor):
    if not flushes:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        os._exit(9)
    flushes.pop()
bpy.ops.wm.read_factory_settings(use_empty=True)
tannery.import_assets(path)
bpy.data.objects["Crate"].data.vertices[0].co.x = 5
os.fsync = flush
tannery.export_selected()
os._exit(0)
"""


@pytest.mark.once
def test_an_export_that_is_killed_at_any_write_loses_nothing(bpy, root, cli):
    cube(bpy, "Crate")
    [path] = tannery.export_selected()
    before, kills = path.read_bytes(), 0
    while (
        code := subprocess.run([sys.executable, "-c", SCRIPT, path, str(kills)], check=False).returncode
    ) and kills < 9:
        assert (code, path.read_bytes()) == (9, before)
        assert all(version.path.read_bytes() == before for version in tannery.saved_versions(path))
        cli("check", root)
        kills += 1
    assert kills >= 2
    assert gamex.read(path).asset.pieces[0].mesh.positions[0, 0] == 5
