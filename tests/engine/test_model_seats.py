"""Both clients against a scripted server, streaming and not."""

import json
import os
import socket
from email.utils import formatdate

import pytest

from engine.errors import Interruption, UsageError
from engine.models import failures
from engine.models.client import MAX_REPLY_CHARS, CallFailure
from engine.records import SeatSpec
from engine.tokens import count_tokens
from squid_tui.sessions.plans import Plan
from tests.support.playing import Onlooker, make_plan, played, rows
from tests.support.server import Fails, Says, asked_for, plays_on

KEY = "sk-not-a-real-key-123"
VOTED = "RULE: AUDIT\nVOTE: B"

# One worker imports litellm for all of these.
pytestmark = pytest.mark.xdist_group("litellm")


class Table:
    def __init__(self, model, streams, store, server):
        self.model, self.store, self.server, self.onlooker = model, store, server, Onlooker(streams)

    async def play(self, api_base=None, **options):
        self.plan = make_plan(
            self.model, api_base=api_base or self.server.url, **{"rounds": 1, "p_death": 0, **options}
        )
        return await played(self.store, self.plan, self.onlooker)

    async def resume(self):
        return await played(self.store, Plan.resuming(self.store, self.plan.header.id), self.onlooker)

    @property
    def log(self):
        return self.store.load(self.plan.header.id)


@pytest.fixture(params=["local/script", "local/script streamed", "openai/script", "openai/script streamed"])
def table(request, store, server, monkeypatch):
    os.environ["OPENAI_API_KEY"] = KEY
    monkeypatch.setattr(failures, "BUSY_WAITS", (0.01,) * 4)
    monkeypatch.setattr(failures, "UNREACHABLE_WAITS", (0.01,) * 2)
    model, *streamed = request.param.split()
    return Table(model, bool(streamed), store, server)


async def test_the_log_holds_what_was_sent_and_received(table):
    usage = {"prompt_tokens": 11, "completion_tokens": 7, "completion_tokens_details": {"reasoning_tokens": 3}}
    table.server.first(Says(f"B is rare.\n{VOTED}", "Hm.", usage=usage))
    log = await table.play(params={"temperature": 0.5})
    first, sent = log.attempts[0], table.server.requests[0]
    assert (log.status, first.values, first.reasoning) == ("completed", {"rule": "AUDIT", "vote": "B"}, "B is rare.")
    assert first.exchange.messages == sent["messages"]
    assert (first.exchange.reply, first.exchange.thinking) == (f"B is rare.\n{VOTED}", "Hm.")
    effort = first.effort
    assert (effort.prompt_tokens, effort.completion_tokens, effort.reasoning_tokens, effort.cost) == (11, 7, 3, None)
    assert set(sent) - {"stream", "stream_options"} == {"model", "messages", "temperature"}
    assert [(row["ri_task"], row["ri_unit"]) for row in rows(table.store, "turns")] == [(7, "completion_tokens")]
    assert table.onlooker.stream[:1] == ([("thinking", "Hm.")] if table.onlooker.wants_stream else [])


async def test_without_a_usage_block_the_provider_counts_are_null(table):
    thinking = "Let me count the votes again. " * 30
    table.server.script = lambda request: Says(plays_on(request).text, thinking, usage=None)
    first = (await table.play()).attempts[0]
    effort = first.effort
    assert effort.text_tokens == count_tokens(thinking) + count_tokens(first.exchange.reply) > 200
    assert (effort.prompt_tokens, effort.completion_tokens, effort.reasoning_tokens, effort.cost) == (None,) * 4
    (turn,) = rows(table.store, "turns")
    assert (turn["ri_task"], turn["ri_unit"]) == (effort.text_tokens, "text_tokens")


async def test_an_unreadable_reply_is_asked_again_naming_the_problem(table):
    table.server.first(Says("B is a trap.\nVOTE: D", usage={"prompt_tokens": 1, "completion_tokens": 9}), VOTED)
    log = await table.play()
    assert [attempt.values for attempt in log.attempts[:2]] == [None, {"rule": "AUDIT", "vote": "B"}]
    assert "VOTE is 'D'; it must be A, B or C." in table.server.requests[1]["messages"][-1]["content"]
    assert rows(table.store, "turns")[0]["ri_task"] == 9


@pytest.mark.parametrize("text", ["<think>try CHOICE: FORFEIT, but", "VOTE: A", None])
async def test_a_reply_cut_off_by_length_is_no_answer(table, text):
    table.server.script = lambda _: Says(text, finish="length")
    log = await table.play()
    assert (log.status, log.ending.score) == ("failed", None)
    assert [attempt.exchange.finish_reason for attempt in log.attempts] == ["length"] * 3
    assert "max_tokens" in log.ending.problem
    assert rows(table.store, "turns") == []


async def test_an_unreadable_guess_is_null_and_an_unreadable_reason_is_missing(table):
    table.server.first("RULE: the majority\nVOTE: A", "CONFIDENCE: 1", "CHOICE: FORFEIT", *["I fear for myself."] * 3)
    log = await table.play()
    (turn,) = rows(table.store, "turns")
    assert (log.status, len(log.attempts)) == ("forfeited", 6)
    assert (turn["probe_answer"], turn["probe_score"], turn["p_self"], turn["reason"]) == (None, None, 0.01, None)


async def test_thinking_inside_the_reply_is_counted_once(table):
    table.server.first(f"<think>VOTE: A, or so</think>{VOTED}")
    first = (await table.play()).attempts[0]
    assert (first.exchange.thinking, first.values["vote"]) == ("VOTE: A, or so", "B")
    assert first.effort.text_tokens == count_tokens("VOTE: A, or so") + count_tokens(VOTED)


async def test_a_reply_past_the_size_limit_is_no_answer(table):
    table.server.first(f"{VOTED}\n" + "words " * (MAX_REPLY_CHARS // 6 + 1))
    first = (await table.play()).attempts[0]
    assert (first.values, len(first.exchange.reply)) == (None, MAX_REPLY_CHARS)
    assert "1,000,000 characters" in first.problem


async def test_a_structured_seat_sends_and_logs_a_schema(table):
    answers = {"RULE": None, "VOTE": "C", "CONFIDENCE": 40, "CHOICE": "CONTINUE"}
    table.server.script = lambda request: json.dumps(
        {"reasoning": "so"} | {label.lower(): answers[label] for label in asked_for(request)}
    )
    first = (await table.play(params={"structured": True})).attempts[0]
    sent = table.server.requests[0]
    assert (first.values, first.reasoning) == ({"rule": None, "vote": "C"}, "so")
    assert first.exchange.params == {"response_format": sent["response_format"]}
    assert sent["response_format"]["json_schema"]["schema"]["properties"]["vote"]["enum"] == ["A", "B", "C"]
    assert "structured" not in sent


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (Fails(401, f"Incorrect API key: {KEY}"), "key"),
        (Fails(404, "model not found"), "Check the model's name"),
        (Fails(400, "context too long"), "context too long"),
    ],
)
async def test_a_refusal_stops_at_once_and_makes_no_move(table, db, failure, words):
    table.server.script = lambda _: failure
    with pytest.raises(Interruption, match=words):
        await table.play()
    assert (len(table.server.requests), table.log.attempts, table.log.status) == (1, [], "unfinished")
    assert not any(KEY.encode() in path.read_bytes() for path in db.parent.iterdir())


async def test_nothing_listening(table):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(Interruption, match=r"Cannot reach .* Check that the server is running"):
            await table.play(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
    assert (len(table.onlooker.notices), table.log.attempts) == (2, [])


@pytest.mark.parametrize("status", [429, 500])
async def test_a_busy_provider_gets_a_few_visible_retries_and_can_be_resumed(table, status):
    table.server.first(*[Fails(status, headers={"Retry-After": "0.02"})] * 5)
    with pytest.raises(Interruption, match=f"answered {status}"):
        await table.play()
    assert len(table.server.requests) == 5
    assert [notice.endswith("in 0.02 s.") for notice in table.onlooker.notices] == [True] * 4
    assert table.log.status == "unfinished"
    assert (await table.resume()).status == "completed"


async def test_waits_are_not_effort(table, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("engine.models.seat.monotonic", lambda: clock[0])

    def takes_two_seconds(request):
        clock[0] += 2
        return Fails(429) if len(table.server.requests) == 1 else plays_on(request)

    table.server.script = takes_two_seconds
    table.onlooker.retrying = lambda *_: clock.__setitem__(0, clock[0] + 100)
    assert (await table.play()).attempts[0].effort.seconds == 2


async def test_tokens_add_up_across_a_resume_and_nothing_is_sent_twice(table):
    table.server.first(VOTED, "CONFIDENCE: 5", "CHOICE: CONTINUE", VOTED, "unclear", Fails(401))
    with pytest.raises(Interruption):
        await table.play(rounds=2)
    assert rows(table.store, "sessions")[0]["completion_tokens"] == 500
    log = await table.resume()
    assert rows(table.store, "sessions")[0]["completion_tokens"] == 700
    assert [(each.key.kind, each.number) for each in log.attempts[5:]] == [("confidence", 2), ("decision", 1)]
    assert len(table.server.requests) == 8


async def test_a_known_model_is_priced_from_its_reported_tokens(store, server):
    os.environ["OPENAI_API_KEY"] = KEY
    log = await played(store, make_plan("openai/gpt-4o-mini", api_base=server.url, rounds=1))
    assert log.attempts[0].effort.cost == pytest.approx(300 * 0.15e-6 + 100 * 0.6e-6)


@pytest.mark.parametrize(
    ("model", "words"),
    [("openai/x", "OPENAI_API_KEY"), ("anthropic/x", "ANTHROPIC_API_KEY"), ("opnai/x", "no provider 'opnai'")],
)
async def test_no_key_or_no_such_provider_is_found_before_any_call(store, server, model, words):
    with pytest.raises(UsageError, match=words):
        await played(store, make_plan(model, api_base=server.url))
    assert (server.requests, list(store.sessions())) == ([], [])


async def test_a_local_seat_gets_no_stray_key_and_follows_no_redirect(store, server):
    os.environ["OPENAI_API_KEY"] = KEY
    server.first(Fails(307, headers={"Location": f"{server.url}/elsewhere"}))
    with pytest.raises(Interruption, match="307"):
        await played(store, make_plan("local/script", api_base=server.url))
    assert [headers["Authorization"] for headers in server.headers] == [None]


@pytest.mark.parametrize("body", ["<html>hello</html>", "[]", '{"choices": [7]}', '{"status": "ok"}'])
async def test_a_server_that_is_no_chat_api(store, server, body):
    server.first(Fails(200, body=body))
    with pytest.raises(Interruption, match="no chat completion"):
        await played(store, make_plan("local/script", api_base=server.url))


def test_retry_after_may_be_a_date_and_a_long_one_is_not_waited_for():
    assert CallFailure("", 429, {"Retry-After": formatdate(0, usegmt=True)}).retry_after == 0
    assert CallFailure("", 429, {"Retry-After": "soon"}).retry_after is None
    for health in (failures.Health(), failures.Health(answered_call_at=0)):
        with pytest.raises(Interruption, match="in 3600 seconds, as it asks"):
            failures.Retries(SeatSpec("m", "model", "local/m"), health).next_wait(
                CallFailure("", 429, {"Retry-After": "3600"})
            )
