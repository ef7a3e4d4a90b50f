import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tannery.geometry.rays import crossings, spread_axes


@given(st.integers(0, 10_000), st.integers(0, 40), st.integers(0, 30), st.sampled_from([0.01, 1, 100]))
def test_crossings_are_those_that_solving_each_pair_finds(seed, point_count, triangle_count, size):
    random = np.random.default_rng(seed)
    points, direction = random.normal(size=(point_count, 3)) * size, random.normal(size=3)
    spans = random.normal(size=(triangle_count, 3, 3)) * random.uniform(0.1, 3, (triangle_count, 1, 1))
    corners, direction = (
        (random.normal(size=(triangle_count, 1, 3)) + spans) * size,
        direction / np.linalg.norm(direction),
    )
    sides = corners[:, 1:] - corners[:, :1]
    systems = np.concatenate([sides, np.broadcast_to(-direction, (triangle_count, 1, 3))], axis=1)
    u, v, far = np.einsum("ptd,tdk->kpt", points[:, None] - corners[:, 0], np.linalg.inv(systems))
    inside = np.minimum(np.minimum(u, v), 1 - u - v)

    met = crossings(points, corners, direction)
    found = np.zeros_like(inside, int)
    np.add.at(found, (met.points, met.triangles), 1)
    assert (found[inside > 0] == 1).all() and not found[inside < -1e-3].any()
    assert np.allclose(met.distances, far[met.points, met.triangles])
    assert np.allclose(met.places, np.stack([u, v], axis=2)[met.points, met.triangles])
    assert (met.facing == (np.cross(sides[:, 0], sides[:, 1]) @ direction > 0)[met.triangles]).all()


def test_no_line_slips_between_triangles_and_flat_ones_are_passed_over():
    square = np.array(
        [[[0, 0, 1], [1, 0, 1], [1, 1, 1]], [[0, 0, 1], [1, 1, 1], [0, 1, 1]], [[0, 0, 1]] * 3], float
    )
    met = crossings(np.linspace(0, 1, 50)[:, None] * [1, 1, 0], square, np.array([0.0, 0, -1]))
    assert set(met.points) == set(range(50)) and 2 not in met.triangles
    assert np.allclose(met.distances, -1)


def test_every_direction_is_near_an_axis():
    directions = np.random.default_rng(1).normal(size=(2000, 3))
    cosines = np.abs(directions @ spread_axes(64).T).max(axis=1) / np.linalg.norm(directions, axis=1)
    assert cosines.min() > np.cos(np.radians(18))
