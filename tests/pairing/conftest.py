import pytest

from paired_files import Dresser


@pytest.fixture
def dresser(root):
    return Dresser(root)
