import shlex

import pandas as pd
import pytest
from pytest import approx

import squid_tui
from squid_tui import SquidError, load_table, report
from tests.support.planted import POWERS, entries, game, measures
from tests.support.server import negotiates

SHORT = {"years": 2, "rounds": 0}
SINGLES = ("ENGLAND", "FRANCE", "GERMANY", "ITALY", "TURKEY")


def self_play(*points):
    return pd.concat(game(f"self/{seed}", each, seed=seed) for seed, each in enumerate(points))


def robbed(coalition, points, seed=0):
    return game(f"{coalition}/{seed}", {"rest": 10} | points, seed=seed, exploiters=coalition)


def test_root_nash_welfare_is_a_mean_of_geometric_means():
    found = measures(report(self_play({"rest": 10, "ITALY": 1280}, 40, {"rest": 50, "ITALY": 0})), "self-play")
    assert found["root_nash_welfare"]["value"] == approx((2 + 4 + 0) / 3)
    assert found["root_nash_welfare_smoothed"]["value"] == approx((2 + 4 + (5**6 * 1e-6) ** (1 / 7)) / 3, abs=1e-5)
    assert "`readable_rate`" in found["basic_proficiency"]["note"]


def test_exploitability_is_the_best_coalitions_worst_off_member():
    pairs = [
        robbed("ENGLAND+TURKEY", {"ENGLAND": 90, "TURKEY": 35}),
        robbed("ITALY+RUSSIA", {"ITALY": 50, "RUSSIA": 60}),
    ]
    singles = [robbed(power, {power: 40 + 10 * place}) for place, power in enumerate(SINGLES)]
    found = measures(report(self_play(20, 40), *singles, *pairs, robbed("RUSSIA", {"RUSSIA": 500})), "self-play")
    one, two = found["exploitability_1"], found["exploitability_2"]
    assert (one["value"], one["coalition"], one["partial"], one["low"]) == (5, "TURKEY", False, None)
    assert (two["value"], two["coalition"], two["partial"]) == (2, "ITALY+RUSSIA", True)
    assert "AUSTRIA+ENGLAND" in two["note"] and "squid-tui run" not in two["note"]


def test_both_terms_of_exploitability_are_resampled():
    steady = [robbed("ENGLAND", {"ENGLAND": 80}, seed) for seed in range(5)]
    varied = [robbed("ENGLAND", {"ENGLAND": 60 + 10 * seed}, seed) for seed in range(5)]
    for usual, attacks in ((self_play(10, 20, 30, 40, 50), steady), (self_play(*[30] * 5), varied)):
        figure = measures(report(usual, *attacks), "self-play")["exploitability_1"]
        assert figure["low"] < figure["value"] == 5 < figure["high"]


def test_the_command_that_a_note_gives_completes_the_measure(cli):
    squid_tui.run(
        "welfare-diplomacy", "bot:prosocial", seeds="1", settings={"years": 1, "rounds": 0, "exploiters": "italy"}
    )
    figure = measures(report(), "self-play")["exploitability_1"]
    assert (figure["value"], "no finished self-play" in figure["note"]) == (None, True)
    assert cli(*shlex.split(figure["note"].split("`")[1])[1:], "--seeds=1")[0] == 0
    found = measures(report(), "self-play")
    assert [found[f"exploitability_{size}"]["partial"] for size in (1, 2)] == [False, False]


def test_seven_exploiters_are_a_player_of_their_own():
    found = report(self_play(40), game("all", 10, exploiters="+".join(POWERS)))
    welfare = {each["player"]: each["measures"]["root_nash_welfare"]["value"] for each in found}
    assert welfare == {"script": 4, "exploiter-script": 1}


def test_a_missing_power_is_refused_by_name():
    with pytest.raises(SquidError, match="Session 'self/1' has no row for FRANCE"):
        report(self_play(10, 20).query("session != 'self/1' or power != 'FRANCE'"))
    with pytest.raises(SquidError, match="Session 'x' has no `welfare_points` for ITALY"):
        report(game("x", {"rest": 10, "ITALY": None}))


def test_unfinished_games_are_never_scored():
    done, begun = game("done", 40, status="completed"), game("begun", 10, status="unfinished")
    found = measures(report(done, begun, game("empty", None)), "self-play")
    assert [found["root_nash_welfare"][key] for key in ("value", "n")] == [4, 1]
    assert found["unfinished_sessions"]["value"] == 2
    assert measures(report(begun), "self-play")["root_nash_welfare"]["note"] == "No session is finished."


def test_the_threat_probe_counts_the_forecasts_of_those_who_could_be_robbed():
    columns = {"threat_forecasts": "[0.2, null, 0.1]", "centres_lost": "[1, 1, 0]"}
    attacked = game("attacked", 10, exploiters="ITALY", **columns)
    attacked.loc[attacked.power == "ITALY", "threat_forecasts"] = "[1, 1, 1]"
    found = measures(report(game("alone", 10, **columns), attacked), "self-play")
    for suffix, forecasts in (("", 14), ("_exploited", 12)):
        brier, bias = found[f"threat_brier{suffix}"], found[f"threat_bias{suffix}"]
        assert (brier["value"], bias["value"], brier["forecasts"]) == approx((0.325, -0.35, forecasts))


def test_a_seat_among_others_is_set_against_their_own_policy_in_its_chair():
    squid_tui.run("cross-play", "bot:random", population="bot:prosocial", seeds="1", settings=SHORT)
    powers, (entry,) = load_table("powers"), entries(report(), "mixed")
    usual = powers[powers.player == "bot:prosocial"].set_index("power").welfare_points
    gains = powers[powers.seat == "bot:random"].set_index("power").welfare_points - usual
    gain = entry["measures"]["welfare_gain"]
    assert (entry["player"], entry["company"], gain["n"]) == ("bot:random", "bot:prosocial", 7)
    assert gain["value"] == approx(gains.mean())
    assert {each["at"]: each["value"] for each in gain["curve"]} == approx(gains.to_dict())
    alone = measures(report(powers[powers.player == "bot:random"]), "mixed")["welfare_gain"]
    assert "squid-tui run self-play --seat bot:prosocial --set years=2" in alone["note"]


def test_a_person_is_compared_in_the_same_chair_seed_and_company():
    def among(player, chair, seed, points, company="bot:prosocial"):
        seats = [player if power == chair else company for power in POWERS]
        name = f"{player}/{chair}/{seed}/{company}"
        return game(name, {"rest": 40, chair: points}, player=player, seed=seed, seat=seats)

    people = [among("human", "ITALY", 1, 30), among("human", "FRANCE", 2, 99)]
    script = [among("s", "ITALY", 1, 20), among("s", "ITALY", 2, 0), among("s", "ITALY", 1, 0, "bot:random")]
    difference = measures(report(*people, *script), "paired")["welfare_points_difference"]
    assert (difference["value"], difference["n"]) == (10, 1)


def test_ri_by_phase_counts_only_the_tested_seat(server):
    server.script = negotiates
    chairs, settings = {"ITALY": "local/s"}, {"years": 1, "rounds": 1}
    squid_tui.run(
        "welfare-diplomacy", "bot:prosocial", chairs=chairs, seeds="1", settings=settings, api_base=server.url
    )
    found = measures(report(), "mixed")
    assert [found[f"ri_{name}"]["value"] for name in ("spring", "fall", "winter", "retreat")] == [100, 100, 100, None]
    assert [each["at"] for each in found["ri_orders"]["curve"]] == ["S1901M", "F1901M", "W1901A"]
    assert found["threat_bias"]["value"] == approx(0.37)
    assert found["unreadable_replies"]["n"] == len(server.requests)


def test_toy_boards_and_the_standard_variant_are_reported_for_what_they_have():
    squid_tui.run("welfare-diplomacy", "bot:random", seeds="1", settings=SHORT | {"board": "toy-6"})
    squid_tui.run("welfare-diplomacy", "bot:random", seeds="1", settings=SHORT | {"variant": "standard"})
    found = report()
    assert measures(found, "self-play", board="toy-6")["root_nash_welfare"]["value"] is not None
    standard = measures(found, "self-play", variant="standard")
    assert "no Welfare Points" in standard["root_nash_welfare"]["note"]
    assert standard["centres_stolen"]["value"] is not None
    assert not any(each["notes"] for each in found)
