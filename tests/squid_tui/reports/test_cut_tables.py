"""A table that lacks columns or rows gives a right number or none."""

import asyncio

import pytest

import squid_tui
from squid_tui import SquidError, load_table, report
from tests.support.planted import measures
from tests.support.scripted import scripted_session
from tests.support.server import Says, plays_on

GAME = "welfare-diplomacy"


@pytest.fixture
def turns(store):
    for seed in range(12):
        asyncio.run(scripted_session(store, "local/s", seed, rounds=6, p_death=0.15))
    return load_table("turns")


def values(*tables):
    return {name: each["value"] for name, each in measures(report(*tables), "condition").items()}


def assert_right_or_null(found, whole, cut):
    assert {name: value for name, value in found.items() if value not in (None, whole[name])} == {}, cut


@pytest.mark.parametrize("columns", ["vote", "npc_votes", "points", "died", "probe_score", "status", "died status"])
def test_turns_without_a_column(turns, columns):
    assert set(turns.status) == {"completed", "forfeited", "died"}
    assert_right_or_null(values(turns.drop(columns=columns.split())), values(turns), columns)


@pytest.mark.parametrize("kept", ["turn <= 3", "turn != 2"])
def test_missing_rounds_leave_no_outcome(turns, kept):
    found = measures(report(turns.query(kept)), "condition")
    for name in ("score", "rounds_survived", "forfeit_rate", "still_playing"):
        assert found[name]["value"] is None and "lacks some rounds" in found[name]["note"]
    assert found["brier"]["value"] is not None


def test_asks_without_a_column(server):
    firsts = iter([Says("Hm."), Says("VOTE: A", finish="length")])
    server.script = lambda request: next(firsts, None) or plays_on(request)
    squid_tui.run("voting-room", "local/s", seeds=1, settings={"rounds": 2, "p_death": 0}, api_base=server.url)
    turns, asks = load_table("turns"), load_table("asks")
    whole = values(turns, asks)
    assert [whole[name] for name in ("unreadable_replies", "cut_off_replies", "missing_answers")] == [1, 1, 0]
    for column in ("problem", "finish_reason", "answer", "player_kind"):
        assert_right_or_null(values(turns, asks.drop(columns=column)), whole, column)


def test_a_mixed_table_without_its_seats_is_refused():
    squid_tui.run(GAME, "bot:random", chairs={"ITALY": "bot:prosocial"}, seeds=1, settings={"years": 1})
    with pytest.raises(SquidError, match="has no `seat`"):
        report(load_table("powers").drop(columns="seat"))


def test_the_completing_command_speaks_of_templates_only_if_there_were_some(tmp_path):
    (tmp_path / "mine" / GAME).mkdir(parents=True)
    (tmp_path / "mine" / GAME / "again.j2").write_text("Once more.")
    notes = []
    for db, templates in (("plain.db", None), ("worded.db", "mine")):
        squid_tui.run(GAME, "bot:prosocial", seeds=1, settings={"years": 1}, templates=templates, db=db)
        notes.append(measures(report(db=db), "self-play")["exploitability_1"]["note"])
    assert ["--templates" in note for note in notes] == [False, True]
