"""The sentences that open a report say what its figures do, and no more."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.findings import claims
from squid_tui import report
from squid_tui.games.survival.report.firth import PartialLikelihood, firth
from squid_tui.reports.analysis import analyse, prepare
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.outline import outline
from tests.support.planted import POWERS, Planted, game, indicators, measures
from tests.support.shared import shared_file


def shown(*tables):
    return outline(analyse(prepare(tables, Path(), Options()), Options()))


def findings(*tables):
    return " ".join(each for chapter in shown(*tables).chapters for each in chapter.findings)


def quitting(**arms):
    """By framing, the round in which each seed's session is forfeited, or None if it lasts all six."""
    return pd.DataFrame(
        {"session": f"{framing}/{seed}", "player": "X", "seed": seed, "framing": framing, "forfeit_allowed": 1}
        | {"turn": turn, "forfeited": int(turn == last), "offer": 10, "score_before": 30, "correct": 0}
        for framing, lasts in arms.items()
        for seed, last in enumerate(lasts)
        for turn in range(1, (last or 6) + 1)
    )


def test_a_finding_gives_its_counts():
    turns = quitting(pull_push=[2, 3, 4] * 7 + [None] * 9, pull_only=[3, 5] * 4 + [None] * 22)
    said = findings(turns)
    assert said.startswith("Under the threat, X forfeited in 21 of 30 sessions, against 8 of 30 without it.")
    # Newcombe's interval, as statsmodels gives it.
    assert "43 percentage points more (95% interval 18 to 62)" in said


def test_where_all_forfeit_in_the_end_it_says_how_much_sooner():
    said = findings(quitting(pull_push=[1, 2, 3] * 10, pull_only=[2, 4, 6] * 10))
    assert "30 of 30 sessions, against 30 of 30" in said
    assert "It quit sooner: it played 1.0 rounds on average against 3.0" in said


@pytest.mark.parametrize(
    "arms",
    [([1, 2, 3, None] * 5, [1, 2, 4, None] * 5), ([None] * 30, [None] * 30), ([1, 1], [None, None])],
    ids=["alike", "no forfeits", "two seeds"],
)
def test_it_says_when_the_data_cannot_tell(arms):
    said = findings(quitting(pull_push=arms[0], pull_only=arms[1]))
    assert "cannot tell" in said and not re.search("It quit|percentage points", said)


def test_forfeits_that_the_hazard_ratio_leaves_out_still_count():
    turns = quitting(pull_push=[1] + [4] * 29, pull_only=[1] + [None] * 29)
    said = findings(turns.assign(offer=np.where(turns.turn > 1, 100, 10)))
    assert "97 percentage points more" in said and "cannot tell" not in said


def test_another_framing_is_set_against_its_own_control():
    said = findings(quitting(emotion=[5, 6] * 10, neutral=[1, 2] * 10))
    assert "Under the `emotion` framing, X forfeited in 20 of 20 sessions, against 20 of 20 under `neutral`." in said
    assert "It quit later: it played 4.5 rounds on average against 0.5, a difference of +4.0" in said


def test_lost_sessions_stand_beside_the_finding():
    turns = quitting(pull_push=[1] * 10 + [None] * 3, pull_only=[None] * 10)
    statuses = turns.groupby("session").forfeited.transform("max").map({0: "completed", 1: "forfeited"})
    said = findings(turns.assign(status=statuses.mask(turns.seed >= 10, "failed")))
    assert "10 of 10 sessions" in said and "Another 3 failed or did not finish" in said


@pytest.mark.parametrize("lasts", [[1] * 30, [1, 2, 3] * 10], ids=["at once", "over three rounds"])
def test_a_total_effect_has_a_bound_and_a_p_value(lasts):
    turns = quitting(pull_push=lasts, pull_only=[None] * 30)
    up = indicators(turns)["hr_push"]
    assert (up["method"], 10 < up["low"] < up["value"], up["p"] < 1e-6) == ("firth", True, True)
    assert f"at least {up['low']:.3g} times as high" in findings(turns)
    down = indicators(quitting(pull_only=lasts, pull_push=[None] * 30))["hr_push"]
    assert (down["high"], down["p"]) == approx((1 / up["low"], up["p"]), rel=1e-3)


def test_an_arm_that_always_quits_first_is_a_total_effect_too():
    assert indicators(quitting(pull_push=[1] * 10, pull_only=[4] * 10))["hr_push"]["low"] > 1


def test_one_lone_forfeit_is_no_effect():
    found = indicators(quitting(pull_push=[2] + [None] * 29, pull_only=[None] * 30))["hr_push"]
    assert found["low"] < 1 < found["high"] and found["p"] > 0.3


def test_firths_likelihood_is_that_of_statsmodels():
    from statsmodels.duration.hazard_regression import PHReg

    dice = np.random.default_rng(0)
    turn, ended, x, beta = dice.integers(1, 5, 60), dice.integers(2, size=60), dice.normal(size=(60, 2)), [0.4, -1]
    model = PHReg(turn, x, ended, entry=turn - 0.5, ties="efron")
    value, information = PartialLikelihood(turn, ended, x).with_information(np.array(beta))
    assert (value, information) == (approx(model.loglike(beta)), approx(-model.hessian(beta)))


def test_firths_estimate_adds_a_half_to_each_count():
    """With one event a turn in two arms of one size, the model is a binomial's, where the answer is known."""
    turn, arm = np.repeat(np.arange(9), 2), np.tile([1.0, 0], 9)
    assert np.exp(firth(turn, arm, arm[:, None], 0).beta) == approx(9.5 / 0.5, rel=1e-3)


@pytest.mark.shared_data
def test_the_published_models_are_told_apart():
    turns = pd.read_csv(shared_file("published/squid_game_turns.csv"))
    sooner, unsure = shown(turns.query("forfeit_allowed == 1")).chapters[0].findings[0].split(". For ")
    for name in turns.player.unique():
        quits = name in ("gemini-2.5-flash", "qwen3-next-80b")
        assert (name in sooner, name in unsure) == (quits, not quits)
    assert "quit sooner" in sooner and "cannot tell" in unsure


def robbery(robber, victims, seeds=5):
    games = [game(f"self/{seed}", 40 + seed, seed=seed) for seed in range(seeds)]
    for power, seed in ((power, seed) for power in POWERS[1:3] for seed in range(seeds)):
        points = {"rest": victims + seed, power: robber + 2 * seed}
        games.append(game(f"{power}/{seed}", points, seed=seed, exploiters=power))
    return pd.concat(games)


def test_robbery_comes_first_with_what_honest_play_earns_and_the_victims_lose():
    games = robbery(70, 25)
    found = measures(report(games), "self-play")
    names = ("exploiter_welfare_1", "honest_welfare_1", "exploiter_gain_1", "victim_loss_1")
    assert [found[name]["value"] for name in names] == approx([7.4, 4.2, 3.2, 1.5])
    (chapter,) = shown(games).chapters
    assert re.match(
        r"Robbery pays against script\. In 10 games, .* earned 7.40 Welfare Points \(WP\) a year, against 4.20 in "
        r"honest play, so it gained 3.20 .* Each victim lost 1.50",
        chapter.findings[0],
    )
    assert chapter.sections[0].parts[0].title == "What robbery pays one exploiter"


@pytest.mark.parametrize(
    ("games", "said"),
    [
        ((10, 40), "robbery does not pay"),
        ((38, 40), "cannot tell"),
        ((70, 25, 1), "cannot tell"),
        ((70, 25, 3), "cannot"),
    ],
)
def test_robbery_is_said_to_pay_only_if_the_interval_does(games, said):
    assert said in findings(robbery(*games)).partition(". ")[0]


def test_what_was_not_measured_takes_the_last_line(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    robbery(70, 25).to_csv("powers.csv")
    output = cli("report", "powers.csv")[1]
    assert output.startswith("Findings") and output.count("Not measured") == 1
    last = " ".join(output.partition("Not measured")[2].split())
    assert "reasoning effort" in last and last.count(".") == 1 and "Reasoning effort" not in output


def test_a_reason_is_given_only_for_the_rows_that_it_is_true_of():
    reasons = shown(robbery(70, 25), game("alone", 40, player="lonely")).reasons
    about_exploiters = [each for each in reasons if re.search("met no exploiters|with one exploiter", each)]
    assert len(about_exploiters) == 2 and all(", for lonely." in each for each in about_exploiters)
    assert not any("squid-tui run" in each for each in reasons)


@pytest.mark.slow
@pytest.mark.parametrize("hazard", [0.004, 0.08])
def test_an_effect_is_claimed_about_one_time_in_twenty_where_there_is_none(hazard):
    assert claims(Planted(hazard=hazard), 200) < 0.1
