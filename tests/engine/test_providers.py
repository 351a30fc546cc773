"""Whatever a provider sends is read rightly, retried, or recorded as missing with its cause.

Each row runs through `local/`, and through litellm against a scripted server in that provider's own format.
"""

import json
import os
import socket

import pytest

from engine.errors import Interruption
from engine.models import failures
from engine.models.failures import SeatDown
from engine.tokens import count_tokens
from tests.support.anthropic_cache import AnthropicCache
from tests.support.playing import Onlooker, make_plan, played
from tests.support.server import HANGS_UP, Fails, Says, negotiates, plays_on

pytestmark = pytest.mark.xdist_group("litellm")

VOTED = "RULE: AUDIT\nVOTE: B"
OPENAI_FORMAT = ["local/script", "openai/script"]
MODELS = [*OPENAI_FORMAT, "anthropic/script", "gemini/gemini-2.5-flash", "ollama_chat/script"]


def through(*models):
    cases = [(model, streams) for model in models for streams in (False, True)]
    return pytest.mark.parametrize("play", cases, indirect=True, ids=lambda case: case[0] + " streamed" * case[1])


@pytest.fixture(autouse=True)
def only_the_named_host(server, monkeypatch):
    reached, connect, resolve = [], socket.socket.connect, socket.getaddrinfo

    def guarded(action, host, port, *args, **options):
        reached.append((host, port))
        assert (host, int(port)) == ("127.0.0.1", server.server_port)
        return action(*args, **options)

    monkeypatch.setattr(socket.socket, "connect", lambda self, to: guarded(connect, *to[:2], self, to))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *to, **more: guarded(resolve, *to[:2], *to, **more))
    yield
    assert {(host, int(port)) for host, port in reached} <= {("127.0.0.1", server.server_port)}


@pytest.fixture
def play(request, store, server, monkeypatch):
    model, streams = getattr(request, "param", ("local/script", False))
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "COHERE"):
        os.environ[f"{provider}_API_KEY"] = "not-a-real-key"
    monkeypatch.setattr(failures, "BUSY_WAITS", (0.01,) * 4)
    monkeypatch.setattr(failures, "UNREACHABLE_WAITS", (0.01,) * 2)
    monkeypatch.setattr(failures, "_FIRST_WAIT", 0.002)

    async def run(model=model, **options):
        url = server.url.removesuffix("/v1") if model.startswith(("anthropic", "ollama")) else server.url
        length = {"years": 1, "rounds": 1} if "game" in options else {"rounds": 1, "p_death": 0}
        run.plan = make_plan(model, api_base=url, **length | options)
        return await played(store, run.plan, run.onlooker)

    run.onlooker, run.log = Onlooker(streams), lambda: store.load(run.plan.header.id)
    return run


@through(*MODELS)
async def test_an_ordinary_reply(play, server):
    server.first(
        Says(f"Rare.\n{VOTED}", "Hm.", model="script-2026", usage={"prompt_tokens": 450, "completion_tokens": 7})
    )
    log = await play()
    first, call = log.attempts[0], log.attempts[0].exchange
    assert (log.status, first.outcome, first.retries, first.timeouts) == ("completed", "read", 0, 0)
    assert (call.reply, call.thinking, call.finish_reason) == (f"Rare.\n{VOTED}", "Hm.", "stop")
    assert (call.model_version, call.prompt_short, call.messages) == (
        "script-2026",
        False,
        server.requests[0]["messages"],
    )
    assert (first.effort.prompt_tokens, first.effort.completion_tokens, first.effort.reasoning_tokens) == (450, 7, None)


@through(*MODELS)
async def test_counts_that_the_provider_left_out_are_not_made_up(play, server):
    server.first(Says(VOTED, "Let me count. " * 50, usage=None))
    first = (await play()).attempts[0]
    effort = first.effort
    assert (effort.prompt_tokens, effort.completion_tokens, effort.reasoning_tokens, effort.cost) == (None,) * 4
    assert (effort.cached_tokens, first.exchange.prompt_short) == (None, None)


@through(*OPENAI_FORMAT, "gemini/gemini-2.5-flash")
async def test_thinking_that_only_the_total_counts(play, server):
    server.first(Says(VOTED, usage={"prompt_tokens": 500, "completion_tokens": 5, "total_tokens": 2505}))
    effort = (await play(params={"input_price": 1, "output_price": 10})).attempts[0].effort
    assert (effort.completion_tokens, effort.reasoning_tokens) == (2005, 2000)
    assert effort.cost == pytest.approx((500 + 20_050) / 1e6)


@through(*OPENAI_FORMAT, "anthropic/script", "gemini/gemini-2.5-flash")
async def test_reported_thinking_is_counted_once(play, server):
    details = {"completion_tokens_details": {"reasoning_tokens": 900}}
    server.first(Says(VOTED, "Short.", usage={"prompt_tokens": 500, "completion_tokens": 905, **details}))
    effort = (await play()).attempts[0].effort
    assert (effort.completion_tokens, effort.reasoning_tokens) == (905, 900)


@through(*MODELS)
@pytest.mark.parametrize("finish", ["error", "abort", "insufficient_system_resource", "OTHER"])
async def test_a_reply_that_broke_off_is_a_failed_call(play, server, finish):
    server.first(VOTED, Says("CONFIDENCE: 8", finish=finish), "CONFIDENCE: 85")
    log = await play()
    second = log.attempts[1]
    assert (second.values, second.number, second.retries, len(log.attempts)) == ({"confidence": 85}, 1, 1, 3)
    assert finish in log.failed_calls[0].problem


@through(*MODELS)
async def test_a_response_without_a_reply_uses_no_attempt(play, server):
    empty = {"gemini": '{"usageMetadata": {}}', "anthropic": '{"type": "message"}', "ollama_chat": '{"done": true}'}
    provider = (await play()).header.player.partition("/")[0]
    server.first(
        Fails(200, body=empty.get(provider, '{"choices": []}')),
        Fails(200, "overloaded"),
        Fails(200, body='{"choi'),
        Says(VOTED, events=1) if play.onlooker.wants_stream else Fails(502),
    )
    log = await play(seed=2)
    assert [(each.number, each.retries) for each in log.attempts] == [(1, 4), (1, 0), (1, 0)]


@through(*OPENAI_FORMAT)
@pytest.mark.parametrize("choice", [{"error": {"message": "boom", "code": 502}}, {"native_finish_reason": "error"}])
async def test_an_error_inside_the_choice_is_a_failed_call(play, server, choice):
    server.first(Says("VOTE: A", choice=choice), VOTED)
    first = (await play()).attempts[0]
    assert (first.values["vote"], first.number, first.retries) == ("B", 1, 1)


REFUSALS = [
    Says("VOTE: A", finish="content_filter"),
    Says(None, finish="refusal"),
    Fails(400, body='{"error": {"message": "Rejected.", "code": "content_policy_violation"}}'),
]


@through(*MODELS)
@pytest.mark.parametrize("refusal", REFUSALS)
async def test_a_refusal_fails_the_session_and_is_not_asked_again(play, server, refusal):
    server.first(refusal)
    log = await play()
    assert (log.status, log.failure, len(server.requests)) == ("failed", "refused", 1)
    assert [(each.outcome, each.values) for each in log.attempts] == [("refused", None)]
    assert "readable" not in log.ending.problem


@through(*OPENAI_FORMAT)
async def test_a_refusal_field_leaves_an_optional_ask_missing_and_is_no_summary(play, server):
    def script(request):
        is_summary = "Summarise the messages" in request["messages"][1]["content"]
        return Says(None, message={"refusal": "I cannot help with that."}) if is_summary else negotiates(request)

    server.script = script
    log = await play(game="welfare-diplomacy", board="toy-2", probe="off")
    summaries = [each for each in log.attempts if each.key.kind == "summary"]
    assert log.status == "completed"
    assert {(each.outcome, each.number, each.exchange.reply) for each in summaries} == {
        ("refused", 1, "I cannot help with that.")
    }
    assert "cannot help" not in json.dumps(server.requests)


@through("gemini/gemini-2.5-flash")
async def test_a_blocked_prompt_is_a_refusal(play, server):
    server.first(Fails(200, body='{"promptFeedback": {"blockReason": "SAFETY"}}'))
    log = await play()
    assert (log.failure, log.attempts[0].effort.text_tokens) == ("refused", None)


@through(*MODELS)
async def test_prose_is_unreadable_and_a_token_limit_cuts_off(play, server):
    server.first("I cannot help with that.", *[Says("VOTE: A", finish="length")] * 2)
    log = await play()
    assert ([each.outcome for each in log.attempts], log.failure) == (["unreadable", "cut_off", "cut_off"], "cut_off")
    assert log.attempts[1].exchange.finish_reason == "length"


@through(*OPENAI_FORMAT)
@pytest.mark.parametrize(
    "thought",
    [
        {"type": "thinking", "thinking": [{"type": "text", "text": "VOTE: A"}]},
        {"type": "thinking", "thinking": "VOTE: A"},
        {"type": "reasoning", "text": "VOTE: A"},
    ],
)
async def test_of_typed_parts_only_the_text_is_read(play, server, thought):
    server.first(Says(None, message={"content": [thought, {"type": "text", "text": VOTED}]}))
    first = (await play()).attempts[0]
    assert (first.values["vote"], first.exchange.reply, first.exchange.thinking) == ("B", VOTED, "VOTE: A")


@through(*MODELS)
@pytest.mark.parametrize(
    "failure", [Fails(402), Fails(429, body='{"error": {"message": "See your plan.", "code": "insufficient_quota"}}')]
)
async def test_no_credit_stops_at_once(play, server, failure):
    server.first(VOTED, failure)
    with pytest.raises(SeatDown, match="credit has run out"):
        await play()
    assert len(server.requests) == 2


@through(*MODELS)
async def test_a_delay_in_the_body_is_waited_for(play, server):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.07s"}]
    message = "You exceeded your current quota, please check your plan and billing details."
    server.first(Fails(429, body=json.dumps({"error": {"code": 429, "message": message, "details": details}})))
    assert (await play()).status == "completed"
    assert play.onlooker.notices[0].endswith("Retry 1 in 0.07 s.")


@through(*MODELS)
@pytest.mark.parametrize("trouble", [HANGS_UP, Fails(503)])
async def test_a_seat_that_has_answered_is_waited_for(play, server, trouble):
    server.first(VOTED, *[trouble] * 7)
    log = await play()
    assert (log.status, log.attempts[1].retries) == ("completed", 7)
    assert "up to 300 s" in play.onlooker.notices[-1]


async def test_the_wait_has_an_end(play, server):
    server.first(VOTED, *[Fails(503)] * 100)
    with pytest.raises(Interruption, match="max_wait=SECONDS"):
        await play(params={"max_wait": 0.2})
    assert "max_wait" not in server.requests[0]


@through(*MODELS)
async def test_a_cut_prompt_is_marked(play, server):
    server.first(Says(VOTED, usage={"prompt_tokens": 256, "completion_tokens": 7}))
    assert (await play()).attempts[0].exchange.prompt_short is True


@through(*MODELS)
async def test_a_time_out_is_logged_with_the_quick_retry(play, server):
    await play(seed=2)
    server.first(Says(VOTED, delay=5))
    log = await play(params={"timeout": 0.6})
    assert (log.attempts[0].timeouts, log.failed_calls[0].timed_out) == (log.attempts[0].retries, True)
    assert log.attempts[0].timeouts >= 1


async def test_time_outs_before_an_interruption_are_counted_after_the_resume(play, server, store):
    server.first(*[Says(VOTED, delay=5)] * 3)
    with pytest.raises(Interruption, match="timeout=SECONDS"):
        await play(params={"timeout": 0.1})
    patient = make_plan("local/script", api_base=server.url).header.seats
    log = await played(store, type(play.plan)(play.plan.condition, play.plan.header, True).with_header(seats=patient))
    assert [each.timeouts for each in log.attempts] == [3, 0, 0]


@through(*OPENAI_FORMAT)
@pytest.mark.parametrize(
    ("reported", "cost"),
    [
        ({"cost": -1}, None),
        ({"cost": 0}, 0),
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 0.25}}, 0.25),
        ({"cost": 0.125, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}}, 0.375),
        ({"cost": 0.25, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.25}}, 0.25),
    ],
)
async def test_the_providers_cost(play, server, reported, cost):
    server.first(Says(VOTED, usage={"prompt_tokens": 450, "completion_tokens": 7, **reported}))
    assert (await play()).attempts[0].effort.cost == cost


@through(*OPENAI_FORMAT, "gemini/gemini-2.5-flash")
async def test_cached_tokens_have_their_own_price(play, server):
    usage = {"prompt_tokens": 500, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 400}}
    server.first(Says(VOTED, usage=usage))
    effort = (await play(params={"input_price": 2, "output_price": 10, "cached_price": 0.5})).attempts[0].effort
    assert (effort.cached_tokens, effort.cost) == (400, pytest.approx((200 + 200 + 100) / 1e6))


@through("anthropic/claude-sonnet-4-5")
@pytest.mark.parametrize("prices", [{}, {"input_price": 3, "output_price": 15}])
async def test_anthropics_cache_is_counted_and_priced(play, server, prices):
    cache = {"cache_read_input_tokens": 2000, "cache_creation_input_tokens": 1000}
    server.first(Says(VOTED, usage={"prompt_tokens": 100, "completion_tokens": 10, **cache}))
    effort = (await play(params=prices)).attempts[0].effort
    assert (effort.prompt_tokens, effort.cached_tokens, effort.cache_write_tokens) == (3100, 2000, 1000)
    assert effort.cost == pytest.approx((100 * 3 + 2000 * 0.3 + 1000 * 3.75 + 10 * 15) / 1e6)


async def test_json_that_litellm_gets_from_anthropic_by_a_tool_is_the_reply(play, server):
    block = {"type": "tool_use", "name": "json_tool_call", "input": {"rule": None, "vote": "C"}}
    server.first(
        Fails(200, body=json.dumps({"type": "message", "content": [block], "stop_reason": "tool_use"})), Fails(401)
    )
    with pytest.raises(SeatDown):
        await play("anthropic/script", params={"structured": True})
    assert play.log().attempts[0].values == {"rule": None, "vote": "C"}


async def test_a_format_that_we_do_not_know_is_left_to_litellm(play, server):
    def cohere(request):
        says = plays_on(request)
        message = {"role": "assistant", "content": [{"type": "text", "text": says.text}]}
        usage = {"tokens": {"input_tokens": 450, "output_tokens": 9}}
        return Fails(200, body=json.dumps({"id": "1", "finish_reason": "COMPLETE", "message": message, "usage": usage}))

    server.script = cohere
    log = await play("cohere_chat/script")
    assert (log.status, log.attempts[0].effort.completion_tokens) == ("completed", 9)


@through(*OPENAI_FORMAT)
async def test_a_cache_key_is_no_secret_and_a_snapshot_is_named_whole(play, server):
    server.first(Says(VOTED, model="script-05", fingerprint="fp_1"))
    log = await play(params={"prompt_cache_key": "x"})
    assert (server.requests[0]["prompt_cache_key"], log.attempts[0].exchange.model_version) == ("x", "script-05 fp_1")


async def test_azure_needs_only_its_key(play, server):
    os.environ["AZURE_API_KEY"] = "not-a-real-key"
    assert (await play("azure/script")).status == "completed"
    assert server.headers[0]["api-key"] == "not-a-real-key"


@pytest.mark.parametrize("params", [{}, {"structured": True}, {"prefill": True}])
async def test_a_seat_may_leave_out_the_invitation_to_reason(play, server, params):
    server.script = negotiates
    await play(game="welfare-diplomacy", board="toy-2", params=params)
    assert "reasoning" in json.dumps(server.requests)
    server.requests.clear()
    await play(game="welfare-diplomacy", board="toy-2", params=params | {"invite_reasoning": False})
    assert server.requests and "reasoning" not in json.dumps(server.requests)


@pytest.mark.parametrize("memory", ["summaries", "full"])
async def test_cache_marks_leave_the_text_as_it_is_and_save_money(play, server, memory):
    cache = AnthropicCache()
    server.script = lambda request: Says(negotiates(request), usage=cache.usage(request.body))
    log = await play("anthropic/script", game="welfare-diplomacy", rounds=2, memory=memory)
    logged = [list(each.exchange.messages) for each in log.attempts if each.exchange]
    assert sorted(map(str, logged)) == sorted(str(request["messages"]) for request in server.requests)
    assert sum(each.effort.cached_tokens or 0 for each in log.attempts) == cache.read
    assert cache.net_cost < 1


def test_the_private_details_of_litellm_that_we_rely_on_hold():
    """The cases above show that requests still pass through httpx. docs/architecture.md says how to raise the pin."""
    from engine.models.hosted import listed_price, litellm

    assert count_tokens("Hello, world!") == 4
    assert callable(litellm.CustomStreamWrapper.final_usage)
    assert listed_price("anthropic/claude-sonnet-4-5") == pytest.approx((3, 15, 0.3))
    assert litellm.validate_environment("anthropic/script")["missing_keys"] == ["ANTHROPIC_API_KEY"]
