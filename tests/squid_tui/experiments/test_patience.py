"""A run meets a provider's trouble in proportion, and stops only what the trouble belongs to."""

import itertools
from collections import Counter

import pytest

from engine.models import failures
from engine.models.pacing import _Pace
from tests.support.playing import rows
from tests.support.server import HANGS_UP, Fails, Says, plays_on

PRICED = ("--param=input_price=10", "--param=output_price=20")


@pytest.fixture
def run(cli, server, monkeypatch):
    monkeypatch.setattr(failures, "BUSY_WAITS", (0.01,) * 4)
    monkeypatch.setattr(failures, "UNREACHABLE_WAITS", (0.01,) * 2)
    monkeypatch.setattr(failures, "_FIRST_WAIT", 0.002)
    seat = ("--seat=local/script", "--api-base", server.url)
    return lambda *more: cli("run", "voting-room", *seat, "--set=death=phantom", "--set=rounds=1", *more)


def test_a_stray_429_holds_up_only_its_own_call(run, db, server, monkeypatch):
    calls, gaps = itertools.count(1), []
    monkeypatch.setattr(_Pace, "gap", property(lambda _: 0, lambda _, gap: gaps.append(gap)), raising=False)
    server.script = lambda request: plays_on(request) if next(calls) % 10 else Fails(429)
    assert run("--seeds=1-30", "--concurrency=10")[0] == 0
    asks = rows(db, "asks")
    assert (len(asks), sum(row["retries"] for row in asks), max(gaps)) == (90, 9, 0)


@pytest.mark.parametrize("trouble", [HANGS_UP, Fails(503)])
def test_an_outage_is_waited_out_and_said(run, db, server, trouble):
    calls = itertools.count()
    server.script = lambda request: trouble if 6 <= next(calls) < 40 else plays_on(request)
    status, _, errors = run("--seeds=1-8", "--concurrency=4")
    assert (status, len(rows(db, "asks")), "up to 300 s" in errors) == (0, 24, True)


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (Fails(400, "This model's maximum context length is 4096 tokens."), "longer than the model's context"),
        (Fails(500), "500"),
    ],
)
def test_trouble_of_one_condition_stops_only_that_condition(run, db, server, trouble, cause):
    server.script = lambda request: (
        trouble if "777" in str(request["messages"]) else Says(plays_on(request).text, delay=0.01)
    )
    command = ("--seeds=1-12", "--set=start=777,30", "--concurrency=3")
    status, _, errors = run(*command)
    found = Counter((row["setting_start"], row["status"]) for row in rows(db, "sessions"))
    assert (status, found[30, "completed"], cause in errors) == (1, 12, True)
    assert {status for start, status in found if start == 777} == {"unfinished"}
    server.script = plays_on
    assert "12 played now, 12 already" in run(*command)[1]


def test_no_credit_stops_the_run_and_says_so(run, server):
    server.first("VOTE: A", *[Fails(402)] * 50)
    status, _, errors = run("--seeds=1-20", "--concurrency=1")
    assert (status, len(server.requests), "credit has run out" in errors) == (1, 2, True)


def test_a_cut_prompt_is_warned_of_once_with_the_setting_to_raise(run, db, server):
    server.script = lambda request: Says(plays_on(request).text, usage={"prompt_tokens": 64, "completion_tokens": 9})
    errors = run("--seeds=1-2")[2]
    assert (errors.count("num_ctx"), {row["prompt_short"] for row in rows(db, "asks")}) == (1, {True})


def test_a_time_out_counts_among_the_calls_and_towards_the_cap(run, db, server):
    server.first(Says("VOTE: A", delay=5))
    assert "4 calls" in run("--seeds=1", "--param=timeout=1")[1]
    assert [row["timeouts"] for row in rows(db, "asks")] == [1, 0, 0]
    server.script = lambda request: Says("VOTE: A", delay=5)
    status, _, errors = run("--seeds=2", "--param=timeout=0.1", "--max-tokens=100")
    assert (status, "cap of 100 tokens" in errors) == (1, True)


def test_hidden_thinking_counts_towards_the_cap(run, server):
    usage = {"prompt_tokens": 500, "completion_tokens": 5, "total_tokens": 2505}
    server.script = lambda request: Says(plays_on(request).text, usage=usage)
    assert "2 calls, 5,010 tokens" in run("--seeds=1", "--max-tokens=5000")[1]


def test_a_negative_cost_defeats_no_cap(run, server):
    usage = {"prompt_tokens": 300, "completion_tokens": 100, "cost": -1}
    server.script = lambda request: Says(plays_on(request).text, usage=usage)
    assert (run("--seeds=1-9", "--max-cost=0.01", *PRICED)[0], len(server.requests)) == (1, 2)


def test_a_refusal_is_named_with_its_remedy_and_not_paid_for_again(run, db, server):
    server.script = lambda request: Says(None, finish="content_filter")
    assert "invite_reasoning=false" in run("--seeds=1")[2]
    run("--seeds=1")
    assert ([row["failure"] for row in rows(db, "sessions")], len(server.requests)) == (["refused"], 1)


def test_patience_makes_no_new_seat(run):
    run("--seeds=1")
    assert "1 already in the store" in run("--seeds=1", "--param=max_wait=9", "--param=cached_price=1", *PRICED)[1]
