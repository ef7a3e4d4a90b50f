import importlib

import pytest

from fakes.max_session import running_max
from tannery.conformance.bench import Bench
from tannery.dcc_helpers import artist_for
from tannery.project.cache import CACHE_VARIABLE
from tannery.project.project import create_project


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))


@pytest.fixture
def host():
    with running_max() as running:
        yield running


@pytest.fixture
def pymxs(host):
    return importlib.import_module("pymxs")


@pytest.fixture
def rt(pymxs):
    return pymxs.runtime


@pytest.fixture
def bench(host, tmp_path, heard):
    """The artist's own scene, in inches."""
    return Bench(host, artist_for(host), create_project(tmp_path.resolve() / "project"), heard)
