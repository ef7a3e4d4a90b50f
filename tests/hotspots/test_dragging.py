"""Drags follow the mouse, resist near the ends and treat an opposed pair as one axis."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.character.hotspots import Control, Drag, Region, Term, Wedge
from tannery.wolfskin.sliders import SolvedSlider

RANGES = {
    "Wide": (0, 1),
    "Narrow": (0, 1),
    "Both": (-1, 1),
    "Down": (-2, 0),
    "Age": (20, 80),
    "Fixed": (1, 1),
}
PAIR = (Term("Wide"), Term("Narrow", -1))
BOTH = (Term("Both"),)


def drag(x=(), y=(), size=1.0, side=1, **values):
    sliders = {
        name: SolvedSlider(values.get(name, min(max(0, low), high)), low, high, ())
        for name, (low, high) in RANGES.items()
    }
    return Drag(Control(Region("Nose", "macro", 1, ()), Wedge(), x, y, size, side), sliders)


def test_a_drag_is_scaled_to_the_region_and_mirrored_on_the_other_side():
    assert drag(BOTH, size=0.02).moved(0.01, 0) == pytest.approx({"Both": 0.5})
    assert drag(BOTH, size=0.2, side=-1).moved(0.01, 0) == pytest.approx({"Both": -0.05})
    assert drag(y=BOTH, side=-1).moved(9, 0.5) == pytest.approx({"Both": 0.5})


def test_one_of_a_pair_runs_out_before_the_other_starts():
    held = drag(PAIR, Narrow=0.4)
    assert held.moved(0.3, 0) == pytest.approx({"Wide": 0, "Narrow": 0.1})
    assert held.moved(0.6, 0) == pytest.approx({"Wide": 0.2, "Narrow": 0})
    assert held.moved(-5, 0) == {"Wide": 0, "Narrow": 1}


def test_the_last_stretch_resists_and_the_end_is_reported():
    held = drag(BOTH)
    values = [held.moved(pull, 0)["Both"] for pull in (0.4, 0.6, 0.8, 1.0, 1.2)]
    steps = [after - before for before, after in pairwise(values)]
    assert steps[0] == pytest.approx(0.2) and steps[0] > steps[1] > steps[2] > steps[3] > 0
    assert not held.at_extreme
    assert held.moved(1.31, 0) == {"Both": 1} and held.at_extreme
    assert held.moved(0, 0) == {"Both": 0} and not held.at_extreme


def test_a_wobble_against_the_other_axis_is_no_extreme():
    held = drag(BOTH, (Term("Wide"),))
    held.moved(0.5, -0.05)
    assert not held.at_extreme
    held.moved(0.05, -0.1)
    assert held.at_extreme


@settings(max_examples=60)
@given(
    st.dictionaries(
        st.sampled_from(list(RANGES)), st.tuples(st.sampled_from([1, -1]), st.floats(0, 1)), min_size=1
    ),
    st.floats(-6, 6),
    st.floats(0, 1),
)
def test_values_stay_in_range_and_follow_the_mouse_without_jumps(terms, pull, more):
    spans = {name: high - low for name, (low, high) in RANGES.items()}
    starts = {name: RANGES[name][0] + share * spans[name] for name, (_, share) in terms.items()}
    held = drag(tuple(Term(name, sign) for name, (sign, _) in terms.items()), **starts)
    assert held.moved(0, 0) == starts
    first, second = held.moved(pull, 0), held.moved(pull + more, 0)
    for name, (sign, _) in terms.items():
        assert RANGES[name][0] <= first[name] <= RANGES[name][1]
        assert -1e-6 <= sign * (second[name] - first[name]) <= more * spans[name] + 1e-6
