from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lifelong.findings import (
    Figures,
    Ratings,
    beyond_chance,
    finding,
    leader,
    ranked,
    rating_shift,
    share_shift,
)
from lifelong.layout import plane
from lifelong.timeline import timeline

STARS = st.lists(st.integers(1, 5), min_size=20, max_size=60)


def ratings(stars):
    return Ratings(len(stars), float(np.mean(stars)), float(np.var(stars)))


def figures(stars, recent=0, earlier=0):
    return Figures(len(stars), len(stars), np.mean(stars), np.var(stars), recent, earlier)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(STARS, STARS)
def test_stars_cost_is_what_the_mean_would_gain(part, rest):
    found = finding(0.1, figures(part), figures(part + rest), 1)
    mended = [np.mean(rest)] * len(part) + rest
    assert found.stars_cost == pytest.approx(np.mean(mended) - np.mean(part + rest), abs=1e-9)
    left = ratings(part + rest).without(ratings(part))
    assert left.variance == pytest.approx(np.var(rest), abs=1e-9)


@pytest.mark.parametrize("table", [(30, 200, 45, 150), (500, 5000, 61, 400), (20, 40, 21, 40)])
def test_share_shift_is_the_chi_squared_test(table):
    a, of_a, b, of_b = table
    expected = stats.chi2_contingency([[a, of_a - a], [b, of_b - b]]).pvalue
    assert share_shift(*table) == pytest.approx(expected)


@pytest.mark.parametrize("size", [20, 60, 400])
def test_chance_is_seldom_reported_even_when_nearly_all_give_five_stars(size):
    rng = np.random.default_rng(0)
    draws = rng.choice([1, 3, 5], (2000, size + 1000), p=[0.05, 0.03, 0.92])
    alarms = [beyond_chance(rating_shift(ratings(d[size:]), ratings(d[:size])), 1) for d in draws]
    assert np.mean(alarms) < 0.01


def test_equal_ratings_are_no_finding_and_opposite_ones_are():
    assert finding(0.1, figures([5] * 30), figures([5] * 90), 15).verdict is None
    assert finding(0.1, figures([1] * 30), figures([1] * 30 + [5] * 60), 15).verdict == "worse"


@pytest.mark.parametrize("by", ["share", "cost", "rating", "growth"])
def test_a_handful_of_reviews_is_never_ranked_first(by):
    whole = figures([1] * 5 + [3] * 40 + [5] * 155, 100, 100)
    handful = finding(0.5, figures([1] * 5, 5, 0), whole, 2)
    solid = finding(0.2, figures([3] * 40, 21, 19), whole, 2)
    assert ranked([handful, solid], by) == [solid, handful]
    assert leader([handful], by) is None
    assert (handful.reviews, handful.rating, handful.verdict, handful.trend) == (5, 1, None, None)


def test_a_timeline_takes_periods_long_enough_to_mean_something():
    year = [date(2025, 1, 1) + timedelta(day) for day in range(365)]
    assert timeline(dict.fromkeys(year, 1), {}).period == "month"
    assert timeline(dict.fromkeys(year[:10], 50), {}).period == "day"
    sparse = timeline(dict.fromkeys(year[::3], 1), {7: {year[-1]: 1}})
    assert (sparse.period, sparse.mentions) == ("quarter", {7: [0, 0, 0, 1]})
    assert timeline(dict.fromkeys(year[:30], 1), {}) is None


@pytest.mark.parametrize("count", [1, 2, 3, 12])
def test_the_map_recovers_distances_that_fit_a_plane(count):
    def apart(points):
        return np.linalg.norm(points[:, None] - points, axis=2)

    distances = apart(np.random.default_rng(0).random((count, 2)))
    assert apart(plane(distances)) == pytest.approx(distances, abs=1e-6)
