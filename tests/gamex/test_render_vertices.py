import numpy as np
import pytest

from tannery.gamex import render_vertices


@pytest.mark.parametrize("count", [0, 1, 8, 100])
def test_equal_rows_are_numbered_as_they_appear_across_batches(monkeypatch, count):
    monkeypatch.setattr(render_vertices, "_BATCH_ROWS", 7)
    rows = np.random.default_rng(count).integers(0, 3, (count, 3))
    listed = list(map(tuple, rows))
    distinct = list(dict.fromkeys(listed))
    leaders, classes = render_vertices.equal_rows(rows)
    assert leaders.tolist() == list(map(listed.index, distinct))
    assert classes.tolist() == list(map(distinct.index, listed))
