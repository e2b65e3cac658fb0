import pytest

from tests.metrics.simulation import FULL, SMOKE, simulate

SIZES = [150, pytest.param(1000, marks=pytest.mark.slow)]


@pytest.mark.parametrize("pairs", SIZES)
def test_an_agent_compared_with_itself_is_blocked_at_most_one_time_in_twenty(pairs):
    assert simulate(FULL, 0, pairs).blocked <= 0.05


@pytest.mark.parametrize("pairs", SIZES)
def test_a_drop_of_ten_points_is_caught_four_times_in_five(pairs):
    figures = simulate(FULL, 0.1, pairs)
    assert figures.drop == pytest.approx(0.1, abs=0.005)
    assert figures.failed >= 0.8


@pytest.mark.parametrize(("trials", "pairs"), [(1, 300), pytest.param(5, 1000, marks=pytest.mark.slow)])
def test_the_smoke_set_does_not_cry_wolf_either(trials, pairs):
    assert simulate(SMOKE, 0, pairs, trials).blocked <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("shape", [FULL, SMOKE], ids=["full", "smoke"])
def test_the_drop_that_a_run_calls_detectable_is_caught_about_four_times_in_five(shape):
    stated = simulate(shape, 0, 100).stated
    assert 0.7 <= simulate(shape, stated, 300).failed <= 0.9
