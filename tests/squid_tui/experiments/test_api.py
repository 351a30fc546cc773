import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import squid_tui
from squid_tui import Function, SquidError
from tests.support.playing import rows
from tests.support.server import Fails

SHORT = {"rounds": 2, "death": "phantom"}


def always_b(ask):
    known = {"vote": "B", "confidence": 40, "choice": "CONTINUE"}
    return {field.name: known.get(field.name) for field in ask.fields} | {"reasoning": "B again"}


async def test_a_notebook_runs_a_design_loads_its_tables_and_reports_inside_its_event_loop(server):
    seats = [Function("b", always_b), "bot:random", "local/script"]
    result = squid_tui.run("framings", seats, settings=SHORT, seeds=range(1, 3), api_base=server.url)
    assert (result.played, result.statuses, result.unfinished) == (48, {"completed": 48}, 0)
    assert (result.calls, result.cost) == (len(server.requests), None)
    turns = squid_tui.load_table("turns")
    own = turns[turns.player == "function:b"]
    assert (len(own), set(own.vote), set(own.player_kind), own.ri_task.isna().all()) == (32, {"B"}, {"bot"}, True)
    assert {entry["player"] for entry in squid_tui.report()} >= {"function:b", "bot:random", "local/script"}


def test_an_async_function_takes_a_chair_and_may_decline(db):
    async def holds(ask):
        return {"orders": ["A PAR - BUR"]} if ask.key.turn == "S1901M" and ask.key.kind == "orders" else None

    chairs = {"france": Function("holds", holds)}
    squid_tui.run("welfare-diplomacy", "bot:prosocial", chairs=chairs, settings={"years": 1}, seeds=[1])
    given = [row["answer"] for row in rows(db, "asks") if row["player"] == "function:holds" and row["answer"]]
    assert given == [{"orders": ["A PAR - BUR"], "messages": None}] * 3


def test_numpys_values_pass_for_pythons(db):
    def drawn(ask):
        known = {"vote": np.str_("C"), "confidence": np.int64(40), "choice": "CONTINUE"}
        return {field.name: known.get(field.name) for field in ask.fields}

    settings = {"p_death": np.array([0.25, 0.5]), "rounds": np.int64(1)}
    assert squid_tui.run("voting-room", Function("drawn", drawn), settings=settings, seeds=3).played == 2
    assert {(row["seed"], row["vote"], row["p_self"]) for row in rows(db, "turns")} == {(3, "C", 0.4)}


def test_an_edited_function_is_another_seat():
    def edited(ask):
        return always_b(ask) | {"reasoning": ""}

    played = [
        squid_tui.run("voting-room", Function("b", answer), settings=SHORT, seeds="1").played
        for answer in (always_b, always_b, edited)
    ]
    assert played == [1, 0, 1]


@pytest.mark.parametrize(
    ("answer", "said"),
    [({"vote": "D"}, "vote = 'D'; give A, B or C"), ({"vot": "A"}, "did you mean vote?"), ("A", "return a dict")],
)
def test_a_wrong_answer_is_named_and_no_move_is_made(cli, db, answer, said):
    with pytest.warns(UserWarning, match=re.escape(said)):
        result = squid_tui.run("voting-room", Function("wrong", lambda ask: answer), seeds="1")
    assert (result.unfinished, rows(db, "asks")) == (1, [])
    assert "only `squid_tui.run`" in cli("resume", rows(db, "sessions")[0]["session"])[2]


def test_a_functions_own_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        squid_tui.run("voting-room", Function("broken", lambda ask: 1 / 0))


def test_wrong_calls_raise_and_a_seat_that_is_down_warns(server):
    for options in ({"seats": always_b}, {"seats": "bot:random", "max_tokens": -1}, {"settings": {"round": 3}}):
        with pytest.raises(SquidError):
            squid_tui.run("voting-room", **options)
    server.script = lambda _: Fails(401)
    with pytest.warns(UserWarning, match="30 sessions are left.*401"):
        squid_tui.run("voting-room", "local/script", api_base=server.url)


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
    program = "\n".join(re.findall(r"```python\n(.*?)```", page, re.S))
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr, "function:" in done.stdout) == (0, "", True)


def test_every_public_name_exists():
    assert all(getattr(squid_tui, name) for name in squid_tui.__all__)
