"""What every registered game must do, whatever its rules."""

import asyncio
import os
from contextlib import suppress
from dataclasses import replace

import msgspec
import pytest

from engine.errors import Interruption, UsageError
from engine.journal import Entries, decode_events
from engine.records import SessionLog
from squid_tui.plugins import GAMES
from squid_tui.sessions.plans import Plan
from squid_tui.tui.play.board import board_type
from tests.support.playing import in_memory, make_plan, played, rows, squid, without_clocks
from tests.support.secrets import PROBES

pytestmark = pytest.mark.parametrize("probe", PROBES.values(), ids=PROBES)


def plan_for(probe, bot="random", seed=5):
    return make_plan(f"bot:{bot}", game=probe.game, seed=seed, **probe.settings)


def bots_for(probe):
    """All that can play under its settings."""
    for bot in GAMES[probe.game].seatable_bots():
        with suppress(UsageError):
            yield plan_for(probe, bot).header.player.removeprefix("bot:")


def record(play):
    return [(each.key, each.values) for each in play.attempts], play.events, play.ending.status, play.ending.score


async def test_one_seed_gives_one_session_even_interleaved(probe):
    for bot in bots_for(probe):
        first, other, second = await asyncio.gather(*(in_memory(plan_for(probe, bot, seed)) for seed in (5, 6, 5)))
        assert record(first) == record(second)
        assert bot != "random" or record(first) != record(other)


def test_the_hash_seed_changes_nothing(probe, tmp_path):
    options = [f"--set={key}={value}" for key, value in probe.settings.items()]
    options += [f"--seat=bot:{bot}" for bot in bots_for(probe)]
    tables = []
    for hash_seed in ("1", "2"):
        db = tmp_path / f"{hash_seed}.db"
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        assert squid("run", probe.game, "--seeds=1-2", "--concurrency=1", "--db", db, *options, env=env).returncode == 0
        names = ["asks", *(table.name for table in GAMES[probe.game].tables)]
        tables.append([without_clocks(rows(db, name)) for name in names])
    assert tables[0] == tables[1]
    assert [name for name, own in zip(names, tables[0], strict=True) if not own] in ([], ["pledges"])


async def test_replay_equals_play_and_asks_nobody(probe, store):
    plan = plan_for(probe)
    log = await played(store, plan)
    replay = await in_memory(plan, pytest.fail, SessionLog(log.header, log.attempts, log.events))
    assert replay.events == decode_events(GAMES[probe.game].event_types, log.events)
    assert (replay.ending.status, replay.ending.score) == (log.ending.status, log.ending.score)


async def test_a_resume_at_any_ask_puts_only_the_unanswered(probe):
    plan = plan_for(probe, GAMES[probe.game].showcase_bot)
    whole = await in_memory(plan)
    for cut in range(0, len(whole.attempts), len(whole.attempts) // 12 + 1):
        resumed = await in_memory(plan, past=SessionLog(plan.header, whole.attempts[:cut]))
        assert record(resumed) == (record(whole)[0][cut:], *record(whole)[1:])


async def test_asks_have_unique_keys_and_words(probe):
    asks = (await in_memory(plan_for(probe))).asks
    assert len({ask.key for ask in asks}) == len(asks)
    assert all(ask.brief and ask.situation and ask.question and ask.fields for ask in asks)


async def test_views_leak_nothing(probe):
    """Two sessions that differ only in what a chair may not know look the same from that chair."""
    chair, one, other = await probe.twins()
    seen = [
        [(ask.view, ask.fields, ask.brief, ask.situation, ask.question) for ask in play.asks if ask.key.chair == chair]
        for play in (one, other)
    ]
    assert seen[0]
    assert seen[0] == seen[1]
    assert record(one) != record(other)
    assert [e for e in one.events if e.visible_to(chair)] == [e for e in other.events if e.visible_to(chair)]


async def test_there_is_one_ending(probe, store):
    plan = plan_for(probe)
    log = await played(store, plan)
    with pytest.raises(UsageError, match="has ended"):
        await in_memory(plan, past=log)
    with pytest.raises(UsageError, match="has ended"):
        Plan.resuming(store, log.header.id)
    one_more = msgspec.structs.replace(log.attempts[-1], number=2)
    for entries in (Entries(attempts=[one_more]), Entries(ending=log.ending)):
        with pytest.raises(Interruption, match="takes no more answers"):
            store.append(log.header.id, entries)
    assert store.load(log.header.id) == log


async def test_a_stored_condition_is_the_same_condition(probe, store):
    plan = plan_for(probe)
    store.create(plan.header, plan.condition.record)
    assert Plan.resuming(store, plan.header.id).condition.fingerprint == plan.header.fingerprint


async def test_another_rules_version_is_not_continued(probe, store):
    plan = plan_for(probe)
    store.create(plan.header, msgspec.structs.replace(plan.condition.record, rules_version=0))
    with pytest.raises(UsageError, match="version 0"):
        Plan.resuming(store, plan.header.id)


def test_wording_is_part_of_the_fingerprint(probe):
    condition = plan_for(probe).condition
    for name, text in condition.wording.texts.items():
        reworded = type(condition.wording)(condition.wording.texts | {name: text + "!"})
        assert replace(condition, wording=reworded).fingerprint != condition.fingerprint


def test_it_has_a_board_and_no_game_lacks_a_probe(probe):
    assert {each.game for each in PROBES.values()} == set(GAMES)
    assert board_type(GAMES[probe.game])([]).guide().plain
