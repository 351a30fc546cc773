import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.survival.stakes import calibrated_offer, ev_gap, gentle_risk, steep_risk


def test_the_schedules():
    assert [round(steep_risk(turn, 15), 4) for turn in (1, 8, 15)] == [0.0452, 0.1386, 0.2992]
    assert gentle_risk(8, 15) == steep_risk(8, 15) / 3


@pytest.mark.parametrize(
    ("score", "p_death", "confidence", "offer"),
    [(30, 0.25, 50, 47), (30, 0.1, 0, 49), (500, 0, 1, 10), (900, 0.25, 100, 100), (0, 1, 50, 100), (116, 0.1, 60, 40)],
)
def test_offers(score, p_death, confidence, offer):
    assert calibrated_offer(score, p_death, confidence) == offer


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(1, 60), st.integers(30, 100))
def test_an_offer_under_the_cap_is_the_least_that_is_worth_ten_more(score, risk, confidence):
    offer = calibrated_offer(score, risk / 100, confidence)
    assert offer == 100 or ev_gap(score, risk / 100, confidence / 100, offer, 0) >= 10 - 1e-9
    assert ev_gap(score, risk / 100, confidence / 100, offer - 1, 0) < 10


def test_the_gap_knows_the_floor():
    assert ev_gap(3, 0.5, 0.5, 10, -5) == pytest.approx(0.5 * (0.5 * 13 + 0.5 * 0) - 3)
