import shutil
from pathlib import Path

import pytest

from tannery.project.project import require_project

RELEASE = Path(__file__).with_name("release_0.1")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A copy of the first release's project. A test that changes a file of it puts that back."""
    return require_project(shutil.copytree(RELEASE, tmp_path_factory.mktemp("stored").resolve() / "Jeu é"))


@pytest.fixture
def own_copy(tmp_path):
    return require_project(shutil.copytree(RELEASE, tmp_path.resolve() / "Jeu é"))
