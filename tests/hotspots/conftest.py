import pytest

from tube_person import Person


@pytest.fixture
def person(root):
    return Person(root)
