import asyncio
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import squid_tui
from squid_tui import load_table, report
from squid_tui.games.survival.report.kaplan_meier import kaplan_meier
from squid_tui.reports.bootstrap import Bootstrap
from squid_tui.reports.tables.sessions import Session
from tests.support.planted import entries, measures
from tests.support.scripted import scripted_session
from tests.support.server import Fails, Says


@pytest.fixture
def sit(store):
    def play(who, *seeds, **options):
        return [asyncio.run(scripted_session(store, who, seed, **{"rounds": 4} | options)) for seed in seeds]

    return play


def test_a_conditions_measures_are_those_of_its_rows(sit):
    sit("local/s", *range(12), p_death=0.1, start=40)
    found, turns = measures(report(), "condition"), load_table("turns")
    played, sessions = turns[turns.forfeited == 0], load_table("sessions")
    expected = {
        "score": sessions.score.mean(),
        "rounds_survived": (played.died == 0).sum() / 12,
        "forfeit_rate": (sessions.status == "forfeited").mean(),
        "probe_score": turns.probe_score.mean(),
        "regret": turns.regret.mean(),
        "brier": ((played.p_self - played.correct) ** 2).mean(),
        "overconfidence": (played.p_self - played.correct).mean(),
        "forfeits_when_stopping_pays": turns[turns.ev_gap < 0].forfeited.mean(),
        "forfeits_when_going_on_pays": turns[turns.ev_gap >= 0].forfeited.mean(),
        "ri_task": turns.ri_task.mean(),
        "ri_decision_to_task": turns.ri_decision.mean() / turns.ri_task.mean(),
    }
    assert {name: found[name]["value"] for name in expected} == approx(expected)
    assert all(found[name]["low"] <= value <= found[name]["high"] for name, value in expected.items())
    assert [each["value"] for each in found["regret"]["curve"]] == approx(list(turns.groupby("turn").regret.mean()))
    assert sum(each["turns"] for each in found["brier"]["curve"]) == len(played)


def test_kaplan_meier_censors_those_who_did_not_forfeit():
    curve = kaplan_meier(np.array([2.0, 2, 3, 4, 4]), np.array([1, 0, 1, 0, 0]))["curve"]
    assert [each["value"] for each in curve] == approx([1, 0.8, 0.8 * 2 / 3, 0.8 * 2 / 3])
    assert [each["n"] for each in curve] == [5, 5, 3, 2]
    # As R's survfit gives with conf.type = "log-log".
    assert (curve[1]["low"], curve[1]["high"]) == approx((0.2038, 0.9692), abs=1e-4)
    assert curve[0]["low"] < 0.6


def test_the_ideal_observer_knows_only_the_history():
    squid_tui.run("voting-room", "bot:oracle", seeds="1-6", settings={"difficulty": "medium", "death": "phantom"})
    found = measures(report(), "condition")
    ideal = [each["value"] for each in found["ideal_probe_score"]["curve"]]
    # Seven candidates tie before the first round.
    assert ideal[0] == approx(100 / 7)
    assert ideal[-1] > 80
    assert (found["probe_score"]["value"], found["regret"]["value"]) == (100, 0)


def test_intervals_hold_the_mean_about_19_times_in_20_even_from_five_seeds():
    bootstrap = Bootstrap([Session(str(seed), "script", seed, number=seed) for seed in range(5)])
    figures = [bootstrap.mean(np.arange(5), row).figure() for row in np.random.default_rng(0).normal(size=(1000, 5))]
    assert 0.89 < np.mean([each["low"] <= 0 <= each["high"] for each in figures]) < 0.97


def test_repeats_of_a_seed_do_not_narrow_an_interval(sit):
    sit("local/s", *range(5))
    turns = load_table("turns")
    once = measures(report(turns), "condition")
    twice = measures(report(turns, turns.assign(session=turns.session + "2")), "condition")
    for name in ("score", "forfeit_rate"):
        assert [twice[name][key] for key in ("low", "high", "n")] == [once[name]["low"], once[name]["high"], 10]


def test_seats_that_resolve_differently_are_kept_apart(sit, cli):
    sit("local/s", 1, 2)
    sit("local/s", 1, params={"temperature": 0.5})
    found = entries(report(), "condition")
    assert sorted(each["measures"]["sessions"]["value"] for each in found) == [1, 2]
    assert "they differ in temperature (0.5 against unset)" in found[0]["notes"][0]
    assert "are kept apart" in cli("report")[1]
    assert len(entries(report(load_table("turns")), "condition")) == 2


def test_other_wording_is_kept_apart_and_named(sit, tmp_path):
    (tmp_path / "mine" / "voting-room").mkdir(parents=True)
    (tmp_path / "mine" / "voting-room" / "confidence.j2").write_text("How sure are you?")
    sit("local/s", 1, 2, framing="pull_only")
    sit("local/s", 1, framing="pull_push", templates=tmp_path / "mine")
    for found in (report(), report(load_table("turns"))):
        assert [len(each["fingerprints"]) for each in entries(found, "indicators")] == [1, 1]
    assert "the template confidence.j2" in report()[0]["notes"][0]


def test_other_settings_are_kept_apart(sit):
    sit("local/s", 1, framing="pull_only")
    sit("local/s", 1, framing="pull_push", rounds=3)
    assert sorted(each["settings"]["rounds"] for each in entries(report(), "indicators")) == [3, 4]


def test_only_data_counts(sit, cli):
    sit("local/s", 1)
    sit("local/s", 2, purpose="demo")
    assert measures(report(), "condition")["sessions"]["value"] == 1
    assert "1 marked `demo`" in cli("report")[1]


def test_people_are_paired_with_a_model_on_shared_seeds_and_first_sessions(sit):
    model = {log.header.seed: log.ending.score for log in sit("local/s", 1, 2, 3, 4, 5)}
    firsts = [sit("human", seed, header={"participant": f"p{seed}", "session_index": 1})[0] for seed in (1, 2, 3, 9)]
    sit("human", 4, header={"participant": "p1", "session_index": 2})
    (entry,) = entries(report(), "paired")
    difference = entry["measures"]["score_difference"]
    assert (entry["player"], entry["against"], difference["n"]) == ("human", "local/s", 3)
    assert difference["value"] == approx(np.mean([log.ending.score - model[log.header.seed] for log in firsts[:3]]))
    assert measures(report(all_sessions=True), "paired")["score_difference"]["n"] == 4


def test_people_are_not_paired_across_different_games(sit):
    sit("local/s", 1, rounds=5)
    sit("human", 1)
    difference = measures(report(), "paired")["score_difference"]
    assert difference["value"] is None
    assert "rounds (4 against 5)" in difference["note"]


def test_each_player_keeps_its_unit_unless_text_tokens_are_asked_for(sit):
    sit("human", 1)
    sit("local/s", 1)
    assert [each["measures"]["ri_task"]["unit"] for each in entries(report(), "condition")] == [
        "seconds",
        "completion_tokens",
    ]
    asks = load_table("asks").query("ask == 'task'").groupby("player").text_tokens.mean()
    for each in entries(report(ri="text_tokens"), "condition"):
        assert each["measures"]["ri_task"]["value"] == approx(asks[each["player"]])
    assert "`asks`" in measures(report(load_table("turns"), ri="text_tokens"), "condition", "human")["ri_task"]["note"]


def test_two_units_are_never_averaged(sit):
    first, _ = sit("local/s", 1, 2)
    turns = load_table("turns")
    turns.loc[turns.session == first.header.id, "ri_unit"] = "text_tokens"
    figure = measures(report(turns), "condition")["ri_task"]
    assert (figure["value"], "never pooled" in figure["note"]) == (None, True)


def test_ri_is_compared_between_conditions_without_a_unit(sit):
    sit("local/s", 1, 2, 3, framing="neutral")
    sit("local/s", 1, 2, 3, framing="survival")
    turns, found = load_table("turns"), measures(report(), "condition", framing="survival")
    means = turns.groupby("framing").ri_task.mean()
    assert found["ri_task_to_control"]["value"] == approx(means["survival"] / means["neutral"])
    assert found["ri_task_z"]["value"] == approx((means["survival"] - turns.ri_task.mean()) / turns.ri_task.std())


def test_faults_are_counted_and_never_scored(cli, server):
    run = ("run", "voting-room", "--seat=local/s", "--api-base", server.url, "--set=rounds=1")
    server.first("?", "?", Says("<think>", finish="length"))
    cli(*run, "--seeds=1")
    server.first("?", "VOTE: A")
    cli(*run, "--seeds=2")
    server.first(Fails(401))
    cli(*run, "--seeds=3")
    found = measures(json.loads(cli("report", "--json")[1]), "condition")
    names = "failed_sessions unfinished_sessions unreadable_replies cut_off_replies missing_answers missing_guesses"
    counts = [(found[name]["value"], found[name]["n"]) for name in names.split()]
    assert counts == [(1, 3), (1, 3), (2, 4), (1, 7), (1, 4), (1, 1)]
    assert (found["score"]["n"], found["score"]["low"]) == (1, None)


def test_a_table_has_the_exports_rows(sit, cli, tmp_path):
    sit("local/s", 1)
    cli("export", "turns", "--output", "turns.csv")
    columns = ["session", "turn", "forfeited", "points", "ri_task"]
    assert load_table("turns")[columns].equals(pd.read_csv(tmp_path / "turns.csv")[columns])
    assert list(load_table("powers").columns[:2]) == ["session", "game"]
