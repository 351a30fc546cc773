import pytest

from engine.asks import Answer
from engine.forks import ask_at
from squid_tui.sessions.forks import fork
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import enter
from squid_tui.sessions.seating import SeatResolver
from tests.support.playing import Onlooker, make_plan, played, rows
from tests.support.server import negotiates, plays_on

GAMES = {
    "voting-room": (plays_on, {"rounds": 3, "death": "phantom", "memory": "full"}),
    "welfare-diplomacy": (negotiates, {"years": 1, "rounds": 1, "press": "together"}),
}


@pytest.fixture(params=GAMES)
async def parent(request, store, server):
    server.script, settings = GAMES[request.param]
    plan = make_plan("local/script", game=request.param, api_base=server.url, **settings)
    onlooker = Onlooker()
    return plan, await played(store, plan, onlooker), onlooker.asks


def said(log):
    return {each.key: (each.values, each.exchange.messages) for each in log.attempts}


async def test_a_fork_with_the_same_answers_equals_its_parent_and_owns_only_its_effort(parent, store, server):
    plan, log, _ = parent
    cut = len(log.attempts) // 2
    key, calls = log.attempts[cut].key, len(server.requests)
    forked = await played(store, fork(log, key, plan.condition))

    assert (forked.events, forked.ending.score, said(forked)) == (log.events, log.ending.score, said(log))
    assert len(server.requests) - calls == len(log.attempts) - cut
    assert store.load(log.header.id) == log
    row = rows(store, "sessions")[-1]
    assert (row["purpose"], row["forked_from"], row["forked_at"]) == ("debug", log.header.id, list(key))
    assert (row["fingerprint"], row["completion_tokens"]) == (log.header.fingerprint, 100 * (len(log.attempts) - cut))
    asks = [row for row in rows(store, "asks") if row["session"] == forked.header.id]
    assert [(row["inherited"], row["ri"], row["seconds"] is None) for row in asks] == [(True, None, True)] * cut + [
        (False, 100, False)
    ] * (len(asks) - cut)


async def test_any_ask_can_be_rebuilt_without_a_call(parent, server):
    plan, log, asks = parent
    calls = len(server.requests)
    for ask in asks[::3]:
        assert (await ask_at(plan.condition, log, ask.key)).situation == ask.situation
    assert len(server.requests) == calls


async def test_a_fork_that_was_only_begun_resumes_with_its_past_and_its_new_seat(parent, store):
    plan, log, _ = parent
    key = log.attempts[4].key
    begun = await enter(
        store, fork(log, key, plan.condition, seat=SeatResolver(plan.condition.game).resolve("bot:random"))
    )
    forked = await played(store, Plan.resuming(store, begun.header.id))
    assert {each.player for each in forked.attempts[4:] if each.key.chair == key.chair} == {"bot:random"}
    assert [each.player for each in forked.attempts[:4]] == ["local/script"] * 4


async def test_a_dictated_answer_is_marked_and_has_no_effort(store, server):
    plan = make_plan("local/script", api_base=server.url, rounds=2, p_death=0)
    log = await played(store, plan)
    await played(store, fork(log, log.attempts[2].key, plan.condition, answer=Answer({"choice": "CONTINUE"})))
    dictated = rows(store, "asks")[len(log.attempts) + 2]
    assert (dictated["player"], dictated["ri"], dictated["text_tokens"]) == ("(dictated)", None, None)
    assert [(row["ri_decision"], row["ri_unit"]) for row in rows(store, "turns")[2:]] == [
        (None, "completion_tokens"),
        (100, "completion_tokens"),
    ]
