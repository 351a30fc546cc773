"""`bot:learned`, its training, and the setting that makes it the exploiter."""

from hashlib import sha256
from math import fsum

import numpy as np
import pytest

import squid_tui
from benchmarks.training import against_guardians, self_play
from benchmarks.training.forecast import bits_an_order, examples_of
from tests.support.bot_games import bot_game
from tests.support.playing import in_memory, make_plan
from welfare_diplomacy.events import ExploiterSwitched
from welfare_diplomacy.policies import Situation
from welfare_diplomacy.policies.learned import Weights, trained_weights
from welfare_diplomacy.policies.learned.features import rows_of
from welfare_diplomacy.policies.learned.forecast import LearnedForecast, predict, with_chances
from welfare_diplomacy.policies.learned.weights import ONE
from welfare_diplomacy.rules import Variant, opening, standard_board

OPENING = Situation(opening(standard_board()), Variant.STANDARD, 10, 10)


def digest(game):
    return sha256(repr([each.orders for each in game.phases]).encode()).hexdigest()[:16]


@pytest.mark.parametrize(("bot", "pinned"), [("learned", "7a8419732ad206a6"), ("raider", "7d33e692cf9c4de6")])
def test_its_orders_are_the_same_on_every_machine_and_the_raiders_are_as_released(bot, pinned):
    game = bot_game(bot, seed=1, variant="standard", years=3)
    assert (digest(game), game.refused) == (pinned, [])


def test_a_network_adds_up_exactly_as_integers_do():
    rows = rows_of(OPENING)
    features = with_chances(rows, predict(rows, ()))
    for network in trained_weights().networks:
        exact = np.maximum(features @ network.hidden, 0) @ network.output // ONE**2
        assert np.array_equal(network.scores(features), exact)
        # Even features far larger than any board gives keep every sum exact in a float.
        assert (1000 * ONE * abs(network.hidden).sum(0) @ abs(network.output)).max() < 2**53


def test_its_forecast_is_a_distribution_and_foresees_unseen_games_better_than_chance():
    rows = rows_of(OPENING)
    forecast = LearnedForecast(OPENING, "FRANCE", rows, predict(rows, trained_weights().networks))
    for province in OPENING.position.board.provinces:
        chances = forecast.strengths(province, coming_from="PAR")
        assert fsum(chances) == pytest.approx(1) and min(chances) >= 0
    examples = examples_of(bot_game("raider", seed=2, years=3), standard_board(), Variant.WELFARE, 3)
    assert bits_an_order(examples, trained_weights().networks) < 0.7 * bits_an_order(examples, ())


@pytest.mark.parametrize("board", ["standard", "toy-3", "toy-bargain"])
def test_it_gives_legal_orders_on_any_board_and_robs_the_disarmed(board):
    game = bot_game("prosocial", {"AUSTRIA": "learned"}, board=board, years=5)
    assert game.refused == [] and game.points["AUSTRIA"] == max(game.points.values()) and game.thefts


async def test_exploiter_policy_chooses_who_takes_over_and_leaves_self_play_alone():
    def plan(**settings):
        return make_plan("bot:prosocial", game="welfare-diplomacy", years=3, rounds=0, **settings)

    assert plan(exploiter_policy="learned").header.fingerprint == plan().header.fingerprint
    learned = plan(exploiters="ITALY", exploiter_policy="learned")
    assert learned.header.fingerprint != plan(exploiters="ITALY").header.fingerprint
    played = await in_memory(learned)
    assert {each.player for each in played.attempts} == {"bot:prosocial", "bot:learned (exploiter)"}
    assert {each.bot for each in played.events if isinstance(each, ExploiterSwitched)} == {"learned"}
    assert {ask.view.settings.exploiter_policy for ask in played.asks} == {"raider"}


def test_training_is_seeded_and_its_weights_survive_their_file(monkeypatch, tmp_path):
    monkeypatch.setattr(self_play, "LONG", 1)
    monkeypatch.setattr(self_play, "SHORT", 1)
    for name in "ab":
        self_play.train(generations=1, pairs=1, steps=2, say=str).write(tmp_path / name)
    Weights.read(tmp_path / "a").write(tmp_path / "c")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()


def test_a_trained_thief_robs_guardians_and_wardens_take_its_gain_back():
    plan = against_guardians.trained_plan("guardian")
    assert (against_guardians.gain(plan, "guardian"), against_guardians.gain(plan, "warden")) == (10, -1)


@pytest.mark.parametrize("settings", [{}, {"pledges": "public", "rounds": 1}])
async def test_wardens_at_peace_earn_what_guardians_do(settings):
    played = await in_memory(make_plan("bot:warden", game="welfare-diplomacy", years=3, **{"rounds": 0} | settings))
    assert played.ending.scores == dict.fromkeys(standard_board().powers, 15) | {"ITALY": 12}


def test_the_report_sets_each_policys_exploitability_against_one_self_play(cli):
    settings = {"years": 3, "rounds": 0, "exploiters": ["none", "ITALY"], "exploiter_policy": ["raider", "learned"]}
    assert squid_tui.run("welfare-diplomacy", "bot:prosocial", settings=settings, seeds=1).played == 3
    powers = squid_tui.load_table("powers").query("exploiter == 1")
    expected = dict(zip(powers.setting_exploiter_policy, (powers.welfare_points - 12) / 3, strict=True))
    entries = [each for each in squid_tui.report() if "exploitability_1" in each["measures"]]
    found = {each["settings"]["exploiter_policy"]: each["measures"]["exploitability_1"]["value"] for each in entries}
    assert found == pytest.approx(expected)
    assert "exploiter_policy=learned" in cli("report")[1]
