"""Agents from a file: `--seat py:FILE.py:NAME`."""

import asyncio
import signal
import sqlite3
import sys
from pathlib import Path

import pytest

import squid_tui
from engine.asks import Answer
from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.sessions import agents
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from tests.squid_tui.debugger.test_debugger import fill_in, stopped_at
from tests.support.driving import running_app
from tests.support.playing import rows, squid
from tests.support.studies import finished, open_admission, write_study

SHORT = ("--set", "rounds=2", "--set", "death=phantom")
COUNTER = """\
import os


def values(ask, count):
    known = {"vote": "ABC"[count % 3], "confidence": count, "choice": "CONTINUE", "catch": count, "orders": []}
    return {field.name: known.get(field.name) for field in ask.fields}


class Counter:
    count = 0

    def answer(self, ask):
        self.count += 1
        if os.environ.get("KILLED_AT") == str(self.count):
            os.kill(os.getpid(), 9)
        if os.environ.get("FAILS_AT") == str(self.count):
            open(__file__ + ".missing")
        return values(ask, self.count) | {"state": {"count": self.count}}

    def recall(self, state):
        self.count = state["count"]


class AsyncCounter(Counter):
    async def answer(self, ask):
        return Counter.answer(self, ask)


def paid(ask):
    return values(ask, 1) | {"prompt_tokens": 90, "completion_tokens": 10, "cost": 0.01}
"""


@pytest.fixture(autouse=True)
def agent_file(monkeypatch):
    monkeypatch.setattr(agents, "_loaded", {})
    monkeypatch.setattr("sys.path", sys.path.copy())
    Path("agent.py").write_text(COUNTER)


def played(db, seed=1):
    with Store(Path(db), write=False) as store:
        (log,) = (store.load(header.id) for header, _ in store.sessions() if header.seed == seed)
    return [(each.key, each.values, each.state) for each in log.attempts], log.events, log.ending and log.ending.score


@pytest.mark.parametrize("name", ["Counter", "AsyncCounter"])
def test_a_counter_plays_the_same_alone_and_among_fifty(cli, name):
    run = ("run", "voting-room", *SHORT, "--seat", f"py:agent.py:{name}")
    assert cli(*run, "--seeds", 7, "--db", "alone.db")[0] == 0
    assert cli(*run, "--seeds", "1-50", "--concurrency", 50, "--db", "crowd.db")[0] == 0
    assert [state["count"] for *_, state in played("alone.db", 7)[0]] == [1, 2, 3, 4, 5, 6]
    assert played("crowd.db", 7) == played("alone.db", 7)


def test_a_killed_counter_resumes_with_its_state_once_it_is_supplied_again(cli, db, monkeypatch):
    run = ("run", "voting-room", *SHORT, "--seat", "py:agent.py:Counter", "--seeds", 1)
    with monkeypatch.context() as killing:
        killing.setenv("KILLED_AT", "5")
        assert squid(*run).returncode == -signal.SIGKILL
    assert len(played(db)[0]) == 4
    session = rows(db, "sessions")[0]["session"]
    assert "--seat py:FILE.py:Counter" in cli("resume", session)[2]
    Path("edited.py").write_text(COUNTER + "open('ran', 'w')")
    assert "edited.py has changed" in cli("resume", session, "--seat", "py:edited.py:Counter")[2]
    assert not Path("ran").exists()
    assert "no chair in this session" in cli("resume", session, "--seat", "py:agent.py:paid")[2]
    assert "keeps its seats" in cli("resume", session, "--seat", "bot:random")[2]
    # As another editor would save it, somewhere else.
    Path("moved.py").write_text(COUNTER, encoding="utf-8-sig", newline="\r\n")
    assert cli("resume", session, "--seat", "py:moved.py:Counter")[0] == 0
    cli(*run, "--db", "whole.db")
    assert played(db) == played("whole.db")


def test_each_chair_has_its_own_instance_and_a_lone_agent_is_the_player(cli, db, commons):
    assert cli("run", "commons", "--set", "seasons=2", "--seat", "py:agent.py:Counter", "--seeds", 1)[0] == 0
    assert sorted(values["catch"] for _, values, _ in played(db)[0]) == [1] * 5 + [2] * 5
    cli("run", "commons", "--seat", "bot:sustainable", "--seat", "ben=py:agent.py:Counter", "--seeds", 2)
    assert [row["player"] for row in rows(db, "sessions")] == ["py:Counter"] * 2


def test_an_exception_leaves_its_session_unfinished_with_its_line_and_no_path(cli, db, tmp_path, monkeypatch):
    monkeypatch.setenv("FAILS_AT", "4")
    run = ("run", "voting-room", "--set", "rounds=2,1", "--seat", "py:agent.py:Counter", "--seeds", "1-8")
    status, _, errors = cli(*run, "--set", "death=phantom", "--concurrency", 1)
    assert (status, "py:Counter raised FileNotFoundError" in errors, "(agent.py, line 17)" in errors) == (1, True, True)
    assert sorted(row["status"] for row in rows(db, "sessions")) == ["completed"] * 8 + ["unfinished"] * 8
    dump = "\n".join(sqlite3.connect(db).iterdump())
    assert "line 17" in dump and str(tmp_path) not in dump
    monkeypatch.delenv("FAILS_AT")
    assert cli(*run, "--set", "death=phantom")[0] == 0


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return {'vote': 'D'}", "gave vote = 'D'; give A, B or C (bad.py, line 2)."),
        ("return {'vote': 'A', 'cost': -1}", "give US dollars"),
        ("return {'vote': 'A', 'prompt_tokens': 1.5}", "give a whole number"),
        ("return {'vote': 'A', 'state': {1: 2}}", "not JSON"),
        ("return {'vote': 'A', 'state': 'x' * 200_000}", "the limit is 100,000"),
        ("return {'vote': 'A', 'state': 1}", "recall(self, state)"),
        ("raise SystemExit(3)", "raised SystemExit: 3 (bad.py, line 3)."),
        ("next(iter(()))", "StopIteration (bad.py, line 3)."),
    ],
)
def test_a_wrong_answer_makes_no_move(cli, db, body, said):
    Path("bad.py").write_text(f"\ndef bad(ask):\n    {body}\n")
    status, _, errors = cli("run", "voting-room", "--seat", "py:bad.py:bad", "--seeds", 1)
    assert (status, rows(db, "asks")) == (1, []) and said in errors


@pytest.mark.parametrize(
    ("who", "said"),
    [
        ("py:none.py:Counter", "There is no file 'none.py'"),
        ("py:agent.py:counter", "did you mean Counter?"),
        ("py:agent.py", "write py:FILE.py:NAME"),
        ("py:agent.py:os", "must be a function, or a class"),
        ("py:a=b.py:X", "cannot be loaded: SyntaxError: invalid syntax (a=b.py, line 2)."),
    ],
)
def test_a_missing_file_or_name_is_refused_before_anything_is_written(cli, db, who, said):
    Path("a=b.py").write_text("\nclass :")
    status, _, errors = cli("run", "voting-room", "--seat", who)
    assert (status, db.exists()) == (2, False) and said in errors


def test_reported_tokens_are_logged_and_capped_and_a_dry_run_asks_nothing(cli, db):
    Path("lab").mkdir()
    Path("agent.py").rename("lab/agent.py")
    Path("lab/design.toml").write_text('game = "voting-room"\nseats = ["py:agent.py:paid"]\nsettings.death = "phantom"')
    assert "were not asked" in cli("run", "lab/design.toml", "--dry-run")[1]
    status, output, _ = cli("run", "lab/design.toml", "--max-tokens", 500)
    assert status == 1 and "5 calls, 500 tokens, $0.05" in output
    logged = [(row["completion_tokens"], row["cost"], row["ri"]) for row in rows(db, "asks")]
    assert logged == [(10, 0.01, None)] * 5
    assert [sum(row["cost"] or 0 for row in rows(db, table)) for table in ("chairs", "sessions")] == [
        pytest.approx(0.05)
    ] * 2


def test_a_class_that_declines_keeps_its_state_and_its_exceptions_reach_python(db):
    class Declines:
        count = 0

        def answer(self, ask):
            self.count += 1
            return {"state": 10 // (3 - self.count)}

        def recall(self, state): ...

    chairs = {"ITALY": squid_tui.Function("declines", Declines)}
    with pytest.raises(ZeroDivisionError):
        squid_tui.run("welfare-diplomacy", "bot:prosocial", chairs=chairs, seeds=1)
    assert [(values, state) for key, values, state in played(db)[0] if key.chair == "ITALY"] == [(None, 5), (None, 10)]


def test_two_agents_of_one_name_cannot_share_a_table(cli, commons):
    Path("other.py").write_text(COUNTER + "# edited")
    seats = ("--seat", "py:agent.py:Counter", "--seat", "ada=py:other.py:Counter")
    assert "rename one" in cli("run", "commons", *seats)[2]


def forked_in_round_2(db, *seats):
    """Types each seat into the fork's dialog. The last is taken. Returns the screens that the others brought."""

    async def fork():
        with Store(db, write=False) as store:
            timeline = Timeline.load(store, [rows(db, "sessions")[0]["session"]])
        screens = []
        async with running_app(db, lambda: ReplayScreen(timeline, place=timeline.find("2"))) as person:
            await person.sees("Round 2")
            await person.press("i")
            await stopped_at(person, "agent 2 task")
            await person.press("f")
            for seat in seats[:-1]:
                await fill_in(person, seat)
                screens.append(person.text)
            await fill_in(person, seats[-1])
            await person.until(lambda: person.app.controllers and person.app.controllers[-1].ending)
        return screens

    return asyncio.run(fork())


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_fork_goes_on_with_the_agents_state(cli, db, store, is_edited):
    cli("run", "voting-room", *SHORT, "--seat", "py:agent.py:Counter", "--seeds", 1)
    agents._loaded.clear()
    if is_edited:
        Path("agent.py").write_text(COUNTER.replace("+= 1", "+= 10"))
        assert "py:FILE.py:NAME, as in" in forked_in_round_2(db, None, "py:agent.py:Counter")[0]
    else:
        session = rows(db, "sessions")[0]["session"]
        assert "needs a terminal" in cli("replay", session, "--seat", "py:agent.py:Counter")[2]
        forked_in_round_2(db, None)
    fork = store.load(next(store.sessions(newest_first=True))[0].id)
    counts = [1, 2, 3, 13, 23, 33] if is_edited else [1, 2, 3, 4, 5, 6]
    assert fork.header.forked_from and [each.state["count"] for each in fork.attempts] == counts


def test_an_agent_keeps_a_study_company_until_its_file_is_edited(cli, store, commons):
    path = write_study("commons", seasons=2, company='"py:agent.py:Counter"')
    assert cli("study", "check")[0] == 0
    finished(open_admission(store, path), policy=lambda ask: Answer({"catch": 0}))
    assert cli("run", path, "--seat", "bot:sustainable")[0] == 0
    persons, twins = (store.load(header.id) for header, _ in list(store.sessions())[:2])
    for log in (persons, twins):
        assert sorted(each.values["catch"] for each in log.attempts if each.state) == [1] * 4 + [2] * 4
    Path("agent.py").write_text(COUNTER + "# edited")
    with pytest.raises(UsageError, match="no longer has the source code of py:Counter"):
        open_admission(store, path)


def test_an_agents_bad_pledge_is_refused_as_a_models_is_and_its_orders_count(db):
    def pledging(ask):
        pledges = [{"to": "ITALY", "keep_out": ["PIE"], "until": None}, {"to": "ITALY", "units_at_most": 2.5}]
        return {"orders": ["A PAR - BUR"], "pledges": pledges} if ask.key[1:] == ("S1901M", 1, "orders") else None

    chairs, settings = {"FRANCE": squid_tui.Function("pledging", pledging)}, {"years": 1, "pledges": "cheap"}
    squid_tui.run("welfare-diplomacy", "bot:random", chairs=chairs, settings=settings, seeds=1)
    (france,) = (row for row in rows(db, "powers") if row["power"] == "FRANCE")
    assert (france["pledges_made"], france["pledges_refused"]) == (1, 1) and "A PAR - BUR" in str(rows(db, "orders"))
