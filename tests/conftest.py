import atexit
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import tannery
from tannery.assets.ingest import Ingest
from tannery.cli import commands
from tannery.project import notifications
from tannery.project.project import create_project

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("TANNERY_TEST_DATA")
    if not folder:
        pytest.skip("TANNERY_TEST_DATA does not name the folder of public test files")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def wardrobe(data, tmp_path_factory):
    """The root of a project with the real wardrobe ingested into characters/. Copy it before changing it."""
    root = create_project(tmp_path_factory.mktemp("wardrobe").resolve()).root
    Ingest(root / "characters").add(data / "wardrobe" / "wardrobe.blend")
    return root


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["TANNERY_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TANNERY_PREFERENCES"] = str(tmp_path_factory.mktemp("preferences") / "ui.json")
    os.environ["TANNERY_LINK_FOLDER"] = str(tmp_path_factory.mktemp("link") / "link")
    os.environ["TANNERY_LINK"] = "off"


@pytest.fixture
def root(tmp_path):
    """An empty project, in a folder named as people name them."""
    return create_project(tmp_path.resolve() / "Mon prôjet #1").root


@pytest.fixture
def heard():
    with notifications.collected() as found:
        yield found


@pytest.fixture
def bpy(root, monkeypatch):
    """Real Blender with an empty scene, and the project open."""
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    monkeypatch.setattr("tannery.console.session._library", None)
    tannery.open_project(root)
    return bpy


@pytest.fixture
def cli():
    def run(*arguments, code=0):
        result = CliRunner().invoke(
            commands, [str(argument) for argument in arguments], catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    return run


_exit_codes = []


def pytest_sessionfinish(exitstatus):
    _exit_codes.append(int(exitstatus))


@atexit.register
def _leave():
    """bpy hangs at exit unless it is freed, and it is not once Qt has also run inside the fake hosts."""
    if _exit_codes and "bpy" in sys.modules:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(_exit_codes[-1])


def pytest_ignore_collect(collection_path, config):
    """A file that is all for Blender may import bpy at its top, and so cannot be opened without it."""
    if config.option.markexpr == "not blender" and collection_path.match("test_*.py"):
        return "pytestmark = pytest.mark.blender" in collection_path.read_text("utf-8").splitlines() or None
    return None


# These go first, so that no worker is left alone with one at the end.
LONGEST = ("tests/install/", "tests/demo/", "tests/test_three_hosts.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Before `-m` chooses. A test that reaches Blender in another way carries the marker itself."""
    for item in items:
        if not {"bpy", "wardrobe"}.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.blender)
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.real_data)
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))
