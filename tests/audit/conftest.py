import pytest

from audited_files import Tailor
from tannery.character.audit import layering, measuring, pictures, trials
from tannery.character.audit.views import VIEWS


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(pictures, "SIZE", 32)


@pytest.fixture
def tailor(root, monkeypatch):
    """Its shapes are round, so the front and a view from above show all that there is."""
    for module in (layering, measuring, trials):
        monkeypatch.setattr(module, "VIEWS", (VIEWS[0], VIEWS[-1]))
    return Tailor(root)


@pytest.fixture
def no_pairing_trials(monkeypatch):
    """They dress and measure an outfit again, and test_remedies.py covers them."""
    monkeypatch.setattr(trials, "faces_to_pair", lambda *_: None)
