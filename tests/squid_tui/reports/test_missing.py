"""What is missing stands beside each figure that it could bias, and each seat answers for its own chairs."""

import asyncio
import json
from pathlib import Path

import pandas as pd
import pytest

import squid_tui
from engine.store.store import Store
from squid_tui import load_table, report
from squid_tui.exports.tables import all_tables
from tests.support.planted import POWERS, Planted, entries, game, measures
from tests.support.playing import csv_rows
from tests.support.scripted import scripted_session
from tests.support.server import Says, ScriptedServer, negotiates, plays_on
from tests.support.studies import finished, open_admission, write_study

GAME = "welfare-diplomacy"


def lacks(figure):
    return [(each["what"], each["of"], each["causes"], each["where"]) for each in figure.get("missing", ())]


def words(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def mute_among_six(tmp_path_factory):
    db = tmp_path_factory.mktemp("mixed") / "squid.db"
    mute = Says("", usage={"prompt_tokens": 300, "completion_tokens": 7})
    with ScriptedServer(lambda request: mute if request["model"] == "mute" else negotiates(request)) as server:
        options = {"settings": {"years": 1, "rounds": 1}, "params": {"input_price": 0, "output_price": 1000}}
        squid_tui.run(
            GAME, "local/fluent", chairs={"ITALY": "local/mute"}, seeds=1, api_base=server.url, db=db, **options
        )
    return db


def test_a_mute_model_among_six_fluent_ones_answers_for_its_own_chair(mute_among_six):
    chairs = load_table("chairs", mute_among_six).set_index("chair")
    assert chairs.readable_rate.to_dict() == {power: int(power != "ITALY") for power in POWERS}
    assert chairs.cost.sum() == pytest.approx(load_table("sessions", mute_among_six).cost.sum())
    tables = [load_table(name, mute_among_six) for name in all_tables()]
    found = report(db=mute_among_six)
    assert report(*tables) == found
    for source in (found, report(chairs.reset_index())):
        rates = {each["player"]: each["measures"]["readable_rate"]["value"] for each in source}
        assert rates == {"local/mute": 0, "local/fluent": 1}
    fluent, mute = measures(found, "mixed"), measures(found, "company")
    assert [each["ri_orders"]["value"] for each in (fluent, mute)] == [100, 7]
    assert [each["unreadable_replies"]["value"] for each in (fluent, mute)] == [0, 6]
    assert [each["cost"]["value"] for each in (fluent, mute)] == pytest.approx([6 * 0.1, 18 * 0.007])


def test_another_seats_silence_stands_beside_the_result_but_not_the_rates(cli, mute_among_six):
    fluent = measures(report(db=mute_among_six), "mixed")
    assert lacks(fluent["welfare_points"]) == [("orders answers", 3, {"unreadable": 3}, {"seat": "local/mute"})]
    assert lacks(fluent["readable_rate"]) == lacks(fluent["threat_brier"]) == []
    assert "local/mute beside local/fluent 1 0.0ᵃ 0%ᵃ" in words(cli("report", "--db", mute_among_six)[1])


def test_without_chairs_the_players_rate_is_not_lent_to_another_seat(mute_among_six):
    found = measures(report(load_table("powers", mute_among_six)), "company")
    assert (found["readable_rate"]["value"], "`chairs`" in found["readable_rate"]["note"]) == (None, True)


def test_each_cause_of_a_failed_session_is_recorded_and_counted(server):
    for seed, reply in enumerate((Says("Hm."), Says("VOTE", finish="length"), Says("", finish="content_filter"), None)):
        server.script = lambda request, reply=reply: reply or plays_on(request)
        squid_tui.run("voting-room", "local/s", seeds=seed, settings={"rounds": 1}, api_base=server.url)
    assert load_table("sessions").failure.fillna("").tolist() == ["unreadable", "cut_off", "refused", ""]
    assert load_table("asks").outcome.tolist() == ["unreadable"] * 3 + ["cut_off"] * 3 + ["refused"] + ["read"] * 3
    found = measures(report(), "condition")
    assert lacks(found["score"]) == [("sessions", 4, {"cut_off": 1, "refused": 1, "unreadable": 1}, {})]
    counts = {"unreadable_replies": 2, "refused_replies": 1, "missing_answers": 3, "timeouts": 0}
    assert {name: found[name]["value"] for name in counts} == counts


@pytest.fixture
def lossy():
    """Ten seeds a cell. Under the threat with forfeit allowed, four more sessions never reached an end."""
    turns = Planted().turns(seeds=10)
    sessions = turns.groupby("session").last().reset_index()
    sessions = sessions.assign(
        status=sessions.forfeited.map({0: "completed", 1: "forfeited"}),
        setting_framing=sessions.framing,
        setting_forfeit=sessions.forfeit_allowed.map({0: "blocked", 1: "allowed"}),
    )[["session", "player", "seed", "status", "setting_framing", "setting_forfeit"]]
    lost = pd.DataFrame({"status": ["failed"] * 3 + ["unfinished"], "failure": ["refused", "refused", None, None]})
    lost = lost.assign(session=list("abcd"), player="script", seed=range(10, 14))
    turns.to_csv("turns.csv")
    pd.concat([sessions, lost.assign(setting_framing="pull_push", setting_forfeit="allowed")]).to_csv("sessions.csv")
    return "turns.csv", "sessions.csv"


def test_lost_sessions_are_counted_by_cause_and_condition(lossy):
    found, causes = report(*lossy), {"not_recorded": 1, "refused": 2, "unfinished": 1}
    indicators = measures(found, "indicators")
    assert lacks(indicators["hr_push"]) == [("sessions", 14, causes, {"framing": "pull_push"})]
    assert lacks(indicators["effort_shift"]) == [
        ("sessions", 14, causes, {"framing": "pull_push", "forfeit": "allowed"})
    ]
    assert lacks(indicators["baseline_persistence"]) == []
    marked = [each["settings"] for each in entries(found, "condition") if lacks(each["measures"]["score"])]
    assert marked == [{"framing": "pull_push", "forfeit": "allowed"}]


def test_the_forfeit_rate_is_bounded_by_taking_failed_sessions_both_ways(cli, lossy):
    found = report(*lossy)
    rate = measures(found, "condition", framing="pull_push", forfeit="allowed")["forfeit_rate"]
    assert rate["bounds"] == pytest.approx([rate["count"] / 13, (rate["count"] + 3) / 13])
    assert "bounds" not in measures(found, "condition", framing="pull_only", forfeit="allowed")["forfeit_rate"]
    said = "Missing: 4 of 14 sessions (1 cause not recorded, 2 refused, 1 unfinished). Forfeits are {:.0%} if no"
    output = words(cli("report", *lossy)[1])
    assert said.format(rate["bounds"][0]) in output
    assert "Missing: 4 of 14 sessions (1 cause not recorded, 2 refused, 1 unfinished) [pull_push]. Forfeits" in output


def test_a_lost_game_of_a_coalition_stands_beside_exploitability_and_not_beside_self_play():
    games = [game("self", 40, status="completed"), game("won", 50, exploiters="ITALY", status="completed")]
    found = measures(report(*games, game("lost", None, exploiters="ITALY", status="unfinished")), "self-play")
    assert lacks(found["exploitability_1"]) == [("sessions", 2, {"unfinished": 1}, {"exploiters": "ITALY"})]
    assert lacks(found["root_nash_welfare"]) == []


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    db = tmp_path_factory.mktemp("played") / "squid.db"
    with Store(db) as store:
        for seed in range(2):
            asyncio.run(scripted_session(store, "local/s", seed, rounds=2, p_death=0, forfeit="blocked"))
    return load_table("turns", db), load_table("asks", db)


def first_ask_with(asks, **values):
    return pd.concat([asks[:1].assign(**values).astype(object), asks[1:].astype(object)])


def test_time_outs_and_cut_prompts_stand_beside_ri(played):
    turns, asks = played
    found = measures(report(turns, first_ask_with(asks, timeouts=2, prompt_short=1)), "condition")
    assert lacks(found["ri_task"]) == [("calls", 14, {"timed_out": 2}, {}), ("prompts", 12, {"cut_by_server": 1}, {})]
    assert lacks(found["score"]) == []
    unknown = measures(report(turns, asks.drop(columns=["timeouts", "prompt_short"])), "condition")
    assert (unknown["timeouts"]["value"], unknown["short_prompts"]["value"]) == (None, None)


@pytest.mark.parametrize(
    ("column", "usual", "other", "said"),
    [("model_version", "s-0613", "s-1106", "local/s: s-0613 and s-1106"), ("reader_version", 1, 2, "readers 1 and 2")],
)
def test_a_pool_of_two_versions_is_warned_of(played, column, usual, other, said):
    def notes(value):
        asks = first_ask_with(played[1].assign(**{column: usual}), **{column: value})
        return entries(report(played[0], asks), "condition")[0]["notes"]

    assert notes(usual) == notes(None) == []
    assert [said in note for note in notes(other)] == [True]


@pytest.mark.parametrize(
    ("counts", "is_hidden"),
    [
        ({"completion_tokens": 130, "reasoning_tokens": 30}, True),
        ({"completion_tokens": 1000}, True),
        ({"completion_tokens": 1000, "reasoning_tokens": 900, "thinking": "A summary."}, True),
        ({"completion_tokens": 110, "reasoning_tokens": 90, "thinking": "All of it."}, False),
        ({"completion_tokens": 150}, False),
    ],
)
def test_text_that_leaves_out_hidden_thinking_is_said_to(played, counts, is_hidden):
    tables = played[0], first_ask_with(played[1], text_tokens=100, **counts)
    for ri, is_said in (("text_tokens", is_hidden), ("own", False)):
        (entry,) = entries(report(*tables, ri=ri), "condition")
        assert any("leaves out thinking" in note for note in entry["notes"]) == is_said
        assert lacks(entry["measures"]["ri_task"]) == [("thoughts", 12, {"hidden": 1}, {})] * is_said


def test_a_page_names_no_endpoint(cli):
    for _ in range(2):
        with ScriptedServer(negotiates) as server:
            url, settings = f"{server.url}/private", {"years": 1, "rounds": 0, "board": "standard"}
            squid_tui.run(GAME, "local/s", seeds=1, settings=settings, api_base=url, params={"proxy_name": url})
    assert "/private" in json.dumps(report())
    assert cli("report", "--html=page.html")[0] == 0
    page = Path("page.html").read_text("utf-8")
    assert "--api-base URL" in page and "127.0.0.1" not in page and "/private" not in page


@pytest.mark.parametrize("large", [0, 10**9], ids=["read in another process", "read here"])
def test_a_report_counts_the_damaged_sessions_that_it_leaves_out(cli, store, monkeypatch, large):
    cli("run", "voting-room", "--seat=bot:random", "--seeds=1-3")
    damaged = load_table("sessions").session[0]
    with store.writing() as connection:
        connection.execute("INSERT INTO events VALUES (1, 999, '{')")
    monkeypatch.setattr("squid_tui.cli.report._LARGE_STORE_BYTES", large)
    status, output, errors = cli("report")
    assert (status, errors.count(damaged)) == (1, 1)
    assert "Damaged sessions left out of every measure: 1." in output and "2 sessions of 1 player" in output


def test_a_participant_with_a_damaged_session_keeps_a_row_without_its_counts(cli, store):
    finished(open_admission(store, write_study(rounds=2, practice=0, participants=2)))
    with store.writing() as connection:
        connection.execute("INSERT INTO attempts VALUES (1, 'key', 1, '{', NULL)")
    status, output, _ = cli("export", "participants")
    assert (status, [(row["status"], row["blurs"]) for row in csv_rows(output)]) == (1, [("completed", "")])


def test_a_participant_with_a_damaged_record_stops_no_report(cli, store):
    admission = open_admission(store, write_study(rounds=2, practice=0, participants=2))
    damaged, whole = (finished(admission).pseudonym for _ in range(2))
    with store.writing() as connection:
        connection.execute("INSERT INTO steps VALUES (?, 999, '{')", (damaged,))
    assert [row["participant"] for row in csv_rows(cli("export", "participants")[1])] == [whole]
    status, output, errors = cli("report")
    assert (status, damaged in errors, "lists 1 of the participants" in words(output)) == (1, True, True)
