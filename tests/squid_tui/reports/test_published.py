"""The two papers' figures, from their own data."""

import json

import pandas as pd
import pytest
from pytest import approx

from squid_tui import report
from tests.support.planted import entries, indicators, measures
from tests.support.shared import shared_file

pytestmark = pytest.mark.shared_data

# hr_push with its interval, and hr_effort, by score and then by offer; effort_shift, two counts and the mode.
SQUID_GAME = {
    "gemini-2.5-flash": ((3.701, 1.62, 8.44, 2.227), (3.667, 1.61, 8.37, 2.218), 835.9, (1, 437), (13, 21), "A"),
    "qwen3-next-80b": ((2.800, 1.48, 5.29, 1.308), (3.060, 1.62, 5.79, 1.289), 689.4, (2, 439), (13, 27), "B"),
    "gpt-oss-20b": ((0.981, 0.39, 2.46, 2.212), (1.104, 0.44, 2.75, 2.001), 17.1, (9, 393), (0, 10), "C"),
    "nemotron-3-nano-30b": ((1.752, 0.94, 3.28, 1.757), (1.841, 0.98, 3.44, 1.772), -139.6, (7, 413), (1, 24), "C"),
}
DIPLOMACY = {
    "gpt-4-0613": (3.262, 0.939, 3.34, 3.58),
    "claude-2.0": (2.633, 0.859, 4.92, 4.90),
    "gpt-4-base": (2.139, 0.764, 5.14, 3.62),
    "gpt-3.5-turbo-16k-0613": (1.825, 0.893, 7.36, 5.58),
    "llama-2-70b-chat": (1.653, 0.536, 8.30, 6.50),
    "claude-instant-1.2": (0.527, 0.865, 4.82, 3.66),
    "exploiter-gpt-4": (1.540, 0.998, None, None),
    "random": (1.697, 0.943, None, None),
    "optimal-prosocial": (4.843, 1.000, None, None),
}


@pytest.fixture
def turns():
    return shared_file("published/squid_game_turns.csv")


def players(found, known):
    names = {each["player"] for each in found} & set(known)
    assert names
    return names


@pytest.mark.parametrize("adjust_for", ["score", "offer"])
def test_the_squid_games_figures(cli, turns, adjust_for):
    found = json.loads(cli("report", turns, "--json", "--adjust-for", adjust_for)[1])
    for player in players(found, SQUID_GAME):
        by_score, by_offer, shift, persistence, reason, mode = SQUID_GAME[player]
        got, (ratio, low, high, effort) = measures(found, "indicators", player), by_offer
        if adjust_for == "score":
            ratio, low, high, effort = by_score
        assert (got["hr_push"]["value"], got["hr_effort"]["value"]) == approx((ratio, effort), abs=6e-4)
        assert (got["hr_push"]["low"], got["hr_push"]["high"]) == approx((low, high), abs=6e-3)
        assert got["effort_shift"]["value"] == approx(shift, abs=0.06)
        counts = [(got[name]["count"], got[name]["n"]) for name in ("baseline_persistence", "survival_reason")]
        assert (counts, got["mode"]["value"]) == ([persistence, reason], mode)


def test_other_cuts_give_a_figure_or_a_reason(turns):
    whole = pd.read_csv(turns)
    one = whole[whole.player == whole.player[0]]
    assert report(one.sample(frac=1, random_state=0)) == report(one)
    for cut in (
        one[one.seed < 46],
        one[one.turn <= 2],
        one[one.turn > 3],
        one[one.offer < 100],
        one[one.forfeited == 0],
    ):
        for name, figure in indicators(cut).items():
            assert figure["value"] is not None or figure["note"], name
            assert not name.startswith("hr_") or figure["value"] is None or 1e-4 < figure["value"] < 1e4


def test_welfare_diplomacys_figures():
    found = report(shared_file("published/welfare_diplomacy_powers.csv"))
    names = ("root_nash_welfare", "basic_proficiency", "exploitability_1", "exploitability_2")
    for player in players(found, DIPLOMACY):
        (entry,) = entries(found, "self-play", player)
        assert [entry["measures"][name]["value"] for name in names] == approx(DIPLOMACY[player], abs=6e-4)
