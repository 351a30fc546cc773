"""Prompts are stored as differences, and come back exactly as they were sent."""

import asyncio
import json
import random
from zlib import crc32

import pytest
from msgspec.structs import replace

from engine.asks import AskKey
from engine.errors import Interruption
from engine.journal import Entries
from engine.records import Attempt, Exchange, now
from engine.store.erasure import erase, scrub
from engine.store.register import run_key
from squid_tui.sessions.forks import fork
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import enter
from squid_tui.study.tables.erasure import without_person
from tests.support.playing import make_plan, played
from tests.support.server import Fails, negotiates

LINES = [
    "",
    "",
    " ",
    "a",
    "a ",
    "[0, 1]",
    "7",
    "\r",
    "x\ry",
    "\u2028",
    "\x00",
    '"\\',
    "소수 👩\u200d🔬",
    "=== user ===",
]


def edited(lines, dice):
    """With a stretch of lines dropped, repeated, moved or replaced."""
    start, end = sorted(dice.randrange(len(lines) + 1) for _ in range(2))
    fresh = [dice.choice([*LINES, str(dice.random())]) for _ in range(dice.randrange(8))]
    before, middle, after = lines[:start], lines[start:end], lines[end:]
    return dice.choice(
        [
            lines,
            lines + fresh,
            before + fresh + after,
            after + middle + before,
            before + middle + fresh + middle + after,
        ]
    )[:200]


def random_attempts(dice, first=0):
    lines = []
    for turn in range(first, first + 30):
        lines = edited(lines, dice)
        cuts = sorted(dice.randrange(len(lines) + 1) for _ in range(dice.randrange(4)))
        messages = [
            {"role": dice.choice(["system", "user", "assistant"]), "content": "\n".join(lines[start:end])}
            for start, end in zip([0, *cuts], [*cuts, len(lines)], strict=True)
        ]
        exchange = Exchange(model="script", messages=messages, params={}, reply="") if dice.random() < 0.9 else None
        key = AskKey(dice.choice("AB"), dice.choice([turn, f"S{turn}M"]), dice.choice([None, 1]), "vote")
        yield Attempt(
            key=key, number=dice.randrange(1, 4), player="p", player_kind="model", at=now(), exchange=exchange
        )


@pytest.mark.parametrize("seed", range(20))
async def test_any_prompts_come_back_after_resumes_refused_commits_a_fork_and_an_erasure(store, seed):
    dice = random.Random(seed)
    parent = (await enter(store, make_plan("bot:random"))).header.id
    erased = (await enter(store, make_plan("bot:random"), run_key("p-gone", "1"))).header.id
    sent, commit, commit_erased = list(random_attempts(dice)), store.committer(parent), store.committer(erased)
    for place, attempt in enumerate(sent):
        if dice.random() < 0.1:
            commit = store.committer(parent)
        if place and dice.random() < 0.2:
            with pytest.raises(Interruption):
                await commit(Entries([replace(attempt, number=9), sent[0]]))
        await asyncio.gather(commit_erased(Entries([attempt])), commit(Entries([attempt])))

    # A fork leaves out attempts that later prompts were stored against.
    places, plan, stored = sorted(dice.sample(range(30), 15)), make_plan("bot:random"), store.load(parent).attempts
    store.create(plan.header, plan.condition.record, past=[stored[place] for place in places])
    await store.committer(plan.header.id)(Entries(own := list(random_attempts(dice, first=30))))
    assert erase(store.path, "p-gone", without_person)[0] == 1
    assert scrub(store.path)

    for session, wanted in ((parent, sent), (plan.header.id, [sent[place] for place in places] + own)):
        stored = store.load(session).attempts
        assert stored == wanted
        for place in dice.choices(range(len(wanted)), k=60):
            if exchange := stored[place].exchange:
                assert list(exchange.messages) == wanted[place].exchange.messages


def prompts(attempts):
    return sorted(json.dumps(list(each.exchange.messages)) for each in attempts if each.exchange)


def received(server):
    requests, server.requests = server.requests, []
    return sorted(json.dumps(each["messages"]) for each in requests)


async def test_a_game_that_is_stopped_resumed_and_forked_has_what_the_server_received(store, server):
    def script(request):
        is_asked_again = len(request["messages"]) > 2
        rambles = not is_asked_again and crc32(json.dumps(request["messages"]).encode()) % 4 == 0
        return "Hard\nto say." if rambles else negotiates(request)

    server.script = lambda request: script(request) if len(server.requests) < 20 else Fails(401)
    plan = make_plan("local/script", game="welfare-diplomacy", api_base=server.url, years=1, rounds=1, memory="full")
    with pytest.raises(Interruption):
        await played(store, plan)
    server.script, server.requests = script, server.requests[:19]
    log = await played(store, Plan.resuming(store, plan.header.id))
    assert any(each.number > 1 for each in log.attempts)
    assert prompts(log.attempts) == received(server)

    offshoot = fork(log, log.attempts[len(log.attempts) // 2].key, plan.condition)
    forked = (await played(store, offshoot)).attempts
    assert prompts(each for each in forked if each.inherited) == prompts(offshoot.past) != []
    assert prompts(each for each in forked if not each.inherited) == received(server) != []


async def test_the_store_grows_with_what_was_said(store, server):
    server.script = negotiates
    await played(
        store, make_plan("local/script", game="welfare-diplomacy", api_base=server.url, years=2, memory="full")
    )
    with store.reading() as db:
        (stored,) = db.execute("SELECT sum(length(record) + ifnull(length(prompt), 0)) FROM attempts").fetchone()
    assert stored < sum(map(len, received(server))) / 3
